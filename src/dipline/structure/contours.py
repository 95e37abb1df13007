"""How densely poles lie on the net, in multiples of an even spread."""

from dataclasses import dataclass

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.structure.projection import Projection, project, unproject

FEWEST_POLES = 10
_NODES = 81
_CELLS = 120
# A finer kernel would fall between the nodes, and is finer than a pick can be trusted.
_SHARPEST = 300.0
_MOST_LEVELS = 6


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
    across, shares32 = poles.T.astype(np.float32), shares.astype(np.float32)
    parts = []
    for block in np.array_split(at.astype(np.float32), len(at) // 64 + 1):
        # The floor keeps the kernel out of subnormal numbers, which are very slow.
        parts.append(np.exp(np.maximum(np.float32(sharpness) * (np.abs(block @ across) - 1), -30)) @ shares32)
    return np.concatenate(parts).astype(float) * sharpness / -np.expm1(-sharpness)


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
    step = next(step for step in (1, 2, 5, 10, 20, 50, 100) if peak <= step * (_MOST_LEVELS + 1))
    levels = np.arange(step, peak, step, dtype=float)
    lines = np.concatenate([np.empty((0, 2, 2)), *(_level_lines(grid, nodes, level) for level in levels)])
    return Contours(grid, peak, levels, lines[(np.linalg.norm(lines, axis=-1) <= 1).all(1)])


def _pooled(poles: Floats, shares: Floats) -> tuple[Floats, Floats]:
    """One pole for each cell of about 1.4°, so that the time stops growing with their number."""
    poles = np.where(poles[:, 2:] < 0, -poles, poles)
    east, north = np.rint((project(poles, "equal-area") + 1) * _CELLS / 2).astype(int).T
    _, cell = np.unique(east * (_CELLS + 1) + north, return_inverse=True)
    sums = np.column_stack([np.bincount(cell, part * shares) for part in poles.T])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True), np.bincount(cell, shares)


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
