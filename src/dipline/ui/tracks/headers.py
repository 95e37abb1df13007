"""The heads of the tracks: what each shows, its scale, and a menu to change it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QWidget

from dipline.ui.bench import Bench
from dipline.ui.dialogs.contrast import ContrastDialog
from dipline.ui.tracks.curve_track import curve_range, curves_of, shown_curve
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.wall import quarter_names
from dipline.ui.widgets import accepted, menu_text

_Align = Qt.AlignmentFlag


class Header(QWidget):
    """A title over a scale. `marks` gives the scale's labels with their places in pixels."""

    def __init__(self, bench: Bench, title: Callable[[], str] = str) -> None:
        super().__init__()
        self.bench, self.title = bench, title
        self.setFixedHeight(2 * self.fontMetrics().height() + 8)
        bench.display_changed.connect(self.update)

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


class ImageHeader(Header):
    def __init__(self, track: ImageTrack) -> None:
        super().__init__(track.bench, self._title)
        self._track = track
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def marks(self) -> list[tuple[float, str]]:
        wall = self._track.wall
        names = quarter_names(self.bench.session.placed.frames[wall.image_id].frame)
        marks = [(wall.x_of(90 * quarter), name) for quarter, name in enumerate(names)]
        return marks + [(wall.width_px - 1, name) for x_px, name in marks if x_px == 0]

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        bench, slot = self.bench, self._track.slot
        shown_id, frames = bench.image_id_in(slot), bench.session.placed.frames
        images = [(frames[key].label, key == shown_id, partial(bench.show_image, slot, key)) for key in bench.images]
        if bench.image_in(slot) is None:
            return [*images]
        dynamic = bench.display.looks[slot].dynamic
        return [
            *images,
            None,
            ("Static", not dynamic, lambda: bench.change_look(slot, dynamic=False)),
            ("Dynamic", dynamic, lambda: bench.change_look(slot, dynamic=True)),
            None,
            ("Contrast…", None, lambda: accepted(ContrastDialog(self, bench, slot))),
        ]

    def _title(self) -> str:
        image, look = self.bench.image_in(self._track.slot), self.bench.display.looks[self._track.slot]
        if image is None:
            return "No image"
        label = self.bench.session.placed.frames[self._track.wall.image_id].label
        parts = [label, "dynamic" if look.dynamic else "static"]
        return " · ".join(parts + ["gaps filled"] * look.fill_gaps + ["synthetic"] * image.log.synthetic)


class CurveHeader(Header):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, lambda: curve.name if (curve := shown_curve(bench)) else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def marks(self) -> list[tuple[float, str]]:
        if (curve := shown_curve(self.bench)) is None:
            return []
        texts = [f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}" for value in curve_range(curve)]
        return list(zip((0, self.width() - 1), texts, strict=True))

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        shown = shown_curve(self.bench)
        return [
            (f"{name}  {curve.unit}", curve is shown, partial(self.bench.change_display, curve=name))
            for name, curve in curves_of(self.bench).items()
        ]
