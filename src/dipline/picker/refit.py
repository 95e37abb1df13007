"""Fitting a trace to the edge or line that it lies near, at the log's own resolution.

Lengths are in *units*: the finest detail that the first guess could have followed, and at least one row.
"""

import math
from dataclasses import dataclass

import numpy as np

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import separation_m
from dipline.image_log.log import Values
from dipline.picker.strip import STEPS_PER_UNIT, WIDTHS, Strip, flatten
from dipline.picker.window import Window

FARTHEST_MOVE = 2.5
"""In units, by root-mean-square depth. A fit farther from the model's curve has found some other feature."""

_REACH = 5
_OUTLIER = 4.0  # a peak this many times the scatter off the fit keeps a quarter of its weight
_FEWEST_SECTORS = 5
_MODEL_ERROR = 0.5
_LEAST_AGREEMENT = 0.5
_LEAST_SIGNIFICANCE = 6.0


@dataclass(frozen=True, eq=False)
class Fit:
    """`agreement` is the share of the wall that shows the feature on the trace.

    `significance` is the mean response along the trace, in standard errors of the texture round it.
    """

    trace: Floats
    unit_rows: float
    shape: int
    agreement: float
    significance: float

    @property
    def is_clear(self) -> bool:
        return self.agreement >= _LEAST_AGREEMENT and self.significance >= _LEAST_SIGNIFICANCE


def refit(window: Window, drawn: Floats, unit_rows: float, seen: Arcs) -> Floats:
    """The model's pixel trace, moved as far as the image clearly supports."""
    fit = settle(window.values, window.from_log(drawn), unit_rows / window.stride, seen, _MODEL_ERROR)
    if fit is None:
        return drawn
    trace = window.to_log(fit.trace)
    return trace if separation_m(trace, drawn) <= FARTHEST_MOVE * unit_rows else drawn


def settle(values: Values, trace: Floats, unit_rows: float, seen: Arcs, error: float) -> Fit | None:
    """Fit a trace that is about `error` units off, then again at finer units for as long as the feature is sharp."""
    best = None
    while (fit := fit_once(values, trace, unit_rows, seen, error)) and fit.is_clear:
        best, trace = fit, fit.trace
        if unit_rows < 3 or WIDTHS[fit.shape] > 1:
            break
        unit_rows /= 3
    return best


def fit_once(values: Values, trace: Floats, unit_rows: float, seen: Arcs, error: float) -> Fit | None:
    strip = flatten(values, trace, unit_rows, _REACH, seen)
    if len(strip.cover) < _FEWEST_SECTORS or (found := _feature(strip, 3 * error)) is None:
        return None
    shape, sign, offset = found
    response = sign * strip.response[shape]
    capture = max(1.0, WIDTHS[shape])
    move = np.array([offset, 0.0, 0.0])
    for _ in range(2):
        at, height = _peaks(response, strip.offsets, move @ strip.basis, capture)
        typical = np.sort(height)[len(height) * 2 // 3]
        if not typical > 0:
            return None
        weight = strip.cover * np.minimum(height / typical, 1) ** 2
        move = _robust_move(at, weight, strip.basis, move, capture, error)
    fitted = move @ strip.basis
    total = strip.cover.sum()
    agreement = strip.cover @ ((height > 0.25 * typical) & (np.abs(at - fitted) < capture)) / total
    steps = np.rint((fitted + _REACH) * STEPS_PER_UNIT).clip(0, len(response) - 1).astype(int)
    strength = strip.cover @ np.minimum(response[steps, np.arange(len(steps))], typical)
    # The median difference between neighbouring sectors is near their noise, and blind to parallel beds.
    differences = np.sort(np.abs(np.diff(response[::STEPS_PER_UNIT])), axis=None)
    noise = max(1.05 * differences[len(differences) // 2], 1e-3 * typical)
    return Fit(trace + move * unit_rows, unit_rows, shape, agreement, strength / np.sqrt(total) / noise)


def _feature(strip: Strip, doubt: float) -> tuple[int, float, float] | None:
    """The shape, sign and offset that best match the strip's mean profile, nearer ones first."""
    profile = strip.response @ strip.cover
    size = np.abs(profile)
    is_peak = (size[:, 1:-1] > size[:, :-2]) & (size[:, 1:-1] >= size[:, 2:])
    score = size[:, 1:-1] * is_peak * np.exp(-0.5 * (strip.offsets[1:-1] / doubt) ** 2)
    shape, step = divmod(int(score.argmax()), score.shape[1])
    if not score[shape, step] > 0:
        return None
    return shape, float(np.sign(profile[shape, step + 1])), float(strip.offsets[step + 1])


def _peaks(response: Values, offsets: Floats, expected: Floats, capture: float) -> tuple[Floats, Floats]:
    """Each sector's best peak near where it is expected, and its height, which is 0 where there is none."""
    above, middle, below = response[:-2], response[1:-1], response[2:]
    nearness = np.exp(-0.5 * ((offsets[1:-1, None] - expected) / (1.5 * capture)) ** 2)
    score = ((middle > above) & (middle >= below) & (middle > 0)) * middle * nearness
    best = score.argmax(0), np.arange(len(expected))
    found = score[best] > 0
    above, middle, below = above[best], middle[best], below[best]
    between = (below - above) / np.where(found, 2 * (2 * middle - above - below), np.inf)
    return offsets[best[0] + 1] + between / STEPS_PER_UNIT, middle * found.astype(float)


def _robust_move(at: Floats, weight: Floats, basis: Floats, move: Floats, capture: float, error: float) -> Floats:
    """The sinusoid through the peaks, weighed against staying put by how much they scatter about it."""
    residual = at - move @ basis
    scatter = capture
    for _ in range(2):
        trusted = weight / (1 + (residual / (_OUTLIER * scatter)) ** 2) ** 2
        normal, target = (basis * trusted) @ basis.T, basis @ (trusted * at)
        residual = at - np.linalg.solve(normal + 1e-4 * np.eye(3), target) @ basis
        scatter = math.sqrt(trusted @ residual**2 / max(trusted.sum() - 3, 0.5)) + 0.01
    # Neighbouring sectors err together: about one in four counts.
    return np.linalg.solve(normal + 4 * (scatter / error) ** 2 * np.eye(3), target).astype(float)
