"""Breakouts and induced fractures over an image."""

import math
from collections.abc import Container, Iterable, Sized

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from dipline.picks import Status, WallFeature
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform

_THINNEST_PX = 8.0
_MOST_OUTLINES = 60
# An outline is cut this far outside the track, so that the cut does not show.
_OVERSHOOT_PX = 9
_LINES = {Status.PROPOSED: Qt.PenStyle.DashLine, Status.REJECTED: Qt.PenStyle.DotLine}
WALL_FEATURE_COLOURS = {"breakout": colours.WALL_FEATURE, "induced fracture": QColor("#ff8ad8")}


def draw_wall_features(
    painter: QPainter,
    transform: TrackTransform,
    features: Iterable[WallFeature],
    diameter_m: float,
    selected_ids: Container[int] = (),
    line_px: float = 2,
) -> None:
    """Outline each feature in the colour of its kind. Proposals are dashed, and rejected ones dotted."""
    in_view = features_in_view(features, transform)
    if are_crowded(painter, in_view):
        for kind, colour in WALL_FEATURE_COLOURS.items():
            standing = [each for each in in_view if each.kind == kind and each.status != Status.REJECTED]
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(colour, 0))
            painter.drawRects(upright_boxes(transform, standing))
        in_view = [feature for feature in in_view if feature.id in selected_ids]
    for feature in in_view:
        colour = colours.REJECTED if feature.status == Status.REJECTED else WALL_FEATURE_COLOURS[feature.kind]
        line = _LINES.get(feature.status, Qt.PenStyle.SolidLine)
        pen = QPen(colours.SELECTED if feature.id in selected_ids else colour, line_px, line)
        draw_outline(painter, transform, feature, diameter_m, pen)


def features_in_view(features: Iterable[WallFeature], transform: TrackTransform) -> list[WallFeature]:
    top_m, bottom_m = transform.top_m, transform.bottom_m
    return [feature for feature in features if feature.bottom_m > top_m and feature.top_m < bottom_m]


def are_crowded(painter: QPainter, features: Sized) -> bool:
    """Whether a screen has so many features that it gets their `upright_boxes`. Outlines would take too long."""
    return len(features) > _MOST_OUTLINES and painter.paintEngine().type() == QPaintEngine.Type.Raster


def upright_boxes(transform: TrackTransform, features: Iterable[WallFeature]) -> list[QRectF]:
    """The depths and azimuths that each feature spans. One that crosses the seam has two boxes."""
    rows = np.array([(each.top_m, each.bottom_m, each.azimuth_deg, each.width_deg) for each in features]).reshape(-1, 4)
    tops_px, bottoms_px = np.clip(transform.ys_of(rows[:, :2]), -_OVERSHOOT_PX, transform.height_px + _OVERSHOOT_PX).T
    px_per_deg = transform.width_px / 360
    lefts_px = (rows[:, 2] - rows[:, 3] / 2 - transform.seam_deg) % 360 * px_per_deg
    boxes = np.column_stack([lefts_px, tops_px, rows[:, 3] * px_per_deg, bottoms_px - tops_px])
    beyond_seam = boxes[lefts_px + boxes[:, 2] > transform.width_px] - (transform.width_px, 0, 0, 0)
    return [QRectF(*box) for box in np.vstack([boxes, beyond_seam]).tolist()]


def draw_outline(
    painter: QPainter, transform: TrackTransform, feature: WallFeature, diameter_m: float, pen: QPen
) -> None:
    """Outline one feature, over a shadow that shows on bright rock."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, feature.tilt_deg != 0)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    shadow = QPen(colours.SHADOW, pen.widthF() + 1.5)
    for outline in outlines(transform, feature, diameter_m):
        for each in (shadow, pen):
            painter.setPen(each)
            painter.drawPolygon(outline)


def draw_feature_sample(kind: str, painter: QPainter, box: QRectF) -> None:
    """Draw the outline of a kind of feature, for a legend: a broad box or a narrow one."""
    outline = QRectF(0, 0, box.height() * (1.3 if kind == "breakout" else 0.4), 0.9 * box.height())
    outline.moveCenter(box.center())
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width_px in ((colours.SHADOW, box.height() / 6), (WALL_FEATURE_COLOURS[kind], box.height() / 12)):
        painter.setPen(QPen(colour, width_px))
        painter.drawRect(outline)


def outlines(
    transform: TrackTransform, feature: WallFeature, diameter_m: float, thinnest_px: float = _THINNEST_PX
) -> list[QPolygonF]:
    """A feature's outline, clockwise from its top left corner. One that crosses the seam has two."""
    px_per_deg = transform.width_px / 360
    twist_deg = feature.twist_deg(diameter_m)
    width_deg = feature.width_deg if feature.kind == "breakout" else feature.width_deg - abs(twist_deg)
    half_px = max(width_deg * px_per_deg, thinnest_px) / 2
    top_px, bottom_px = transform.y_of(feature.top_m), transform.y_of(feature.bottom_m)
    right_per_px_up = twist_deg * px_per_deg / (bottom_px - top_px) if bottom_px > top_px else 0.0
    corners = []
    for y_px, sides in ((top_px, (-1, 1)), (bottom_px, (1, -1))):
        cut_px = min(max(y_px, -_OVERSHOOT_PX), transform.height_px + _OVERSHOOT_PX)
        x_px = transform.x_of(feature.azimuth_deg) + right_per_px_up * ((top_px + bottom_px) / 2 - cut_px)
        corners += [QPointF(x_px + side * half_px, cut_px) for side in sides]
    outline = QPolygonF(corners)
    # A long, tilted feature may have wound right round the hole by the depths in view.
    middle_turn = -math.floor(outline.boundingRect().center().x() / transform.width_px)
    copies = (outline.translated((middle_turn + turn) * transform.width_px, 0) for turn in (-1, 0, 1))
    return [
        copy for copy in copies if copy.boundingRect().right() > 0 and copy.boundingRect().left() < transform.width_px
    ]
