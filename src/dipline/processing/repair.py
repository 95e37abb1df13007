"""Repairing bad rows and dead columns from their neighbours."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import correlate1d, maximum_filter1d

from dipline.geometry.arrays import Bools
from dipline.geometry.medians import nan_median
from dipline.image_log.log import Values
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.levels import LevelScale
from dipline.processing.parameters import parameter
from dipline.processing.step import Step, StepInputs

_QUIET_ROWS = 25  # odd, so that a window has a middle row
_DEAD_SHARE = 0.05  # of how much the columns on either side vary
_CHANGING_SHARE = 0.25  # of the rows, in a column that is alive
_BAD_MISFIT = 3.0  # times the misfit between the rows above and below
_BAD_NULL_SHARE = 0.5


@dataclass(frozen=True, kw_only=True)
class Repair(Step):
    """Fill dead columns, and rows that are empty or unlike their neighbours. Longer stretches are left as they are."""

    name = "repair"
    title = "Repair bad rows and dead columns"

    most_rows: int = parameter("integer", "Most rows", "the most bad rows in one place", default=3, plausible=(0, 20))
    most_columns: int = parameter(
        "integer", "Most columns", "the most dead columns side by side", default=2, plausible=(0, 8)
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        scale = LevelScale.of(image)

        def repaired(block: RowBlock) -> RowBlock:
            block = _bridged(block, _dead_pixels(block.values, self.most_columns), self.most_columns, axis=1)
            bad = _bad_rows(scale.of_block(block), self.most_rows)
            return _bridged(block, np.broadcast_to(bad[:, None], block.values.shape), self.most_rows, axis=0)

        return image.filtered(repaired, margin_rows=_QUIET_ROWS + 2 * self.most_rows + 4)


def _dead_pixels(values: Values, most_columns: int) -> Bools:
    """[rows, columns]: where a few columns are empty or barely vary along the hole, between two that do vary."""
    steps = np.nan_to_num(np.abs(np.diff(values, axis=0, prepend=np.float32(np.nan))))
    window = np.ones(_QUIET_ROWS)
    activity = correlate1d(steps, window, axis=0, mode="constant")
    changes = correlate1d((steps > 0).view(np.uint8), window, axis=0, mode="constant")
    alive = np.where(changes >= _CHANGING_SHARE * _QUIET_ROWS, activity, 0)
    dead, liveliest = np.zeros(values.shape, bool), activity
    for width in range(1, most_columns + 1):
        liveliest = np.maximum(liveliest, np.roll(activity, 1 - width, axis=1))
        starts = liveliest < _DEAD_SHARE * np.minimum(np.roll(alive, 1, axis=1), np.roll(alive, -width, axis=1))
        for offset in range(width):
            dead |= np.roll(starts, offset, axis=1)
    # The steps of a window span one more row than it has, above it.
    dead = maximum_filter1d(dead, _QUIET_ROWS, axis=0, mode="constant")
    dead[:-1] |= dead[1:].copy()
    return dead


def _bad_rows(levels: Values, most_rows: int) -> Bools:
    """The rows, in short runs, that lack what the rows above and below share.

    Only the pattern round the hole is compared, so a thin, level bed is not a bad row.
    """
    rows = len(levels)
    # By distance: the misfit between each row and the one that far below it.
    misfits = {apart: _misfit(levels[:-apart], levels[apart:]) for apart in range(1, most_rows + 2)}
    measured = np.isfinite(levels).sum(axis=1)
    is_flat = np.fmax.reduce(levels, axis=1) == np.fmin.reduce(levels, axis=1)
    bad = np.zeros(rows, bool)
    for length in range(1, most_rows + 1):
        above = np.arange(1, rows - length - 2)
        below = above + length + 1
        usual = np.fmax.reduce([misfits[length + 1][above], misfits[1][above - 1], misfits[1][below]])
        is_run = np.isfinite(misfits[length + 1][above]) & ~is_flat[above] & ~is_flat[below]
        for offset in range(1, length + 1):
            row = above + offset
            is_unlike = np.minimum(misfits[offset][above], misfits[length + 1 - offset][row]) > _BAD_MISFIT * usual
            is_empty = measured[row] < _BAD_NULL_SHARE * np.minimum(measured[above], measured[below])
            is_run &= is_unlike | is_empty | is_flat[row]
        for offset in range(1, length + 1):
            bad[above[is_run] + offset] = True
    return bad


def _misfit(first: Values, second: Values) -> Values:
    """For each pair of rows, how much their patterns differ, or NaN if they share no column."""
    difference = first - second
    spread = np.abs(difference - nan_median(difference, axis=1)[:, None])
    with np.errstate(invalid="ignore"):
        return np.nansum(spread, axis=1) / np.isfinite(spread).sum(axis=1)


def _bridged(block: RowBlock, faulty: Bools, reach: int, axis: int) -> RowBlock:
    """The block with each faulty pixel on the line between the nearest sound ones along an axis, if both are near."""
    at = np.nonzero(faulty)

    def nearest(direction: int) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        distance = np.ones(len(at[0]), int)
        for _ in range(reach):
            distance += faulty[_shifted(at, axis, direction * distance, faulty.shape)]
        return distance, _shifted(at, axis, direction * distance, faulty.shape)

    (to_first, first), (to_second, second) = nearest(-1), nearest(1)
    share = (to_first / (to_first + to_second)).astype(np.float32)
    filled = block.values[first] + (block.values[second] - block.values[first]) * share
    can_fill = np.isfinite(filled) & ~faulty[first] & ~faulty[second] & (to_first + to_second <= reach + 1)
    values = block.values.copy()
    values[at] = np.where(can_fill, filled, values[at])
    if block.colours is None:
        return RowBlock(values)
    colours = block.colours.copy()
    blend = colours[first] + (colours[second].astype(np.float32) - colours[first]) * share[:, None]
    colours[at] = np.where(can_fill[:, None], np.rint(blend), colours[at])
    return RowBlock(values, colours)


def _shifted(at: tuple[np.ndarray, ...], axis: int, by: np.ndarray, shape: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    return tuple((index + by) % shape[axis] if each == axis else index for each, index in enumerate(at))
