"""Planes as strike and dip. This module has no Qt in it, so that `dipline export` needs none."""

import csv
from pathlib import Path

import numpy as np

from dipline import DiplineError
from dipline.picks import Status
from dipline.plugins import ExportJob, PickExporter


def write(path: Path, job: ExportJob) -> None:
    picks = job.picks
    if np.isnan(picks.true_dip_deg).any():
        raise DiplineError("Strike needs true dips. Give the log's orientation and a survey.")
    depths = picks.depth_m / (0.3048 if job.depth_unit == "ft" else 1)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            [f"depth_{job.depth_unit}", "strike_rhr_deg", "dip_deg", "dip_direction_deg", "group", "status"]
        )
        for row, depth in enumerate(depths):
            dip_deg, direction_deg = picks.true_dip_deg[row], round(picks.true_azimuth_deg[row], 1) % 360
            angles = [f"{angle:.1f}" for angle in ((direction_deg - 90) % 360, dip_deg, direction_deg)]
            writer.writerow([f"{depth:.3f}", *angles, picks.group[row], Status(picks.status[row]).label])


EXPORTER = PickExporter("Strike and dip (right-hand rule)", (".csv",), write)
