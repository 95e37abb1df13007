"""Sides to match, and the rules written out plainly to check against."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from dipline.picks import Picks
from dipline.scoring import Planes


def picks(depth_m, dip=30.0, azimuth=100.0, kind="apparent", **columns):
    return Picks.of(depth_m, **{f"{kind}_dip_deg": dip, f"{kind}_azimuth_deg": azimuth}, **columns)


def planes(depth_m, dip=30.0, azimuth=100.0, **columns):
    return Planes.of(picks(depth_m, dip, azimuth, **columns), "apparent")


def coarse(rng, count, centimetres):
    """Few distinct values, so that ties, twins and distances exactly at the limit are common."""
    return planes(
        1000 + rng.integers(0, centimetres, count) / 100,
        rng.choice([2.0, 4.0, 5.0, 7.0], count),
        rng.choice([355.0, 10.0, 20.0], count),
        group=rng.choice(["bedding", "fracture"], count).astype(object),
    )


def scattered(rng, count, length_m, **columns):
    return planes(rng.uniform(0, length_m, count), rng.uniform(10, 80, count), rng.uniform(0, 360, count), **columns)


def may_pair(candidates, i, references, j, tolerance):
    dips = candidates.dip_deg[i], references.dip_deg[j]
    turn = abs(candidates.azimuth_deg[i] - references.azimuth_deg[j]) % 360
    return (
        abs(candidates.depth_m[i] - references.depth_m[j]) <= tolerance.depth_m + 1e-9
        and (tolerance.dip_deg is None or abs(dips[0] - dips[1]) <= tolerance.dip_deg)
        and (tolerance.azimuth_deg is None or max(dips) < 5 or min(turn, 360 - turn) <= tolerance.azimuth_deg)
        and (not tolerance.same_group or candidates.group[i] == references.group[j])
    )


def dense(candidates, references, tolerance):
    """Hits and summed depth distance, by SciPy's dense solver."""
    gate = np.array(
        [
            [may_pair(candidates, i, references, j, tolerance) for j in range(len(references))]
            for i in range(len(candidates))
        ]
    )
    distance_m = np.abs(candidates.depth_m[:, None] - references.depth_m)
    rows, columns = linear_sum_assignment(np.where(gate, distance_m, 1e3))
    kept = gate[rows, columns]
    return int(kept.sum()), distance_m[rows, columns][kept].sum()
