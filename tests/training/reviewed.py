"""Reviewed wells for tests: dark lines drawn from the sinusoid formula, and picks that lie on them."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picks import Picks, Status
from dipline.training.wells import ReviewedWell

TOP_M, STEP_M, COLUMNS, DIAMETER_M = 100.0, 0.003, 64, 0.1
PATCH_M = 2 * np.pi * DIAMETER_M


def planes(length_m, spacing_m=0.15):
    depth_m = np.arange(TOP_M + 0.1, TOP_M + length_m - 0.05, spacing_m)
    return Picks.of(
        depth_m,
        apparent_dip_deg=40.0,
        apparent_azimuth_deg=np.linspace(50, 80, len(depth_m)),
        diameter_m=DIAMETER_M,
        class_name="bedding",
    )


def wall(picks, length_m, azimuth_deg):
    depth_m = TOP_M + STEP_M * np.arange(round(length_m / STEP_M))[:, None]
    values = 100 + 3 * np.random.default_rng(0).standard_normal((len(depth_m), COLUMNS))
    for centre_m, dip_deg, down_deg in zip(picks.depth_m, *picks.angles("apparent"), strict=True):
        trace_m = centre_m + DIAMETER_M / 2 * np.tan(np.radians(dip_deg)) * np.cos(np.radians(azimuth_deg - down_deg))
        values -= 50 * np.exp(-(((depth_m - trace_m) / 0.006) ** 2))
    return values.astype(np.float32)


def well(name="A", length_m=6.0, offset_deg=0.0, anticlockwise=False, **changed):
    picks = planes(length_m)
    angle_deg = (np.arange(COLUMNS) + 0.5) * 360 / COLUMNS
    values = wall(picks, length_m, offset_deg + (-angle_deg if anticlockwise else angle_deg))
    geometry = LogGeometry(
        TOP_M, STEP_M, len(values), Hole(DIAMETER_M), azimuth_offset_deg=offset_deg, anticlockwise=anticlockwise
    )
    fields = {
        "project": Path(f"{name}.dipline"),
        "log_path": Path(f"{name}.las"),
        "name": name,
        "fingerprint": f"file of {name}",
        "log": ImageLog("IMG", values, geometry),
        "spans_m": intervals.union([TOP_M, geometry.bottom_m]),
        "picks": picks,
        "thinned": Picks.of(),
        "blind_m": intervals.union(),
        "adopted_m": intervals.union(),
        "signed": None,
    }
    fields |= changed
    truth = Picks.join([fields["picks"], fields["thinned"].changed(status=Status.THINNED)])
    return ReviewedWell(**{"scored_m": fields["spans_m"], "truth": truth} | fields)


def having_learned(model, *trained_on):
    return SimpleNamespace(description=model.description, trained_on=trained_on)
