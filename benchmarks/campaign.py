"""How long a synthetic campaign takes to list and to read: python benchmarks/campaign.py

Other benchmarks import `build_campaign`.
"""

import argparse
import os
import tempfile
import time
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np

from dipline.campaign.folder import open_campaign
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.planes import plane_angles, pole
from dipline.geometry.survey import Survey
from dipline.image_log import LogOptions
from dipline.picks import Picks
from dipline.picks.classes import STANDARD_CLASSES
from dipline.picks.groupings import FractureSet
from dipline.project import create_project
from dipline.well import Interpretation, Project, ReviewRecord, Run, WellImage
from dipline.well.frames import to_pixels
from dipline.well.verdicts import accept
from dipline.well_header import WellHeader

TOP_M, LENGTH_M, STEP_M = 10.0, 400.0, 0.002
# The true dip and azimuth of bedding and of two fracture sets, which have the first three standard classes.
MEAN_DIP_DEG, MEAN_AZIMUTH_DEG = np.array([15, 80, 60]), np.array([120, 40, 290])
SETS = (FractureSet("J1", "#e69f00", 80, 40, 25), FractureSet("J2", "#0072b2", 60, 290, 25))


def build_campaign(folder, holes=100, picks=2000, waiting=200):
    """Write a project for each of `holes` inclined holes with collars, and return the folder. They have no logs.

    Each has `picks` accepted proposals in its reviewed upper part, and `waiting` undecided ones below.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(1, holes + 1):
        create_project(folder / f"BH{number}.dipline", synthetic_project(number, picks, waiting))
    return folder


def synthetic_project(number, picks=2000, waiting=200):
    """Hole BH`number`, which is the same on every call."""
    rng = np.random.default_rng(number)
    image = _image(rng)
    planes = _planes(rng, picks + waiting, image.frame.orientation)
    run = Run(0, image.id, "bright", "synthetic 1", "0" * 64, 0.5)
    all_rows = image.frame.source_row_at(image.frame.logged_m)
    run = run.grown(all_rows, to_pixels(planes, image), 1 + np.arange(len(planes)))
    accepted = accept(run.predictions.take(slice(picks)), run.predictions, in_bulk=False).added
    reviewed_to_m = planes.depth_m[picks] - 1e-6 if waiting else image.frame.bottom_m
    reviewed = {image.id: image.frame.source_row_at(np.array([[TOP_M, reviewed_to_m]]))}
    row, column = divmod(number - 1, 10)
    collar = {"easting_m": 500_000.0 + 150 * column, "northing_m": 7_000_000.0 + 150 * row}
    header = WellHeader(f"BH{number}", site="Synthetic", elevation_m=round(rng.uniform(280, 320), 1), **collar)
    interpretation = Interpretation((image,), header, accepted, sets=SETS, reviewed=reviewed)
    return replace(Project(interpretation, ReviewRecord(next_id=len(planes) + 1)), runs=(run,))


def _image(rng):
    depth_m = np.arange(0, TOP_M + LENGTH_M + 30, 30)
    inclination_deg = rng.uniform(15, 40) + depth_m / 100
    azimuth_deg = (rng.uniform(0, 360) + depth_m / 50) % 360
    survey = Survey(depth_m, inclination_deg, azimuth_deg, north="true")
    frame = LogGeometry(
        TOP_M, STEP_M, round(LENGTH_M / STEP_M) + 1, Hole(0.096), Orientation("high-side", survey=survey)
    )
    return WellImage(0, "ATV", rng.bytes(16).hex(), LogOptions(image="ATV"), frame, synthetic=True)


def _planes(rng, count, orientation):
    depth_m = np.sort(rng.uniform(TOP_M, TOP_M + LENGTH_M, count))
    kind = rng.integers(3, size=count)
    poles = pole(MEAN_DIP_DEG, MEAN_AZIMUTH_DEG)[kind] + rng.normal(0, 0.1, (count, 3))
    dip_deg, azimuth_deg = orientation.to_apparent(depth_m, *plane_angles(poles))
    return Picks.of(
        depth_m,
        apparent_dip_deg=np.minimum(dip_deg, 87),
        apparent_azimuth_deg=azimuth_deg,
        class_name=[STANDARD_CLASSES[index].name for index in kind],
        confidence=rng.uniform(0.5, 1, count),
    )


def _report(label, job):
    started_s, started_cpu_s = time.perf_counter(), time.process_time()
    job()
    print(f"  {label:<24}{time.perf_counter() - started_s:6.2f} s, {time.process_time() - started_cpu_s:6.2f} s of CPU")


def _peak_mb(job):
    tracemalloc.start()
    job()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--holes", type=int, nargs="+", default=[25, 100])
    parser.add_argument("--picks", type=int, default=2000)
    arguments = parser.parse_args()
    for holes in arguments.holes:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["DIPLINE_HOME"] = str(Path(scratch) / "home")
            folder = build_campaign(Path(scratch) / "campaign", holes, arguments.picks)
            print(f"{holes} synthetic holes of {arguments.picks:,} picks")
            campaign = open_campaign(folder)
            _report("list, first time", campaign.holes)
            _report("list, opened again", open_campaign(folder).holes)
            _report("wells, first time", open_campaign(folder).wells)
            campaign.wells()
            _report("wells, asked again", campaign.wells)
            print(f"  {'memory for the wells':<24}{_peak_mb(open_campaign(folder).wells):6.0f} MB")


if __name__ == "__main__":
    main()
