"""Flat features that the recording made, and not the rock."""

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m
from dipline.image_log.log import Values

_FLAT_UNITS = 5
_SIDE_ROWS = 12


def is_tool_mark(values: Values, trace: Floats, unit_rows: float) -> bool:
    """Whether a pixel trace follows a glitch, or the place where a stuck tool broke free."""
    row, amplitude_rows = round(trace[0]), float(amplitudes_m(trace))
    if amplitude_rows < 2 and 3 <= row < len(values) - 3 and _is_one_row(values[row - 3 : row + 4]):
        return True
    clear = round(amplitude_rows + 2 * unit_rows)
    if amplitude_rows > _FLAT_UNITS * unit_rows or not clear + _SIDE_ROWS <= row <= len(values) - clear - _SIDE_ROWS:
        return False
    return _ends_a_stall(values[row - clear - _SIDE_ROWS : row - clear], values[row + clear : row + clear + _SIDE_ROWS])


def _is_one_row(rows: Values) -> bool:
    """Whether a single row stands out. The tool blurs whatever is in the rock over more than one."""
    steps = np.nan_to_num(np.diff(rows, axis=0)).mean(1)
    first = int(np.abs(np.diff(steps[1:-1])).argmax())
    before, into, out_of, after = steps[first : first + 4]
    height = min(abs(into), abs(out_of))
    return bool(abs(into + out_of) < height and abs(before - after) < 0.6 * height)


def _ends_a_stall(above: Values, below: Values) -> bool:
    """Whether the rows on one side repeat a pattern under fresh noise, and the other side shows another.

    Scratches and shading also repeat, but they run on across a bed boundary.
    """
    whole = ~np.isnan(above + below).any(0)
    if whole.sum() < 16:
        return False
    above, below = (side[:, whole] - side[:, whole].mean(1, keepdims=True, dtype=float) for side in (above, below))
    first, second = above.mean(0), below.mean(0)
    runs_on = first @ second > 0.7 * np.linalg.norm(first) * np.linalg.norm(second)
    return not runs_on and (_repeats(above) or _repeats(below))


def _repeats(rows: Values) -> bool:
    """Whether distant rows are as alike as neighbouring ones, and share a clear pattern."""
    half = len(rows) // 2
    near = np.diff(rows, axis=0).var()
    far = (rows[half:] - rows[:half]).var()
    return bool(far < 1.2 * near and rows.mean(0).var() > near / 2)
