"""Fitting traces to the edges or lines that they lie near, at the log's own resolution.

Lengths are in *units*: the finest detail that the first guess could have followed, and at least one row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.sinusoid import separation_m
from dipline.image_log.log import Values
from dipline.picker.excerpt import Excerpt
from dipline.picker.strip import STEPS_PER_UNIT, WIDTHS, Strip, flatten

FARTHEST_MOVE = 2.5
"""In units, by root-mean-square depth. A fit farther from the model's curve has found some other feature."""

_REACH = 5
_OUTLIER = 4.0  # a peak this many times the scatter off the fit keeps a quarter of its weight
_FEWEST_SECTORS = 5
_MODEL_ERROR = 0.5
_LEAST_AGREEMENT = 0.5
_LEAST_SIGNIFICANCE = 6.0
_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class TraceFit:
    """A fitted trace, and what the image shows along it.

    `shape` indexes the edges and lines of `strip.WIDTHS`, and `sign` is that of their response.
    `agreement` is the share of the wall that shows the feature on the trace.
    `strength` is the mean response along the trace, and `noise` that of the texture round it in one sector.
    `significance` is the strength in standard errors. `tilt_error_rows` is the standard error of the trace's a and b.
    """

    trace: Floats
    unit_rows: float
    shape: int
    sign: float
    agreement: float
    strength: float
    noise: float
    significance: float
    tilt_error_rows: float

    @property
    def is_clear(self) -> bool:
        return self.agreement >= _LEAST_AGREEMENT and self.significance >= _LEAST_SIGNIFICANCE


def refit(excerpt: Excerpt, drawn: Floats, unit_rows: float, seen: Sequence[Arcs]) -> list[TraceFit]:
    """The model's pixel traces, moved as far as the image clearly supports, with what the image shows there."""
    fits = fit_traces(excerpt.values, excerpt.from_log(drawn), unit_rows / excerpt.stride, seen, _MODEL_ERROR)
    placed = []
    for fit, guess in zip(fits, drawn, strict=True):
        trace, error_rows = excerpt.to_log(fit.trace), fit.tilt_error_rows * excerpt.stride
        if not fit.is_clear or separation_m(trace, guess) > FARTHEST_MOVE * unit_rows:
            trace, error_rows = guess, _MODEL_ERROR * unit_rows
        placed.append(replace(fit, trace=trace, unit_rows=fit.unit_rows * excerpt.stride, tilt_error_rows=error_rows))
    return placed


def fit_traces(values: Values, traces: Floats, unit_rows: float, seen: Sequence[Arcs], error: float) -> list[TraceFit]:
    """TraceFit traces that are about `error` units off, then again at finer units for as long as a feature is sharp."""
    fits = _fit(values, traces, unit_rows, seen, error)
    sharp = [index for index, fit in enumerate(fits) if fit.is_clear and WIDTHS[fit.shape] <= 1]
    if sharp and unit_rows >= 3:
        traces = np.array([fits[index].trace for index in sharp])
        finer = fit_traces(values, traces, unit_rows / 3, [seen[index] for index in sharp], error)
        for index, fit in zip(sharp, finer, strict=True):
            if fit.is_clear:
                fits[index] = replace(fit, strength=fits[index].strength, noise=fits[index].noise)
    return fits


def _fit(values: Values, traces: Floats, unit_rows: float, seen: Sequence[Arcs], error: float) -> list[TraceFit]:
    """One pass of `fit_traces`, on all traces at once. From here down, the first axis of every array is the trace."""
    strip = flatten(values, traces, unit_rows, _REACH, seen)
    cover = strip.cover
    each = np.arange(len(traces))
    sectors = np.count_nonzero(cover, axis=1)
    total = np.maximum(cover.sum(1), _TINY)
    shape, sign, offset = _features(strip, 3 * error)
    response = strip.response[each, shape] * sign[:, None, None]
    capture = np.maximum(1.0, WIDTHS[shape])[:, None]
    move = offset[:, None] * np.array([1.0, 0, 0])
    for _ in range(2):
        at, height = _peaks(response, strip.offsets, _along(move, strip.basis), capture)
        typical = np.maximum(np.sort(height)[each, -1 - sectors // 3], _TINY)[:, None]
        weight = cover * np.minimum(height / typical, 1) ** 2
        move, tilt_error = _robust_move(at, weight, strip.basis, move, capture, error)
    fitted = _along(move, strip.basis)
    shows_feature = (height > 0.25 * typical) & (np.abs(at - fitted) < capture)
    agreement = (cover * shows_feature).sum(1) / total
    steps = np.rint((fitted + _REACH) * STEPS_PER_UNIT).clip(0, len(strip.offsets) - 1).astype(int)
    on_trace = np.take_along_axis(response, steps[:, None], 1)[:, 0]
    strength = (cover * np.minimum(on_trace, typical)).sum(1) / total * (sectors >= _FEWEST_SECTORS)
    noise = np.maximum(_noise(response, cover), 1e-3 * typical[:, 0])
    significance = strength * np.sqrt(total) / noise
    moved = traces + move * unit_rows
    return [
        TraceFit(
            trace=moved[index],
            unit_rows=unit_rows,
            shape=int(shape[index]),
            sign=float(sign[index]),
            agreement=float(agreement[index]),
            strength=float(strength[index]),
            noise=float(noise[index]),
            significance=float(significance[index]),
            tilt_error_rows=float(tilt_error[index] * unit_rows),
        )
        for index in range(len(traces))
    ]


def _along(move: Floats, basis: Floats) -> Floats:
    """The offset that each trace's move makes in each sector."""
    return (move[:, None] @ basis)[:, 0]


def _features(strip: Strip, doubt: float) -> tuple[Ints, Values, Floats]:
    """The shape, sign and offset that best match each mean profile, nearer ones first. The sign is 0 if none does."""
    profile = (strip.response @ strip.cover[:, None, :, None].astype(np.float32))[..., 0]
    size = np.abs(profile)
    is_peak = (size[..., 1:-1] > size[..., :-2]) & (size[..., 1:-1] >= size[..., 2:])
    score = size[..., 1:-1] * is_peak * np.exp(-0.5 * (strip.offsets[1:-1] / doubt) ** 2)
    shape, step = np.divmod(score.reshape(len(score), -1).argmax(1), score.shape[2])
    sign = np.sign(profile[np.arange(len(score)), shape, step + 1]) * is_peak.any((1, 2))
    return shape, sign, strip.offsets[step + 1]


def _peaks(response: Values, offsets: Floats, expected: Floats, capture: Floats) -> tuple[Floats, Floats]:
    """Each sector's best peak near where it is expected, and its height, which is 0 where there is none."""
    above, middle, below = response[:, :-2], response[:, 1:-1], response[:, 2:]
    nearness = np.exp(-0.5 * ((offsets[1:-1, None] - expected[:, None]) / (1.5 * capture[:, None])) ** 2)
    score = ((middle > above) & (middle >= below) & (middle > 0)) * middle * nearness
    best = np.arange(len(score))[:, None], score.argmax(1), np.arange(score.shape[2])
    found = score[best] > 0
    above, middle, below = above[best], middle[best], below[best]
    between = (below - above) / np.where(found, 2 * ((middle - above) + (middle - below)), np.inf)
    return offsets[best[1] + 1] + between / STEPS_PER_UNIT, middle * found.astype(float)


def _robust_move(
    at: Floats, weight: Floats, basis: Floats, move: Floats, capture: Floats, error: float
) -> tuple[Floats, Floats]:
    """The sinusoid through the peaks, weighed against staying put by how much they scatter, and its tilt's error."""
    residual = at - _along(move, basis)
    scatter = capture
    for _ in range(2):
        trusted = weight / (1 + (residual / (_OUTLIER * scatter)) ** 2) ** 2
        normal, target = (basis * trusted[:, None]) @ basis.swapaxes(1, 2), basis @ (trusted * at)[..., None]
        free = np.linalg.solve(normal + 1e-4 * np.eye(3), target).astype(float)
        residual = at - _along(free[..., 0], basis)
        scatter = np.sqrt((trusted * residual**2).sum(1) / np.maximum(trusted.sum(1) - 3, 0.5))[:, None] + 0.01
    # Neighbouring sectors err together: about one in four counts.
    variance = 4 * scatter[..., None] ** 2
    inverse = np.linalg.inv(normal + variance / error**2 * np.eye(3))
    return (inverse @ target)[..., 0], np.sqrt(variance[:, 0, 0] * (inverse[:, 1, 1] + inverse[:, 2, 2]) / 2)


def _noise(response: Values, cover: Floats) -> Floats:
    """Each trace's noise: the median difference between neighbouring sectors, which parallel beds do not affect."""
    # The sectors with data go first, so that the two sides of a gap are neighbours.
    order = np.argsort(cover == 0, axis=1, kind="stable")
    differences = np.abs(np.diff(np.take_along_axis(response[:, ::STEPS_PER_UNIT], order[:, None], 2)))
    pairs = np.count_nonzero(cover, axis=1) - 1
    differences = np.where(np.arange(differences.shape[2]) < pairs[:, None, None], differences, np.inf)
    ordered = np.sort(differences.reshape(len(cover), -1))
    median_at = np.maximum(pairs, 0) * differences.shape[1] // 2
    return 1.05 * ordered[np.arange(len(cover)), median_at]
