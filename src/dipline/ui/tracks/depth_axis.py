"""The depth track on screen."""

from PySide6.QtGui import QPainter

from dipline.plotting.tracks.depth import DepthPainter, interval_states
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel

_BAR_AND_TICKS_PX = 16


class DepthTrack(PaintedTrack[DepthPainter]):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("00000.00") + _BAR_AND_TICKS_PX)
        self.setToolTip("Drag to select a depth range")
        self._drawn_state: object = None
        view_model.changed.connect(self._redraw_if_changed)

    def make_painter(self) -> DepthPainter:
        return DepthPainter()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        self.draw_selected_span(painter)

    def _redraw_if_changed(self) -> None:
        """Most edits change nothing that this track shows."""
        session = self.view_model.session
        spans = [state.spans_m.tobytes() for state in interval_states(session.placed)]
        state = spans, session.selected_span_m, session.geometry.depth_unit
        if state != self._drawn_state:
            self._drawn_state = state
            self.update()
