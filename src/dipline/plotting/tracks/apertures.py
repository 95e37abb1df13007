"""A fracture's width, as a fine line along each of its walls. The rock between them is left bare."""

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry.arcs import Arcs
from dipline.geometry.arrays import Floats, Ints
from dipline.picks import Picks
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.class_marks import casing_pen
from dipline.plotting.tracks.picks import rows_by_class
from dipline.plotting.tracks.strokes import stroke
from dipline.plotting.tracks.transform import TrackTransform

# Walls closer than this would only thicken the trace, and more bands than this would hide the rock.
_LEAST_APART_PX = 5
_MOST_BANDS = 60
_PRINTED_PX = 0.6


def half_separations_m(picks: Picks) -> Floats:
    """How far above and below each trace its walls lie, or NaN where it has no width."""
    return picks.aperture_mm / 2000 / np.cos(np.radians(picks.apparent_dip_deg))


def wall_traces(traces: Floats, half_m: Floats) -> Floats:
    """The upper walls of some traces, and then the lower."""
    down_m = np.outer(half_m, [1, 0, 0])
    return np.concatenate([traces - down_m, traces + down_m])


def draw_bands(
    painter: QPainter, well: WellSnapshot, transform: TrackTransform, rows: Ints, on_paper: bool = False
) -> None:
    """Draw the walls of those of the well's rows that are wide enough to show at this scale."""
    rows = rows[well.rows.aperture_mm[rows] > 0]
    if not len(rows):
        return
    rows = rows[2 * half_separations_m(well.rows[rows]) >= _LEAST_APART_PX * transform.m_per_px]
    if len(rows) > _MOST_BANDS and not on_paper:
        return
    for _, colour, of_class in rows_by_class(well, rows):
        picks = well.rows[of_class]
        walls = wall_traces(well.traces[of_class], half_separations_m(picks))
        draw_walls(painter, transform, walls, picks.arcs.tolist() * 2, colour, on_paper)


def draw_walls(
    painter: QPainter,
    transform: TrackTransform,
    walls: Floats,
    seen: list[Arcs],
    colour: QColor,
    on_paper: bool = False,
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if on_paper:
        path = transform.path(walls, seen)
        painter.strokePath(path, casing_pen(_PRINTED_PX))
        painter.strokePath(path, QPen(colour.darker(170), _PRINTED_PX))
    else:
        stroke(painter, transform.path(walls, seen), colour, weight="plain")
