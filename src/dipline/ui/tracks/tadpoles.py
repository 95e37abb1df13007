"""The tadpole track on screen, where a click selects a pick."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPainter

from dipline.plotting.tracks.painter import Heading, HeadingScale
from dipline.plotting.tracks.tadpoles import (
    DipScale,
    TadpolePainter,
    TadpolesInView,
    draw_reference_tadpoles,
    draw_selected_tadpoles,
    draw_tadpoles,
    north_text,
)
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel

_CLICK_PX = 9
_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
_AT_FOOT = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap


class TadpoleTrack(PaintedTrack[TadpolePainter]):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setToolTip(
            "The head lies at the dip, and the tail points down dip.\n"
            "Proposals are hollow, and the reference's are violet diamonds."
        )
        view_model.changed.connect(self.redraw)

    def least_width_px(self) -> int:
        return 56

    @property
    def scale(self) -> DipScale:
        return DipScale(self.transform, self.track_style)

    @property
    def north_note(self) -> str:
        """Which north an upward tail points to."""
        well = self.view_model.snapshot()
        return f"↑ {north_text(well)}" if self.track_painter.angles(well) == "true" else ""

    def heading(self) -> Heading:
        heading = super().heading()
        return heading._replace(scales=[*heading.scales, HeadingScale(self.north_note)]) if self.north_note else heading

    def shown(self) -> TadpolesInView:
        return self.track_painter.in_view(self.view_model.snapshot(), self.scale)

    def draw(self, painter: QPainter) -> None:
        well, scale, track_painter = self.view_model.snapshot(), self.scale, self.track_painter
        painter.fillRect(self.rect(), self.palette().base())
        track_painter.paint_grid(painter, well, scale)
        if self.view_model.picks_hidden:
            return
        self.draw_selected_span(painter)
        tadpoles, unknown_m = track_painter.in_view(well, scale)
        if self.view_model.display.reference and len(self.view_model.session.reference_rows):
            reference = track_painter.reference_in_view(well, self.view_model.session.reference_rows, scale)
            draw_reference_tadpoles(painter, scale, reference)
        draw_tadpoles(painter, scale, tadpoles, well.classes)
        if len(selected := self.view_model.session.selected):
            draw_selected_tadpoles(painter, scale, tadpoles[np.flatnonzero(np.isin(tadpoles.id, selected))])
        if len(unknown_m):
            painter.setPen(self.palette().brightText().color())
            painter.drawText(self.rect(), _AT_FOOT, f"{len(unknown_m):,} here with no true dip")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = event.button() == Qt.MouseButton.LeftButton and not self._selecting
        super().mouseReleaseEvent(event)
        if not clicked or self.view_model.picks_hidden:
            return
        tadpoles, session, point = self.shown().tadpoles, self.view_model.session, event.position()
        distance_px = np.linalg.norm(self.scale.heads_px(tadpoles) - (point.x(), point.y()), axis=1)
        nearest = [tadpoles.id[distance_px.argmin()]] if (distance_px <= _CLICK_PX).any() else []
        session.select(np.setxor1d(session.selected, nearest) if event.modifiers() & _ADDING else nearest)
