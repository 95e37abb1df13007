"""Fits round the hole that pay no heed to breakouts, fractures and lost echoes."""

from typing import NamedTuple

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.medians import nan_median
from dipline.processing.profiles import FAR_DEVIATIONS

_TRIMMING_ROUNDS = 4
_LEAST_MEASURED_SHARE = 0.25
_RIDGE = 1e-9


class Circles(NamedTuple):
    """Circles, in the unit of the radii. Seen from the probe, the centre lies `x` toward column angle 0, `y` to 90°."""

    x: Floats
    y: Floats
    radius: Floats

    def wall_from_probe(self, angle: Floats) -> tuple[Floats, Floats]:
        """[circles, angles] x and y of the points that lie at these angles, in radians, about each centre."""
        radius = self.radius[:, None]
        return self.x[:, None] + radius * np.cos(angle), self.y[:, None] + radius * np.sin(angle)


def column_angles(columns: int) -> Floats:
    """The column angle of each column's middle, in radians."""
    return (np.arange(columns) + 0.5) * 2 * np.pi / columns


def fit_circles(radii: Floats) -> Circles:
    """The circle through each row of [rows, columns] distances from the probe. NaN for a row with too few."""
    angle = column_angles(radii.shape[1])
    # Echoes that are far off would drag the first fit too far for trimming to recover.
    middle = nan_median(radii, axis=1)[:, None]
    scaled = np.where(np.abs(radii / middle - 1) < 1, radii / middle, np.nan)
    # r² = 2x·r·cos θ + 2y·r·sin θ + R² − x² − y², which is linear in its three unknowns.
    terms = np.stack([np.ones_like(scaled), 2 * scaled * np.cos(angle), 2 * scaled * np.sin(angle)], axis=-1)
    rest, x, y = robust_fit(terms, scaled**2).T
    with np.errstate(invalid="ignore"):
        return Circles(x * middle[:, 0], y * middle[:, 0], np.sqrt(rest + x**2 + y**2) * middle[:, 0])


def robust_fit(terms: np.ndarray, targets: np.ndarray) -> Floats:
    """[rows, terms]: the weights of [rows, columns, terms] that best give [rows, columns], or NaN with too few.

    It is fitted again and again to the better half of a row, and at last to all that lies near that fit.
    """
    measured = np.isfinite(targets)
    terms, known = np.nan_to_num(terms), np.nan_to_num(targets)
    fit = _least_squares(terms, known, measured)
    for reach in (*[1.0] * _TRIMMING_ROUNDS, FAR_DEVIATIONS, FAR_DEVIATIONS):
        misfit = np.abs((terms @ fit[..., None])[..., 0] - targets)
        fit = _least_squares(terms, known, misfit <= reach * nan_median(misfit, axis=1)[:, None] + _RIDGE)
    fit[measured.mean(axis=1) < _LEAST_MEASURED_SHARE] = np.nan
    return fit


def _least_squares(terms: np.ndarray, targets: np.ndarray, used: np.ndarray) -> Floats:
    weighted = (terms * used[..., None]).swapaxes(1, 2)
    return np.linalg.solve(weighted @ terms + _RIDGE * np.eye(terms.shape[2]), weighted @ targets[..., None])[..., 0]
