"""A small acoustic picture with three pairs of breakouts."""

import numpy as np
from PIL import Image

from dipline.geometry.sinusoid import turn_deg

TOP_M, STEP_M = 100.0, 0.005
OPTIONS = ["--top", "100m", "--step", "5mm", "--diameter", "100mm", "--oriented-to", "north", "--vertical"]
ZONES_M = [(100.5, 101.0), (102.0, 102.4), (103.0, 103.6)]


def write_picture(path):
    depth_m = TOP_M + STEP_M * np.arange(800)[:, None]
    values = np.random.default_rng(0).normal(200, 8, (800, 144))
    on_a_side = np.abs(turn_deg(2 * (np.arange(144) + 0.5) * 2.5, 200)) < 40
    for top_m, bottom_m in ZONES_M:
        values -= 130 * ((depth_m >= top_m) & (depth_m < bottom_m) & on_a_side)
    Image.fromarray(values.astype(np.uint8)).save(path)
    return path
