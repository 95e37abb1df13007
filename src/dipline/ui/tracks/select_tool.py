"""The tool that is in hand when no other is: it selects and drags."""

from enum import IntEnum

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import amplitudes_m, basis, to_angles
from dipline.plotting import colours
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.tools import RangeTool
from dipline.ui.tracks.wall_feature_tools import WallFeatureDrag, feature_at
from dipline.ui.view_model import WellViewModel

_HANDLE_PX = 5


class _Grip(IntEnum):
    """The part of a trace that is dragged. The value is its depth below the centre, in amplitudes."""

    CREST = -1
    CENTRE = 0
    TROUGH = 1


# Where each handle lies, in degrees from the dip azimuth.
_HANDLES = ((_Grip.TROUGH, 0), (_Grip.CREST, 180), (_Grip.CENTRE, 90), (_Grip.CENTRE, 270))


class SelectTool(RangeTool):
    """Click a trace to select it. Drag it or a square handle for depth, and a round handle for dip and azimuth."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._grip = _Grip.CENTRE
        self._wall_features = WallFeatureDrag(self)

    def press(self, transform: TrackTransform, point: QPointF, adding: bool) -> bool:
        session = self.session
        for grip, handle in self._handles(transform):
            if not adding and (handle - point).manhattanLength() <= 2 * _HANDLE_PX:
                self._grip = grip
                return True
        self._grip = _Grip.CENTRE
        if not adding and self._wall_features.press_edge(transform, point):
            return True
        if (pick_id := self._pick_at(transform, point)) is not None:
            session.select(np.setxor1d(session.selected, [pick_id]) if adding else [pick_id])
            return not adding and bool(session.standing[session.selected_rows].all())
        if self._wall_features.press(transform, point, adding):
            return True
        self.view_model.say("A feature with no pick? Press O, and click it.")
        return False

    def release(self, transform: TrackTransform) -> None:
        if (trace := self.preview(transform)) is not None:
            self.view_model.review.reshape(self.session.selection, trace[None])
        else:
            self._wall_features.release()

    def preview(self, transform: TrackTransform) -> Floats | None:
        row = self.session.current_row
        if row is None or not self.dragging or self.pressed is None or self.pointer is None:
            return None
        trace = self.session.traces[row]
        azimuth_deg, depth_m = self.pointer
        if self._grip is _Grip.CENTRE:
            return trace + np.array([depth_m - self.pressed.depth_m, 0, 0])
        # The handle goes to the pointer and the centre stays, so the pick's depth does not change.
        tilt = (depth_m - trace[0]) * basis(azimuth_deg)[1:, 0]
        return np.array([trace[0], *tilt])

    def draw(self, painter: QPainter, transform: TrackTransform) -> None:
        if (trace := self.preview(transform)) is not None:
            self._draw_caption(painter, transform, trace, self._angles_text(transform, trace))
        self._wall_features.draw(painter, transform)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor("black"), 1))
        painter.setBrush(colours.SELECTED)
        for grip, centre in self._handles(transform):
            box = QRectF(centre.x() - _HANDLE_PX, centre.y() - _HANDLE_PX, 2 * _HANDLE_PX, 2 * _HANDLE_PX)
            if grip is _Grip.CENTRE:
                painter.drawRect(box.adjusted(1, 1, -1, -1))
            else:
                painter.drawEllipse(box)

    def _select_beside_picks(self, transform: TrackTransform, point: QPointF) -> None:
        self.session.select(feature=feature_at(self.session, transform, point))

    def _handles(self, transform: TrackTransform) -> list[tuple[_Grip, QPointF]]:
        if (row := self.session.current_row) is None or not self.session.standing[row]:
            return []
        trace = self.preview(transform)
        trace = self.session.traces[row] if trace is None else trace
        azimuth_deg, amplitude_m = float(to_angles(trace, 1.0)[1]), float(amplitudes_m(trace))
        handles = []
        for grip, turn_deg in _HANDLES:
            depth_m = trace[0] + grip * amplitude_m
            is_blind = intervals.contains(self.session.placed.hidden_m, np.array(depth_m))
            if not is_blind or self.session.selection.unaided[0]:
                handles.append((grip, transform.point_of(azimuth_deg + turn_deg, depth_m)))
        return handles
