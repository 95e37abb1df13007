"""Moving an image to other depths, by ties."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.pixel_moves import RowMove, ZeroTurn
from dipline.image_log import Curve
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.resampling import read_at_rows
from dipline.processing.step import Step, StepInputs
from dipline.units import format_length

MOST_TIES = 10_000
_MOST_STRETCH = 2.0
_DEEPEST_M = 100_000
_SAME_SHIFT_M = 1e-9


@dataclass(frozen=True, kw_only=True)
class MatchDepths(Step):
    """Move depths of the image to where they belong. It is stretched evenly between ties, and shifted beyond them."""

    name = "match-depths"
    title = "Match depths"

    ties: tuple[tuple[float, float], ...] = parameter(
        "ties", "Ties", "pairs of a depth on the image and the depth that it belongs at"
    )
    image_only: bool = parameter(
        "switch", "Move only the image", "leave the run's curves, caliper and survey where they are", default=False
    )

    def __post_init__(self) -> None:
        with suppress(TypeError):  # suggested ties become pairs, and what is neither is refused next
            object.__setattr__(self, "ties", [tuple(tie) for tie in self.ties])
        super().__post_init__()
        object.__setattr__(self, "ties", tuple(sorted(set(self.ties))))
        if not 0 < len(self.ties) <= MOST_TIES:
            raise DiplineError(f"Matching depths takes from 1 to {MOST_TIES:,} ties.")
        if not (np.abs(self.ties) < _DEEPEST_M).all():
            raise DiplineError(f"The depths of a tie must be numbers, and under {_DEEPEST_M // 1000} km.")

    def matched_m(self, depth_m: Floats) -> Floats:
        """Where the ties take these depths."""
        from_m, to_m = np.transpose(self.ties)
        return depth_m + np.interp(depth_m, from_m, to_m - from_m)

    def logged_m(self, depth_m: Floats) -> Floats:
        """The inverse of `matched_m`."""
        from_m, to_m = np.transpose(self.ties)
        return depth_m + np.interp(depth_m, to_m, from_m - to_m)

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        self.check_ties(image.name, image.geometry)
        self._check_not_turned(image)
        return self.matched(image)

    def matched(self, image: LazyImage) -> LazyImage:
        """The image at the matched depths, unchecked."""
        before = image.geometry
        from_m, to_m = np.transpose(self.ties)
        top_m, bottom_m = self.matched_m(np.array([before.top_m, before.bottom_m])).tolist()
        geometry = replace(
            before,
            hole=self.moved_hole(before.hole) if image.own_caliper else before.hole,
            orientation=self.moved_survey(before.orientation) if image.own_survey else before.orientation,
            unoriented_m=(),
        ).with_unoriented(self.matched_m(np.reshape(before.unoriented_m, (-1, 2))))
        if not self.image_only:
            image = replace(image, curves=_moved_curves(image.curves, self.matched_m))
        if np.ptp(to_m - from_m) < _SAME_SHIFT_M:
            return replace(image, geometry=geometry.moved(RowMove.shift(0), top_m=top_m))

        move = RowMove(before.row_at(from_m), (to_m - top_m) / before.step_m)
        rows = 1 + round((bottom_m - top_m) / before.step_m)

        def read(top: int, bottom: int) -> RowBlock:
            source_rows = move.rows_back(np.arange(top, bottom, dtype=float))
            return read_at_rows(image, source_rows.clip(0, before.rows - 1))

        matched = replace(image, geometry=geometry.moved(move, top_m=top_m, rows=rows), read=read)
        return matched.noting(self.effect(before))

    def moved_hole(self, hole: Hole) -> Hole:
        """The hole with its caliper and bit sizes at the matched depths."""
        if self.image_only:
            return hole
        return replace(hole, caliper=self._moved(hole.caliper), bit_sizes=self._moved(hole.bit_sizes))

    def moved_survey(self, orientation: Orientation) -> Orientation:
        """The orientation with its survey's stations at the matched depths."""
        survey = orientation.survey
        if survey is None or survey.is_straight or self.image_only:
            return orientation
        # A vertical depth that was logged beside the image moves by as much as the hole falls over the shift.
        tie_m = survey.tie_m
        if len(tie_m):
            (moved_m,), (inclination_deg, _) = self.matched_m(tie_m[:1]), survey.at(tie_m[:1])
            tie_m = np.array([moved_m, tie_m[1] + (moved_m - tie_m[0]) * np.cos(np.radians(inclination_deg[0]))])
        return replace(orientation, survey=replace(survey, depth_m=self.matched_m(survey.depth_m), tie_m=tie_m))

    def _moved(self, caliper: Caliper | None) -> Caliper | None:
        return None if caliper is None else replace(caliper, depth_m=self.matched_m(caliper.depth_m))

    def check_ties(self, name: str, geometry: LogGeometry) -> None:
        """Raise DiplineError if the ties cannot be right for the image with this name and geometry."""
        from_m, to_m = np.transpose(self.ties)
        logged_m, matched_m = np.diff(from_m), np.diff(to_m)
        is_crossed = (logged_m <= 0) | (matched_m <= 0)
        if is_crossed.any():
            at = int(is_crossed.argmax())
            raise DiplineError(f"The ties at {self._pair(at, geometry)} meet or cross. Depths must keep their order.")
        is_overstretched = np.abs(np.log(matched_m / logged_m)) > np.log(_MOST_STRETCH) + 1e-9
        if is_overstretched.any():
            at = int(is_overstretched.argmax())
            raise DiplineError(
                f"The ties at {self._pair(at, geometry)} would make the image {matched_m[at] / logged_m[at]:.2g} times "
                "as long between them. The limits are a half and twice."
            )
        # Ties that all miss the image are likely to be in another unit, or the wrong way round.
        if from_m[0] > geometry.bottom_m + geometry.step_m or from_m[-1] < geometry.top_m - geometry.step_m:
            ends = (format_length(depth_m, geometry.depth_unit, 2) for depth_m in (geometry.top_m, geometry.bottom_m))
            raise DiplineError(f"No tie lies on {name}, which runs from {' to '.join(ends)}.")

    def _check_not_turned(self, image: LazyImage) -> None:
        survey = image.geometry.orientation.survey
        survey_stays = survey is not None and not survey.is_straight and (self.image_only or not image.own_survey)
        if survey_stays and any(isinstance(move, ZeroTurn) for move in image.geometry.moves):
            raise DiplineError("Match depths before turning to north or high side, which reads the survey by depth.")

    def effect(self, geometry: LogGeometry) -> str:
        """What the ties do to an image and its dips, in words."""
        from_m, to_m = np.transpose(self.ties)
        if np.ptp(to_m - from_m) < _SAME_SHIFT_M:
            shift = format_length(abs(to_m[0] - from_m[0]), geometry.depth_unit, 3)
            return f"The whole image moves {'up' if to_m[0] < from_m[0] else 'down'} by {shift}, unstretched."
        stretches = np.diff(to_m) / np.diff(from_m)
        at = int(np.abs(np.log(stretches)).argmax())
        dip_deg = np.degrees(np.arctan(stretches[at]))
        return (
            f"The ties change the image's length by up to {stretches[at] - 1:+.1%}, between "
            f"{self._pair(at, geometry)}. An apparent dip of 45° becomes {dip_deg:.1f}° there."
        )

    def _pair(self, at: int, geometry: LogGeometry) -> str:
        """The depths on the image of a tie and the next, in words."""
        return " and ".join(format_length(from_m, geometry.depth_unit, 2) for from_m, _ in self.ties[at : at + 2])


@dataclass(frozen=True, kw_only=True)
class FollowTies(MatchDepths):
    """The ties of a spliced image, for a run in it. They have been checked there, and need not lie on the run."""

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        return self.matched(image)


def _moved_curves(curves: tuple[Curve, ...], matched_m: Callable[[Floats], Floats]) -> tuple[Curve, ...]:
    """Curves that shared one array of depths still do."""
    shared = {id(curve.depth_m): curve.depth_m for curve in curves}
    moved = {key: matched_m(depth_m) for key, depth_m in shared.items()}
    return tuple(replace(curve, depth_m=moved[id(curve.depth_m)]) for curve in curves)
