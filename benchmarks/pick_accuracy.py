"""How well Dipline picks: python benchmarks/pick_accuracy.py [--data FOLDER] [--plot FILE]

It is set beside the last release and a classic Hough picker. They run on simulated wells, on simulated rock with no
planes and, given the folder of public logs, on 48/19a-C2.
Seeds under 100 served to develop the pickers.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from pick_peers import hough, pickers

from dipline import open_log, read_picks
from dipline.image_log import LogOptions
from dipline.scoring import DEFAULT_RULES, Planes, Tolerance, chance_f1, count, match
from dipline.simulation import TOOLS, Well

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from picker.planes import grid

RULE = Tolerance(0.03, 3, 15)
GROUPS = ("bedding", "fracture")
WINDOWS_M = np.array([0.2, 0.4, 0.6, 1, 1.5, 2, 3, 4, 5, 6, 9]) / 100
SETTINGS = [(tool, horizontal) for horizontal in (False, True) for tool in TOOLS]


def single_planes(pick, most):
    planes = grid()[:most]
    errors, spare = [], 0
    for plane in planes:
        picks = pick(plane.log())
        hit = plane.errors(picks)[plane.hits(picks)][:1]
        errors.extend(hit)
        spare += len(picks) - len(hit)
    rows, dip_deg, azimuth_deg = np.percentile(errors, 95, axis=0)
    print(
        f"Single synthetic planes, noise a tenth of the contrast: {len(errors)} of {len(planes)} found within 1 row, "
        f"1° and 3°, and {spare} other picks; 95 % within {rows:.2f} row, {dip_deg:.2f}°, {azimuth_deg:.2f}°"
    )


def f1_and_chance(ours, theirs, rule, span_m):
    f1, chance = count(ours, theirs, rule).f1, chance_f1(ours, theirs, rule, np.array([span_m]))
    return "–" if f1 is None or chance is None else f"{f1:.2f} ({chance:.2f})"


def tally(ours, theirs, rule):
    """[groups, (hits, false picks, misses)]"""
    counts = (count(ours.in_group(group), theirs.in_group(group), rule) for group in GROUPS)
    return np.array([(each.tp, each.fp, each.fn) for each in counts])


def mean_errors(ours, theirs):
    first, second = match(ours, theirs, Tolerance(RULE.depth_m, same_group=True))
    if not len(first):
        return ""
    depth_mm = 1e3 * np.abs(ours.depth_m[first] - theirs.depth_m[second]).mean()
    return f"{depth_mm:10.1f}{np.abs(ours.dip_deg[first] - theirs.dip_deg[second]).mean():7.2f}"


def whole_wells(compared, length_m, seed, rock):
    """Prints the table, and returns each picker's [windows, groups, (hits, false picks, misses)] over all wells."""
    print(f"Synthetic wells, {rock} rock, {length_m:g} m each. F1 (chance) and errors at {RULE.label}; MAE at 3 cm")
    print(f"  {'':32}{'beds':>13}{'fractures':>13}{'false':>7}{'missed':>7}{'errors':>7}{'depth mm':>10}{'dip °':>7}")
    by_window, totals = defaultdict(int), defaultdict(int)
    for number, (tool, horizontal) in enumerate(SETTINGS):
        well = Well(length_m, seed + number, tool, horizontal, rock)
        log, theirs = well.to_log(), Planes.of(well.picks, "apparent")
        span_m = log.geometry.top_m, log.geometry.bottom_m
        for name, pick in compared.items():
            ours = Planes.of(pick(log), "apparent")
            scores = (f1_and_chance(ours.in_group(group), theirs.in_group(group), RULE, span_m) for group in GROUPS)
            totals[name] += (counts := tally(ours, theirs, RULE))
            by_window[name] += np.array([tally(ours, theirs, Tolerance(window_m, 3, 15)) for window_m in WINDOWS_M])
            _, false, missed = counts.sum(0)
            label = f"{tool} {'horizontal' if horizontal else 'vertical'}"
            cells = "".join(f"{score:>13}" for score in scores) + f"{false:7}{missed:7}{false + missed:7}"
            print(f"  {label:22}{name:10}{cells}{mean_errors(ours, theirs)}", flush=True)
    for name, counts in totals.items():
        parts = (
            f"{group} {tp} hits, {fp} false, {fn} missed" for group, (tp, fp, fn) in zip(GROUPS, counts, strict=True)
        )
        print(f"  {'all':22}{name:10}{'; '.join(parts)}")
    return by_window


def no_planes(compared, length_m, seed):
    print(f"False picks per 30 m in synthetic rock with no planes, {length_m:g} m for each tool")
    print(f"  {'':12}" + "".join(f"{name:>11}" for name in compared))
    rates = {}
    for number, tool in enumerate(TOOLS):
        log = Well(length_m, seed + number, tool, rock="massive").to_log()
        rates[tool] = [30 * len(pick(log)) / length_m for pick in compared.values()]
    for tool, row in (rates | {"mean": np.mean(list(rates.values()), axis=0)}).items():
        print(f"  {tool:12}" + "".join(f"{rate:11.1f}" for rate in row))


def real_well(compared, data):
    span_m = 13380 * 0.3048, 13428 * 0.3048
    options = LogOptions(diameter_m=8.5 * 0.0254, investigation_m=0.5 * 0.0254, oriented_to="high-side")
    log = open_log(data / "lwd" / "48_19a-C2_image.csv", options)
    theirs = Planes.of(read_picks(data / "lwd" / "48_19a-C2_picks.csv"), "apparent").within(np.array([span_m]))
    print(f"48/19a-C2, 13380 to 13428 ft, against the expert's {len(theirs)} picks: F1 (chance)")
    for name, pick in compared.items():
        ours = Planes.of(pick(log), "apparent").within(np.array([span_m]))
        scores = (f"{rule.label}: {f1_and_chance(ours, theirs, rule, span_m)}" for rule in DEFAULT_RULES)
        print(f"  {name:10}{len(ours):4} picks; {'; '.join(scores)}")


def plot(by_window, rock, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    for group, (axes, title) in enumerate(zip(figure.subplots(1, 2, sharey=True), ("Beds", "Fractures"), strict=True)):
        for (name, counts), style in zip(by_window.items(), ("-o", "--s", ":^"), strict=False):
            tp, fp, fn = counts[:, group].T
            axes.plot(100 * WINDOWS_M, 2 * tp / (2 * tp + fp + fn), style, label=name, markersize=4)
        axes.set(title=title, xlabel="Depth window, cm", ylim=(0, 1), xlim=(0, None))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("F1, with dip within 3° and azimuth within 15°", fontsize="small")
    figure.axes[0].legend()
    figure.suptitle(f"{len(SETTINGS)} synthetic wells, {rock} rock")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, help="the folder of public logs")
    add("--model", type=Path, help="a model for Dipline's pipeline (default: the shipped one)")
    add("--planes", type=int, default=len(grid()), help="how many of the single planes")
    add("--length", type=float, default=30, help="metres of each simulated well; 0 for none")
    add("--rock", choices=("hard", "clear"), default="hard")
    add("--massive", type=float, default=90, help="metres of rock with no planes for each tool; 0 for none")
    add("--seed", type=int, default=100)
    add("--plot", type=Path, metavar="FILE", help="draw F1 against depth window; needs matplotlib")
    arguments = parser.parse_args()
    compared = pickers(arguments.model) | {"Hough": hough}
    if arguments.length:
        by_window = whole_wells(compared, arguments.length, arguments.seed, arguments.rock)
        if arguments.plot:
            plot(by_window, arguments.rock, arguments.plot)
    if arguments.massive:
        no_planes(compared, arguments.massive, arguments.seed)
    if arguments.data:
        real_well(compared, arguments.data)
    if arguments.planes:
        single_planes(compared["Dipline"], arguments.planes)


if __name__ == "__main__":
    main()
