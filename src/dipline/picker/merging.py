"""From the tiles' candidates to one prediction for each feature, with a confidence that the image bears out.

Every verdict here rests on nearby candidates alone, so it is the same whichever block asks for it.
Pairwise arrays have a row for the candidate being judged, and a column for each neighbour.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.sinusoid import amplitudes_m, poles_of, separation_m
from dipline.picker.candidates import Candidate
from dipline.picker.contract import KEEP_FROM
from dipline.picker.strip import IS_LINE, WIDTHS
from dipline.picks.classes import guess_group

_DUPLICATE_PX = 3.0  # curves closer than this, by root-mean-square depth, are one feature
_STEEP_PX = 64.0  # a bed of this amplitude is drawn out down the hole, and its duplicates lie twice as far off
_SAME_PX = 1.5
_NEAR_PX = 48.0
_SURE = 0.5
_SUREST = 0.98
# Any curve parallel to the bedding gathers some support from texture, so a bed needs more than a fracture.
_AMPLE_FOR_BED, _AMPLE_FOR_OTHERS = 9.0, 6.0
# A rough or chipped fracture strays from any sinusoid, so little support says little against it.
_LEAST_FOR_OTHERS = 0.5  # the most that added no false pick on the simulated development wells
_AMPLE_WHEN_SQUEEZED = 9.0
_SHADOW_PX = 20.0
_SHADOW_ON_OTHERS = 0.15
_MOST_FOR_ARTEFACT = 0.25
_FLANK_WIDTHS = 3.0
_FLAT_DEG = 2.5
_BED_SCATTER_DEG = 1.2
_ERROR_MARGIN = 1.5  # a fit's own standard error knows nothing of the roughness of the whole trace
_CUTTING_DEG = 15.0  # more than most cross-beds differ from their neighbours
_PARALLEL_DEG = 8.0
_SAME_TILT = 2.0  # standard errors


def reach_rows(finest_rows_per_px: float, coarsest_rows_per_px: float) -> float:
    """How many rows away a candidate can affect a prediction: by a neighbour, its duplicate and their neighbours."""
    return 2 * _NEAR_PX * finest_rows_per_px + 2 * _DUPLICATE_PX * coarsest_rows_per_px


def merge(
    candidates: Sequence[Candidate], px_rows: float, radius_rows: float, weighing: float
) -> tuple[list[Candidate], Floats, Floats]:
    """The candidates that become predictions, with their pixel traces and confidences.

    `px_rows` is the height of a pixel of the finest level, and `weighing` is the model's.
    """
    comparison = _Comparison(candidates, px_rows, radius_rows)
    capped = np.minimum(comparison.confidence, _SUREST)
    odds = capped / (1 - capped)
    odds *= (comparison.support_factor() * comparison.prominence_factor()) ** weighing * comparison.breadth_factor()
    is_artefact = comparison.is_tool_mark() | comparison.is_flank()
    confidence = odds / (1 + odds) * np.where(is_artefact, _MOST_FOR_ARTEFACT, 1)
    kept = (confidence >= KEEP_FROM) & ~comparison.has_better_duplicate(confidence)
    traces = comparison.traces_with_shared_dip(trusted=kept & (confidence >= _SURE))
    if weighing:  # a taught model has the interpreter's own classes
        is_fracture = comparison.cuts_across_beds(trusted=kept & (confidence >= _SURE)) | comparison.is_outvoted_bed()
        candidates = [
            _as_fracture(each) if changes else each for each, changes in zip(candidates, is_fracture, strict=True)
        ]
    return list(compress(candidates, kept)), traces[kept], confidence[kept]


def _as_fracture(candidate: Candidate) -> Candidate:
    return replace(candidate, class_name=candidate.fracture_class or candidate.class_name)


class _Comparison:
    """Nearby candidates, compared with each other. Each method gives one value for each candidate."""

    def __init__(self, candidates: Sequence[Candidate], px_rows: float, radius_rows: float) -> None:
        self._px_rows, self._radius_rows = px_rows, radius_rows
        self.confidence = np.array([each.confidence for each in candidates])
        self._traces = np.array([each.fit.trace for each in candidates]).reshape(-1, 3)
        self._rows_per_px = np.array([each.rows_per_px for each in candidates])
        self._strength = np.array([max(each.fit.strength, 1e-30) for each in candidates])
        self._significance = np.array([each.fit.significance for each in candidates])
        self._error_rows = _ERROR_MARGIN * np.array([each.fit.tilt_error_rows for each in candidates])
        shapes = np.array([each.fit.shape for each in candidates], int)
        self._is_broad = WIDTHS[shapes] >= 2
        self._line_sign = IS_LINE[shapes] * np.array([each.fit.sign for each in candidates])
        self._width_px = WIDTHS[shapes] * np.array([each.fit.unit_rows for each in candidates]) / px_rows
        self._is_tool_mark = np.array([each.is_tool_mark for each in candidates], bool)
        self._in_finer_reach = np.array([each.in_finer_reach for each in candidates], bool)
        self._is_bed = np.array([guess_group(each.class_name) == "bedding" for each in candidates], bool)
        self._amplitude_rows = amplitudes_m(self._traces)
        self._apart_px = separation_m(self._traces[:, None], self._traces) / px_rows
        self._along_px = np.abs(self._traces[:, :1] - self._traces[:, 0]) / px_rows
        self._is_sure_neighbour = (self._along_px < _NEAR_PX) & (self.confidence >= _SURE)

    def support_factor(self) -> Floats:
        """A factor on the odds, under 1 where a trace does not stand out from the texture round it."""
        ample = np.where(self._is_bed, _AMPLE_FOR_BED, _AMPLE_FOR_OTHERS)
        support = np.clip(self._significance / ample, 0.1, 1) ** 1.5
        return np.where(self._is_bed, support, np.maximum(support, _LEAST_FOR_OTHERS))

    def breadth_factor(self) -> Floats:
        """A factor on the odds, under 1 for a faint curve of a squeezed level that a finer one could have drawn.

        Squeezing lines up chance marks, so such a curve needs a clear, broad feature.
        """
        return np.where(self._in_finer_reach, np.clip(self._significance / _AMPLE_WHEN_SQUEEZED, 0.1, 1) ** 1.5, 1)

    def prominence_factor(self) -> Floats:
        """A factor on the odds, under 1 beside a much stronger parallel feature.

        An interpreter takes a boundary and leaves its laminae, but takes every fracture. So a fracture loses only
        if it is very faint, or is just a broad flank of its neighbour.
        """
        others = self._is_sure_neighbour & (self._apart_px > _SAME_PX)
        shadow = (self._strength * np.exp(-self._apart_px / _SHADOW_PX) * others).max(1, initial=0)
        shadow *= np.where(self._is_bed | self._is_broad, 1, _SHADOW_ON_OTHERS)
        return (self._strength / np.maximum(self._strength, shadow)) ** 2

    def is_tool_mark(self) -> Bools:
        """Whether its tile took it for a tool mark, or it follows a row of the image straight across the bedding."""
        is_flat = self._amplitude_rows < min(1.0, self._radius_rows * np.tan(np.radians(_FLAT_DEG)))
        crosses = self._amplitude_rows / self._px_rows > self._along_px + _DUPLICATE_PX
        return self._is_tool_mark | (is_flat & (self._is_sure_neighbour & self._is_bed & crosses).any(1))

    def is_flank(self) -> Bools:
        """Whether it is only the wall beside a stronger line, which passes for a faint line of the opposite sign."""
        beside = self._is_sure_neighbour & (self._apart_px < _FLANK_WIDTHS * self._width_px[:, None])
        opposite = self._line_sign[:, None] * self._line_sign < 0
        return (beside & opposite & (self._strength > 2 * self._strength[:, None])).any(1)

    def has_better_duplicate(self, confidence: Floats) -> Bools:
        """Whether a better candidate lies on the same feature. Of two that are sure, the finer level's is better.

        One counts even if it has a better duplicate itself. Otherwise a verdict could depend on the whole log.
        """
        fineness = (confidence >= _SURE) / self._rows_per_px
        rank = np.lexsort((self._traces[:, 0], confidence, fineness)).argsort()
        return np.asarray((self._is_duplicate & (rank > rank[:, None])).any(1))

    def is_outvoted_bed(self) -> Bools:
        """Whether a bed is a line that its duplicates, by their summed confidence, take for a fracture."""
        votes = (self._is_duplicate * np.where(self._is_bed, -self.confidence, self.confidence)).sum(1)
        return self._is_bed & (self._line_sign != 0) & (votes > 0)

    @cached_property
    def _is_duplicate(self) -> Bools:
        duplicate_px = _DUPLICATE_PX * np.maximum(self._rows_per_px[:, None], self._rows_per_px) / self._px_rows
        steepness = self._is_bed * np.minimum(self._amplitude_rows / self._rows_per_px / _STEEP_PX, 1)
        duplicate_px *= 1 + np.minimum(steepness[:, None], steepness)
        return self._apart_px < duplicate_px

    def cuts_across_beds(self, trusted: Bools) -> Bools:
        """Whether a bed is a thin line at an angle to all the beds round it, which are parallel to each other."""
        poles = poles_of(self._traces, self._radius_rows)
        cosine = np.abs(np.einsum("ik,jk->ij", poles, poles))
        beds = trusted & self._is_bed & (self._along_px < _NEAR_PX) & (self._apart_px > 2 * _DUPLICATE_PX)
        has_like_bed = (beds & (cosine > np.cos(np.radians(_CUTTING_DEG)))).any(1)
        cuts = self._is_bed & (self._line_sign != 0) & ~has_like_bed
        parallel = (cosine > np.cos(np.radians(_PARALLEL_DEG))) & (self._apart_px > _DUPLICATE_PX)
        # A product of floats this large would wake BLAS's threads, which then spin and slow the network.
        cuts[cuts] = ((beds[cuts] @ parallel) & beds[cuts]).any(1)
        return cuts

    def traces_with_shared_dip(self, trusted: Bools) -> Floats:
        """The traces, with each bed's tilt drawn towards those of its neighbours as far as its own is in doubt.

        Only neighbours that agree with it within their errors count, so a cross-bed or an unconformity keeps its dip.
        """
        tilts = self._traces[:, 1:]
        variance = self._error_rows**2
        rows_per_radian = self._radius_rows + self._amplitude_rows**2 / self._radius_rows
        scatter = (np.radians(_BED_SCATTER_DEG) * rows_per_radian) ** 2
        neighbour_variance = variance + scatter[:, None]
        differences = ((tilts[:, None] - tilts) ** 2).sum(-1)
        weight = np.exp(-differences / (2 * _SAME_TILT**2 * (neighbour_variance + variance[:, None])))
        weight /= neighbour_variance
        nearness = np.maximum(1 - (self._along_px / _NEAR_PX) ** 2, 0)
        weight *= nearness * (trusted & self._is_bed) * self._is_bed[:, None]
        np.fill_diagonal(weight, 0)
        total = weight.sum(1)
        # The mean of its own tilt and its neighbours', each weighed by the inverse of its variance.
        pull = variance / (1 + total * (variance + scatter / 2))
        towards_neighbours = weight @ tilts - total[:, None] * tilts
        return np.column_stack([self._traces[:, 0], tilts + pull[:, None] * towards_neighbours])
