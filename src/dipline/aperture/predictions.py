"""Giving a picker's fractures their widths, and making a wide-open one a single pick between its walls."""

import numpy as np

from dipline.aperture.profiles import diameter_rows, pixel_traces_of
from dipline.aperture.walls import Walls, find_walls, with_widths
from dipline.geometry.arrays import Bools, Floats
from dipline.geometry.medians import median
from dipline.geometry.sinusoid import basis, fit_trace, poles_of, separation_m
from dipline.image_log import ImageLog
from dipline.picks import Picks
from dipline.picks.classes import DARK_FRACTURE
from dipline.picks.placing import on_traces, traces_of

# Distances along the hole, in diameters.
_MOST_SHIFT = 0.15
_FARTHEST_WALL = 0.35
_BEDDING_WITHIN = 1.0
_LONE_BED = 2.0

_SURE = 0.5  # weaker predictions are not measured: they are many, and are seldom looked at
_MOST_FOR_A_WALL = 0.25
_WIDE_ROWS = 6.0
_ON_BAND_SHARE = 0.7
_WALL_SLACK = 0.25  # of the band's width
_PARALLEL_DEG = 8.0
_UNEVEN = 0.5  # the interquartile range of a band's width over its median, which no layer has
_OFF_CENTRE = 0.2  # of the band's width
_PLACES_TO_CENTRE = 20


def context_m(log: ImageLog) -> float:
    """How far along the hole one prediction can bear on another here."""
    return (_MOST_SHIFT + _FARTHEST_WALL + _BEDDING_WITHIN + _LONE_BED) * log.geometry.hole.imaged_diameter_m


def with_open_fractures(log: ImageLog, picks: Picks) -> Picks:
    """The predictions, with each lone bed that is a wide, dark band which pinches and swells made a fracture."""
    is_bed = (picks.group == "bedding") & (picks.confidence >= _SURE)
    bed_m = picks.depth_m[is_bed]
    apart = np.abs(bed_m[:, None] - bed_m) / log.geometry.hole.imaged_diameter_m
    has_neighbour = ((apart > _MOST_SHIFT) & (apart <= _LONE_BED)).any(axis=1)
    lone = np.flatnonzero(is_bed)[~has_neighbour]
    is_open = np.zeros(len(picks), bool)
    bands = find_walls(log, picks[lone].changed(class_name=DARK_FRACTURE))
    is_open[lone] = [walls is not None and _is_wide(walls) and _pinches_and_swells(walls) for walls in bands]
    class_name = np.where(is_open, DARK_FRACTURE, picks.class_name)
    return picks.changed(class_name=class_name, group=np.where(is_open, "fracture", picks.group))


def with_apertures(log: ImageLog, picks: Picks, top_m: float, limit_m: float) -> Picks:
    """The finished predictions from `top_m` to just above `limit_m`, given all within `context_m` of those depths.

    A pick that only follows a wall of a wide fracture is made weak. Each rule looks at the picks as they were given,
    so the result does not depend on how the log is divided.
    """
    geometry = log.geometry
    reach_m = (_MOST_SHIFT + _FARTHEST_WALL) * geometry.hole.imaged_diameter_m
    near = (picks.depth_m >= top_m - reach_m) & (picks.depth_m <= limit_m + reach_m)
    is_measured = near & (picks.group == "fracture") & (picks.confidence >= _SURE)
    pixel_traces, traces = pixel_traces_of(log, picks), traces_of(picks)
    found: list[Walls | None] = [None] * len(picks)
    is_wall, is_moved = np.zeros((2, len(picks)), bool)
    for row, walls in zip(np.flatnonzero(is_measured).tolist(), find_walls(log, picks[is_measured]), strict=True):
        found[row] = walls
        if walls is None or not _is_wide(walls):
            continue
        is_wall |= _follow_walls(picks, pixel_traces, row, walls, diameter_rows(log))
        if (centred := _centred(log, pixel_traces[row], walls)) is not None:
            traces[row], is_moved[row] = geometry.from_pixel_traces(centred), True
    picks = picks.changed(
        confidence=np.where(is_wall, np.minimum(picks.confidence, _MOST_FOR_A_WALL), picks.confidence)
    )
    if is_moved.any():
        rows = np.append(np.flatnonzero(~is_moved), np.flatnonzero(is_moved))
        picks = Picks.join([picks[~is_moved], on_traces(picks[is_moved], traces[is_moved], geometry)])[rows.argsort()]
    picks = with_widths(picks, found, geometry.step_m)
    picks = picks.changed(aperture_source=np.where(is_measured, picks.aperture_source, ""))
    picks = picks[(picks.depth_m >= top_m) & (picks.depth_m < limit_m)].by_depth()
    return picks.changed(id=np.arange(len(picks)))


def _is_wide(walls: Walls) -> bool:
    return walls.is_resolved and walls.separation_rows >= _WIDE_ROWS


def _pinches_and_swells(walls: Walls) -> bool:
    """Whether a quarter of the band is twice as wide as another quarter, which is far more than a layer varies."""
    narrow, wide = np.percentile(walls.lower_row - walls.upper_row, [25, 75])
    return bool(wide > 2 * narrow)


def _follow_walls(picks: Picks, pixel_traces: Floats, fracture: int, walls: Walls, diameter: float) -> Bools:
    """Which other picks only follow the band of the fracture in this row. `diameter` is in rows."""
    widths = walls.lower_row - walls.upper_row
    from_middle = np.abs(pixel_traces @ basis(walls.angle_deg) - (walls.upper_row + walls.lower_row) / 2)
    slack = np.maximum(widths, walls.separation_rows) * _WALL_SLACK + 2
    apart = np.abs(pixel_traces[:, 0] - pixel_traces[fracture, 0]) / diameter
    on_band = ((from_middle <= widths / 2 + slack).mean(axis=1) >= _ON_BAND_SHARE) & (apart <= _FARTHEST_WALL)
    is_bed, is_weaker = picks.group == "bedding", picks.confidence < picks.confidence[fracture]

    poles = poles_of(pixel_traces, diameter / 2)
    bedding = poles[is_bed & ~on_band & (apart <= _BEDDING_WITHIN) & (picks.confidence >= _SURE)]
    along_bedding = (poles @ bedding.T >= np.cos(np.radians(_PARALLEL_DEG))).any(axis=1)
    # With no bedding to go by, a band of even width may be a layer, and the surer pick decides.
    is_uneven = np.ptp(np.percentile(widths, [25, 75])) > _UNEVEN * walls.separation_rows
    is_open = is_weaker | is_uneven | (len(bedding) > 0)
    same_class = picks.class_name == picks.class_name[fracture]
    return on_band & np.where(is_bed, is_open & ~along_bedding, is_weaker & same_class)


def _centred(log: ImageLog, pixel_trace: Floats, walls: Walls) -> Floats | None:
    """The curve midway between the walls, or None if the pick is near it already or the walls do not fix one."""
    if len(walls.angle_deg) < _PLACES_TO_CENTRE or np.diff(walls.angle_deg, append=walls.angle_deg[0] + 360).max() > 90:
        return None
    middle_row = (walls.upper_row + walls.lower_row) / 2
    fitted, kept = pixel_trace, np.ones(len(middle_row), bool)
    for _ in range(3):
        if (refitted := fit_trace(walls.angle_deg[kept], middle_row[kept])) is None:
            return None
        fitted = refitted
        misfit = np.abs(middle_row - fitted @ basis(walls.angle_deg))
        kept = misfit <= 3 * median(misfit) + 0.5
    is_off_centre = separation_m(fitted, pixel_trace) > _OFF_CENTRE * walls.separation_rows
    is_near = abs(fitted[0] - pixel_trace[0]) <= _MOST_SHIFT * diameter_rows(log)
    return fitted if is_off_centre and is_near and 0 < fitted[0] < log.geometry.rows - 1 else None
