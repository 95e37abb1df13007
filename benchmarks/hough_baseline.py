"""A classic picker to compare the model with: edge pixels vote for the sinusoids that share their slope.

Its two thresholds were chosen on the simulated wells that served to develop Dipline's own pipeline.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from dipline.geometry.sinusoid import basis, separation_m
from dipline.picks.classes import BEDDING, DARK_FRACTURE
from dipline.picks.placing import from_traces

COLUMNS, SECTORS, SLOPES = 128, 64, 12
REACH_PX = 120
BLUR_PX = 1.0
EDGE_QUANTILE = 0.6
LEAST_SHARE = 0.4
TWIN_PX = 4.0
ANGLE_DEG = (np.arange(SECTORS) + 0.5) * 360 / SECTORS
BASIS, SLOPE_BASIS = basis(ANGLE_DEG), basis(ANGLE_DEG + 90) * [[0], [1], [1]] * 2 * np.pi / COLUMNS


def gradients(values, rows_per_px):
    """Down and round the wall, on square pixels, a column for each sector; and which of those were measured."""
    live = np.isfinite(values)
    rows = (np.arange(int(len(values) / rows_per_px)) + 0.5) * rows_per_px - 0.5
    columns_per_px = values.shape[1] / COLUMNS
    grid = np.meshgrid(rows, (np.arange(COLUMNS) + 0.5) * columns_per_px - 0.5, indexing="ij")
    total, weight = (
        ndimage.map_coordinates(
            ndimage.gaussian_filter(each, (BLUR_PX * rows_per_px, BLUR_PX * columns_per_px), mode=("nearest", "wrap")),
            grid,
            order=1,
            mode="grid-wrap",
        )
        for each in (np.where(live, values, 0), live.astype(np.float32))
    )
    image = total / np.maximum(weight, 1e-6)
    parts = np.gradient(image, axis=0), (np.roll(image, -1, 1) - np.roll(image, 1, 1)) / 2, weight
    down, around, weight = (each.reshape(len(rows), SECTORS, -1).mean(2) for each in parts)
    return down, around, weight > 0.5


def slope_bin(slope):
    return np.rint(np.arctan(slope) / np.pi * SLOPES).astype(int) % SLOPES


def edge_votes(down, around, measured):
    """[polarity, slope, sector, row], with REACH_PX of padding. A vote counts for the slopes and rows beside it too."""
    size = np.hypot(down, around) * measured
    is_edge = (size >= ndimage.maximum_filter1d(size, 3, axis=0)) & (size > np.quantile(size[measured], EDGE_QUANTILE))
    row, sector = is_edge.nonzero()
    bins = slope_bin(-around[is_edge] / np.where(down[is_edge] == 0, 1e-12, down[is_edge]))
    votes = np.zeros((2, SLOPES, SECTORS, len(down) + 2 * REACH_PX), np.uint8)
    for turn in (-1, 0, 1):
        for shift in (-1, 0, 1):
            votes[(down[is_edge] > 0).astype(int), (bins + turn) % SLOPES, sector, row + REACH_PX + shift] = 1
    return votes


def tilt_grid():
    """[tilts, 3], in rings that widen with the amplitude."""
    tilts, amplitude = [np.zeros(1, complex)], 0.0
    while (amplitude := amplitude + (spacing := 1.5 + amplitude / 50)) < REACH_PX - 1:
        count = math.ceil(2 * np.pi * amplitude / spacing)
        tilts.append(amplitude * np.exp(2j * np.pi * np.arange(count) / count))
    tilt = np.concatenate(tilts)
    return np.column_stack([np.zeros(len(tilt)), tilt.real, tilt.imag])


def peaks(votes, rows):
    """The best tilt at each row and polarity, as (votes, polarity, curve), most votes first."""
    tilts, sectors = tilt_grid(), np.arange(SECTORS)
    shifted = sliding_window_view(votes, rows, axis=3)
    most, best = np.zeros((2, rows), np.uint8), np.zeros((2, rows), int)
    for index, tilt in enumerate(tilts):
        shift = np.rint(tilt @ BASIS).astype(int) + REACH_PX
        total = shifted[:, slope_bin(tilt @ SLOPE_BASIS), sectors, shift].sum(1, dtype=np.uint8)
        best[total > most] = index
        np.maximum(most, total, out=most)
    for place in np.argsort(most, axis=None, kind="stable")[::-1]:
        polarity, row = divmod(place, rows)
        yield most[polarity, row], polarity, tilts[best[polarity, row]] + [row, 0, 0]


def refined(curve, down, voted, sign):
    """Least squares through the steepest point of each sector that voted."""
    near = (np.rint(curve @ BASIS).astype(int) + np.arange(-2, 3)[:, None]).clip(0, len(down) - 1)
    weight = np.maximum(sign * down[near, np.arange(SECTORS)], 0) ** 2 + 1e-30
    return np.linalg.lstsq(BASIS.T[voted], ((weight * near).sum(0) / weight.sum(0))[voted])[0]


def pick_curves(values, rows_per_px):
    """Pixel curves. Each takes its votes away from the weaker ones. The two edges of a thin line make one curve."""
    down, around, measured = gradients(values, rows_per_px)
    votes, sectors = edge_votes(down, around, measured), np.arange(SECTORS)
    least = LEAST_SHARE * SECTORS * measured[measured.any(1)].mean()
    curves = []
    for count, polarity, curve in peaks(votes, len(down)):
        if count < least:
            break
        path = np.rint(curve @ BASIS).astype(int) + REACH_PX
        voted = votes[polarity, slope_bin(curve @ SLOPE_BASIS), sectors, path] > 0
        if voted.sum() < least:
            continue
        votes[polarity, :, sectors, (path + np.arange(-2, 3)[:, None]).clip(0, votes.shape[3] - 1)] = 0
        curve = refined(curve, down, voted, 2 * polarity - 1)
        apart = separation_m(np.reshape(curves, (-1, 3)), curve)
        if (apart < TWIN_PX).any():
            curves[apart.argmin()] = (curves[apart.argmin()] + curve) / 2
        else:
            curves.append(curve)
    return np.reshape(curves, (-1, 3))


def pick(values, geometry):
    """A curve is a bed if its tilt is near the median of those round it, and otherwise a fracture."""
    rows_per_px = math.pi * geometry.hole.imaged_diameter_m / COLUMNS / geometry.step_m
    curves = pick_curves(values, rows_per_px)
    names = []
    for curve in curves:
        usual = np.median(curves[np.abs(curves[:, 0] - curve[0]) < 400, 1:], axis=0)
        names.append(BEDDING if math.dist(curve[1:], usual) < 6 + 0.25 * math.hypot(*usual) else DARK_FRACTURE)
    traces = curves * rows_per_px + [(rows_per_px - 1) / 2, 0, 0]
    return from_traces(geometry.from_pixel_traces(traces), geometry, class_name=names)
