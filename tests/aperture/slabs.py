"""Slabs met by a cylinder, built from points in space and with none of Dipline's geometry."""

import numpy as np
from scipy.ndimage import gaussian_filter

from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picks.placing import from_traces

TOP_M, STEP_M, ROWS, COLUMNS, RADIUS_M = 100.0, 0.002, 600, 180, 0.08
GEOMETRY = LogGeometry(TOP_M, STEP_M, ROWS, Hole(2 * RADIUS_M))
_FINE = 40


def slab(width_mm, dip_deg=50, depth_m=100.6, blur_px=0.8):
    """The share of each pixel that lies in a slab dipping to azimuth 0. The width may vary by column."""
    x_m = RADIUS_M * np.cos((np.arange(COLUMNS) + 0.5) * 2 * np.pi / COLUMNS)
    z_m = TOP_M + STEP_M * ((np.arange(ROWS * _FINE) + 0.5) / _FINE - 0.5) - depth_m
    across_m = z_m[:, None] * np.cos(np.radians(dip_deg)) - x_m * np.sin(np.radians(dip_deg))
    inside = (np.abs(across_m) < width_mm / 2000).reshape(ROWS, _FINE, COLUMNS).mean(axis=1)
    return gaussian_filter(inside, blur_px, mode="wrap")


def log_of(values, noise=0.03, **keywords):
    values = values + np.random.default_rng(0).normal(0, noise, values.shape)
    return ImageLog("IMG", values.astype(np.float32), GEOMETRY, **keywords)


def planes(depth_m=100.6, dip_deg=50, class_name="dark fracture", **columns):
    depth_m, amplitude_m = np.broadcast_arrays(np.atleast_1d(depth_m), RADIUS_M * np.tan(np.radians(dip_deg)))
    return from_traces(np.column_stack([depth_m, amplitude_m, 0 * depth_m]), GEOMETRY, class_name=class_name, **columns)


def write_las(path, values, unit="S/m"):
    curves = "".join(f"IMG[{column}].{unit} : image\n" for column in range(COLUMNS))
    header = f"~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\n~P\nBS.mm 160 :\n~C\nDEPT.m :\n{curves}~A"
    np.savetxt(path, np.column_stack([TOP_M + STEP_M * np.arange(ROWS), values]), "%.6f", header=header, comments="")
    return path
