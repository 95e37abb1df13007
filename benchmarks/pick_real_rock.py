"""The picker on real images, with no labels: python benchmarks/pick_real_rock.py FOLDER [--model FILE]

FOLDER holds the public logs. Two things are measured, beside the last release.

- Recall: the share of synthetic rough fractures, drawn into the real rock, that are picked as fractures.
  Chance is the same share for the picks on the untouched image.
- Repeatability: F1 between the picks on an image and those on the same image turned, mirrored or cut at another row.
  Chance is the F1 of those picks slid along the hole. A picker can be repeatable and wrong.
"""

import argparse
import math
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from pick_peers import pickers
from real_images import DEVELOPMENT, HELD_OUT, open_image
from scipy.ndimage import gaussian_filter1d

from dipline.geometry.sinusoid import basis
from dipline.picks.classes import DARK_FRACTURE
from dipline.picks.placing import from_traces, traces_of
from dipline.scoring import Planes, Tolerance, count

RULE = Tolerance(0.03, 3, 15)
# The range of apertures, as shares of the hole's diameter, and the share of the wall that shows the fracture.
FRACTURES = {"thin": ((0.015, 0.035), 1.0), "wide": ((0.07, 0.14), 1.0), "thin, 60 % of wall": ((0.015, 0.035), 0.6)}
DIPS_DEG = (25, 70)
ROUGHNESS = 0.025  # root mean square, as a share of the diameter
SPACING = 4  # diameters
SLIDES = (0.2, 0.35, 0.5, 0.65, 0.8)  # shares of the image's length


def wiggle(random, columns, wavelength_deg):
    """Smooth noise round the hole, of unit variance, that leaves the best-fitting sinusoid where it is."""
    noise = gaussian_filter1d(random.normal(size=columns), columns * wavelength_deg / 360 / 4, mode="wrap")
    spectrum = np.fft.rfft(noise)
    spectrum[:2] = 0
    noise = np.fft.irfft(spectrum, columns)
    return noise / noise.std()


def with_fractures(log, random, apertures, wall_share):
    """The log with dark fractures drawn into it, and those fractures as picks."""
    geometry, columns = log.geometry, log.columns
    diameter_rows = geometry.hole.imaged_diameter_m / geometry.step_m
    angle_deg = (np.arange(columns) + 0.5) * 360 / columns
    darkest = np.nanpercentile(log.values, 1 if log.high_is == "bright" else 99)
    values = np.array(log.values)
    slots = max(1, round(geometry.rows / (SPACING * diameter_rows)))
    traces = []
    for slot in range(slots):
        row = (slot + random.uniform(0.35, 0.65)) * geometry.rows / slots
        amplitude = diameter_rows / 2 * math.tan(math.radians(random.uniform(*DIPS_DEG)))
        amplitude = min(amplitude, 0.9 * row, 0.9 * (geometry.rows - row))
        phase = random.uniform(0, 2 * math.pi)
        trace = np.array([row, amplitude * math.cos(phase), amplitude * math.sin(phase)])
        roughness = 0.9 * wiggle(random, columns, 40) + 0.45 * wiggle(random, columns, 8)
        path = trace @ basis(angle_deg) + ROUGHNESS * diameter_rows * roughness
        slope = trace[1:] @ basis(angle_deg + 90)[1:] / (diameter_rows / 2)
        aperture_rows = random.uniform(*apertures) * diameter_rows * np.exp(0.35 * wiggle(random, columns, 25))
        half_rows = aperture_rows * np.hypot(1, slope) / 2
        inside = np.clip(half_rows - np.abs(np.arange(geometry.rows)[:, None] - path) + 0.5, 0, 1)
        exists = (angle_deg - random.uniform(0, 360)) % 360 < 360 * wall_share
        opacity = np.clip(random.uniform(0.6, 0.95) + 0.15 * wiggle(random, columns, 15), 0, 1)
        values += (darkest - values) * inside * exists * opacity
        traces.append(trace)
    drawn = from_traces(geometry.from_pixel_traces(np.array(traces)), geometry, class_name=DARK_FRACTURE)
    return replace(log, values=values), drawn


def moved_copies(log, random):
    """Copies that show the same rock in other pixels, by name. Their geometry undoes the move."""
    geometry = log.geometry
    turn = int(random.integers(1, log.columns))
    cut = int(random.uniform(0.1, 0.6) * geometry.hole.imaged_diameter_m / geometry.step_m)
    moves = {
        "turned": (np.roll(log.values, turn, 1), {"azimuth_offset_deg": -360 * turn / log.columns}),
        "mirrored": (log.values[:, ::-1], {"anticlockwise": True}),
        "cut": (log.values[cut:], {"top_m": geometry.depth_at(cut), "rows": geometry.rows - cut}),
    }
    return {
        name: replace(log, values=np.array(values), geometry=replace(geometry, **changes))
        for name, (values, changes) in moves.items()
    }


def planes(picks):
    return Planes.of(picks, "apparent")


def slid(picks, geometry, share):
    """The picks moved down by a share of the log's length, with those that leave its bottom entering at its top."""
    length_m = geometry.rows * geometry.step_m
    traces = traces_of(picks)
    traces[:, 0] = geometry.top_m + (traces[:, 0] - geometry.top_m + share * length_m) % length_m
    return from_traces(traces, geometry)


def measure(pick, log, seed, repeats):
    """Counts for one image, by (measure, "hits" or "chance" or "total")."""
    random, counts = np.random.default_rng(seed), Counter()
    untouched = pick(log)
    counts["picks", "total"] = len(untouched)
    for _ in range(repeats):
        for name, shape in FRACTURES.items():
            changed, drawn = with_fractures(log, random, *shape)
            counts[name, "total"] += len(drawn)
            for kind, picks in (("hits", pick(changed)), ("chance", untouched)):
                counts[name, kind] += count(planes(picks).in_group("fracture"), planes(drawn), RULE).tp
        for name, copy in moved_copies(log, random).items():
            ours, theirs = pick(copy), untouched[untouched.depth_m >= copy.geometry.top_m]
            by_chance = [count(planes(slid(ours, copy.geometry, share)), planes(theirs), RULE).tp for share in SLIDES]
            hits = count(planes(ours), planes(theirs), RULE).tp
            for key in (name, "all three"):
                counts[key, "hits"] += hits
                counts[key, "chance"] += np.mean(by_chance)
                counts[key, "total"] += (len(ours) + len(theirs)) / 2
    return counts


def print_table(title, counts_by_picker):
    print(f"{title:44}" + "".join(f"{name:>14}" for name in counts_by_picker))
    first = next(iter(counts_by_picker.values()))
    rows = {f"Recall of {first[name, 'total']}: {name}": name for name in FRACTURES}
    rows |= {f"Repeatability: {name}": name for name in ("turned", "mirrored", "cut", "all three")}
    for label, name in rows.items():
        cells = []
        for counts in counts_by_picker.values():
            total = max(counts[name, "total"], 1)
            cells.append(f"{counts[name, 'hits'] / total:.2f} ({counts[name, 'chance'] / total:.2f})")
        print(f"  {label:42}" + "".join(f"{cell:>14}" for cell in cells))
    picks = "".join(f"{counts['picks', 'total']:14}" for counts in counts_by_picker.values())
    print(f"  {'Picks on the untouched images':42}{picks}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    parser.add_argument("--model", type=Path, help="a model for Dipline's pipeline (default: the shipped one)")
    parser.add_argument("--repeats", type=int, default=8, help="how many times each image is drawn on and moved")
    arguments = parser.parse_args()
    compared = pickers(arguments.model)
    print(f"A hit is within {RULE.label}. Chance is in brackets.")
    for title, names in (("Development images", DEVELOPMENT), ("Held-out images", HELD_OUT)):
        totals = {picker: Counter() for picker in compared}
        for name in names:
            log = open_image(arguments.data, name)
            for picker, pick in compared.items():
                totals[picker].update(measure(pick, log, zlib.crc32(name.encode()), arguments.repeats))
        print_table(title, totals)


if __name__ == "__main__":
    main()
