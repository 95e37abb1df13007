"""Figures for each interval of a hole: RQD, the frequency, spacing and intensity of fractures, and bed thickness."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.picks import Picks
from dipline.picks.interpreted_well import InterpretedWell
from dipline.structure.counting import (
    ROUNDING_M,
    chosen_fractures,
    depths_of_set_m,
    healed_fractures,
    reviewed_depths_m,
)
from dipline.structure.intensity import plane_areas, trace_lengths
from dipline.structure.sets import members_of_set
from dipline.structure.statistics import terzaghi_weights
from dipline.structure.thickness import BedCrossings
from dipline.units import format_length

INTACT_M = 0.1
"""The shortest piece that counts toward RQD. It is also the least reviewed length that gives a figure."""
COARSEST_FOR_RQD_M = INTACT_M / 2
"""An image with less detail than this cannot tell a piece that counts from one that does not."""
LONGEST_INTERVAL_M = 20_000.0
USUAL_LENGTH_M = {"m": 1.0, "ft": 1.524}
"""The length of an interval unless the user chooses one, by the log's depth unit."""
SPACING_CLASSES_M = (0.02, 0.06, 0.2, 0.6, 2.0)
"""Where the classes of ISO 14689 meet, from extremely close to very wide."""

COLUMNS = (
    "top_m",
    "bottom_m",
    "reviewed_m",
    "fractures",
    "p10_per_m",
    "p10_corrected_per_m",
    "rqd_percent",
    "crushed_m",
    "open_fractures",
    "frequency_per_m",
    "least_spacing_m",
    "mean_spacing_m",
    "modal_spacing_m",
    "greatest_spacing_m",
    "p21_per_m",
    "p32_per_m",
    "tst_m",
)
"""The arrays of `IntervalFigures`, in the order of the interval table."""


def interval_figures(
    well: InterpretedWell, length_m: float, classes: Sequence[str] = (), set_name: str = ""
) -> "IntervalFigures":
    """The figures of a whole log, in intervals that start at multiples of their length.

    All natural fractures count, unless `classes` names those that do. `set_name` keeps only the members of one set.
    """
    frames = (well.geometry, *well.geometry_by_image.values())
    top_m, bottom_m = min(each.top_m for each in frames), max(each.bottom_m for each in frames)
    return IntervalFigures(well, interval_edges_m(top_m, bottom_m, length_m), tuple(classes), set_name)


def interval_edges_m(top_m: float, bottom_m: float, length_m: float) -> Floats:
    """[intervals + 1]: the multiples of a length that it takes to cover two depths and all between."""
    check_interval_length(length_m)
    first = math.floor((top_m + intervals.SLIVER_M) / length_m)
    last = max(math.ceil((bottom_m - intervals.SLIVER_M) / length_m), first + 1)
    return np.round(np.arange(first, last + 1) * float(length_m), 9)


def check_interval_length(length_m: float) -> None:
    if not INTACT_M - ROUNDING_M <= length_m <= LONGEST_INTERVAL_M:
        raise DiplineError(
            f"An interval cannot be {format_length(length_m, 'm')} long. It must be from {INTACT_M:g} m, which is the "
            f"shortest piece that counts toward RQD, to {LONGEST_INTERVAL_M:,.0f} m."
        )


@dataclass(frozen=True, eq=False)
class IntervalFigures:
    """Each of COLUMNS is an array with a value for each interval, or NaN where it is not known.

    A partly reviewed interval has the figures of its reviewed part. *Open* fractures are those that are not healed:
    they alone break the rock, and give RQD, frequency and spacing. A column is worked out when it is first used.
    """

    well: InterpretedWell
    edges_m: Floats
    classes: tuple[str, ...] = ()
    set_name: str = ""

    def __len__(self) -> int:
        return len(self.edges_m) - 1

    def columns(self) -> dict[str, Floats]:
        """All of COLUMNS, by name."""
        return {name: getattr(self, name) for name in COLUMNS}

    def row_at(self, depth_m: Floats) -> Ints:
        """The interval that holds each depth, or else the first or the last."""
        return (self.edges_m.searchsorted(depth_m + ROUNDING_M, "right") - 1).clip(0, len(self) - 1)

    @property
    def top_m(self) -> Floats:
        return self.edges_m[:-1]

    @property
    def bottom_m(self) -> Floats:
        return self.edges_m[1:]

    @cached_property
    def reviewed_spans_m(self) -> Floats:
        """[spans, (top_m, bottom_m)]: the depths that the figures are of. For a set, they also have true dips."""
        spans_m = intervals.intersect(reviewed_depths_m(self.well), intervals.union(self.edges_m[[0, -1]]))
        return intervals.intersect(spans_m, depths_of_set_m(self.well, self.set_name)) if self.set_name else spans_m

    @cached_property
    def reviewed_m(self) -> Floats:
        """How much of each interval is reviewed, crushed zones included. It is 0, not NaN, where none is."""
        return self._lengths_of_m(self.reviewed_spans_m)

    @cached_property
    def crushed_m(self) -> Floats:
        crushed_m = self._lengths_of_m(intervals.intersect(self.reviewed_spans_m, self.well.crushed_m))
        return np.where(self.reviewed_m > 0, crushed_m, np.nan)

    @cached_property
    def fractures(self) -> Floats:
        """How many fractures lie outside crushed zones, healed ones included."""
        return self._count(self._counted.depth_m)

    @cached_property
    def p10_per_m(self) -> Floats:
        return self.fractures / self._divisor_m

    @cached_property
    def p10_corrected_per_m(self) -> Floats:
        """P10 with each fracture given its Terzaghi weight."""
        return self._sum(self._counted.depth_m, terzaghi_weights(self._counted)) / self._divisor_m

    @cached_property
    def p21_per_m(self) -> Floats:
        """Metres of trace per square metre of wall."""
        return self._sum(self._counted.depth_m, trace_lengths(self._counted)) / self._divisor_m

    @cached_property
    def p32_per_m(self) -> Floats:
        """Square metres of fracture per cubic metre of rock."""
        return self._sum(self._counted.depth_m, plane_areas(self._counted)) / self._divisor_m

    @cached_property
    def open_fractures(self) -> Floats:
        return self._count(self._open_m)

    @cached_property
    def frequency_per_m(self) -> Floats:
        """The P10 of the open fractures alone, which a core log calls the fracture index."""
        return self.open_fractures / self._divisor_m

    @cached_property
    def rqd_percent(self) -> Floats:
        """Televiewer RQD, or NaN where the image is too coarse for it.

        Pieces end at open fractures, at crushed and unreviewed depths, and with the interval.
        """
        cuts_m = np.unique(np.r_[self._open_m, self._counted_spans_m.ravel(), self.edges_m])
        piece_m, middle_m = np.diff(cuts_m), (cuts_m[:-1] + cuts_m[1:]) / 2
        intact = (piece_m >= INTACT_M - ROUNDING_M) & intervals.contains_sorted(self._counted_spans_m, middle_m)
        share = self._sum(middle_m[intact], piece_m[intact]) / _where_long_enough(self.reviewed_m)
        return np.where(self._coarse_m > 0, np.nan, np.minimum(100 * share, 100.0))

    @cached_property
    def least_spacing_m(self) -> Floats:
        """Spacings are along the hole, between successive open fractures of one interval."""
        return self._spacing_by(np.fmin)

    @cached_property
    def greatest_spacing_m(self) -> Floats:
        return self._spacing_by(np.fmax)

    @cached_property
    def mean_spacing_m(self) -> Floats:
        rows, spacing_m = self._spacings
        counts = np.bincount(rows, minlength=len(self))
        return np.bincount(rows, spacing_m, len(self)) / np.where(counts > 0, counts, np.nan)

    @cached_property
    def modal_spacing_m(self) -> Floats:
        """The mean of the spacings in the commonest of SPACING_CLASSES_M. Of two as common, the closer is taken."""
        rows, spacing_m = self._spacings
        cells = (rows, np.searchsorted(SPACING_CLASSES_M, spacing_m + ROUNDING_M))
        counts, sums_m = np.zeros((2, len(self), len(SPACING_CLASSES_M) + 1))
        np.add.at(counts, cells, 1)
        np.add.at(sums_m, cells, spacing_m)
        commonest = (np.arange(len(self)), counts.argmax(1))
        return sums_m[commonest] / np.where(counts[commonest] > 0, counts[commonest], np.nan)

    @cached_property
    def tst_m(self) -> Floats:
        """True stratigraphic thickness, which is negative where the hole cuts up section."""
        steps = BedCrossings.of(self.well, self.reviewed_spans_m, self.edges_m)
        return np.where(self.reviewed_m > 0, self._sum(steps.middle_m, steps.thickness_m), np.nan)

    @cached_property
    def _counted_spans_m(self) -> Floats:
        return intervals.subtract(self.reviewed_spans_m, self.well.crushed_m)

    @cached_property
    def _coarse_m(self) -> Floats:
        """How much of each interval's counted rock no image shows finely enough for RQD."""
        frames = (self.well.geometry, *self.well.geometry_by_image.values())
        fine = [each for each in frames if each.floor_m <= COARSEST_FOR_RQD_M + ROUNDING_M]
        fine_m = intervals.union(*(intervals.widened(each.logged_m, each.step_m / 2) for each in fine))
        return self._lengths_of_m(intervals.subtract(self._counted_spans_m, fine_m))

    @cached_property
    def _counted_m(self) -> Floats:
        return self._lengths_of_m(self._counted_spans_m)

    @cached_property
    def _divisor_m(self) -> Floats:
        return _where_long_enough(self._counted_m)

    @cached_property
    def _is_counted(self) -> Bools:
        """Which of the well's picks the figures are of."""
        depth_m = self.well.picks.depth_m
        counted = chosen_fractures(self.well, self.classes)
        counted &= intervals.contains_sorted(intervals.widened(self._counted_spans_m, ROUNDING_M), depth_m)
        counted &= depth_m < self.edges_m[-1] - ROUNDING_M
        return counted & members_of_set(self.well, self.set_name) if self.set_name else counted

    @cached_property
    def _counted(self) -> Picks:
        return self.well.picks.where(self._is_counted)

    @cached_property
    def _open_m(self) -> Floats:
        """The depths of the counted fractures that break the rock."""
        return self.well.picks.depth_m[self._is_counted & ~healed_fractures(self.well, self.classes)]

    @cached_property
    def _spacings(self) -> tuple[Ints, Floats]:
        """The interval and the length of each spacing. None reaches across crushed or unreviewed depths."""
        rows = self.row_at(self._open_m)
        spans = self._counted_spans_m[:, 0].searchsorted(self._open_m + ROUNDING_M, "right")
        together = (np.diff(rows) == 0) & (np.diff(spans) == 0)
        return rows[1:][together], np.diff(self._open_m)[together]

    def _spacing_by(self, choose: np.ufunc) -> Floats:
        chosen_m = np.full(len(self), np.nan)
        choose.at(chosen_m, *self._spacings)
        return chosen_m

    def _sum(self, depth_m: Floats, values: Floats) -> Floats:
        """[intervals]: the sum of the values whose depths lie in each."""
        return np.bincount(self.row_at(depth_m), values, len(self)).astype(float)

    def _count(self, depth_m: Floats) -> Floats:
        return np.where(self._counted_m > 0, self._sum(depth_m, np.ones(len(depth_m))), np.nan)

    def _lengths_of_m(self, spans_m: Floats) -> Floats:
        """[intervals]: how much of each lies within the spans. A sliver left by rounding is none."""
        lengths_m = np.diff(intervals.length_above_m(spans_m, self.edges_m))
        return np.where(lengths_m > intervals.SLIVER_M, lengths_m, 0.0)


def _where_long_enough(length_m: Floats) -> Floats:
    """The lengths, with NaN for those over which one fracture would read as a swarm and no piece could be intact."""
    return np.where(length_m >= INTACT_M - intervals.SLIVER_M, length_m, np.nan)
