"""Breakouts and induced fractures: python benchmarks/breakouts.py [wells] [real] [beds] [speed] [--data FOLDER]

- wells: precision and recall by length on synthetic wells, and the proposals in wells that hold only decoys.
  The detector's constants were set on seeds under 4000.
- real: the proposals on the public images in FOLDER, and the major breakouts that are found on the one that has any.
- beds: what hiding breakouts from the plane picker does to its picks there, and what it costs.
- speed: the time and memory for 1,700 m of a synthetic image.
"""

import argparse
import csv
import itertools
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
from real_images import DEVELOPMENT, HELD_OUT, open_image

from dipline import picker
from dipline.breakouts import find_wall_features
from dipline.breakouts.hiding import hide_breakouts
from dipline.geometry import intervals
from dipline.geometry.sinusoid import turn_deg
from dipline.picks.wall_features import KINDS
from dipline.scoring import Tolerance, score
from dipline.scoring.wall_features import LengthScore, score_wall_features
from dipline.simulation import ROCKS, TOOLS, Well
from dipline.text_table import aligned

WITH_BREAKOUTS = "televiewer/acoustic-amplitude-106m.png"
ITS_TOP_M = 106.50125


def images(first_seed, length_m, damage):
    """The name, log and true features of a well for each tool and rock, upright and level."""
    settings = itertools.product(TOOLS, ROCKS, (False, True))
    for seed, (tool, rock, horizontal) in enumerate(settings, first_seed):
        well = Well(length_m, seed, tool, horizontal, rock, damage)
        yield tool, well.to_log(), well.marks
        if tool == "televiewer":
            yield "radius", well.to_radius_log(), well.marks


def wells(arguments):
    scores = {}
    for name, log, marks in images(arguments.seed, arguments.length, "varied"):
        result = score_wall_features(find_wall_features(log), marks, log.geometry.logged_m)
        for kind, group in itertools.product(KINDS, (name, "all")):
            scores.setdefault((kind, group), []).append(result.by_kind[kind])
    print(f"Synthetic. {result.rule}")
    rows = [["", "True, m", "Precision", "Recall", "F1", "Chance"]]
    for (kind, group), each in sorted(scores.items()):
        lengths_m = np.sum([(one.candidate_m, one.reference_m, one.matched_m) for one in each], 0)
        total = LengthScore(*lengths_m, np.nanmean([one.chance_f1 for one in each]))
        ratios = total.precision, total.recall, total.f1, total.chance_f1
        rows.append([f"{kind}, {group}", f"{total.reference_m:.0f}", *(f"{ratio:.2f}" for ratio in ratios)])
    print(aligned(rows))
    false = [find_wall_features(log) for _, log, _ in images(arguments.seed + 100, arguments.length, "decoys")]
    print(f"In {len(false) * arguments.length:.0f} m with only keyseats, scratches and shading:")
    for kind in KINDS:
        lengths_m = [feature.length_m for features in false for feature in features if feature.kind == kind]
        print(f"  {kind}: {len(lengths_m)} proposals, {sum(lengths_m):.2f} m")


def real(arguments):
    for name in (*DEVELOPMENT, *HELD_OUT):
        print(f"{name}: {len(find_wall_features(open_image(arguments.data, name)))} proposals")
    found = find_wall_features(open_image(arguments.data, WITH_BREAKOUTS))
    with (arguments.data / WITH_BREAKOUTS.replace(".png", "-breakouts.csv")).open() as file:
        majors = [row for row in csv.DictReader(file) if row["Type"] == "Major Breakout"]
    print("Each major breakout, and the nearest proposal that spans its middle:")
    for row in majors:
        there = [each for each in found if each.top_m <= float(row["Depth"]) - ITS_TOP_M <= each.bottom_m]
        off_deg = min((abs(turn_deg(each.azimuth_deg, float(row["Azimuth"]))) for each in there), default=np.nan)
        print(f"  {row['Depth']} m, {row['Azimuth']}°: {off_deg:.1f}° off")


def beds(arguments):
    model = picker.load_model(None, "cpu")
    rule = Tolerance(0.03, 3, 15)
    totals = {}
    hiding_s = picking_s = 0.0
    settings = itertools.product(("fmi", "televiewer"), ("clear", "hard", "massive"))
    for seed, (tool, rock) in enumerate(settings, arguments.seed):
        well = Well(arguments.length * 2 / 3, seed, tool, rock=rock, damage="varied")
        log = well.to_log()
        spans_m = [(each.top_m - 0.03, each.bottom_m + 0.03) for each in well.marks if each.kind == "breakout"]
        hiding = mock.Mock(wraps=hide_breakouts)
        for name, stand_in in (("shown", lambda *_: None), ("hidden", hiding)):
            with mock.patch("dipline.picker.tiles.hide_breakouts", stand_in):
                started = time.process_time()
                picks = picker.pick(log, model)
                picking_s += (time.process_time() - started) * (name == "shown")
            counts = score(picks, well.picks, rule, spans=intervals.union(spans_m)).rules[0].counts
            totals[name] = totals.get(name, 0) + np.array([counts.tp, counts.fp, counts.fn])
        unseen, started = replace(log), time.process_time()
        for call in hiding.call_args_list:
            hide_breakouts(unseen, *call.args[1:])
        hiding_s += time.process_time() - started
    print(f"Synthetic planes at the depths of breakouts, at {rule.label}:")
    for name, (hits, false, missed) in totals.items():
        print(f"  breakouts {name}: {hits} hits, {false} false, {missed} missed")
    print(f"Hiding takes {hiding_s / picking_s:.1%} of the processor time of picking.")


def speed(arguments):
    for tool in ("fmi", "televiewer"):
        short = Well(20, arguments.seed, tool, damage="varied").to_log()
        values = np.tile(short.values, (85, 1))
        log = replace(short, values=values, geometry=replace(short.geometry, rows=len(values)))
        started = time.process_time()
        count = len(find_wall_features(log))
        took_s = time.process_time() - started
        tracemalloc.start()
        find_wall_features(log, to_m=log.geometry.top_m + 200)
        peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"1,700 m of synthetic {tool}: {count:,} proposals in {took_s:.1f} s, with {peak_mb:.0f} MB at work")


def main():
    parts = {part.__name__: part for part in (wells, real, beds, speed)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["wells"], metavar="PART")
    parser.add_argument("--data", type=Path, help="the folder of public logs")
    parser.add_argument("--seed", type=int, default=4000)
    parser.add_argument("--length", type=float, default=30.0, help="of each well, in metres")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments)


if __name__ == "__main__":
    main()
