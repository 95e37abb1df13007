"""Systematic differences between two sides: a depth shift, a rotation, or another diameter."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import turn_deg
from dipline.scoring.planes import Planes
from dipline.scoring.tolerance import FLAT_DIP_DEG

LARGEST_SHIFT_M = 10.0
_LAG_STEP_M = 0.005
# Half-widths, in lag steps, for sides that agree to about 1 cm, 2 cm and 6 cm.
_PEAK_REACHES = (1, 4, 12)
_MOST_LAGS = 1_000_000
_BY_LUCK = 0.001
# Smaller offsets are not worth a sentence, however many pairs show them.
_LEAST_SHIFT_M, _LEAST_TURN_DEG, _LEAST_LOG_RATIO = 0.005, 2.0, 0.03


@dataclass(frozen=True)
class Offsets:
    """Medians of candidate against reference, None where no pairs line up. Each significant one has a sentence.

    `height_ratio` is the candidates' trace height over the references', drawn on one diameter.
    """

    depth_m: float | None = None
    azimuth_deg: float | None = None
    height_ratio: float | None = None
    sentences: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"sentences": list(self.sentences)}


def offsets(candidates: Planes, references: Planes) -> Offsets:
    """The depth shift, rotation and ratio of trace heights between two sides.

    The sides are first lined up in depth, so no tolerance hides an offset, nor one offset another.
    """
    if not len(candidates) or not len(references):
        return Offsets()
    candidates, references = _sorted(candidates), _sorted(references)
    peak = _strongest_peak(candidates.depth_m, references.depth_m)
    if peak is None:
        return Offsets()
    shift_m, reach_m = peak.lag_m, peak.half_width_m
    for _ in range(5):
        candidate_rows, reference_rows = _mutually_nearest(
            candidates.depth_m - shift_m, references.depth_m, 3 * reach_m
        )
        shift_m = float(np.median(candidates.depth_m[candidate_rows] - references.depth_m[reference_rows]))
    turns_deg, log_ratios = _angle_differences(candidates[candidate_rows], references[reference_rows])
    rotation_deg = float(turn_deg(np.median(turns_deg), 0)) if len(turns_deg) else None
    ratio = float(np.exp(np.median(log_ratios))) if len(log_ratios) else None

    sentences = []
    if _shifted(candidates.depth_m, references.depth_m, shift_m, reach_m):
        way = "deeper" if shift_m > 0 else "shallower"
        sentences.append(
            f"The picks lie {abs(shift_m) * 100:.1f} cm {way} than the reference, which suggests a depth shift."
        )
    if rotation_deg and _off_zero(turns_deg, _LEAST_TURN_DEG):
        way = "clockwise" if rotation_deg > 0 else "anticlockwise"
        sentences.append(
            f"The picks' azimuths are {abs(rotation_deg):.0f}° {way} of the reference's, which suggests a rotation."
        )
    if ratio and _off_zero(log_ratios, _LEAST_LOG_RATIO):
        sentences.append(
            f"The picks' traces are {ratio:.2f} times as tall as the reference's, which suggests that the reference's "
            f"dips were worked out with another diameter, {ratio:.2f} times the picks'."
        )
    return Offsets(shift_m, rotation_deg, ratio, tuple(sentences))


def _sorted(side: Planes) -> Planes:
    """By depth, then dip, then azimuth, so that the order of rows has no effect."""
    return side[np.lexsort([side.azimuth_deg, side.dip_deg, side.depth_m])]


class _Peak(NamedTuple):
    """A lag at which many picks line up. `strength` is the excess over luck, in standard deviations."""

    strength: float
    lag_m: float
    half_width_m: float


def _strongest_peak(candidate_m: Floats, reference_m: Floats) -> _Peak | None:
    """The lag at which more picks line up than luck allows, or None if there is none."""
    lags_m, counts = _lag_counts(candidate_m, reference_m)
    peaks = [_peak_of_width(lags_m, counts, reach) for reach in _PEAK_REACHES]
    return max((peak for peak in peaks if peak is not None), default=None)


def _peak_of_width(lags_m: Floats, counts: Ints, reach: int) -> _Peak | None:
    """The best peak of the counts summed over `reach` lag steps on either side."""
    from scipy.special import gammainc

    window = np.ones(2 * reach + 1)
    lined_up = np.convolve(counts, window, "same")
    around = np.ones(20 * reach + 1)
    usual = np.convolve(lined_up, around, "same") / np.convolve(np.ones(len(counts)), around, "same")
    # gammainc(k, mean) is the Poisson chance of k or more.
    chance = gammainc(np.maximum(lined_up, 1), usual)
    beyond_luck = (lined_up > 0) & (chance < _BY_LUCK * reach / len(counts))
    if not beyond_luck.any():
        return None
    # Evenly spaced beds line up at many lags. Of the best, the smallest is the likeliest.
    top = lined_up[beyond_luck].max()
    best = np.flatnonzero(beyond_luck & (lined_up >= top - 2 * np.sqrt(top)))
    flank = best[np.abs(lags_m[best]).argmin()]
    nearby = np.arange(flank - 2 * reach, flank + 2 * reach + 1).clip(0, len(counts) - 1)
    summit = nearby[np.convolve(lined_up, window, "same")[nearby].argmax()]
    strength = ((lined_up - usual)[beyond_luck] / np.sqrt(usual[beyond_luck])).max()
    return _Peak(strength, float(lags_m[summit]), (reach + 0.5) * _LAG_STEP_M)


def _lag_counts(candidate_m: Floats, reference_m: Floats) -> tuple[Floats, Ints]:
    """Lags, and how many candidates lie that far below some reference. A long well is sampled evenly."""
    starts = np.searchsorted(reference_m, candidate_m - LARGEST_SHIFT_M, "left")
    stops = np.searchsorted(reference_m, candidate_m + LARGEST_SHIFT_M, "right")
    stride = 1 + int((stops - starts).sum()) // _MOST_LAGS
    rows = range(0, len(candidate_m), stride)
    gaps_m = np.concatenate([candidate_m[row] - reference_m[starts[row] : stops[row]] for row in rows])
    steps = round(LARGEST_SHIFT_M / _LAG_STEP_M)
    counts = np.bincount(np.rint(gaps_m / _LAG_STEP_M).astype(int) + steps, minlength=2 * steps + 1)
    return np.arange(-steps, steps + 1, dtype=np.float64) * _LAG_STEP_M, counts


def _mutually_nearest(candidate_m: Floats, reference_m: Floats, reach_m: float) -> tuple[Ints, Ints]:
    """Candidate and reference rows of the sorted depths that are each other's nearest, and within reach.

    Unlike the matcher, this never trades a close pair for two poor ones, which would blur an offset.
    """
    nearest_reference = np.searchsorted((reference_m[1:] + reference_m[:-1]) / 2, candidate_m)
    nearest_candidate = np.searchsorted((candidate_m[1:] + candidate_m[:-1]) / 2, reference_m)
    mutual = candidate_m[nearest_candidate[nearest_reference]] == candidate_m
    within_reach = np.abs(candidate_m - reference_m[nearest_reference]) <= reach_m
    rows = np.flatnonzero(mutual & within_reach)
    return rows, nearest_reference[rows]


def _angle_differences(candidates: Planes, references: Planes) -> tuple[Floats, Floats]:
    """For row-for-row pairs: the azimuth differences, unwrapped about their mean, and the log ratios of trace height.

    Pairs that are too flat are left out of both, and vertical ones out of the ratios.
    """
    dips_deg = np.array([candidates.dip_deg, references.dip_deg])
    dipping = (dips_deg >= FLAT_DIP_DEG).all(0)
    heights = np.tan(np.radians(dips_deg[:, dipping & (dips_deg < 90).all(0)]))
    turns_deg = turn_deg(candidates.azimuth_deg, references.azimuth_deg)[dipping]
    turns_deg = turns_deg[np.isfinite(turns_deg)]
    resultant = np.exp(1j * np.radians(turns_deg)).sum()
    # Rayleigh's test: turns that point every way have no centre.
    if abs(resultant) ** 2 <= -np.log(_BY_LUCK) * len(turns_deg):
        turns_deg = turns_deg[:0]
    centre_deg = np.degrees(np.angle(resultant))
    return centre_deg + turn_deg(turns_deg, centre_deg), np.log(heights[0] / heights[1])


def _shifted(candidate_m: Floats, reference_m: Floats, shift_m: float, reach_m: float) -> bool:
    """Whether a depth shift is significant.

    A small one must line up more picks than the opposite shift. The pairs cannot tell: they were chosen around it.
    """
    size_m = abs(shift_m)
    if not _LEAST_SHIFT_M <= size_m <= max(_PEAK_REACHES) * _LAG_STEP_M:
        return size_m >= _LEAST_SHIFT_M
    edges_m = np.array([[max(size_m - 2 * reach_m, 1e-6)], [size_m + 2 * reach_m]]) * np.sign(shift_m)
    lined_up = _pairs_between_lags(candidate_m, reference_m, edges_m)
    return _outnumbers(lined_up, _pairs_between_lags(candidate_m, reference_m, -edges_m))


def _pairs_between_lags(candidate_m: Floats, reference_m: Floats, lags_m: Floats) -> int:
    """How many pairs of a candidate and a reference differ in depth by between the two `lags_m`, given as [2, 1]."""
    beyond_one, beyond_other = np.searchsorted(reference_m, candidate_m - lags_m).sum(1)
    return abs(int(beyond_other - beyond_one))


def _off_zero(values: Floats, least: float) -> bool:
    """Whether the median is at least `least` in size, and too many values share its sign for luck."""
    median = np.median(values)
    agreeing = int((values * np.sign(median) > 0).sum())
    return bool(abs(median) >= least) and _outnumbers(agreeing, len(values) - agreeing)


def _outnumbers(more: int, fewer: int) -> bool:
    """Whether `more` exceeds `fewer` by more than tossing a coin would explain: the sign test."""
    from scipy.special import bdtr

    return bool(bdtr(fewer, more + fewer, 0.5) < _BY_LUCK)
