"""Moving a rough pick onto the edge or line beneath it. Lengths are in rows of the excerpt that is read round it."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import separation_m
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.picker.excerpt import Brightness, read_excerpt
from dipline.picker.refit import TraceFit, fit_traces
from dipline.picker.strip import IS_LINE, STEPS_PER_UNIT, WIDTHS, flatten
from dipline.picks.classes import BEDDING, BRIGHT_FRACTURE, DARK_FRACTURE

_REACH_M = 0.027
_FEWEST_REACH_ROWS = 2.5
_REACH_DEG = 6.5
_UNITS_ROUND_THE_HOLE = 160
_MOST_TILT_UNITS = 12
_MOST_EXCERPT_ROWS = 8000
_SEARCH_SECTORS = 48
_PEAKS = 9
_GUESSES = 3
_AMPLE_AGREEMENT = 0.9
_ALREADY_ON = 1.0  # a feature right under the pick was probably meant, so it counts double


class _Peak(NamedTuple):
    move: Floats
    strength: float


@dataclass(frozen=True)
class _Reach:
    """How far a snap may go: in depth, to a steeper and a gentler dip, and across the dip, whose angle is `turn`."""

    depth: float
    steeper: float
    gentler: float
    across: float
    turn: float

    @classmethod
    def of(cls, trace: Floats, radius: float, depth: float) -> "_Reach":
        dip, slack = math.atan2(math.hypot(*trace[1:]), radius), math.radians(_REACH_DEG)
        # Near 90° a few degrees would lengthen the trace without end.
        steeper = math.tan(dip + min(slack, 0.6 * (math.pi / 2 - dip))) - math.tan(dip)
        gentler, across = math.tan(dip) - math.tan(dip - slack), math.tan(slack) / math.cos(dip)
        return cls(depth, radius * steeper, radius * gentler, radius * across, math.atan2(trace[2], trace[1]))

    @property
    def tilt(self) -> float:
        return max(self.steeper, self.gentler, self.across)

    def within(self, tilt: float) -> "_Reach":
        steeper, gentler, across = (min(each, tilt) for each in (self.steeper, self.gentler, self.across))
        return replace(self, steeper=steeper, gentler=gentler, across=across)

    def tilts(self, spacing: float) -> Floats:
        """[tilts, 3]: a grid of the moves that leave the depth alone."""
        along = np.arange(-round(self.gentler / spacing), round(self.steeper / spacing) + 1)
        across = np.arange(-round(self.across / spacing), round(self.across / spacing) + 1)
        tilt = spacing * (along + 1j * across[:, None]).ravel() * np.exp(1j * self.turn)
        return np.column_stack([np.zeros(len(tilt)), tilt.real, tilt.imag])

    def nearness(self, move: Floats, unit: float) -> float:
        """Highest for no move, falling to 0 well beyond the reach."""
        turned = complex(move[1], move[2]) * np.exp(-1j * self.turn)
        tilt = math.hypot(turned.real / (self.steeper if turned.real > 0 else self.gentler), turned.imag / self.across)
        depth = abs(move[0]) / self.depth
        already_on = _ALREADY_ON * math.exp(-0.5 * (separation_m(move, np.zeros(3)) / unit) ** 2)
        if max(depth, tilt) >= 1.5:
            return 0.0
        return already_on + math.exp(-0.8 * depth**2 - 0.5 * tilt**2)


def snap(log: ImageLog, trace: Floats, arcs: Arcs = ()) -> Floats | None:
    """The trace, in metres, of the feature near a rough one, or None if there is none. Only `arcs` are looked at."""
    geometry = log.geometry
    drawn = geometry.to_pixel_traces(np.asarray(trace, float))
    amplitude_rows = math.hypot(*drawn[1:])
    stride = max(1, math.ceil(6 * amplitude_rows / _MOST_EXCERPT_ROWS))
    row_m = geometry.step_m * stride
    radius = geometry.hole.imaged_diameter_m / 2 / row_m
    reach = _Reach.of(drawn / stride, radius, max(_REACH_M / row_m, _FEWEST_REACH_ROWS))
    fine = max(2 * math.pi * radius / _UNITS_ROUND_THE_HOLE, reach.depth / 10, 1.0)
    coarse = max(fine, reach.tilt / _MOST_TILT_UNITS)
    span_rows = amplitude_rows + stride * (reach.depth + reach.tilt + 12 * coarse)
    excerpt = read_excerpt(log, Brightness.of(log), drawn[0] - span_rows, drawn[0] + span_rows, stride)
    if not len(excerpt.values):
        return None
    fit = _search(excerpt.values, excerpt.from_log(drawn), (fine, coarse), geometry.to_column_arcs(arcs), reach)
    return None if fit is None else geometry.from_pixel_traces(excerpt.to_log(fit.trace))


def class_by_look(log: ImageLog, trace: Floats) -> str | None:
    """The class of what lies under a trace in metres: a dark or bright line, or an edge. None if nothing is clear."""
    geometry = log.geometry
    drawn = geometry.to_pixel_traces(np.asarray(trace, float))
    amplitude_rows = math.hypot(*drawn[1:])
    round_rows = math.pi * geometry.hole.imaged_diameter_m / geometry.step_m
    # A steep trace is drawn out down the hole, and so is its feature.
    unit_rows = max(math.hypot(round_rows, math.pi * amplitude_rows) / _UNITS_ROUND_THE_HOLE, 1.0)
    stride = max(1, int(unit_rows / 2))
    span_rows = amplitude_rows + 16 * unit_rows
    excerpt = read_excerpt(log, Brightness.of(log), drawn[0] - span_rows, drawn[0] + span_rows, stride)
    if not len(excerpt.values):
        return None
    fit = _clear_fit(excerpt.values, excerpt.from_log(drawn), unit_rows / stride, (), error=1.0)
    if fit is None:
        return None
    if not IS_LINE[fit.shape]:
        return BEDDING
    return BRIGHT_FRACTURE if fit.sign > 0 else DARK_FRACTURE


def _search(values: Values, rough: Floats, units: tuple[float, float], seen: Arcs, reach: _Reach) -> TraceFit | None:
    """The best fit within reach, or None.

    On a steep plane a few degrees span many rows, so this looks closely first, and only then far and coarsely.
    """
    fine, coarse = units
    best = None
    for unit in np.geomspace(fine, coarse, 1 + math.ceil(math.log(coarse / fine, 4))).tolist():
        fit = _best_fit(values, rough, unit, seen, replace(reach, depth=max(reach.depth, unit)))
        if fit and (best is None or fit.agreement > best.agreement):
            best = fit
        if best and best.agreement >= _AMPLE_AGREEMENT:
            break
    if best is None:
        return None
    return _clear_fit(values, best.trace, best.unit_rows, seen, error=1.0) or best


def _clear_fit(values: Values, trace: Floats, unit: float, seen: Arcs, error: float) -> TraceFit | None:
    (fit,) = fit_traces(values, trace[None], unit, [seen], error)
    return fit if fit.is_clear else None


def _best_fit(values: Values, rough: Floats, unit: float, seen: Arcs, reach: _Reach) -> TraceFit | None:
    """The clear fit that best combines strength and nearness at one scale, or None."""
    peaks = _peaks(values, rough, unit, seen, reach.within(_MOST_TILT_UNITS * unit))
    peaks.sort(key=lambda peak: -peak.strength * reach.nearness(peak.move, unit))
    best, best_score = None, 0.0
    for move, strength in peaks[:_GUESSES]:
        # A ragged or blurred feature holds together only when it is seen less sharply.
        fits = (_clear_fit(values, rough + move, unit * blur, seen, error=0.7) for blur in (1, 2))
        if fit := next(filter(None, fits), None):
            score = strength * fit.agreement**2 * reach.nearness(fit.trace - rough, unit)
            if score > best_score:
                best, best_score = fit, score
    return best


def _peaks(values: Values, rough: Floats, unit: float, seen: Arcs, reach: _Reach) -> list[_Peak]:
    """The moves along which edges or lines add up most, and their sums: a Hough transform of the strip."""
    tilts = reach.tilts(0.7 * unit)
    depth_steps = math.ceil((reach.depth / unit + 1) * STEPS_PER_UNIT)
    units = math.ceil(depth_steps / STEPS_PER_UNIT + np.hypot(*tilts[:, 1:].T).max() / unit) + 1
    strip = flatten(values, rough[None], unit, units, [seen], _SEARCH_SECTORS)
    shifts = np.rint((tilts @ strip.basis[0] / unit + units) * STEPS_PER_UNIT).astype(int) - depth_steps
    depths = np.arange(-depth_steps, depth_steps + 1) / STEPS_PER_UNIT * unit
    total = np.zeros((len(tilts), len(WIDTHS), len(depths)), np.float32)
    by_sector = np.ascontiguousarray((strip.response[0] * strip.cover[0]).transpose(2, 0, 1), np.float32)
    for sector, response in enumerate(sliding_window_view(by_sector, len(depths), axis=2).swapaxes(1, 2)):
        total += response[shifts[:, sector]]
    size = np.abs(total)
    strength = size.max(1).ravel()
    moves = (tilts[:, None] + depths[:, None] * [1, 0, 0]).reshape(-1, 3)
    # The strongest go first and clear their surroundings, so that the flank of a line is not taken for an edge.
    peaks: list[_Peak] = []
    while len(peaks) < _PEAKS and strength.any():
        top = int(strength.argmax())
        peaks.append(_Peak(moves[top], float(strength[top])))
        tilt, depth = divmod(top, len(depths))
        width = WIDTHS[size[tilt, :, depth].argmax()]
        strength[separation_m(moves, moves[top]) < 2.3 * max(width, 1) * unit] = 0
    return peaks
