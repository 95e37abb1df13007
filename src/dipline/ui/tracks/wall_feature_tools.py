"""Drawing, selecting and dragging breakouts and induced fractures."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from dipline.picks import WallFeature
from dipline.picks.wall_features import WallFeatureKind
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.session.session import Session
from dipline.ui.tracks.tools import BoxTool, MouseTool


class WallFeatureDrag:
    """The part of the select tool that works on wall features."""

    def __init__(self, tool: MouseTool) -> None:
        self._tool, self._session = tool, tool.session

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        """Select the wall feature at the point, or nothing. Returns whether there is one to drag."""
        if not adding:
            self._session.select(feature=feature_at(self._session, transform, point))
        return self._session.selected_feature is not None

    def release(self) -> None:
        if (moved := self._moved()) is not None:
            self._tool.view_model.review.change_feature(moved)

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (moved := self._moved()) is not None:
            _draw_box(painter, transform, moved)

    def _moved(self) -> WallFeature | None:
        tool, feature = self._tool, self._session.selected_feature
        if feature is None or not tool.dragging or tool.pressed is None or tool.pointer is None:
            return None
        turn_deg, down_m = np.subtract(tool.pointer, tool.pressed).tolist()
        azimuth_deg = (feature.azimuth_deg + turn_deg) % 360
        return replace(
            feature, top_m=feature.top_m + down_m, bottom_m=feature.bottom_m + down_m, azimuth_deg=azimuth_deg
        )


class WallFeatureTool(BoxTool):
    kind: WallFeatureKind

    def release(self, transform: TrackTransform) -> None:
        if (feature := self._feature(transform)) is not None:
            self.view_model.review.add_features([feature], self._image(transform))

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (feature := self._feature(transform)) is not None:
            _draw_box(painter, transform, feature)

    def _feature(self, transform: TrackTransform) -> WallFeature | None:
        box = self._dragged(transform)
        if box is None or box.top_m == box.bottom_m:
            return None
        azimuth_deg = (box.left_deg + box.width_deg / 2) % 360
        return WallFeature(self.kind, box.top_m, box.bottom_m, azimuth_deg, box.width_deg)


class BreakoutTool(WallFeatureTool):
    kind = "breakout"
    hint = "Drag a box round each breakout. Esc stops."


class InducedTool(WallFeatureTool):
    kind = "induced fracture"
    hint = "Drag a box round each drilling-induced fracture. Esc stops."


def feature_at(session: Session, transform: TrackTransform, point: QPointF) -> WallFeature | None:
    """The wall feature whose box holds a point of the track, if any."""
    for feature in session.wall_features:
        if any(_near(box, point) for box in transform.boxes(feature)):
            return feature
    return None


def _near(box: QRectF, point: QPointF) -> bool:
    return box.adjusted(-3, -3, 3, 3).contains(point)


def _draw_box(painter: QPainter, transform: TrackTransform, feature: WallFeature) -> None:
    painter.setPen(QPen(colours.SELECTED, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects(transform.boxes(feature))
