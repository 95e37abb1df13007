"""How densely poles lie on the net, in multiples of an even spread."""

from dataclasses import dataclass

import numpy as np
from contourpy import contour_generator

from dipline.geometry.arrays import Floats
from dipline.structure.projection import Projection, project, unproject

FEWEST_POLES = 10
_GRID_NODES = 81
_MOST_UNPOOLED_POLES = 2000
_POOL_CELLS = 90
# A finer kernel would fall between the nodes, and is finer than a pick can be trusted.
_LARGEST_KAPPA = 300.0
# The kernel is cut off where it has fallen to exp(-10).
_CUT_OFF_EXPONENT = 10.0


@dataclass(frozen=True, eq=False)
class Contours:
    """The density of poles on a stereonet, in multiples of an even spread.

    `grid` is [rows, columns] over the net's square, from its north-west corner. `peak` is its highest value on the net.
    `lines` is [segments, 2 ends, (east, north)] on the disc of radius 1, for all of `levels` together.
    """

    grid: Floats
    peak: float
    levels: Floats
    lines: Floats


def pole_density(poles: Floats, at: Floats, weights: Floats | None = None) -> Floats:
    """[directions]: the density of `poles` [poles, 3] at the unit vectors `at` [directions, 3].

    This is Kamb's method with exponential smoothing at three sigma, so the kernel narrows as poles are added.
    """
    weights = np.ones(len(poles)) if weights is None else weights
    # A few heavy poles tell no more than a few poles do.
    effective_count = weights.sum() ** 2 / (weights**2).sum()
    kappa = min(2 * (1 + effective_count / 9), _LARGEST_KAPPA)
    shares = weights / weights.sum()
    if len(poles) > _MOST_UNPOOLED_POLES:
        poles, shares = _pooled(poles, shares)
    reach_rad = np.arccos(max(1 - _CUT_OFF_EXPONENT / kappa, 0.0))
    density = np.zeros(len(at))
    # The directions are taken a patch at a time, and each patch looks only at the poles within the kernel's reach.
    patch_numbers = np.floor(at * 3) @ (100, 10, 1)
    order = np.argsort(patch_numbers)
    poles, shares = poles.astype(np.float32), shares.astype(np.float32)
    for in_patch in np.split(order, 1 + np.flatnonzero(np.diff(patch_numbers[order]))):
        patch = at[in_patch].astype(np.float32)
        centre = patch.sum(0) / np.linalg.norm(patch.sum(0))
        radius_rad = np.arccos(min(float((patch @ centre).min()), 1))
        near = np.abs(poles @ centre) >= np.cos(min(radius_rad + reach_rad, np.pi))
        # Worked in place, since this is most of a redraw.
        kernel = np.abs(patch @ poles.compress(near, 0).T)
        kernel -= 1
        kernel *= np.float32(kappa)
        # The floor keeps the kernel out of subnormal numbers, which are very slow.
        np.exp(np.maximum(kernel, -30, out=kernel), out=kernel)
        density[in_patch] = kernel @ shares.compress(near)
    return density * kappa / -np.expm1(-kappa)


def contours_of(poles: Floats, projection: Projection, weights: Floats | None = None) -> Contours | None:
    """The density grid and contour lines of `poles` [poles, 3], or None if there are too few."""
    if len(poles) < FEWEST_POLES:
        return None
    steps = np.linspace(-1, 1, _GRID_NODES)
    nodes = np.stack(np.meshgrid(steps, -steps), -1)
    radius = np.linalg.norm(nodes, axis=-1)
    # Nodes just beyond the rim let the lines run up to it.
    on_net = radius < 1 + 3 / _GRID_NODES
    grid = np.zeros(on_net.shape)
    grid[on_net] = pole_density(poles, unproject(nodes[on_net], projection), weights)
    peak = float(grid[radius <= 1].max())
    # Doubling levels show weak clusters of fractures beside a sharp peak of bedding.
    levels: Floats = np.exp2(np.arange(1, np.ceil(np.log2(peak)), dtype=np.float64))
    return Contours(grid, peak, levels, _contour_segments(nodes, grid, levels))


def _pooled(poles: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """The mean pole and summed share of each cell of about 2°, so that the time stops growing with the poles."""
    east, north = np.rint((project(poles, "equal-area").T + 1) * (_POOL_CELLS / 2)).astype(int)
    cell = east * (_POOL_CELLS + 1) + north
    summed_shares = np.bincount(cell, shares).astype(np.float64)
    filled = summed_shares > 0
    downward_shares = np.where(poles[:, 2] < 0, -shares, shares)
    sums = np.column_stack([np.bincount(cell, component * downward_shares)[filled] for component in poles.T])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True), summed_shares[filled]


def _contour_segments(nodes: Floats, grid: Floats, levels: Floats) -> Floats:
    """[segments, 2 ends, (east, north)]: the pieces of the contour lines that lie within the disc."""
    generator = contour_generator(nodes[..., 0], nodes[..., 1], grid, line_type="Separate")
    lines = [np.asarray(line) for level in levels for line in generator.lines(level)]
    segments_by_line = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
    segments = np.concatenate([np.empty((0, 2, 2)), *segments_by_line])
    within_disc = (np.linalg.norm(segments, axis=-1) <= 1).all(1)
    return segments[within_disc]
