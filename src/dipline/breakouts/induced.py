"""Drilling-induced fractures: two thin lines that face each other across the hole, or two stacks of short cracks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter, uniform_filter1d

from dipline.breakouts.grid import WallGrid
from dipline.breakouts.pairs import (
    KEEP_FROM,
    THRESHOLD,
    OpposedRun,
    around,
    closing,
    confidence_of,
    from_track,
    is_stuck,
    median_down,
    opposed_rows,
    pair_strength,
    roughness,
    runs_in,
    valley_depth,
    without_one_sided_shading,
)
from dipline.breakouts.strips import FeatureStrip, straight_line
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.medians import median
from dipline.image_log.log import Values

FINE_SECTORS = 180
_WIDEST_DEG = 14
_SLACK_DEG = 14
_BRIDGED_DIAMETERS = 1.5
_LONG_DIAMETERS = 8.0  # more length than this adds no confidence
_SHORTEST_LINE_DIAMETERS = 2.0
_LEAST_LINE_DEPTH = 2.5  # times the roughness
_SIGNIFICANT_LINE = 6.0
_MOST_CLOSING_DEG = 14
_OTHER_ARMS_DEG = np.add.outer([45, 60, 90, 120, 135], [-4, -2, 0, 2, 4]).ravel()  # of tools with 4, 6 or 8
_MOST_OTHER_PAIR = 0.55
_LEAST_CONTRAST = 0.25  # of the grid's standard deviation
_CRACK_TILTS_DEG = (14, 20, 27, 35)
_STACK_HALF_DEG = 14
_SHORTEST_STACK_DIAMETERS = 2.5
_LEAST_STACK_DEPTH = 0.45
_SIGNIFICANT_STACK = 2.5
_MOST_BESIDE_STACK = 0.42
_LEAST_CRACKED_SHARE = 0.7  # of the rows of a stack, where the wall is measured
_WIDEST_CRACK_DEG = 40
_MOST_SCATTER_DEG = 12
_FEWEST_CRACKS = 5


def induced_strips(grid: WallGrid, breakouts: Sequence[FeatureStrip]) -> list[FeatureStrip]:
    """The induced fractures in a grid, outside its breakouts."""
    if not grid.measured.any():
        return []
    grid = replace(grid, brightness=without_one_sided_shading(grid))
    depth = valley_depth(grid.brightness, max(grid.sectors_in(_WIDEST_DEG), 4))
    depth *= grid.measured
    noise = roughness(grid, grid.brightness, grid.sectors_in(4))
    least = _LEAST_CONTRAST * float(grid.brightness[grid.measured].std())
    _clear(depth, grid, breakouts)
    # What lasts down the hole, as a line or a scratch does, is no crack in echelon.
    cracks = list(_cracks_in_echelon(grid, depth - median_down(depth, grid.rows_in(0.9)), noise, least / 2))
    _clear(depth, grid, cracks)
    return [*cracks, *_lines(grid, depth, noise, least)]


def _clear(depth: Values, grid: WallGrid, strips: Sequence[FeatureStrip]) -> None:
    """Set the depth to 0 in and beside some strips."""
    column_deg = (np.arange(depth.shape[1]) + 0.5) * grid.sector_deg
    for strip in strips:
        rows = slice(strip.first_cell - grid.first_cell, strip.stop_cell - grid.first_cell)
        depth[rows][strip.covers(column_deg, margin_deg=8)] = 0


def _lines(grid: WallGrid, depth: Values, noise: Floats, least: float) -> Iterator[FeatureStrip]:
    """Pairs of lines along the hole. The arms of a tool scratch more than one pair."""
    wavering = maximum_filter1d(depth, grid.sectors_in(2) * 2 + 1, mode="wrap") if grid.sector_deg < 4 else depth
    lasting = median_down(wavering, grid.rows_in(0.9))
    lasting = uniform_filter1d(lasting, 3, mode="wrap") / 2 + lasting / 2
    slack, bridged = grid.sectors_in(_SLACK_DEG), grid.rows_in(_BRIDGED_DIAMETERS)
    fewest_rows = max(grid.rows_in(_SHORTEST_LINE_DIAMETERS), 4)
    pairs = opposed_rows(lasting, _LEAST_LINE_DEPTH * noise, slack)
    for run in runs_in(pairs, depth.shape[1], grid.sectors_in(5), bridged, fewest_rows):
        rows, sectors = _every_row(run, grid.rows_in(0.7))
        profiles = np.quantile(from_track(wavering, rows, sectors), 0.7, axis=2)
        own = float((profiles[:, 0] - median(profiles)).min())
        others = pair_strength(profiles - median(profiles.ravel()), slack)
        others = others[:, np.rint(_OTHER_ARMS_DEG / grid.sector_deg).astype(int)]
        diameters = min(len(run.rows) / grid.per_diameter, _LONG_DIAMETERS)
        confidence = confidence_of(own / noise[rows].mean() * math.sqrt(diameters), _SIGNIFICANT_LINE)
        is_scratch = others.max() > _MOST_OTHER_PAIR * own
        is_steep_plane = closing(run.sectors) * grid.sector_deg > _MOST_CLOSING_DEG
        if (
            confidence >= KEEP_FROM
            and own > least
            and not is_scratch
            and not is_steep_plane
            and not is_stuck(grid, grid.brightness, rows)
        ):
            for side in sectors:
                yield _strip(grid, rows[0], side, confidence)


def _cracks_in_echelon(grid: WallGrid, depth: Values, noise: Floats, least: float) -> Iterator[FeatureStrip]:
    """Stacks of cracks that lean opposite ways on the two sides. The limbs of steep planes are not so confined."""
    half_turn = depth.shape[1] // 2
    # Turned by half, the far side's cracks lie on those of the near side.
    leaning = np.array([_leaning_lines(grid, depth, 1), np.roll(_leaning_lines(grid, depth, -1), -half_turn, 1)])
    reach = grid.sectors_in(_STACK_HALF_DEG)
    widened = maximum_filter1d(leaning, 2 * reach + 1, axis=2, mode="wrap")
    stacked = uniform_filter1d(widened, grid.rows_in(1.0), axis=1).min(0)
    stacked = uniform_filter1d(stacked, 2 * reach + 1, mode="wrap")
    stacked -= stacked.mean(1, keepdims=True)
    fewest_rows = max(grid.rows_in(_SHORTEST_STACK_DIAMETERS), 8)
    both_sides = np.maximum(stacked, np.roll(stacked, half_turn, 1))
    pairs = opposed_rows(both_sides, _LEAST_STACK_DEPTH * noise, 0)
    for run in runs_in(pairs, depth.shape[1], reach, grid.rows_in(_BRIDGED_DIAMETERS), fewest_rows):
        rows, sectors = _every_row(run, grid.rows_in(2))
        centre = sectors[around(stacked, rows, sectors).sum(1).argmax()]
        profiles = np.array([median(from_track(side, rows, centre)) for side in widened])
        beside = profiles[:, [-3 * reach, 3 * reach]].max(1)
        own = float((profiles[:, 0] - beside).min())
        diameters = min(len(run.rows) / grid.per_diameter, _LONG_DIAMETERS)
        confidence = confidence_of(own / noise[rows].mean() * math.sqrt(diameters), _SIGNIFICANT_STACK)
        if confidence < THRESHOLD or own < least or (beside > _MOST_BESIDE_STACK * profiles[:, 0]).any():
            continue
        sides = [list(_cracks(grid, side, rows, centre, way)) for side, way in zip(leaning, (1, -1), strict=True)]
        cracked_rows = min(sum(len(crack) for _, crack in cracks) for cracks in sides)
        measured_rows = len(rows) * around(grid.measured, rows, centre + np.arange(-reach, reach + 1)[:, None]).mean()
        is_stack = min(map(len, sides)) >= _FEWEST_CRACKS and cracked_rows >= _LEAST_CRACKED_SHARE * measured_rows
        if is_stack and all(_lie_in_a_column(grid, [crack for _, crack in cracks]) for cracks in sides):
            for turn, cracks in zip((0, half_turn), sides, strict=True):
                yield from (_strip(grid, row, crack + turn, confidence) for row, crack in cracks)


def _lie_in_a_column(grid: WallGrid, cracks: Sequence[Floats]) -> bool:
    """Whether some cracks are short and above each other. The limbs of steep planes run on, and vugs are scattered."""
    usual_span = median(np.concatenate([np.full(len(crack), np.ptp(crack)) for crack in cracks]))
    scatter = np.std([crack.mean() for crack in cracks])
    return bool(usual_span * grid.sector_deg <= _WIDEST_CRACK_DEG and scatter * grid.sector_deg <= _MOST_SCATTER_DEG)


def _leaning_lines(grid: WallGrid, depth: Values, way: int) -> Values:
    """The depth of the best short line through each cell whose sector rises with depth, or falls if `way` is -1."""
    sectors_per_row = [
        math.degrees(2 * math.tan(math.radians(tilt))) / grid.per_diameter / grid.sector_deg
        for tilt in _CRACK_TILTS_DEG
    ]
    margin = min(math.ceil(2 * max(sectors_per_row)), depth.shape[1])
    padded = np.pad(np.pad(depth, ((2, 2), (0, 0))), ((0, 0), (margin, margin)), "wrap")
    rows, sectors = depth.shape

    def moved(down: int, right: int) -> Values:
        return padded[2 + down : 2 + down + rows, margin + right : margin + right + sectors]

    best = np.zeros_like(depth)
    for near, far in {(round(slope), round(2 * slope)) for slope in sectors_per_row}:
        if 0 < far <= margin:
            above = moved(-1, -way * near) + moved(-2, -way * far)
            below = moved(1, way * near) + moved(2, way * far)
            np.maximum(best, np.minimum(depth, (above + below) / 4), out=best)
    return best


def _cracks(grid: WallGrid, leaning: Values, rows: Ints, centre: Floats, way: int) -> Iterator[tuple[int, Floats]]:
    """The first row of each crack in a stack, and its sector in each row. The sector jumps back between cracks."""
    reach = 2 * grid.sectors_in(_STACK_HALF_DEG)
    offsets = np.arange(-reach, reach + 1)[:, None]
    depth = around(leaning, rows, centre + offsets)
    sectors = np.rint(centre) + offsets[depth.argmax(0), 0]
    shown = depth.max(0) > 0.4 * median(depth.max(0))
    steps = way * np.diff(sectors)
    goes_on = shown[:-1] & shown[1:] & (steps >= 0) & (steps <= grid.sectors_in(110 / grid.per_diameter))
    for crack in np.split(np.arange(len(rows)), np.flatnonzero(~goes_on) + 1):
        if len(crack) >= 3 and way * straight_line(sectors[crack])[1] > 0:
            yield int(rows[crack[0]]), sectors[crack]


def _every_row(run: OpposedRun, steadied_rows: int) -> tuple[Ints, Floats]:
    """All rows from a run's first to its last, and the sectors of its two sides in them, without strays."""
    rows = np.arange(run.rows[0], run.rows[-1] + 1)
    steady = median_filter(run.sectors, (1, steadied_rows), mode="mirror")
    return rows, np.array([np.interp(rows, run.rows, side) for side in steady])


def _strip(grid: WallGrid, first_row: int, sectors: Floats, confidence: float) -> FeatureStrip:
    column_deg = (sectors + 0.5) * grid.sector_deg
    first_cell = grid.first_cell + int(first_row)
    return FeatureStrip("induced fracture", first_cell, grid.cell_rows, column_deg, np.zeros(len(sectors)), confidence)
