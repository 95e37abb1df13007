"""Joining two runs into one image."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from dipline.errors import DiplineError, MissingInformationError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.hole import Caliper
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.pixel_moves import RowMove
from dipline.geometry.sinusoid import turn_deg
from dipline.image_log import Curve
from dipline.option_names import option
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.resampling import at_column_angles, read_at_rows
from dipline.processing.run_fit import LevelMatch, fit_runs, overlap_m
from dipline.processing.step import Step, StepInputs
from dipline.units import format_length

_NOTABLE_OFFSET_M = 0.01
_MOST_OFFSET_M = 0.05
_MOST_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, kw_only=True)
class Splice(Step):
    """Go on with another run from one depth, turned and levelled to fit this image. Match their depths first."""

    name = "splice"
    title = "Splice another run"

    run: str = parameter("image", "Run", "the image to go on with")
    at_m: float | None = parameter(
        "length", "Cut at", "the depth of the cut; by default the middle of the overlap", default=None
    )
    side: Literal["below", "above"] | None = parameter(
        "choice",
        "Use the run",
        "the side of the cut to take from the run; by default that on which it reaches further",
        default=None,
        choices={"below": "Below the cut", "above": "Above the cut"},
    )
    turn_deg: float | None = parameter(
        "angle", "Turn", "the angle to add to the run's azimuths; by default found", default=None, plausible=(-360, 360)
    )
    keep_levels: bool = parameter("switch", "Keep the run's own levels", "do not match its levels", default=False)

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        return self.joined(image, inputs.image(self.run))

    def joined(self, image: LazyImage, run: LazyImage) -> LazyImage:
        """The image, going on with the run."""
        _check_alike(image, run, self.run)
        cut_m, taken_m = self.cut_m(image.geometry, run.geometry), self.taken_m(image.geometry, run.geometry)
        by_deg, notes = self.turn_of(image, run)
        levelled = (lambda block: block) if self.keep_levels else LevelMatch.of(image, run, cut_m).apply

        # The image keeps its own grid, which grows or shrinks at the run's end.
        is_below = taken_m[0, 0] == cut_m
        rows_at = image.geometry.row_at
        first = 0 if is_below else math.ceil(rows_at(run.geometry.top_m) - 1e-6)
        last = math.floor(rows_at(run.geometry.bottom_m) + 1e-6) + 1 if is_below else image.rows
        cut_row = int(np.clip(math.ceil(rows_at(cut_m) - 1e-6), first, last))
        azimuth_deg = image.geometry.azimuth_at((np.arange(image.columns) + 0.5) * 360 / image.columns)
        run_angle_deg = run.geometry.column_angle_at(azimuth_deg - by_deg)

        def read_run(top: int, bottom: int) -> RowBlock:
            rows = run.geometry.row_at(image.geometry.depth_at(np.arange(top, bottom, dtype=float)))
            # A finer run has many rows for each of these, so it is read in pieces.
            pieces = np.array_split(rows, min(len(rows), math.ceil((rows[-1] - rows[0] + 1) / _MOST_ROWS_AT_ONCE)))
            return levelled(_stacked([at_column_angles(read_at_rows(run, each), run_angle_deg) for each in pieces]))

        upper, lower = (image.read, read_run) if is_below else (read_run, image.read)
        geometry = _joined_geometry(image.geometry, run, taken_m)
        geometry = geometry.moved(RowMove.shift(-first), top_m=geometry.depth_at(float(first)), rows=last - first)
        curves = _joined_curves(image.curves, run.curves, taken_m)
        cut = format_length(cut_m, geometry.depth_unit, 2)
        note = f"{'Below' if is_below else 'Above'} {cut} this is {self.run}, turned by {by_deg:+.1f}°."
        spliced = replace(image, geometry=geometry, curves=curves, read=_reader(upper, lower, cut_row, first))
        return spliced.noting(note, *notes)

    def cut_m(self, image: LogGeometry, run: LogGeometry) -> float:
        """The depth of the cut."""
        top_m, bottom_m = overlap_m(image, run)
        if top_m > bottom_m:
            raise DiplineError(f"{self.run} shares no depths with this image, so they cannot be spliced.")
        if self.at_m is not None and not top_m - image.step_m <= self.at_m <= bottom_m + image.step_m:
            ends = " to ".join(format_length(depth_m, image.depth_unit, 2) for depth_m in (top_m, bottom_m))
            raise DiplineError(f"{option('at_m')} must lie where both runs have rows, from {ends}.")
        return (top_m + bottom_m) / 2 if self.at_m is None else min(max(self.at_m, top_m), bottom_m)

    def taken_m(self, image: LogGeometry, run: LogGeometry) -> Floats:
        """The depths that are taken from the run: all those on one side of the cut."""
        reaches_deeper = run.top_m + run.bottom_m >= image.top_m + image.bottom_m
        is_below = reaches_deeper if self.side is None else self.side == "below"
        cut_m = self.cut_m(image, run)
        return intervals.union([cut_m, np.inf] if is_below else [-np.inf, cut_m])

    def turn_of(self, image: LazyImage, run: LazyImage) -> tuple[float, list[str]]:
        """The angle to add to the run's azimuths, and notes on how the two fit at the cut."""
        if self.turn_deg is not None:
            return float(turn_deg(self.turn_deg, 0)), []
        fit = fit_runs(image, run, self.cut_m(image.geometry, run.geometry))
        if fit is None:
            problem = (
                f"The turn of {self.run} cannot be found: near the cut, no pattern round the hole fits this image."
            )
            advice = f"Match their depths first, cut elsewhere, or give {option('turn_deg')}."
            raise MissingInformationError(problem, ["turn_deg"], advice)
        notes = [f"That turn was found with a correlation of {fit.correlation:.2f}."]
        offset = format_length(abs(fit.deeper_m), image.geometry.depth_unit, 2)
        misfit = f"Near the cut, {self.run} shows the same rock {offset} {'deeper' if fit.deeper_m > 0 else 'higher'}."
        if abs(fit.deeper_m) > max(_MOST_OFFSET_M, image.geometry.step_m):
            advice = f"Match their depths first, or give {option('turn_deg', fit.turn_deg)} to splice them as they are."
            raise MissingInformationError(misfit, ["turn_deg"], advice)
        if abs(fit.deeper_m) > max(_NOTABLE_OFFSET_M, image.geometry.step_m):
            notes.append(misfit)
        return fit.turn_deg, notes


def _check_alike(image: LazyImage, run: LazyImage, name: str) -> None:
    """The spliced image has one geometry, so whatever differs in the run's would give wrong dips on its part."""
    ours, theirs = image.geometry, run.geometry
    same = {
        "whether it is in colour": image.coloured == run.coloured,
        "whether high values are dark": image.high_is == run.high_is,
        "its diameter": math.isclose(ours.hole.diameter_m, theirs.hole.diameter_m, rel_tol=0.005),
        "its depth of investigation": abs(ours.hole.investigation_m - theirs.hole.investigation_m) < 1e-4,
        "what it is oriented to": ours.orientation.oriented_to == theirs.orientation.oriented_to,
    }
    if ours.orientation.oriented_to == theirs.orientation.oriented_to == "north":
        same["its north"] = ours.orientation.north == theirs.orientation.north
        same["its declination"] = ours.orientation.declination_deg == theirs.orientation.declination_deg
        same["its north rule"] = ours.orientation.north_rule == theirs.orientation.north_rule
    if differing := [what for what, is_same in same.items() if not is_same]:
        raise DiplineError(f"{name} cannot be spliced in. It differs from this image in {' and '.join(differing)}.")


def _reader(
    upper: Callable[[int, int], RowBlock], lower: Callable[[int, int], RowBlock], cut_row: int, first: int
) -> Callable[[int, int], RowBlock]:
    """Reads from `upper` down to `cut_row`, and from `lower` after that. Row 0 is their row `first`."""

    def read(top: int, bottom: int) -> RowBlock:
        top, bottom = top + first, bottom + first
        parts = (upper, top, min(bottom, cut_row)), (lower, max(top, cut_row), bottom)
        return _stacked([read_part(start, end) for read_part, start, end in parts if start < end])

    return read


def _stacked(blocks: list[RowBlock]) -> RowBlock:
    colours = [block.colours for block in blocks if block.colours is not None]
    return RowBlock(np.concatenate([block.values for block in blocks]), np.concatenate(colours) if colours else None)


def _joined_geometry(ours: LogGeometry, run: LazyImage, taken_m: Floats) -> LogGeometry:
    """Our geometry, with the run's own caliper and its unoriented depths on its side of the cut."""
    hole, theirs = ours.hole, run.geometry
    if run.own_caliper and theirs.hole.caliper is not None and theirs.hole.caliper is not hole.caliper:
        own = hole.caliper or Caliper(np.empty(0), np.empty(0))
        other = theirs.hole.caliper
        readings = _joined((own.depth_m, own.diameter_m), (other.depth_m, other.diameter_m), taken_m)
        hole = replace(hole, caliper=Caliper(*readings) if len(readings[0]) else None)
    our_m = intervals.subtract(intervals.union(ours.unoriented_m), taken_m)
    their_m = intervals.intersect(intervals.union(theirs.unoriented_m), taken_m)
    joined = replace(ours, hole=hole, resolution_m=max(ours.floor_m, theirs.floor_m), unoriented_m=())
    return joined.with_unoriented(intervals.union(our_m, their_m))


def _joined_curves(ours: tuple[Curve, ...], theirs: tuple[Curve, ...], taken_m: Floats) -> tuple[Curve, ...]:
    """Our curves, each going on with their curve of the same name and unit if there is one."""
    namesakes = {(curve.name, curve.unit): curve for curve in theirs}
    curves = []
    for curve in ours:
        if other := namesakes.get((curve.name, curve.unit)):
            depth_m, values = _joined((curve.depth_m, curve.values), (other.depth_m, other.values), taken_m)
            curve = replace(curve, depth_m=depth_m, values=values)
        curves.append(curve)
    return tuple(curves)


def _joined(ours: tuple[Floats, Floats], theirs: tuple[Floats, Floats], taken_m: Floats) -> tuple[Floats, Floats]:
    """Depths and readings: theirs within `taken_m`, and ours elsewhere."""
    kept, taken = ~intervals.contains(taken_m, ours[0]), intervals.contains(taken_m, theirs[0])
    depth_m, values = (np.append(own[kept], other[taken]) for own, other in zip(ours, theirs, strict=True))
    order = np.argsort(depth_m, kind="stable")
    return depth_m[order], values[order]
