"""The heads of the tracks: what each shows, its scale, and a menu to change it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from dipline.plotting.tracks.transform import quarter_names
from dipline.ui.tracks.contrast_dialog import ContrastDialog
from dipline.ui.tracks.curve_track import curve_range, curves_of, shown_curve
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import accepted, menu_text

_Align = Qt.AlignmentFlag


class TrackHeader(QWidget):
    """A title over a scale. `marks` gives the scale's labels with their places in pixels."""

    def __init__(self, view_model: WellViewModel, title: Callable[[], str] = str) -> None:
        super().__init__()
        self.view_model, self.title = view_model, title
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        view_model.display_changed.connect(self.update)

    def marks(self) -> list[tuple[float, str]]:
        return []

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        """The menu: text, whether it is ticked, and what it does. None is a separator."""
        return []

    def paintEvent(self, event: QPaintEvent) -> None:
        line_px, metrics = self.height() / 2, self.fontMetrics()
        arrow = " ▾" if self.choices() else ""
        title = metrics.elidedText(self.title(), Qt.TextElideMode.ElideMiddle, self.width() - 8 * len(arrow)) + arrow
        with QPainter(self) as painter:
            painter.drawText(QRectF(0, 0, self.width(), line_px), _Align.AlignCenter, title)
            painter.setPen(self.palette().placeholderText().color())
            labelled: list[QRectF] = []
            for x_px, text in self.marks():
                width_px = metrics.horizontalAdvance(text) + 4
                left_px = min(max(x_px - width_px / 2, 0), self.width() - width_px)
                box = QRectF(left_px, line_px - 3, width_px, line_px)
                if not any(box.intersects(other) for other in labelled):
                    painter.drawText(box, _Align.AlignCenter, text)
                    labelled.append(box)
                painter.drawLine(QLineF(x_px, self.height() - 4, x_px, self.height()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if choices := self.choices():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for choice in choices:
                if choice is None:
                    menu.addSeparator()
                    continue
                text, ticked, run = choice
                action = menu.addAction(menu_text(text))
                action.setCheckable(ticked is not None)
                action.setChecked(bool(ticked))
                action.triggered.connect(lambda _=False, run=run: run())
            menu.popup(event.globalPosition().toPoint())


class ImageHeader(TrackHeader):
    def __init__(self, track: ImageTrack) -> None:
        super().__init__(track.view_model, self._title)
        self._track = track
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def marks(self) -> list[tuple[float, str]]:
        wall = self._track.wall
        names = quarter_names(self.view_model.session.placed.frames[wall.image_id].frame)
        marks = [(wall.x_of(90 * quarter), name) for quarter, name in enumerate(names)]
        return marks + [(wall.width_px - 1, name) for x_px, name in marks if x_px == 0]

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        view_model, slot = self.view_model, self._track.slot
        shown_id, frames = view_model.image_id_in(slot), view_model.session.placed.frames
        images = [
            (frames[key].label, key == shown_id, partial(view_model.show_image, slot, key)) for key in view_model.images
        ]
        if view_model.image_in(slot) is None:
            return [*images]
        dynamic = view_model.display.looks[slot].dynamic
        return [
            *images,
            None,
            ("Static", not dynamic, lambda: view_model.change_style(slot, dynamic=False)),
            ("Dynamic", dynamic, lambda: view_model.change_style(slot, dynamic=True)),
            None,
            ("Contrast…", None, lambda: accepted(ContrastDialog(self, view_model, slot))),
        ]

    def _title(self) -> str:
        image, look = self.view_model.image_in(self._track.slot), self.view_model.display.looks[self._track.slot]
        if image is None:
            return "No image"
        label = self.view_model.session.placed.frames[self._track.wall.image_id].label
        parts = [label, "dynamic" if look.dynamic else "static"]
        return " · ".join(parts + ["gaps filled"] * look.fill_gaps + ["synthetic"] * image.log.synthetic)


class CurveHeader(TrackHeader):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model, lambda: curve.name if (curve := shown_curve(view_model)) else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def marks(self) -> list[tuple[float, str]]:
        if (curve := shown_curve(self.view_model)) is None:
            return []
        texts = [f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}" for value in curve_range(curve)]
        return list(zip((0, self.width() - 1), texts, strict=True))

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        shown = shown_curve(self.view_model)
        return [
            (f"{name}  {curve.unit}", curve is shown, partial(self.view_model.change_display, curve=name))
            for name, curve in curves_of(self.view_model).items()
        ]
