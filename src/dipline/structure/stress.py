"""The direction of the greatest horizontal stress, SHmax, from drilling damage in a near-vertical hole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.orientation import Orientation
from dipline.picks import WallFeature

NEAR_VERTICAL_DEG = 10.0
WIDEST_SPREAD_DEG = 40.0
# Directions with no mean at all have an infinite circular deviation.
_SPREAD_CAP_DEG = 90.0
# Marks closer than this along the hole are one zone, so that a broken strip or a stack of cracks counts once.
ZONE_GAP_M = 0.5
RANK_CAUTION = "The lengths in Dipline's table of World Stress Map ranks are unconfirmed."


class _Rank(NamedTuple):
    letter: str
    fewest_zones: int
    shortest_m: float
    widest_spread_deg: float


_RANKS = (_Rank("A", 10, 100, 12), _Rank("B", 6, 40, 20), _Rank("C", 4, 20, 25), _Rank("D", 1, 0, WIDEST_SPREAD_DEG))


@dataclass(frozen=True)
class MeanDirection:
    """A length-weighted mean direction, 0 to 180, with its circular standard deviation.

    `length_m` is the length of hole with marks, so the two sides of one breakout count once in it.
    They are also one of its `zones`.
    """

    azimuth_deg: float
    spread_deg: float
    count: int
    length_m: float
    zones: int

    @property
    def rank(self) -> str:
        """The World Stress Map's quality for image logs, from A to E. It is meant for one kind of mark at a time."""
        for letter, fewest_zones, shortest_m, widest_spread_deg in _RANKS:
            if (
                self.zones >= fewest_zones
                and self.length_m >= shortest_m - 1e-9
                and self.spread_deg <= widest_spread_deg
            ):
                return letter
        return "E"


@dataclass(frozen=True, eq=False)
class StressSummary:
    """The direction of SHmax, and the evidence for it.

    `marks` are those that count, and `azimuth_deg` their geographic directions, 0 to 180.
    `breakouts` and `induced` are the directions of the marks themselves. `problem` says why there is no `shmax`, and
    `left_out` counts the other marks by reason.
    """

    marks: tuple[WallFeature, ...]
    azimuth_deg: Floats
    breakouts: MeanDirection | None
    induced: MeanDirection | None
    shmax: MeanDirection | None
    problem: str
    left_out: dict[str, int]


def axial_mean(azimuth_deg: Floats, weights: Floats) -> tuple[float, float]:
    """Mean and circular standard deviation of directions that are the same after half a turn."""
    resultant = np.average(np.exp(2j * np.radians(azimuth_deg)), weights=weights)
    resultant_length = np.clip(abs(resultant), 1e-12, 1)
    spread_deg = np.degrees(np.sqrt(np.abs(2 * np.log(resultant_length)))) / 2
    mean_deg = (np.degrees(np.angle(resultant)) / 2 + 180) % 180
    return float(mean_deg), min(float(spread_deg), _SPREAD_CAP_DEG)


def stress_summary(
    marks: Sequence[WallFeature], orientation: Orientation, unoriented_m: ArrayLike = ()
) -> StressSummary:
    """SHmax from these marks, or why there is none. Induced fractures open along it, and breakouts across it.

    `unoriented_m` are depths at which the image could not be oriented.
    """
    if orientation.lacks is not None:
        return _without_marks(f"Azimuths are apparent, so there is no stress direction. Give {orientation.lacks}.")
    if not marks:
        return _without_marks("No breakout or induced fracture is marked.")
    spans_m = np.array([(mark.top_m, mark.bottom_m) for mark in marks])
    middle_m = spans_m.mean(1)
    reasons = orientation.cautions(middle_m)
    inclination_deg, _ = orientation.hole_direction(middle_m)
    reasons[inclination_deg > NEAR_VERTICAL_DEG + 1e-9] = f"hole more than {NEAR_VERTICAL_DEG:.0f}° from vertical"
    reasons[intervals.contains(intervals.union(unoriented_m), middle_m)] = "no bearing"
    reasons[spans_m[:, 1] <= spans_m[:, 0]] = "no length"
    left_out = dict(Counter(reasons[reasons != ""]))
    used = tuple(mark for mark, reason in zip(marks, reasons, strict=True) if not reason)
    if not used:
        return _without_marks("No mark lies where it can show a horizontal stress.", left_out)
    spans_m = spans_m[reasons == ""]
    image_deg = np.array([mark.azimuth_deg for mark in used])
    # The plane that touches the wall at a mark faces the way the mark does.
    _, facing_deg = orientation.to_true(spans_m.mean(1), np.full(len(used), 90.0), image_deg)
    azimuth_deg = facing_deg % 180
    is_breakout = np.array([mark.kind == "breakout" for mark in used])
    shmax = _mean_direction(np.where(is_breakout, azimuth_deg + 90, azimuth_deg), spans_m)
    problem = ""
    if shmax is not None and shmax.spread_deg > WIDEST_SPREAD_DEG:
        shmax = None
        problem = f"The marks agree on no direction: their spread is over {WIDEST_SPREAD_DEG:.0f}°."
    breakouts = _mean_direction(azimuth_deg[is_breakout], spans_m[is_breakout])
    induced = _mean_direction(azimuth_deg[~is_breakout], spans_m[~is_breakout])
    return StressSummary(used, azimuth_deg, breakouts, induced, shmax, problem, left_out)


def _without_marks(problem: str, left_out: dict[str, int] | None = None) -> StressSummary:
    return StressSummary((), np.empty(0), None, None, None, problem, left_out or {})


def _mean_direction(azimuth_deg: Floats, spans_m: Floats) -> MeanDirection | None:
    """The mean of the azimuths, each weighted by the length of its span. None if there are none."""
    if not len(azimuth_deg):
        return None
    mean_deg, spread_deg = axial_mean(azimuth_deg, spans_m[:, 1] - spans_m[:, 0])
    marked_m = intervals.union(spans_m)
    zones = len(intervals.widened(marked_m, ZONE_GAP_M / 2))
    return MeanDirection(mean_deg, spread_deg, len(azimuth_deg), intervals.length_m(marked_m), zones)
