"""Drawing, selecting and dragging breakouts and induced fractures."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.evaluation.wall_features import reference_features
from dipline.picks import Status, WallFeature
from dipline.picks.wall_features import WallFeatureKind
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.wall_features import draw_outline, draw_wall_features, outlines
from dipline.session.feature_dragging import Edges, dragged
from dipline.session.feature_review import zone_of
from dipline.session.session import Session
from dipline.ui.tracks.tools import BoxTool, MouseTool
from dipline.ui.view_model import WellViewModel
from dipline.ui.wall_feature_panel import drawn_features

_REACH_PX = 6
_HANDLE_PX = 3


class WallFeatureDrag:
    """The part of the select tool that works on wall features. An edge or a corner resizes one; its inside moves it."""

    def __init__(self, tool: MouseTool) -> None:
        self._tool, self._session = tool, tool.session
        self._edges = Edges()

    def press_edge(self, transform: TrackTransform, point: QPointF) -> bool:
        """Take hold of the wall feature whose edge is at the point, and return whether there is one.

        An edge comes before a bed that crosses it, which can be taken anywhere else.
        """
        feature = feature_at(self._session, transform, point)
        edges = None if feature is None else _edges_at(self._session, transform, feature, point)
        if edges is None or edges == Edges():
            return False
        self._session.select(feature=feature)
        self._edges = edges
        return True

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        """Select the wall feature at the point, or nothing. Returns whether there is one to drag."""
        self._edges = Edges()
        if not adding:
            self._session.select(feature=feature_at(self._session, transform, point))
        return self._session.selected_feature is not None

    def release(self) -> None:
        if (moved := self._moved()) is not None:
            self._tool.view_model.review.change_feature(moved)

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        """Draw the feature that is being dragged, and the handles at the corners of the selected one."""
        session = self._session
        if (moved := self._moved()) is not None:
            _draw_box(painter, transform, moved, session)
        if (feature := moved or session.selected_feature) is None or not _is_in_view(feature, transform):
            return
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for outline in outlines(transform, feature, session.geometry.hole.imaged_diameter_m):
            for corner in outline.toList():
                painter.drawRect(
                    QRectF(corner.x() - _HANDLE_PX, corner.y() - _HANDLE_PX, 2 * _HANDLE_PX, 2 * _HANDLE_PX)
                )

    def _moved(self) -> WallFeature | None:
        tool, feature, geometry = self._tool, self._session.selected_feature, self._session.geometry
        if feature is None or not tool.dragging or tool.pressed is None or tool.pointer is None:
            return None
        turn_deg, down_m = np.subtract(tool.pointer, tool.pressed).tolist()
        return dragged(feature, self._edges, turn_deg, down_m, geometry.hole.imaged_diameter_m, geometry.step_m)


class WallFeatureTool(BoxTool):
    kind: WallFeatureKind

    def release(self, transform: TrackTransform) -> None:
        if (feature := self._feature(transform)) is not None:
            self.view_model.review.add_features([feature], self._image(transform))

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (feature := self._feature(transform)) is not None:
            _draw_box(painter, transform, feature, self.session)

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


def draw_session_features(painter: QPainter, view_model: WellViewModel, transform: TrackTransform) -> None:
    """Draw the wall features, their proposals and any table of them. All that A or X would judge is highlighted."""
    session = view_model.session
    diameter_m = session.geometry.hole.imaged_diameter_m
    pen = QPen(colours.REFERENCE, 1.5)
    for feature in reference_features(session.placed, session.image, (transform.top_m, transform.bottom_m)):
        draw_outline(painter, transform, feature, diameter_m, pen)
    zone = zone_of(session, session.selected_feature) if session.selected_feature else []
    draw_wall_features(painter, transform, drawn_features(view_model), diameter_m, {each.id for each in zone})


def feature_at(session: Session, transform: TrackTransform, point: QPointF) -> WallFeature | None:
    """The wall feature at a point of the track, if any: the selected one, or else the shortest that is not rejected."""
    selected = [session.selected_feature] if session.selected_feature else []
    in_view = [each for each in session.feature_rows if _is_in_view(each, transform) and each.status != Status.REJECTED]
    features = selected + sorted(in_view, key=lambda feature: feature.length_m)
    return next((each for each in features if _edges_at(session, transform, each, point) is not None), None)


def _is_in_view(feature: WallFeature, transform: TrackTransform) -> bool:
    return feature.bottom_m > transform.top_m and feature.top_m < transform.bottom_m


def _edges_at(session: Session, transform: TrackTransform, feature: WallFeature, point: QPointF) -> Edges | None:
    """The edges of a feature that are within reach of a point, or None if the point is not on the feature at all."""
    end = _edge_between(point.y(), transform.y_of(feature.top_m), transform.y_of(feature.bottom_m))
    if end is None:
        return None
    for outline in outlines(transform, feature, session.geometry.hole.imaged_diameter_m):
        top_left, top_right, bottom_right, bottom_left = outline.toList()
        ends_px = top_left.y(), bottom_left.y()
        left_px = float(np.interp(point.y(), ends_px, (top_left.x(), bottom_left.x())))
        right_px = float(np.interp(point.y(), ends_px, (top_right.x(), bottom_right.x())))
        if (side := _edge_between(point.x(), left_px, right_px)) is not None:
            return Edges(side if feature.kind == "breakout" else 0, end)
    return None


def _edge_between(at_px: float, low_px: float, high_px: float) -> int | None:
    """-1 or 1 near the low or the high edge, 0 between them, and None outside. The middle third is never an edge."""
    if not low_px - _REACH_PX <= at_px <= high_px + _REACH_PX:
        return None
    inward_px = min(_REACH_PX, (high_px - low_px) / 3)
    if at_px <= low_px + inward_px:
        return -1
    return 1 if at_px >= high_px - inward_px else 0


def _draw_box(painter: QPainter, transform: TrackTransform, feature: WallFeature, session: Session) -> None:
    draw_outline(painter, transform, feature, session.geometry.hole.imaged_diameter_m, QPen(colours.SELECTED, 1))
