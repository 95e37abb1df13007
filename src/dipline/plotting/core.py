"""A depth range of the well wrapped on a core, which is seen from outside and a little from above."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from dipline.geometry import arcs
from dipline.geometry.arrays import Bools, Floats, Ints, true_runs
from dipline.geometry.sinusoid import basis
from dipline.image_log.render import DisplayStyle
from dipline.picks import Status
from dipline.plotting import colours
from dipline.plotting.display import ShownImage
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.picks import rows_by_class
from dipline.plotting.tracks.strokes import PROPOSED_DASHES, Weight, stroke
from dipline.plotting.unrolled import TileSource, unroll

TILT = math.radians(16)
"""How far above the horizontal the viewer is."""
# Angles from the side that faces the viewer.
FRONT_DEG = np.linspace(-90, 90, 33)
BACK_DEG = 180 + FRONT_DEG
_COLLAR_RADII = 1.5
_MOST_BOLD = 40


@dataclass(frozen=True)
class CoreTransform:
    """Where the core lies on the device. `top` is the centre of its upper end, and `facing_deg` the nearest azimuth."""

    top_m: float
    bottom_m: float
    top: QPointF
    radius_px: float
    px_per_m: float
    facing_deg: float

    @property
    def end_px(self) -> float:
        """Half the height of the ellipse at each end."""
        return self.radius_px * math.sin(TILT)

    def project(self, azimuth_deg: Floats, depth_m: Floats, radii: float = 1.0) -> tuple[Floats, Floats]:
        """x and y of points that lie `radii` from the axis.

        Azimuth runs clockwise from above, so from outside it grows to the left: the mirror of the unrolled image.
        """
        from_front = np.radians(azimuth_deg - self.facing_deg)
        x_px = self.top.x() - radii * self.radius_px * np.sin(from_front)
        on_upper_end_px = self.top.y() + radii * self.end_px * np.cos(from_front)
        x_px, y_px = np.broadcast_arrays(x_px, on_upper_end_px + (depth_m - self.top_m) * self.px_per_m)
        return x_px, y_px

    def holds(self, depth_m: Floats) -> Bools:
        return (depth_m >= self.top_m) & (depth_m <= self.bottom_m)


def traces_path(core: CoreTransform, well: WellSnapshot, rows: Ints) -> QPainterPath:
    """The seen parts of some rows' traces, on the near side of the core."""
    if not len(rows):
        return QPainterPath()
    azimuth_deg = core.facing_deg + FRONT_DEG
    depth_m = well.traces[rows] @ basis(azimuth_deg)
    within_arcs = np.array([arcs.covers(seen_arcs, azimuth_deg) for seen_arcs in well.rows.arcs[rows]])
    seen = core.holds(depth_m) & within_arcs
    joins_next = np.pad(seen[:, :-1] & seen[:, 1:], ((0, 0), (0, 1)))
    return path_through(*core.project(azimuth_deg, depth_m), joins_next)


def draw_core_traces(painter: QPainter, core: CoreTransform, well: WellSnapshot, rows: Ints) -> None:
    """Draw some rows in their classes' colours, with proposals dashed."""
    weight: Weight = "bold" if len(rows) <= _MOST_BOLD else "faint"
    for group in rows_by_class(well, rows):
        proposed = well.rows.status[group.rows] == Status.PROPOSED
        for chosen, dashes in ((proposed, PROPOSED_DASHES), (~proposed, ())):
            stroke(painter, traces_path(core, well, group.rows[chosen]), group.colour, dashes, weight)


def draw_collars(
    painter: QPainter, core: CoreTransform, well: WellSnapshot, rows: Ints, half_deg: Floats, selected: Collection[int]
) -> None:
    """Draw the front or back half of the ring in which each plane stands out of the core, from the deepest up."""
    azimuth_deg = core.facing_deg + half_deg
    colour_of = {row: group.colour for group in rows_by_class(well, rows) for row in group.rows.tolist()}
    for row in reversed(rows.tolist()):
        trace = well.traces[row]
        inner_m = trace @ basis(azimuth_deg)
        outer_m = trace * [1, _COLLAR_RADII, _COLLAR_RADII] @ basis(azimuth_deg)
        inner = np.array(core.project(azimuth_deg, inner_m))
        outer = np.array(core.project(azimuth_deg, outer_m, _COLLAR_RADII))
        fill = colours.translucent(colour_of[row], 150 if well.rows.id[row] in selected else 45)
        # Where a plane runs off an end of the core, it may leave two pieces.
        for first, stop in true_runs(core.holds(inner_m)).tolist():
            inner_edge, outer_edge = inner[:, first:stop], outer[:, first:stop]
            x_px, y_px = np.hstack([inner_edge, outer_edge[:, ::-1]])
            painter.fillPath(path_through(x_px, y_px), fill)
            painter.strokePath(path_through(*outer_edge), QPen(colour_of[row], 0))


def core_surface(
    core: CoreTransform, image: ShownImage | None, image_style: DisplayStyle, pixel_ratio: float, tiles: TileSource
) -> QImage:
    """The near half of the wall, shaded. Its corner is at the core's left edge, level with `core.top`."""
    length_m = core.bottom_m - core.top_m
    width = math.floor(2 * core.radius_px * pixel_ratio)
    height = math.ceil((length_m * core.px_per_m + core.end_px) * pixel_ratio)
    # Both in radii from the axis, for each column of pixels.
    rightward = (np.arange(width) + 0.5) / (core.radius_px * pixel_ratio) - 1
    nearness = np.sqrt(1 - rightward**2)
    down_px = (np.arange(height) + 0.5) / pixel_ratio
    below_top_m = ((down_px[:, None] - core.end_px * nearness) / core.px_per_m).astype(np.float32)

    pixels = np.full((height, width), colours.GAP.rgba(), np.uint32)
    finest_row_m = 0.7 / core.px_per_m / pixel_ratio
    wall = None if image is None else unroll(image, image_style, core.top_m, core.bottom_m, finest_row_m, tiles)
    if image is not None and wall is not None:
        azimuth_deg = core.facing_deg - np.degrees(np.arcsin(rightward))
        columns = wall.at_azimuths(image.log, azimuth_deg).view(np.uint32)
        rows = np.floor((below_top_m + (core.top_m - wall.top_m)) / wall.row_m).astype(np.intp)
        on_wall = (rows >= 0) & (rows < len(columns))
        np.copyto(pixels, columns.take(rows * width + np.arange(width), mode="clip"), where=on_wall)

    light = np.repeat(150 + 106 * nearness, 4).astype(np.uint16)  # out of 256, for each byte of a row
    channels = pixels.view(np.uint8)
    channels[:] = channels * light >> 8
    pixels |= QColor("black").rgba()  # opaque again
    pixels[(below_top_m < 0) | (below_top_m > length_m)] = 0
    surface = QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied).copy()
    surface.setDevicePixelRatio(pixel_ratio)
    return surface
