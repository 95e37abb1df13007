"""Medians by one sort, which on short rows is several times quicker than NumPy's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def median(values: NDArray[Any]) -> NDArray[np.floating]:
    """The median along the last axis, of values that hold no NaN."""
    ordered, count = np.sort(values), values.shape[-1]
    return (ordered[..., (count - 1) // 2] + ordered[..., count // 2]) / 2


def nan_median(values: np.ndarray, axis: int) -> np.ndarray:
    """The median of the numbers along an axis, or NaN where there is none. It gives no warning."""
    ordered = np.sort(values, axis=axis)  # which puts NaN last
    counts = np.count_nonzero(~np.isnan(ordered), axis=axis, keepdims=True)
    lower, upper = (np.take_along_axis(ordered, index, axis) for index in ((counts - 1) // 2, counts // 2))
    return ((lower + upper) / 2).squeeze(axis)
