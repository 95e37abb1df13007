"""Dark valleys in the rows of a grid, and the runs of rows in which two of them face each other across the hole."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from dipline.breakouts.grid import WallGrid
from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.medians import median
from dipline.image_log.log import Values

THRESHOLD = 0.5
"""The confidence from which a proposal counts, unless the user gives another."""
KEEP_FROM = 0.2
"""The least confidence of a proposal that is kept."""
_STUCK_SHARE = 0.5
_NOISE_DIAMETERS = 3.0
_LEAST_NOISE_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class OpposedRun:
    """Rows of a grid, and the sector of each side in each, as [2, rows]. Sectors run on past the seam."""

    rows: Ints
    sectors: Ints


def without_one_sided_shading(grid: WallGrid) -> Values:
    """The brightness less the one cycle round the hole that an off-centre probe adds. An opposed pair adds none."""
    angle = np.radians(np.arange(grid.brightness.shape[1]) * grid.sector_deg)
    cycle = np.array([np.cos(angle), np.sin(angle)], np.float32)
    strength = np.einsum("rs,cs->rc", grid.brightness, cycle) * (2 / len(angle))
    return grid.brightness - np.einsum("rc,cs->rs", uniform_filter1d(strength, grid.rows_in(2), axis=0), cycle)


def valley_depth(brightness: Values, widest_sectors: int) -> Values:
    """How much darker each cell is than the rims of the valley that holds it in its row. Wider valleys do not count."""
    size = widest_sectors // 2 * 2 + 1
    rims = minimum_filter1d(maximum_filter1d(brightness, size, mode="wrap"), size, mode="wrap")
    return np.subtract(rims, brightness, out=rims)


def median_down(values: Values, rows: int) -> Values:
    """The median of each cell and those above and below it: nearly, as the median of three medians of three."""
    for reach in (1, rows // 3) if rows >= 5 else (1,):
        padded = np.pad(values, ((reach, reach), (0, 0)), "edge")
        above, below = padded[: -2 * reach], padded[2 * reach :]
        values = np.maximum(np.minimum(above, below), np.minimum(np.maximum(above, below), values))
    return values


def roughness(grid: WallGrid, brightness: Values, apart_sectors: int) -> Floats:
    """[rows]: the usual difference between cells this far apart round the hole, over a few diameters of depth."""
    steps = np.abs(brightness - np.roll(brightness, apart_sectors, 1))
    steps.sort(axis=1)
    shown = grid.measured.any(1).astype(float)
    size = grid.rows_in(_NOISE_DIAMETERS)
    typical = uniform_filter1d(steps[:, steps.shape[1] // 2] * shown, size)
    typical /= np.maximum(uniform_filter1d(shown, size), 1 / size)
    return np.maximum(typical, _LEAST_NOISE_SHARE * brightness.std() + 1e-12)


def pair_strength(depth: Values, slack_sectors: int) -> Values:
    """The lesser of each cell's depth and the greatest depth across the hole from it, give or take the slack."""
    across = np.roll(maximum_filter1d(depth, 2 * slack_sectors + 1, mode="wrap"), depth.shape[1] // 2, 1)
    return np.minimum(depth, across)


def opposed_rows(depth: Values, least: Floats, slack_sectors: int) -> OpposedRun:
    """All rows whose best pair of valleys is at least `least` deep, with that pair's sectors."""
    sectors = depth.shape[1]
    strength = pair_strength(depth, slack_sectors)
    rows = np.flatnonzero(strength.max(1) > least)
    first = (strength[rows] + 1e-3 * depth[rows]).argmax(1)
    opposite = first[:, None] + sectors // 2 + np.arange(-slack_sectors, slack_sectors + 1)
    second = opposite[np.arange(len(rows)), depth[rows[:, None], opposite % sectors].argmax(1)]
    return OpposedRun(rows, np.array([first, second]))


def runs_in(
    pairs: OpposedRun, sectors: int, jump_sectors: int, bridged_rows: int, fewest_rows: int
) -> Iterator[OpposedRun]:
    """The runs of rows in which a pair stays in place, on a grid of this many sectors.

    A run goes on across up to `bridged_rows` in which the pair is faint, or another is stronger.
    """
    half = sectors / 2
    open_runs: list[list[tuple[int, int, int]]] = []
    runs = []
    for row, one, other in zip(pairs.rows.tolist(), *pairs.sectors.tolist(), strict=True):
        open_runs = [run for run in open_runs if row - run[-1][0] <= bridged_rows + 1]
        for run in open_runs:
            _, last_one, last_other = run[-1]
            if abs((one - last_one + half) % sectors - half) > half / 2:
                one, other = other, one
            moves = round((one - last_one + half) % sectors - half), round((other - last_other + half) % sectors - half)
            if abs(moves[0] + moves[1]) <= 2 * jump_sectors:
                run.append((row, last_one + moves[0], last_other + moves[1]))
                break
        else:
            runs.append([(row, one, other)])
            open_runs.append(runs[-1])
    for run in runs:
        if len(run) >= fewest_rows:
            columns = np.array(run).T
            yield OpposedRun(columns[0], columns[1:])


def closing(sectors: Floats | Ints) -> float:
    """By how many sectors the two sides, [2, rows], come together or part along a run, as far as both share in it."""
    half = sectors.shape[1] // 2
    first, second = 2 * (median(sectors[:, -half:]) - median(sectors[:, :half]))
    return float(2 * min(abs(first), abs(second))) if first * second < 0 else 0.0


def around(values: Values | Bools, rows: Ints, sectors: Floats | Ints) -> Values:
    """The cells of some rows at the nearest whole sectors, which are [..., rows] and may lie past the seam."""
    return np.asarray(values[rows, np.rint(sectors).astype(int) % values.shape[1]])


def from_track(values: Values, rows: Ints, sectors: Floats) -> Values:
    """[..., sectors, rows]: the rows, each turned so that its sector in `sectors`, [..., rows], comes first."""
    return around(values, rows, sectors[..., None, :] + np.arange(values.shape[1])[:, None])


def is_stuck(grid: WallGrid, brightness: Values, rows: Ints) -> bool:
    """Whether these rows repeat a pattern all round the hole, and change less than others do, as under a stuck tool."""
    apart, aside = min(grid.rows_in(1.0), len(rows) // 2), grid.sectors_in(15)

    def change(upper_rows: Ints) -> float:
        down = brightness[upper_rows + apart] - brightness[upper_rows]
        return float(median(np.abs(down - np.roll(down, aside, 1)).ravel()))

    pattern = median(np.abs(brightness[rows] - np.roll(brightness[rows], aside, 1)).ravel())
    own = change(rows[:-apart])
    return bool(own <= _STUCK_SHARE * pattern and own < _STUCK_SHARE * change(np.arange(0, len(brightness) - apart, 8)))


def confidence_of(significance: float, at_threshold: float) -> float:
    """A half where the evidence just suffices, and rising toward 1. It ranks features, and is not a probability."""
    ratio = max(float(significance), 0.0) / at_threshold
    return ratio**3 / (1 + ratio**3)
