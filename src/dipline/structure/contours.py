"""How densely poles lie on the net, in multiples of an even spread."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.structure.projection import Projection, project, unproject

FEWEST_POLES = 10
_NODES = 81
_CELLS = 90
# A finer kernel would fall between the nodes, and is finer than a pick can be trusted.
_SHARPEST = 300.0
# Where the kernel has fallen to e to the minus this, it is cut off.
_FALL = 10.0


@dataclass(frozen=True, eq=False)
class Contours:
    """`grid` spans the net's square, from its north-west corner. `lines` is [segments, 2 ends, 2] on the disc."""

    grid: Floats
    peak: float
    levels: Floats
    lines: Floats


def pole_density(poles: Floats, at: Floats, weights: Floats | None = None) -> Floats:
    """Kamb's method with exponential smoothing at three sigma, so the kernel narrows as poles are added."""
    weights = np.ones(len(poles)) if weights is None else weights
    # A few heavy poles tell no more than a few poles do.
    sharpness = min(2 * (1 + weights.sum() ** 2 / (weights**2).sum() / 9), _SHARPEST)
    shares = weights / weights.sum()
    if len(poles) > 2000:
        poles, shares = _pooled(poles, shares)
    reach, density = np.arccos(max(1 - _FALL / sharpness, 0.0)), np.zeros(len(at))
    # Each patch of directions looks only at the poles within the kernel's reach.
    tiles = np.floor(at * 4) @ (100, 10, 1)
    for tile in np.unique(tiles):
        block = at[tiles == tile]
        centre = block.sum(0) / np.linalg.norm(block.sum(0))
        radius = np.arccos(np.clip(block @ centre, -1, 1)).max()
        near = np.abs(poles @ centre) >= np.cos(min(radius + reach, np.pi))
        nearness = np.abs(block.astype(np.float32) @ poles[near].T.astype(np.float32))
        # The floor keeps the kernel out of subnormal numbers, which are very slow.
        kernel = np.exp(np.maximum(np.float32(sharpness) * (nearness - 1), -30))
        density[tiles == tile] = kernel @ shares[near].astype(np.float32)
    return density * sharpness / -np.expm1(-sharpness)


def contours_of(poles: Floats, projection: Projection, weights: Floats | None = None) -> Contours | None:
    """None for too few poles."""
    if len(poles) < FEWEST_POLES:
        return None
    steps = np.linspace(-1, 1, _NODES)
    nodes = np.stack(np.meshgrid(steps, -steps), -1)
    radius = np.linalg.norm(nodes, axis=-1)
    near = radius < 1 + 3 / _NODES
    grid = np.zeros(near.shape)
    grid[near] = pole_density(poles, unproject(nodes[near], projection), weights)
    peak = float(grid[radius <= 1].max())
    # Doubling levels show weak clusters of fractures beside a sharp peak of bedding.
    levels: Floats = np.exp2(np.arange(1, np.ceil(np.log2(peak)), dtype=np.float64))
    lines = np.concatenate([np.empty((0, 2, 2)), *(_level_lines(grid, nodes, level) for level in levels)])
    return Contours(grid, peak, levels, lines[(np.linalg.norm(lines, axis=-1) <= 1).all(1)])


def _pooled(poles: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """One pole for each cell of about 2°, so that the time stops growing with their number."""
    poles = np.where(poles[:, 2:] < 0, -poles, poles)
    east, north = np.rint((project(poles, "equal-area") + 1) * _CELLS / 2).astype(int).T
    _, cell = np.unique(east * (_CELLS + 1) + north, return_inverse=True)
    sums = np.column_stack([np.bincount(cell, part * shares) for part in poles.T])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True), np.bincount(cell, shares).astype(np.float64)


def _level_lines(grid: Floats, nodes: Floats, level: float) -> Floats:
    """Marching squares: a level crosses two or four sides of a cell, and the crossings are joined in turn."""
    above = grid > level
    corners_above = above[:-1, :-1].astype(int) + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
    row, column = np.nonzero(corners_above % 4)
    corners = row[:, None] + np.array([0, 0, 1, 1]), column[:, None] + np.array([0, 1, 1, 0])
    height, place = grid[corners] - level, nodes[corners]
    next_height, next_place = np.roll(height, -1, 1), np.roll(place, -1, 1)
    crossed = (height > 0) != (next_height > 0)
    share = height[crossed] / (height - next_height)[crossed]
    return (place[crossed] + share[:, None] * (next_place - place)[crossed]).reshape(-1, 2, 2)
