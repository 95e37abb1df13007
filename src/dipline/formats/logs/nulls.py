"""Values that stand for a gap in an image, though the file does not declare them."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

NULL_TOLERANCE = 1e-5  # relative: a null that has been through a unit conversion and back is a little off

_NINES = re.compile(r"9{3,}(\.(25|9+))?|9{2}\.9+")
_INTEGER_LIMITS = (32767, 32768, 65535, 2**31 - 1, 2**31)
_SMALLEST_USUAL_NULL = 99
_FEWEST_LEVELS = 8
_APART_LEVELS = 10
_SAMPLE_CELLS = 1 << 16
_BLOCK_CELLS = 1 << 18


class _Readings(NamedTuple):
    """How often a suspected null occurs, and the range of all the other values."""

    repeats: int
    least: float
    most: float


def is_undeclared_null(values: NDArray[Any], extreme: float) -> bool:
    """Whether the least or the greatest of an image's values is a null, and no reading.

    A tool that saturates also repeats its extreme value, but then other readings run up to it. A null stands apart.
    """
    if not (extreme < 0 or _is_nines(extreme)):
        return False
    sample = _sample(values)
    levels = np.unique(sample[np.isfinite(sample) & (sample != extreme)])
    # The sample clears nearly every real reading, which spares a pass over the whole image.
    if len(levels) and not _stands_apart(extreme, _Readings(2, float(levels[0]), float(levels[-1])), levels):
        return False
    return _stands_apart(extreme, _readings(values, extreme), levels)


def may_be_null_or_saturated(values: NDArray[Any], greatest: float) -> bool:
    """Whether the greatest value is the limit of an integer type, and far above the rest. Only the user can tell."""
    if greatest not in _INTEGER_LIMITS:
        return False
    others = _readings(values, greatest)
    return greatest - others.most > others.most - others.least


def _stands_apart(suspect: float, others: _Readings, levels: NDArray[Any]) -> bool:
    """`levels` holds distinct values from a sample of the others, rising."""
    if not others.least <= others.most:
        return False
    spread = others.most - others.least
    customary = _is_nines(suspect) or -suspect in _INTEGER_LIMITS
    lone_spike = others.repeats < 2 and suspect % 100 != 0
    if not customary and (lone_spike or len(levels) < _FEWEST_LEVELS):
        return False
    if suspect > 0:
        # 999.25 is nobody's full scale, but 999 or 9999 may be.
        distance = 0 if suspect % 1 == 0.25 else spread
        return others.repeats >= 2 and suspect - others.most > distance
    distance = others.least - suspect
    large = suspect <= -_SMALLEST_USUAL_NULL
    if others.least < 0:
        return large and distance > (spread / 2 if customary else spread)
    if large:
        return True
    # The one negative value of a quantity that is otherwise never negative, such as -1 among resistivities.
    level_step = float(np.diff(levels[:_FEWEST_LEVELS]).mean())
    return distance > _APART_LEVELS * level_step


def _is_nines(value: float) -> bool:
    """Whether it is written like 9999, 999.25 or 999.99, whatever its sign."""
    return bool(_NINES.fullmatch(f"{abs(value):.7g}"))


def _sample(values: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(values[:: 1 + values.size // _SAMPLE_CELLS])


def _readings(values: NDArray[Any], suspect: float) -> _Readings:
    repeats, least, most = 0, np.inf, -np.inf
    rows = max(1, _BLOCK_CELLS // values.shape[1])
    for start in range(0, len(values), rows):
        block = np.asarray(values[start : start + rows])
        is_suspect = block == suspect
        repeats += int(np.count_nonzero(is_suspect))
        others = np.where(is_suspect, np.nan, block)
        least = np.fmin(least, np.fmin.reduce(others, axis=None))
        most = np.fmax(most, np.fmax.reduce(others, axis=None))
    return _Readings(repeats, float(least), float(most))
