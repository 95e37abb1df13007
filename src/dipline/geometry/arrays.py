"""Names for the array types that pass between modules, and the runs in an array of flags."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Objects = NDArray[np.object_]


def true_runs(chosen: Bools) -> Ints:
    """[runs, (start, stop)]: the slices over which `chosen` is true."""
    return np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)
