"""Checks on a whole image that a plugin or a NumPy file hands over."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.formats.logs.limits import FEWEST_COLUMNS
from dipline.geometry.arrays import Floats
from dipline.plugins import RawImage
from dipline.plugins.checks import require


def shape_problem(values: NDArray[Any]) -> str | None:
    """Why this array is no image, or None if it is one."""
    grey = values.ndim == 2 and values.dtype.kind in "iuf"
    if not grey and not (values.shape[2:] == (3,) and values.dtype == np.uint8):
        return (
            f"it takes numbers [rows, columns] or uint8 colours [rows, columns, 3], not {values.dtype} {values.shape}"
        )
    if values.shape[0] < 2 or values.shape[1] < FEWEST_COLUMNS:
        return f"it takes at least 2 rows and {FEWEST_COLUMNS} columns, not {values.shape}"
    return None


def checked_arrays(image: RawImage) -> tuple[NDArray[Any], Floats, Floats]:
    """The values, a depth for each row, and the curves as columns. Each fault is a ValueError."""
    values = np.asanyarray(image.values)
    problem = shape_problem(values)
    require(problem is None, f"that is not an image: {problem}")
    texts = [image.name, image.depth_unit, image.unit, image.description, *image.parameters, *image.curves]
    texts += [unit for _, unit in (*image.parameters.values(), *image.curves.values())]
    require(all(isinstance(text, str) for text in texts) and bool(image.name), "a name or a unit is not text")
    depth = np.arange(len(values), dtype=float) if image.depth is None else _floats(image.depth)
    require(depth.shape == (len(values),), f"there are {len(values)} rows, but the depths' shape is {depth.shape}")
    require(np.isfinite(depth).all(), "a row's depth is not a number")
    curves = [_floats(curve) for curve, _ in image.curves.values()]
    require(all(curve.shape == depth.shape for curve in curves), "a curve does not have a value for each row")
    return values, depth, np.column_stack([np.empty((len(depth), 0)), *curves])


def cells_of(block: NDArray[Any]) -> NDArray[Any]:
    """One number for each cell: its value, or its colour as 65536·R + 256·G + B. A masked cell is NaN."""
    if block.ndim == 3:
        packed = np.asarray(block) @ np.array([1 << 16, 1 << 8, 1], float)
        return np.where(np.ma.getmaskarray(block).any(2), np.nan, packed)
    return _floats(block)


def _floats(values: Any) -> Floats:
    return np.ma.filled(np.ma.asarray(values, float), np.nan)
