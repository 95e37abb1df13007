"""How well the shipped model picks: python benchmarks/pick_accuracy.py [--data FOLDER]

Single planes, whole simulated wells and, given the folder of public logs, the expert's picks on 48/19a-C2.
Each is run with the refit and without it.
"""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

import numpy as np

from dipline import open_log, pick, read_picks
from dipline.image_log import LogOptions
from dipline.picker import load_model
from dipline.scoring import DEFAULT_RULES, Planes, Tolerance, chance_f1, count, match
from dipline.simulation import TOOLS, Well

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from picker.planes import grid

WAYS = {
    "refit": nullcontext,
    "no refit": lambda: mock.patch("dipline.picker.tiles.refit", lambda window, drawn, *rest: drawn),
}


def single_planes(model, most):
    planes = grid()[:most]
    print(f"{len(planes)} synthetic planes, noise a tenth of the contrast; found means within 1 row, 1° and 3°")
    for name, way in WAYS.items():
        errors, spare = [], 0
        for plane in planes:
            with way():
                picks = pick(plane.log(), model)
            hit = plane.errors(picks)[plane.hits(picks)][:1]
            errors.extend(hit)
            spare += len(picks) - len(hit)
        rows, dip_deg, azimuth_deg = np.percentile(errors, 95, axis=0)
        print(
            f"  {name:9} found {len(errors) / len(planes):6.1%}, other picks {spare:3}; "
            f"95 % of those found within {rows:.2f} row, {dip_deg:.2f}°, {azimuth_deg:.2f}°"
        )


def f1_and_chance(ours, theirs, rule, top_m, bottom_m):
    f1, chance = count(ours, theirs, rule).f1, chance_f1(ours, theirs, rule, np.array([[top_m, bottom_m]]))
    return "–" if f1 is None or chance is None else f"{f1:.2f} ({chance:.2f})"


def whole_wells(model, length_m, seed):
    rule = Tolerance(0.03, 3, 15)
    print(f"Synthetic wells of {length_m:g} m: F1 (chance) at {rule.label}; mean errors of pairs at 3 cm")
    print(f"  {'':32}{'beds':>13}{'fractures':>13}{'depth mm':>10}{'dip °':>7}")
    for number, (tool, horizontal) in enumerate((tool, flag) for flag in (False, True) for tool in TOOLS):
        well = Well(length_m, seed + number, tool, horizontal)
        log, theirs = well.to_log(), Planes.of(well.picks, "apparent")
        for name, way in WAYS.items():
            with way():
                ours = Planes.of(pick(log, model), "apparent")
            beds, fractures = (
                f1_and_chance(
                    ours.in_group(group), theirs.in_group(group), rule, log.geometry.top_m, log.geometry.bottom_m
                )
                for group in ("bedding", "fracture")
            )
            first, second = match(ours, theirs, Tolerance(0.03, same_group=True))
            depth_mm = 1e3 * np.abs(ours.depth_m[first] - theirs.depth_m[second]).mean()
            dip_deg = np.abs(ours.dip_deg[first] - theirs.dip_deg[second]).mean()
            label = f"{tool} {'horizontal' if horizontal else 'vertical'}"
            print(f"  {label:22}{name:10}{beds:>13}{fractures:>13}{depth_mm:10.1f}{dip_deg:7.2f}")


def real_well(model, data):
    top_m, bottom_m = 13380 * 0.3048, 13428 * 0.3048
    options = LogOptions(diameter_m=8.5 * 0.0254, investigation_m=0.5 * 0.0254, oriented_to="high-side")
    log = open_log(data / "lwd" / "48_19a-C2_image.csv", options)
    expert = read_picks(data / "lwd" / "48_19a-C2_picks.csv")
    theirs = Planes.of(expert, "apparent", (expert.depth_m >= top_m) & (expert.depth_m <= bottom_m))
    print(f"48/19a-C2, 13380 to 13428 ft, against the expert's {len(theirs)} picks: F1 (chance)")
    for name, way in WAYS.items():
        with way():
            ours = Planes.of(pick(log, model, from_m=top_m, to_m=bottom_m), "apparent")
        scores = (f"{rule.label}: {f1_and_chance(ours, theirs, rule, top_m, bottom_m)}" for rule in DEFAULT_RULES)
        print(f"  {name:9} {len(ours)} picks; {'; '.join(scores)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of public logs")
    parser.add_argument("--planes", type=int, default=len(grid()), help="how many of the single planes")
    parser.add_argument("--length", type=float, default=30, help="metres of each simulated well; 0 for none")
    parser.add_argument("--seed", type=int, default=100)
    arguments = parser.parse_args()
    model = load_model(device="cpu")
    if arguments.planes:
        single_planes(model, arguments.planes)
    if arguments.length:
        whole_wells(model, arguments.length, arguments.seed)
    if arguments.data:
        real_well(model, arguments.data)


if __name__ == "__main__":
    main()
