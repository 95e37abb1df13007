"""From a file's depths, in its own unit and order, to rows on an even step with the shallowest first."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dipline.errors import DiplineError
from dipline.formats.logs.limits import check_size
from dipline.geometry.arrays import Bools, Floats, Ints

_JITTER_STEPS = 0.35
_SAME_DEPTH_STEPS = 0.1
_LONG_GAP_STEPS = 3.0
# An image that would be emptier than this has a mistyped depth in it.
_MOST_ROWS_PER_READING = 500
_LARGEST_DEPTH = 1e12
_FEWEST_ROUNDED_STEPS = 3


@dataclass(frozen=True, eq=False)
class DepthGrid:
    """Row i lies at `top` + i·`step`. `order` lists the file's rows by rising depth, less those that are dropped.

    `position` says where each row lies in `order`: between two of them if it is not whole, and NaN in a gap.
    It is None where the rows are just those of `order`.
    """

    top: float
    step: float
    order: Ints
    position: Floats | None
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return len(self.order if self.position is None else self.position)


def rising_order(depth: Floats, nulls: tuple[float, ...], repeats_differ: bool = False) -> tuple[Ints, list[str]]:
    """The rows that have a depth of their own, shallowest first, and notes on the others.

    `repeats_differ` tells that rows which share a depth hold different values.
    """
    order = np.flatnonzero(has_depth(depth, nulls))
    notes = [f"Rows with no depth were dropped: {len(depth) - len(order):,}."] if len(order) < len(depth) else []
    if len(order) < 2:
        return order, notes
    direction = -1 if np.sign(np.diff(depth[order])).sum() < 0 else 1
    if direction < 0:
        notes.append("Logged upward: the rows were reversed.")
    rising = depth[order[::direction]]
    if _line_before_rounding(rising) and not _written_repeatedly(rising, repeats_differ):
        return order[::direction], notes
    if backward := np.count_nonzero(direction * np.diff(depth[order]) < 0):
        notes.append(f"Rows were sorted by depth. Places where it ran backward: {backward:,}.")
    order = order[np.argsort(depth[order], kind="stable")]
    steps = np.diff(depth[order])
    repeats = steps <= (_SAME_DEPTH_STEPS * np.median(steps[steps > 0]) if steps.any() else 0)
    if repeats.any():
        notes.append(f"Rows that repeat a depth were dropped: {repeats.sum():,}.")
    return order[np.append(True, ~repeats)], notes


def even_grid(depth: Floats, order: Ints) -> DepthGrid:
    """`order` comes from `rising_order`, and has two rows or more."""
    depth = depth[order]
    steps = np.diff(depth)
    if line := _line_before_rounding(depth):
        note = "The depths have too few decimals for their step, so one even step was fitted to them."
        return DepthGrid(*line, order, None, (note,) if steps.max() > 1.9 * steps.min() else ())
    typical = np.quantile(steps, 0.5, method="lower")
    usual_step = steps[np.abs(steps - typical) <= 0.55 * typical].mean()
    if (depth[-1] - depth[0]) / usual_step > _MOST_ROWS_PER_READING * len(depth):
        above = steps.argmax()
        raise DiplineError(f"The depth jumps from {depth[above]:.10g} to {depth[above + 1]:.10g}. Check those rows.")
    slots = np.append(0, np.maximum(np.rint(steps / usual_step), 1).cumsum())
    check_size(int(slots[-1]) + 1, 1)
    top, step = _line(slots, depth)
    if np.abs(top + slots * step - depth).max() <= _JITTER_STEPS * step:
        if slots[-1] == len(depth) - 1:
            return DepthGrid(top, step, order, None, ())
        position = _positions(np.arange(slots[-1] + 1), slots, 1.5)
    else:
        top, step = float(depth[0]), float(f"{typical:.6g}")
        rows = int((depth[-1] - top) / step + 1e-6) + 1
        position = _positions(top + step * np.arange(rows), depth, _LONG_GAP_STEPS)
    notes = []
    if (position % 1 > 0).any():
        notes.append("The depth step is irregular: the image was resampled to its usual step.")
    if empty := np.isnan(position).sum():
        notes.append(f"Rows left empty where the file skips depths: {empty:,}.")
    return DepthGrid(top, step, order, position, tuple(notes))


def has_depth(depth: Floats, nulls: tuple[float, ...]) -> Bools:
    """Which rows have a depth. One that equals a null value is a null only when it is far from all the others."""
    known = np.abs(depth) < _LARGEST_DEPTH
    suspect = np.isin(depth, nulls)
    others = depth[known & ~suspect]
    if suspect.any() and len(others) > 1:
        reach = 10 * np.median(np.abs(np.diff(others)))
        for null in nulls:
            if np.abs(others - null).min() > reach:
                known &= depth != null
    return known


def _line_before_rounding(depth: Floats) -> tuple[float, float] | None:
    """The top and step of evenly spaced depths that were written with too few decimals, or None if these are not.

    Such depths rise by two steps that differ by one last digit, such as 0 and 0.01, or 0.01 and 0.02.
    """
    steps = np.diff(depth)
    last_digit = float(steps.max() - steps.min())
    if not 0 <= steps.min() <= 2.1 * last_digit or last_digit < 1 / _LARGEST_DEPTH:
        return None
    digits = np.rint(steps / last_digit)
    if np.abs(steps / last_digit - digits).max() > 0.1:
        return None
    # One or two odd steps are more likely rows that were skipped or written twice.
    longer = np.flatnonzero(digits > digits.min())
    always_repeats = digits.min() == 0 and len(longer) == 2 and longer[1] - longer[0] > 1
    if min(len(longer), len(steps) - len(longer)) < (2 if always_repeats else _FEWEST_ROUNDED_STEPS):
        return None
    rows = np.arange(len(depth))
    fitted_top, fitted_step = _line(rows, depth)
    # The true step is most likely the one with the fewest digits that gives every depth as it is written.
    for significant_digits in range(1, 7):
        step = float(f"{fitted_step:.{significant_digits}g}")
        tops = depth - rows * step
        drift = abs(step - fitted_step) * len(depth)
        if np.ptp(tops) <= 1.001 * last_digit and drift <= 0.3 * last_digit:
            rounded = np.abs(tops - depth[0]).max() <= 0.501 * last_digit
            cut_off = tops.max() - depth[0] <= 0.001 * last_digit
            return float(depth[0] if rounded or cut_off else (tops.min() + tops.max()) / 2), step
    fits = np.abs(fitted_top + rows * fitted_step - depth).max() <= 0.55 * last_digit
    return (fitted_top, fitted_step) if fits else None


def _written_repeatedly(depth: Floats, repeats_differ: bool) -> bool:
    """Whether depths that could have been rounded are rather rows that were each written several times."""
    steps = np.diff(depth)
    runs = np.diff(np.flatnonzero(steps), prepend=-1, append=len(steps))
    if steps.all() or runs[1:-1].min() < runs[1:-1].max():
        return False
    two_passes = (runs == 2).all()
    decades = np.log10(steps.max())
    rises_by_last_digit = abs(decades - round(decades)) < 0.02
    return bool(two_passes or not repeats_differ or not rises_by_last_digit)


def _line(slots: Floats | Ints, depth: Floats) -> tuple[float, float]:
    """Top and step by least squares, rid of the noise in their last digits."""
    centred = slots - slots.mean()
    step = (centred * (depth - depth[0])).sum() / (centred * centred).sum()
    top = depth[0] + (depth - depth[0]).mean() - step * slots.mean()
    return float(depth[0] if abs(top - depth[0]) < 1e-6 * step else top), float(f"{step:.10g}")


def _positions(wanted: Floats, readings: Floats, gap_steps: float) -> Floats:
    """Where each wanted depth lies among the readings, as a fractional index. NaN in a gap of over `gap_steps`."""
    position = np.interp(wanted, readings, np.arange(len(readings))).round(4)
    steps = np.diff(readings)
    # Against the steps around it, so that a stretch logged at a coarser step is not taken for gaps.
    around = np.median(sliding_window_view(np.pad(steps, 3, "reflect"), 7), axis=1)
    gap_below = np.append(steps > gap_steps * around, False)
    return np.where((position % 1 > 0) & gap_below[position.astype(int)], np.nan, position)
