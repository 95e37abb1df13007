"""Which picks may pair under a rule, and what each pair is worth.

A *link* is a pair that the rule allows. Link i joins `candidate_rows[i]` to `reference_rows[i]`.
"""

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
    sorted_m = references.depth_m[order]
    reach_m = tolerance.depth_m + 2 * ROUNDING
    starts = np.searchsorted(sorted_m, candidates.depth_m - reach_m, "left")
    counts = np.searchsorted(sorted_m, candidates.depth_m + reach_m, "right") - starts
    if np.square(counts).sum() > MOST_CROWDING:
        raise DiplineError(
            f"Too many picks share a window to be told apart: {counts.max():,} reference picks lie within "
            f"{tolerance.depth_only.label} of {candidates.depth_m[counts.argmax()]:.3f} m. "
            "Use a narrower depth window or range, and check the depth column and its unit."
        )
    candidate_rows = np.repeat(np.arange(len(candidates)), counts)
    # Each candidate's links are the run of sorted references from its own start.
    links_before = np.cumsum(counts) - counts
    reference_rows = order[np.arange(len(candidate_rows)) + np.repeat(starts - links_before, counts)]
    kept = allowed(candidates, references, candidate_rows, reference_rows, tolerance)
    return candidate_rows[kept], reference_rows[kept]


def allowed(
    candidates: Planes, references: Planes, candidate_rows: Ints, reference_rows: Ints, tolerance: Tolerance
) -> Bools:
    """Whether each pair of rows is within every tolerance in force."""
    kept = (
        np.abs(candidates.depth_m[candidate_rows] - references.depth_m[reference_rows]) <= tolerance.depth_m + ROUNDING
    )
    if tolerance.dip_deg is not None:
        kept &= (
            np.abs(candidates.dip_deg[candidate_rows] - references.dip_deg[reference_rows])
            <= tolerance.dip_deg + ROUNDING
        )
    if tolerance.azimuth_deg is not None:
        errors_deg = np.abs(azimuth_errors_deg(candidates, references, candidate_rows, reference_rows))
        kept &= np.isnan(errors_deg) | (errors_deg <= tolerance.azimuth_deg + ROUNDING)
    if tolerance.same_group:
        kept &= candidates.group[candidate_rows] == references.group[reference_rows]
    return kept


def azimuth_errors_deg(candidates: Planes, references: Planes, candidate_rows: Ints, reference_rows: Ints) -> Floats:
    """[pairs]: candidate minus reference, the short way round. NaN where both are too flat to have a direction."""
    flat = (candidates.dip_deg[candidate_rows] < FLAT_DIP_DEG) & (references.dip_deg[reference_rows] < FLAT_DIP_DEG)
    return np.where(
        flat, np.nan, turn_deg(candidates.azimuth_deg[candidate_rows], references.azimuth_deg[reference_rows])
    )


def weights(candidates: Planes, references: Planes, candidate_rows: Ints, reference_rows: Ints) -> Objects:
    """[links]: whole numbers whose sum ranks sets of pairs.

    Sets rank by hits, then by pairs with thinned beds, then by depth distance, then by the angle between poles.
    Two hashes settle what is still tied, one of the picks' values and one, for identical picks, of their ids.
    So there is one best set, whatever the order of rows or of edits. Python's integers keep the sums exact.
    """
    angle_deg = np.nan_to_num(
        pole_angle_deg(candidates.poles()[candidate_rows], references.poles()[reference_rows]), nan=90.0
    )
    distance_nm = np.abs(
        np.rint(candidates.depth_m * 1e9)[candidate_rows] - np.rint(references.depth_m * 1e9)[reference_rows]
    )
    value_hash = _pair_hash(_value_hashes(candidates)[candidate_rows], _value_hashes(references)[reference_rows])
    id_hash = _pair_hash(
        candidates.id[candidate_rows].astype(np.uint64), references.id[reference_rows].astype(np.uint64)
    )
    # The terms of the cost, most important first, each with the number of bits that it needs.
    terms = ((distance_nm, 41), (np.rint(angle_deg * 1e3), 17), (value_hash, 32), (id_hash, 32))
    cost: Objects = np.zeros(len(candidate_rows), object)
    width = 0
    for values, bits in reversed(terms):
        cost += values.astype(np.int64).astype(object) << width
        width += bits + _HEADROOM
    worth = (1 << width) - cost
    # A hit outweighs any number of pairs with thinned beds.
    worth[~references.excuses[reference_rows]] += 1 << (width + _HEADROOM)
    return worth


def _value_hashes(planes: Planes) -> NDArray[np.uint64]:
    """[picks]: a hash of each pick's depth, dip and azimuth."""
    values = np.array([planes.depth_m, planes.dip_deg, planes.azimuth_deg], float)
    depth, dip, azimuth = np.where(np.isnan(values), -1.0, values).view(np.uint64)
    return _scrambled(_scrambled(_scrambled(depth) + dip) + azimuth)


def _pair_hash(left: NDArray[np.uint64], right: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """A 32-bit hash of each pair of numbers."""
    return _scrambled(_scrambled(left) + right) >> np.uint64(32)


def _scrambled(bits: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """The SplitMix64 hash."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
