"""Counts of directions by sector."""

import numpy as np

from dipline.geometry.arrays import Floats, Ints

SECTOR_DEG = 10
SECTORS = 360 // SECTOR_DEG


def sector_of(azimuth_deg: Floats) -> Ints:
    """The number of each azimuth's sector. Sector 0 runs from 0° up to 10°."""
    # Without the slack, an azimuth of 30° that a rotation left at 29.999999999° would change sector.
    return np.floor((azimuth_deg + 1e-6) / SECTOR_DEG).astype(np.int64) % SECTORS


def rose_counts(azimuth_deg: Floats, axial: bool, weights: Floats | None = None) -> Floats:
    """[SECTORS]: the count, or summed weight, in each. An axial direction, such as a strike, counts at both ends."""
    counts = np.bincount(sector_of(azimuth_deg), weights, SECTORS).astype(float)
    return counts + np.roll(counts, SECTORS // 2) if axial else counts
