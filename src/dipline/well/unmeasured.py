"""The stretches of a log that show no wall, as where the tool slid without turning. Nothing can be counted there."""

from collections.abc import Sequence

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools, Floats, true_runs
from dipline.image_log import ImageLog
from dipline.image_log.log import Values, gaps_per_row, nearly_empty
from dipline.well.images import WellImage

# Only rows this far apart are read, so a long log costs little. A fracture shows on either side of a short gap.
_SAMPLED_EVERY_M = 0.1
_SHORTEST_M = 0.5
_ROWS_AT_ONCE = 4096
_TEXTURED_SHARE = 0.5


def unmeasured_rows(log: ImageLog) -> tuple[tuple[int, int], ...]:
    """The first and last rows, to the nearest 0.1 m, of each stretch of 0.5 m or more that shows no wall.

    Its rows are nearly all gaps, or are one row repeated, as where a tool stuck or a file was padded.
    """
    step_m = log.geometry.step_m
    stride = max(round(_SAMPLED_EVERY_M / step_m), 1)
    sampled = log.values[::stride]
    blocks = (sampled[first : first + _ROWS_AT_ONCE] for first in range(0, len(sampled), _ROWS_AT_ONCE))
    gaps = np.concatenate([gaps_per_row(block) for block in blocks])
    is_empty = (gaps == log.columns) | nearly_empty(gaps, log.columns)
    runs = true_runs(is_empty | _is_repeated(sampled, stride * step_m)) * stride
    return tuple((first, stop - stride) for first, stop in runs.tolist() if (stop - first) * step_m >= _SHORTEST_M)


def _is_repeated(values: Values, step_m: float) -> Bools:
    """Which rows are in a long run of exact copies. A flat row, as in a drawing of plain rock, is never one."""
    is_copied = np.zeros(len(values), bool)
    for first in range(0, len(values) - 1, _ROWS_AT_ONCE):
        block = values[first : first + _ROWS_AT_ONCE + 1]
        upper, lower = block[:-1], block[1:]
        is_copy = ((upper == lower) | (np.isnan(upper) & np.isnan(lower))).all(1)
        is_textured = (np.abs(np.diff(upper, axis=1)) > 0).mean(1) > _TEXTURED_SHARE
        is_copied[first : first + len(upper)] = is_copy & is_textured
    is_repeated = np.zeros(len(values), bool)
    for first, last in true_runs(is_copied).tolist():
        is_repeated[first : last + 1] = (last + 1 - first) * step_m >= _SHORTEST_M
    return is_repeated


def unmeasured_depths_m(images: Sequence[WellImage]) -> Floats:
    """[spans, (top_m, bottom_m)]: the logged depths at which none of the images shows the wall."""
    if not any(image.unmeasured_rows for image in images):
        return intervals.union()
    gaps_m, measured_m = [], []
    for image in images:
        frame, edge_rows = image.frame, np.reshape(image.unmeasured_rows, (-1, 2)) + np.array([-0.5, 0.5])
        gaps_m.append(intervals.union(frame.depth_at_source_row(edge_rows.ravel()).reshape(-1, 2)))
        measured_m.append(intervals.subtract(intervals.widened(frame.logged_m, frame.step_m / 2), gaps_m[-1]))
    return intervals.subtract(intervals.union(*gaps_m), intervals.union(*measured_m))
