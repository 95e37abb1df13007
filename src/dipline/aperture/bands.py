"""Finding the band on each profile across a fracture, for many fractures at once."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dipline.aperture.profiles import flanks
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.medians import median

_TRIED_HALF_WIDTHS = np.array([1, 2, 4, 7, 12, 20, 33, 55, 90])
_KEPT_WIDTHS = 1.4  # on each side of the band's middle
_MAD_TO_DEVIATION = 1.48


@dataclass(frozen=True, eq=False)
class Band:
    """The band on each of one fracture's profiles.

    `excess` is [profiles, samples]: the part of each about the band, from `first_sample` on, less the rock's level.
    `upper` and `lower` are the band's edges in that part, and `level` its height. `noise` is the rock's deviation.
    """

    excess: Floats
    first_sample: Ints
    upper: Floats
    lower: Floats
    level: Floats
    noise: float


def find_bands(fractures: Sequence[Floats], roughness_rows: float) -> list[Band]:
    """The band of high values in each fracture's [profiles, samples]. No fracture bears on another's."""
    parts, first_samples = [], []
    # NumPy's calls cost more than their work on one fracture, so parts of one size are measured together.
    alike = defaultdict(list)
    for index, values in enumerate(fractures):
        part, first_sample, band_rows = _about_band(values, roughness_rows)
        parts.append(part)
        first_samples.append(first_sample)
        alike[band_rows, part.shape[1]].append(index)
    bands = {}
    for (band_rows, _), indices in alike.items():
        excess, deviations = _above_rock(np.concatenate([parts[index] for index in indices]))
        upper, lower, level = _edges(excess, band_rows)
        start = 0
        for index in indices:
            own = slice(start, start + len(parts[index]))
            noise = _MAD_TO_DEVIATION * float(median(deviations[own].ravel()))
            bands[index] = Band(excess[own], first_samples[index], upper[own], lower[own], level[own], noise)
            start = own.stop
    return [bands[index] for index in range(len(fractures))]


def _edges(excess: Floats, band_rows: int) -> tuple[Floats, Floats, Floats]:
    """The upper and lower edge of the band on each profile, and its level."""
    peak, level = _peaks(excess, band_rows / 2)
    upper, lower = _crossings(excess, peak, level / 2)
    # The peak of a wide band is partly noise, so its level is taken again from its middle half.
    from_middle = np.abs(np.arange(excess.shape[1]) - (upper + lower)[:, None] / 2)
    middle = from_middle <= np.maximum((lower - upper)[:, None] / 4, 0.5)
    level = (excess * middle).sum(axis=1) / np.maximum(middle.sum(axis=1), 1)
    peak = np.where(middle, excess, -np.inf).argmax(axis=1)
    upper, lower = _crossings(excess, peak, level / 2)
    return upper, lower, level


class _Trials(NamedTuple):
    """The bands that are tried: one for each of the half widths, at each of the offsets from the trace.

    `edges` is [4, halves, offsets], and bounds the rock above, the band and the rock below, of these `lengths`.
    A band's contrast is divided by its `remoteness`.
    """

    halves: Ints
    offsets: Ints
    edges: Ints
    lengths: Floats
    remoteness: Floats


@lru_cache(maxsize=256)
def _trials(reach: int, roughness_rows: float) -> _Trials:
    halves = _TRIED_HALF_WIDTHS[: _TRIED_HALF_WIDTHS.searchsorted(0.55 * reach)][:, None]
    farthest = min(round(2 * roughness_rows), reach // 2)
    offsets = np.arange(-farthest, farthest + 1)
    edges = reach + offsets + np.stack([-3 * halves - 1, -halves, halves + 1, 3 * halves + 2])
    edges = edges.clip(0, 2 * reach)
    lengths = np.maximum(np.diff(edges, axis=0), 1.0)[..., None]
    remoteness = 1 + (offsets[:, None] / (roughness_rows + halves[..., None])) ** 2
    return _Trials(halves[:, 0], offsets, edges, lengths, remoteness)


def _about_band(values: Floats, roughness_rows: float) -> tuple[Floats, Ints, int]:
    """The part of each profile about the band, the sample at which each part starts, and the band's rough width.

    That width is the one at which a band stands out most from the rock right beside it, on both sides.
    So a hairline within a dark bed is not given the bed's thickness.
    """
    reach = values.shape[1] // 2
    halves, offsets, edges, lengths, remoteness = _trials(reach, roughness_rows)
    totals = np.cumsum(values, axis=1) - values
    at_edges = np.ascontiguousarray(totals.T).take(edges, axis=0)
    means = at_edges[1:] - at_edges[:-1]
    means /= lengths
    above, band, below = means
    contrast = (band - np.maximum(above, below)) / remoteness
    best = contrast.max(axis=1).mean(axis=1).argmax()
    band_rows = 2 * int(halves[best]) + 1
    kept = min(round(_KEPT_WIDTHS * band_rows) + 3, reach)
    first = reach + offsets[contrast[best].argmax(axis=0)] - kept
    samples = (first[:, None] + np.arange(2 * kept + 1)).clip(0, 2 * reach)
    return values[np.arange(len(values))[:, None], samples], first, band_rows


def _above_rock(values: Floats) -> tuple[Floats, Floats]:
    """The profiles less the rock's level, which may differ on the two sides, and the rock's distances from it."""
    rock = flanks(values)
    levels = median(rock)
    deviations = np.abs(rock - levels[..., None])
    downward = np.clip(np.linspace(-1, 2, values.shape[1]), 0, 1)
    return values - levels[:, :1] - (levels[:, 1:] - levels[:, :1]) * downward, deviations


def _peaks(excess: Floats, within_rows: float) -> tuple[Ints, Floats]:
    """The place and height of each profile's peak, favouring those near the trace."""
    from_trace = np.arange(1, excess.shape[1] - 1) - excess.shape[1] // 2
    smoothed = excess[:, :-2] + 2 * excess[:, 1:-1] + excess[:, 2:]
    peak = 1 + (smoothed / (1 + (from_trace / within_rows) ** 2)).argmax(axis=1)
    return peak, excess[np.arange(len(peak)), peak]


def _crossings(excess: Floats, peak: Ints, threshold: Floats) -> tuple[Floats, Floats]:
    """Where each profile falls to its threshold above and below its peak, to a part of a sample.

    The band is the run about the peak with the greatest sum over the threshold, so a speck within it does not end it.
    Rock counts double against it, so that it does not leap to the next fracture.
    """
    over = excess - threshold[:, None]
    count = over.shape[1]
    total = np.cumsum(np.minimum(over, 2 * over), axis=1)
    is_above_peak = np.arange(count) < peak[:, None]
    before = np.stack(
        [np.where(is_above_peak, total, np.inf).argmin(axis=1), np.where(is_above_peak, -np.inf, total).argmax(axis=1)]
    ).clip(0, count - 2)
    places = np.arange(len(over))
    first, second = over[places, before], over[places, before + 1]
    part = np.divide(first, first - second, out=np.zeros_like(first), where=first != second)
    upper, lower = before + part.clip(0, 1)
    return upper, lower
