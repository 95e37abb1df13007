"""Fracture widths against planted ones: python benchmarks/aperture.py FOLDER [--seed N] [--at-true-planes]

FOLDER holds the public logs. Synthetic fractures are cut into synthetic wells and into the real images. Each is a rough
slab in three dimensions, met by a cylinder and blurred as a tool would. The constants were set on seeds below 10,
without the held-out images. Widths are those that `dipline.pick` gives, for the planted fractures that it finds.
"""

import argparse
import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from pick_real_rock import wiggle
from real_images import DEVELOPMENT, HELD_OUT, open_image
from scipy.ndimage import gaussian_filter

import dipline
from dipline.aperture.walls import measure_apertures
from dipline.picker import load_model
from dipline.picks.placing import from_traces, traces_of
from dipline.simulation import Well

WIDTHS_MM = {"10 to 20 mm": (10, 20), "20 to 40 mm": (20, 40), "hairline": (0.3, 1)}
BLUR_PIXELS = (1.0, 3.5)  # full width at half height
SPACING = 3  # diameters
SUBSAMPLES = 8
HIT_M = 0.03  # root mean square between traces


def with_slabs(log, random, widths_mm):
    """The log with slabs cut into it, and those as picks with their true widths."""
    geometry, columns = log.geometry, log.columns
    radius_m = geometry.hole.imaged_diameter_m / 2
    azimuth = np.radians(geometry.azimuth_at((np.arange(columns) + 0.5) * 360 / columns))
    wall_m = radius_m * np.stack([np.cos(azimuth), np.sin(azimuth)])
    depth_m = geometry.depth_at(np.arange(geometry.rows))[:, None]
    low, high = np.nanpercentile(log.values, [1, 99])
    values, planted = np.array(log.values), []
    slots = max(1, round(geometry.rows * geometry.step_m / (2 * SPACING * radius_m)))
    for slot in range(slots):
        centre_m = geometry.depth_at((slot + random.uniform(0.4, 0.6)) * geometry.rows / slots)
        dip, toward = math.radians(random.uniform(15, 65)), random.uniform(0, 2 * math.pi)
        normal = np.array([-math.sin(dip) * math.cos(toward), -math.sin(dip) * math.sin(toward), math.cos(dip)])
        width_mm = random.uniform(*widths_mm)
        half_m = width_mm / 2000 * np.exp(0.2 * wiggle(random, columns, 25))
        across_m = (
            normal[:2] @ wall_m + normal[2] * (depth_m - centre_m) + 0.02 * radius_m * wiggle(random, columns, 30)
        )
        near = np.flatnonzero((np.abs(across_m) < half_m + 12 * geometry.step_m).any(axis=1))
        within_m = normal[2] * geometry.step_m * (np.arange(SUBSAMPLES) + 0.5 - SUBSAMPLES / 2) / SUBSAMPLES
        edge_m = normal[2] * geometry.step_m / SUBSAMPLES
        inside = np.clip((half_m - np.abs(across_m[near] + within_m[:, None, None])) / edge_m + 0.5, 0, 1).mean(axis=0)
        inside = gaussian_filter(inside, random.uniform(*BLUR_PIXELS) / 2.355, mode=("nearest", "wrap"))
        if width_mm < 2:
            # A hairline full of brine is as strong as a wide fracture. This is the one that could be mistaken.
            inside = np.minimum(inside / np.median(inside.max(axis=0)), 1)
        if random.random() < 0.3:
            inside *= (azimuth - random.uniform(0, 2 * math.pi)) % (2 * math.pi) < 1.3 * math.pi
        is_dark = random.random() < 0.75
        fill = low if is_dark == (log.high_is == "bright") else high
        values[near] += (fill - values[near]) * inside * random.uniform(0.7, 1)
        trace = centre_m, *(-radius_m * normal[:2] / normal[2])
        planted.append((trace, "dark fracture" if is_dark else "bright fracture", width_mm))
    traces, names, widths = zip(*planted, strict=True)
    truth = from_traces(np.array(traces), geometry, class_name=list(names), aperture_mm=np.array(widths))
    return replace(log, values=values), truth


def widths_mm(log, truth, model):
    """[fractures, 2]: the true and the measured width of each planted fracture that is found."""
    if model is None:
        return np.column_stack([truth.aperture_mm, measure_apertures(log, truth).aperture_mm])
    picks = dipline.pick(log, model)
    picks = picks[picks.group == "fracture"]
    if not len(picks):
        return np.empty((0, 2))
    apart_m = np.linalg.norm((traces_of(truth)[:, None] - traces_of(picks)) * [1, 0.5**0.5, 0.5**0.5], axis=2)
    return np.column_stack([truth.aperture_mm, picks.aperture_mm[apart_m.argmin(axis=1)]])[apart_m.min(axis=1) < HIT_M]


def synthetic_wells(seed):
    return [
        Well(seed=seed + index, length_m=4, tool=tool).to_log()
        for index, tool in enumerate(("fmi", "cmi", "televiewer"))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3, help="how many times each image is cut")
    parser.add_argument("--at-true-planes", action="store_true", help="measure the planted planes, without the picker")
    arguments = parser.parse_args()
    model = None if arguments.at_true_planes else load_model(None, "auto")
    groups = {"Synthetic wells": synthetic_wells(arguments.seed)}
    groups["Development images"] = [open_image(arguments.data, name) for name in DEVELOPMENT]
    if arguments.seed >= 10:
        groups["Held-out images"] = [open_image(arguments.data, name) for name in HELD_OUT]
    random = np.random.default_rng(arguments.seed)
    print(f"{'':34}{'planted':>8}{'found':>8}{'resolved':>10}{'median error':>14}{'bias':>7}")
    for title, logs in groups.items():
        for name, widths in WIDTHS_MM.items():
            cut = [with_slabs(log, random, widths) for log in logs * arguments.repeats]
            true_mm, measured_mm = np.concatenate([widths_mm(log, truth, model) for log, truth in cut]).T
            errors = (measured_mm / true_mm - 1)[np.isfinite(measured_mm)]
            line = f"{title:20}{name:14}{sum(len(truth) for _, truth in cut):8}{len(true_mm):8}"
            line += f"{len(errors) / max(len(true_mm), 1):10.0%}"
            if len(errors) and name != "hairline":
                line += f"{np.median(np.abs(errors)):14.0%}{np.median(errors):+7.0%}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
