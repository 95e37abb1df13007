"""Counts of directions by sector."""

import numpy as np

from dipline.geometry.arrays import Floats

SECTOR_DEG = 10
SECTORS = 360 // SECTOR_DEG


def sector_of(azimuth_deg: Floats) -> Floats:
    """Sector 0 runs from 0° up to 10°. The slack keeps 30° that went through a rotation out of the sector before."""
    return (azimuth_deg + 1e-6) // SECTOR_DEG % SECTORS


def rose_counts(azimuth_deg: Floats, axial: bool, weights: Floats | None = None) -> Floats:
    """Per sector. An axial direction, such as a strike, counts in full at both its ends."""
    counts = np.bincount(sector_of(azimuth_deg).astype(int), weights, SECTORS).astype(float)
    return counts + np.roll(counts, SECTORS // 2) if axial else counts
