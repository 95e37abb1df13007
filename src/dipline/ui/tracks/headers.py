"""The heads of the tracks: what each shows, its scale, and a menu to change it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from dipline.plotting.colours import ColourScheme
from dipline.plotting.display import Slot
from dipline.plotting.tracks.headings import draw_heading
from dipline.plotting.tracks.painter import Heading, ScaleMark, TrackStyle
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import accepted, menu_text


class HeaderChoice(NamedTuple):
    """An item of a header's menu. `ticked` is None if it cannot be ticked."""

    text: str
    ticked: bool | None
    run: Callable[[], object]


class TrackHeader(QWidget):
    """A title over a scale."""

    def __init__(self, view_model: WellViewModel, title: Callable[[], str] = str) -> None:
        super().__init__()
        self.view_model, self._title = view_model, title
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        view_model.display_changed.connect(self.update)

    def marks(self) -> Sequence[tuple[float, str]]:
        """The scale's labels, each after its place in pixels."""
        return []

    def heading(self) -> Heading:
        return Heading(self._title(), [ScaleMark(*mark) for mark in self.marks()])

    def choices(self) -> list[HeaderChoice | None]:
        """The items of the menu. None is a separator."""
        return []

    def paintEvent(self, event: QPaintEvent) -> None:
        style = TrackStyle(ColourScheme.of(self.palette()))
        arrow = " ▾" if self.choices() else ""
        with QPainter(self) as painter:
            draw_heading(painter, QRectF(self.rect()), self.heading(), style, arrow)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (choices := self.choices()):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for choice in choices:
            if choice is None:
                menu.addSeparator()
                continue
            action = menu.addAction(menu_text(choice.text))
            action.setCheckable(choice.ticked is not None)
            action.setChecked(bool(choice.ticked))
            action.triggered.connect(lambda _=False, run=choice.run: run())
        menu.popup(event.globalPosition().toPoint())


class PaintedHeader(TrackHeader):
    """The header of a track whose painter gives its title and scale."""

    def __init__(self, track: PaintedTrack[Any]) -> None:
        super().__init__(track.view_model)
        self._track = track

    def heading(self) -> Heading:
        return self._track.heading()


class ImageHeader(PaintedHeader):
    def __init__(self, track: ImageTrack) -> None:
        super().__init__(track)
        self._slot = track.slot
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def choices(self) -> list[HeaderChoice | None]:
        view_model, slot = self.view_model, self._slot
        shown_id, frames = view_model.image_id_in(slot), view_model.session.placed.frames
        images: list[HeaderChoice | None] = [
            HeaderChoice(frames[image_id].label, image_id == shown_id, partial(view_model.show_image, slot, image_id))
            for image_id in view_model.images
        ]
        if view_model.image_in(slot) is None:
            return images
        dynamic = view_model.display.looks[slot].dynamic
        return [
            *images,
            None,
            HeaderChoice("Static", not dynamic, partial(view_model.change_style, slot, dynamic=False)),
            HeaderChoice("Dynamic", dynamic, partial(view_model.change_style, slot, dynamic=True)),
            None,
            HeaderChoice("Contrast…", None, lambda: adjust_contrast(self, view_model, slot)),
        ]


def adjust_contrast(parent: QWidget, view_model: WellViewModel, slot: Slot) -> None:
    from dipline.ui.tracks.contrast_dialog import ContrastDialog  # pyqtgraph is slow to load

    accepted(ContrastDialog(parent, view_model, slot))
