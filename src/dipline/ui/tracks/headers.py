"""The heads of the tracks: what each shows, and its scale."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from dipline.plotting.colours import ColourScheme
from dipline.plotting.tracks.headings import draw_heading
from dipline.plotting.tracks.painter import Heading, ScaleMark, TrackStyle
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import tooltip

_ARROW_FROM_PX = 90


class TrackHeader(QWidget):
    """A title over a scale."""

    def __init__(self, view_model: WellViewModel, title: Callable[[], str] = str) -> None:
        super().__init__()
        self.view_model, self._title = view_model, title
        view_model.display_changed.connect(self.update)

    def marks(self) -> Sequence[tuple[float, str]]:
        """The scale's labels, each after its place in pixels."""
        return []

    def heading(self) -> Heading:
        return Heading(self._title(), [ScaleMark(*mark) for mark in self.marks()])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            draw_heading(painter, QRectF(self.rect()), self.heading(), TrackStyle(ColourScheme.of(self.palette())))


class PaintedHeader(TrackHeader):
    """The header of one of the layout's tracks, whose painter gives its title and scale."""

    def __init__(self, track: PaintedTrack[Any]) -> None:
        super().__init__(track.view_model)
        self.track = track
        self._drawn: Heading | None = None
        self.setMouseTracking(True)

    def heading(self) -> Heading:
        return self.track.heading()

    def redraw_if_changed(self) -> None:
        if self.heading() != self._drawn:
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._drawn = heading = self.heading()
        names = [text for text in (heading.title, *(scale.label for scale in heading.scales)) if text]
        self.setToolTip(
            tooltip(f"{', '.join(names)}. Click for its menu. Drag it to move it, or its edge to resize it.")
        )
        style = self.track.track_style
        arrow = " ▾" if self.width() >= _ARROW_FROM_PX else ""
        with QPainter(self) as painter:
            draw_heading(painter, QRectF(0, 0, self.track.transform.width_px, self.height()), heading, style, arrow)
            painter.fillRect(self.width() - 2, 2, 1, self.height() - 2, QColor(style.colours.grid).darker(115))
