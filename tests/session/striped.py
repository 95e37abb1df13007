"""A log of dark and bright lines, drawn from the sinusoid formula, and a run that calls them all bedding."""

import numpy as np
from session.making import GEOMETRY, run_model

from dipline.geometry.sinusoid import basis
from dipline.image_log import ImageLog

DEPTHS_M = 100.3 + 0.12 * np.arange(78)
IS_DARK = np.random.default_rng(0).random(len(DEPTHS_M)) < 0.5


def striped_log():
    wave_m = np.array([0, 0.03, 0.04]) @ basis((np.arange(64) + 0.5) * 360 / 64)
    depth_m = GEOMETRY.depth_at(np.arange(GEOMETRY.rows))[:, None] - wave_m
    values = 100 + 3 * np.random.default_rng(1).standard_normal(depth_m.shape)
    for centre_m, is_dark in zip(DEPTHS_M, IS_DARK, strict=True):
        values += (-40 if is_dark else 40) * np.exp(-(((depth_m - centre_m) / 0.01) ** 2))
    return ImageLog("FMI", values.astype(np.float32), GEOMETRY, kind="electrical")


def propose(session):
    run_model(session, DEPTHS_M, group="bedding")
