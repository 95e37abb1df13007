"""Time the matcher on synthetic wells: a full match against SciPy's dense solver, long wells, and single edits.

python benchmarks/matching.py [--picks 50000] [--dense-picks 5000] [--edits 90]
"""

import argparse
import time
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.optimize import linear_sum_assignment

from dipline.picks import Picks
from dipline.scoring import LiveMatch, Planes, Tolerance, chance_f1, match
from dipline.scoring.links import allowed

RULES = (Tolerance(0.05), Tolerance(0.05, 3, 15))
# Mean spacing in metres, its spread as a share, and the share of picks missed and of picks made up.
WELLS = {
    "sparse": (0.25, 1.0, 0.15),
    "dense beds": (0.03, 0.3, 0.15),
    # The worst case: by depth alone, deleting one pick could change the pairs of the whole well.
    "one chain": (0.015, 0.1, 0.0),
}


def well(count, spacing_m, spread, wrong):
    rng = np.random.default_rng(0)
    depth_m = 1000 + np.cumsum(rng.gamma(1 / spread**2, spacing_m * spread**2, count))
    truth = np.array([depth_m, rng.normal(30, 2, count), rng.normal(120, 6, count)])
    found = truth + rng.normal(0, [[0.01], [1], [4]], truth.shape)
    made_up = rng.random(count) < wrong
    found[0, made_up] = rng.uniform(depth_m[0], depth_m[-1], made_up.sum())
    tables = (Picks.of(depth, apparent_dip_deg=dip, apparent_azimuth_deg=turn) for depth, dip, turn in (found, truth))
    return [Planes.of(table.by_depth(), "apparent") for table in tables]


def timed(work, *arguments, repeats=1):
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work(*arguments)
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def dense_costs(candidates, references, rule):
    """Built in place, with angles tested only within the depth window, so that the peer wastes nothing."""
    cost = candidates.depth_m[:, None] - references.depth_m
    np.abs(cost, out=cost)
    barred = cost > rule.depth_m + 1e-9
    if rule.uses_angles:
        first, second = np.divmod(np.flatnonzero(~barred), len(references))
        barred[first, second] = ~allowed(candidates, references, first, second, rule)
    np.copyto(cost, len(candidates), where=barred)
    return cost


def against_dense(count):
    print(f"{count:,} against {count:,}, beside a gated dense cost matrix and linear_sum_assignment")
    print(
        f"{'well':<12}{'rule':<15}{'hits':>6}{'ours':>10}{'matrix':>10}{'solver':>10}{'gain':>7}{'on solver alone':>17}"
    )
    for (name, kind), rule in product(WELLS.items(), RULES):
        sides = well(count, *kind)
        matrix_s, cost = timed(dense_costs, *sides, rule, repeats=3)
        solver_s, pairs = timed(linear_sum_assignment, cost, repeats=3)
        ours_s, ours = timed(match, *sides, rule, repeats=5)
        assert len(ours[0]) == (cost[pairs] < count).sum()
        assert abs(cost[ours].sum() - (cost[pairs] % count).sum()) < 1e-5
        print(
            f"{name:<12}{rule.label:<15}{len(ours[0]):>6}{ours_s * 1e3:>7.1f} ms{matrix_s * 1e3:>7.0f} ms"
            f"{solver_s * 1e3:>7.0f} ms{(matrix_s + solver_s) / ours_s:>6.0f}×{solver_s / ours_s:>16.0f}×"
        )


def edit_times_ms(live, sides, edits):
    """Drag, delete and restore picks of either side."""
    rng, seconds = np.random.default_rng(1), []
    for _ in range(edits // 3):
        which = rng.integers(2)
        side, row = sides[which], rng.integers(len(sides[which]))
        dragged = replace(side, depth_m=side.depth_m + (np.arange(len(side)) == row) * rng.normal(0, 0.05))
        for sides[which] in (dragged, dragged[np.arange(len(side)) != row], dragged):
            seconds.append(timed(live.update, *sides)[0])
    return np.array(seconds) * 1e3


def long_wells(count, edits):
    print(f"\n{count:,} against {count:,}")
    print(f"{'well':<18}{'rule':<15}   match  chance  start live  edit: median      95 %     worst")
    for name, kind in WELLS.items():
        for rule in RULES:
            sides, live = well(count, *kind), LiveMatch(rule)
            match_s, _ = timed(match, *sides, rule)
            chance_s, _ = timed(chance_f1, *sides, rule, np.array([[0, 1e6]]))
            start_s, _ = timed(live.update, *sides)
            median, most, worst = np.percentile(edit_times_ms(live, sides, edits), [50, 95, 100])
            assert live.counts.tp == len(match(*sides, rule)[0])
            print(
                f"{name:<18}{rule.label:<15}{match_s:>6.2f} s{chance_s:>6.2f} s{start_s:>10.2f} s"
                f"{median:>11.1f} ms{most:>7.1f} ms{worst:>7.1f} ms"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picks", type=int, default=50_000)
    parser.add_argument("--dense-picks", type=int, default=5_000)
    parser.add_argument("--edits", type=int, default=90)
    options = parser.parse_args()
    against_dense(options.dense_picks)
    long_wells(options.picks, options.edits)
