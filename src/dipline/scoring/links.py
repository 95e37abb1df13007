"""Which picks may pair under a rule, and what each pair is worth."""

import numpy as np
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.geometry.arrays import Bools, Floats, Ints, Objects
from dipline.geometry.planes import pole_angle_deg
from dipline.geometry.sinusoid import turn_deg
from dipline.scoring.planes import Planes, check_judgeable
from dipline.scoring.tolerance import FLAT_DIP_DEG, ROUNDING, Tolerance

# The work of assigning grows with the square of the number of picks in one window, summed over the picks.
MOST_CROWDING = 20_000_000
# Bits between two terms of a weight, so that no sum of the lesser term can outweigh one step of the greater.
_HEADROOM = 24


def links(candidates: Planes, references: Planes, tolerance: Tolerance) -> tuple[Ints, Ints]:
    """Candidate and reference rows of every allowed pair, in order of candidate row."""
    check_judgeable(candidates, references, tolerance)
    order = np.argsort(references.depth_m, kind="stable")
    sorted_m, reach_m = references.depth_m[order], tolerance.depth_m + 2 * ROUNDING
    starts = np.searchsorted(sorted_m, candidates.depth_m - reach_m, "left")
    counts = np.searchsorted(sorted_m, candidates.depth_m + reach_m, "right") - starts
    if np.square(counts).sum() > MOST_CROWDING:
        raise DiplineError(
            f"Too many picks share a window to be told apart: {counts.max():,} reference picks lie within "
            f"{tolerance.depth_only.label} of {candidates.depth_m[counts.argmax()]:.3f} m. "
            "Use a narrower depth window or range, and check the depth column and its unit."
        )
    first = np.repeat(np.arange(len(candidates)), counts)
    second = order[np.arange(len(first)) + np.repeat(starts - (np.cumsum(counts) - counts), counts)]
    kept = allowed(candidates, references, first, second, tolerance)
    return first[kept], second[kept]


def allowed(candidates: Planes, references: Planes, first: Ints, second: Ints, tolerance: Tolerance) -> Bools:
    """Whether each pair of rows is within every tolerance in force."""
    kept = np.abs(candidates.depth_m[first] - references.depth_m[second]) <= tolerance.depth_m + ROUNDING
    if tolerance.dip_deg is not None:
        kept &= np.abs(candidates.dip_deg[first] - references.dip_deg[second]) <= tolerance.dip_deg + ROUNDING
    if tolerance.azimuth_deg is not None:
        kept &= ~(np.abs(azimuth_errors_deg(candidates, references, first, second)) > tolerance.azimuth_deg + ROUNDING)
    if tolerance.same_group:
        kept &= candidates.group[first] == references.group[second]
    return kept


def azimuth_errors_deg(candidates: Planes, references: Planes, first: Ints, second: Ints) -> Floats:
    """Candidate minus reference, the short way round. NaN where both planes are too flat to have a direction."""
    flat = (candidates.dip_deg[first] < FLAT_DIP_DEG) & (references.dip_deg[second] < FLAT_DIP_DEG)
    return np.where(flat, np.nan, turn_deg(candidates.azimuth_deg[first], references.azimuth_deg[second]))


def weights(candidates: Planes, references: Planes, first: Ints, second: Ints) -> Objects:
    """Whole numbers whose sum ranks sets of pairs: by size, then depth distance, then angle between poles.

    Two lots settle what is still tied, one drawn from the picks' values and one, for identical picks, from their ids.
    So there is one best set, whatever the order of rows or of edits. Python's integers keep the sums exact.
    """
    angle_deg = np.nan_to_num(pole_angle_deg(candidates.poles()[first], references.poles()[second]), nan=90.0)
    terms = (
        (np.abs(np.rint(candidates.depth_m * 1e9)[first] - np.rint(references.depth_m * 1e9)[second]), 41),
        (np.rint(angle_deg * 1e3), 17),
        (_lots(_fingerprints(candidates)[first], _fingerprints(references)[second]), 32),
        (_lots(candidates.id[first].astype(np.uint64), references.id[second].astype(np.uint64)), 32),
    )
    cost: Objects = np.zeros(len(first), object)
    width = 0
    for values, bits in reversed(terms):
        cost += values.astype(np.int64).astype(object) << width
        width += bits + _HEADROOM
    return (1 << width) - cost


def _fingerprints(planes: Planes) -> NDArray[np.uint64]:
    values = np.array([planes.depth_m, planes.dip_deg, planes.azimuth_deg], float)
    depth, dip, azimuth = np.where(np.isnan(values), -1.0, values).view(np.uint64)
    return _scrambled(_scrambled(_scrambled(depth) + dip) + azimuth)


def _lots(first: NDArray[np.uint64], second: NDArray[np.uint64]) -> NDArray[np.uint64]:
    return _scrambled(_scrambled(first) + second) >> np.uint64(32)


def _scrambled(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 hash."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
