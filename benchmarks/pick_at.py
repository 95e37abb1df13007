"""How often `pick_at` offers the right plane first: python benchmarks/pick_at.py FOLDER [--development]

FOLDER holds the public logs. All the planes are synthetic: those of simulated wells, and rough fractures drawn into
real images. A point lies on the visible part of a plane's sinusoid, with an error of 1/128 of the circumference.
The baselines rank the network's queries from confidence 0.02 up: by nearness, and by nearness times confidence.
Chance is `pick_at` at a point half a diameter to two diameters deeper.
"""

import argparse
import math
import time
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from pick_real_rock import FRACTURES, planes, with_fractures
from real_images import DEVELOPMENT, HELD_OUT, open_image

from dipline.geometry import arcs
from dipline.geometry.sinusoid import basis
from dipline.picker import load_model
from dipline.picker.point_cache import queries_near
from dipline.picker.through_point import miss_px, planes_through
from dipline.picker.tiles import levels_for
from dipline.picks.placing import from_traces, traces_of
from dipline.scoring import Tolerance, count
from dipline.simulation import Well

RULE = Tolerance(0.05, 3, 15)
COLUMNS = ("pick_at", "in first 3", "no model", "nearest", "near × conf.", "chance")
WELLS = (("fmi", False), ("televiewer", False), ("cmi", False), ("lwd", True))


def baselines(log, model, depth_m, azimuth_deg):
    """The first query by each plain ranking, as picks."""
    geometry = log.geometry
    row, angle_deg = geometry.row_at(depth_m), float(geometry.column_angle_at(azimuth_deg))
    found = [(level, queries_near(log, model, level, row)) for level in levels_for(geometry, model.description)]
    traces = geometry.from_pixel_traces(np.concatenate([queries.traces for _, queries in found]))
    confidence = np.concatenate([queries.confidence for _, queries in found])
    miss = np.concatenate([miss_px(queries.traces, row, angle_deg, level) for level, queries in found])
    rankings = miss, 0.5 * (miss / 2.5) ** 2 - np.log(confidence)
    return [from_traces(traces[ranking.argsort()[:1]], geometry) for ranking in rankings]


def point_on(log, trace, shows, random):
    """A depth and an azimuth near the trace, on a column that `shows` it and has data, or None if there is none."""
    geometry = log.geometry
    azimuth_deg = geometry.azimuth_at((np.arange(log.columns) + 0.5) * 360 / log.columns)
    depth_m = trace @ basis(azimuth_deg)
    rows = np.rint(geometry.row_at(depth_m)).astype(int)
    cells = rows.clip(0, geometry.rows - 1), np.arange(log.columns)
    usable = shows(azimuth_deg, cells) & (rows == cells[0]) & np.isfinite(log.values[cells])
    if not usable.any():
        return None
    column = random.choice(np.flatnonzero(usable))
    aimed_m = depth_m[column] + random.normal() * math.pi * geometry.hole.imaged_diameter_m / 128
    return float(np.clip(aimed_m, geometry.top_m, geometry.bottom_m)), float(azimuth_deg[column])


def cases(data, development, repeats):
    """Each case's name, log, true plane and point."""
    for name in DEVELOPMENT if development else HELD_OUT:
        untouched, random = open_image(data, name), np.random.default_rng(zlib.crc32(name.encode()))
        for kind, shape in list(FRACTURES.items()) * repeats:
            log, drawn = with_fractures(untouched, random, *shape)
            changed = log.values != untouched.values
            for row, trace in enumerate(traces_of(drawn)):
                point = point_on(log, trace, lambda _, cells, changed=changed: changed[cells], random)
                yield f"Real rock: {kind}", log, drawn[[row]], point
    for seed, (tool, horizontal) in enumerate(WELLS, 10 if development else 7000):
        well, random = Well(6 * repeats, seed, tool, horizontal, rock="hard"), np.random.default_rng(seed)
        log, is_bed = well.to_log(), well.picks.group == "bedding"
        for row in [*np.flatnonzero(~is_bed), *random.permutation(np.flatnonzero(is_bed))[: 4 * repeats]]:
            plane = well.picks[[row]]
            seen = plane.arcs[0]
            point = point_on(log, traces_of(plane)[0], lambda at_deg, _, seen=seen: arcs.covers(seen, at_deg), random)
            kind = "beds" if is_bed[row] else "partial fractures" if seen else "whole fractures"
            yield f"Simulated wells: {kind}", log, plane, point


def timed_ms(*arguments):
    """The processor time of one call, summed over threads."""
    start = time.process_time()
    planes_through(*arguments)
    return 1000 * (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--development", action="store_true", help="use the images and seeds that the search was made on"
    )
    parser.add_argument("--repeats", type=int, default=4, help="how many times each image is drawn on")
    arguments = parser.parse_args()
    model, random = load_model(device="cpu"), np.random.default_rng(0)
    counts, times_ms = defaultdict(Counter), []
    for number, (name, log, truth, point) in enumerate(cases(arguments.data, arguments.development, arguments.repeats)):
        if point is None:
            continue
        offered = planes_through(log, model, *point)
        elsewhere_m = min(point[0] + random.uniform(0.5, 2) * truth.diameter_m[0], log.geometry.bottom_m)
        answers = [offered[:1], offered[:3], planes_through(log, model, *point, use_model=False)[:1]]
        answers += [*baselines(log, model, *point), planes_through(log, model, elsewhere_m, point[1])[:1]]
        counts[name]["points"] += 1
        for column, answer in zip(COLUMNS, answers, strict=True):
            counts[name][column] += count(planes(answer), planes(truth), RULE).tp
        if number % 20 == 0:
            unseen = replace(log)
            times_ms.append([timed_ms(unseen, model, *point), timed_ms(unseen, model, point[0], point[1] + 5)])
    print(f"The share of points where the plane is within {RULE.label}.")
    print(f"{'':36}{'points':>7}" + "".join(f"{column:>14}" for column in COLUMNS))
    for name, row in sorted(counts.items()):
        print(f"{name:36}{row['points']:7}" + "".join(f"{row[column] / row['points']:14.0%}" for column in COLUMNS))
    first_ms, repeated_ms = np.median(times_ms, 0)
    print(f"Median processor time: {first_ms:.0f} ms for a first call, {repeated_ms:.0f} ms for another beside it.")


if __name__ == "__main__":
    main()
