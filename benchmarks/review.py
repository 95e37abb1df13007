"""How many keys and clicks a review takes: python benchmarks/review.py [--seed 7100] [--length 100]

A scripted interpreter, who knows the truth, reviews synthetic clear and hard rock in the real window at 1366 × 740:
one by one in the last release, and by exception here. Each release uses its own model. Every key, click and notch of
the wheel counts, from when the model has run until the log is marked reviewed. Moving the pointer does not.
Through the queue is by exception, but with a verdict of its own for each proposal that is not on trend.
The rules for bulk acceptance were made on seeds under 10.
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

import last_release
import numpy as np

from dipline.cli import main as command
from dipline.geometry import arcs
from dipline.geometry.sinusoid import basis
from dipline.picks.placing import from_traces, traces_of
from dipline.scoring import Planes, Tolerance, chance_f1, count
from dipline.simulation import Well

RULE = Tolerance(0.03, 3, 15)
ROCKS = ("clear", "hard")
ROUTES = ("one by one", "by exception", "through the queue")
_INTERPRETER = Path(__file__).with_name("scripted_interpreter.py")


def truth_of(well):
    """The true planes, each with the azimuths at which it shows and the image has data, in order along it."""
    log, traces = well.to_log(), traces_of(well.picks)
    geometry, columns = log.geometry, np.arange(log.columns)
    azimuths_deg = geometry.azimuth_at((columns + 0.5) * 360 / log.columns)
    shown_deg = []
    for trace, seen in zip(traces, well.picks.arcs, strict=True):
        rows = np.rint(geometry.row_at(trace @ basis(azimuths_deg))).astype(int).clip(0, geometry.rows - 1)
        exists = arcs.covers(seen, azimuths_deg)
        shows = exists & np.isfinite(log.values[rows, columns])
        usable_deg = azimuths_deg[shows if shows.any() else exists]
        shown_deg.append(usable_deg[np.argsort((usable_deg - (seen[0][0] if seen else 0)) % 360)])
    return {
        "traces": traces,
        "class_names": well.picks.class_name,
        "azimuths_deg": shown_deg,
        "rule": (RULE.depth_m, RULE.dip_deg, RULE.azimuth_deg),
        "diameter_m": geometry.hole.imaged_diameter_m,
    }


def review(log_path, truth_path, route):
    """The outcome of one review, in a project and with settings of its own."""
    with tempfile.TemporaryDirectory() as folder:
        outcome_path = Path(folder) / "outcome.pickle"
        arguments = _INTERPRETER, log_path, truth_path, route, outcome_path
        line = last_release.python(*arguments) if route == "one by one" else [sys.executable, *arguments]
        subprocess.run(line, check=True, env=os.environ | {"DIPLINE_HOME": folder, "QT_QPA_PLATFORM": "offscreen"})
        log_path.with_suffix(".dipline").unlink()
        return pickle.loads(outcome_path.read_bytes())


def report(route, outcome, well, baseline):
    truth, final = (Planes.of(each, "apparent") for each in (well.picks, from_traces(outcome["traces"], well.geometry)))
    actions = outcome["actions"]
    parts = ", ".join(f"{actions[kind]} {kind}" for kind in ("keys", "clicks", "wheel"))
    share = f", {actions.total() / baseline:.1%} of one by one" if baseline else ""
    chance = chance_f1(final, truth, RULE, well.geometry.logged_m)
    print(f"  {route}: {outcome['proposals']} proposals, {actions.total()} actions ({parts}){share}")
    print(f"    F1 {count(final, truth, RULE).f1:.3f} at {RULE.label}, by chance {chance:.2f}")
    if route == "by exception":
        on_trend, costs = outcome["on_trend"], np.array(outcome["actions_for_a_miss"])
        wrong = count(Planes.of(on_trend, "apparent"), truth, RULE).fp
        print(f"    On trend, before any correction: {len(on_trend)} beds, {wrong} wrong ({wrong / len(on_trend):.2%})")
        print(
            f"    Misses: {len(costs)}, {np.mean(costs == 1):.0%} with one click alone, {costs.mean():.1f} actions each"
        )
        median_ms, slow_ms = np.percentile(outcome["preview_ms"], [50, 95])
        print(f"    Preview: median {median_ms:.0f} ms, and {slow_ms:.0f} ms at the 95th percentile")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=7100, help="of the clear rock; the hard rock has the next")
    parser.add_argument("--length", type=float, default=100, help="of each well, in metres")
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument("--rocks", nargs="+", choices=ROCKS, default=ROCKS)
    given = parser.parse_args()
    for rock in given.rocks:
        seed = given.seed + ROCKS.index(rock)
        with tempfile.TemporaryDirectory() as folder:
            well = Well(given.length, seed, rock=rock)
            log_path, truth_path = Path(folder) / "well.las", Path(folder) / "truth.pickle"
            command(["simulate", "-o", str(log_path), f"--length={given.length}m", f"--seed={seed}", f"--rock={rock}"])
            truth_path.write_bytes(pickle.dumps(truth_of(well)))
            print(f"Synthetic {rock} rock, seed {seed}: {given.length:g} m, {len(well.picks)} planes", flush=True)
            baseline = None
            for route in given.routes:
                outcome = review(log_path, truth_path, route)
                report(route, outcome, well, baseline)
                if route == "one by one":
                    baseline = outcome["actions"].total()


if __name__ == "__main__":
    main()
