"""Small widgets and message boxes. Whatever text they are given stays plain text."""

import html
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPalette, QPixmap, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from dipline.ui.settings import settings
from dipline.ui.wording import for_window

DEPTH_UNIT = "depth_unit"
"""The Qt property in which a project's widget keeps the unit of its depths."""


def depth_unit_of(widget: QWidget | None) -> str:
    """The depth unit of the project that a widget or dialog belongs to, or metres if it belongs to none."""
    while widget is not None:
        if unit := widget.property(DEPTH_UNIT):
            return str(unit)
        widget = widget.parentWidget()
    return "m"


def label(text: str = "", *, wrap: bool = False, quiet: bool = False, bold: bool = False, size: float = 1) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    if quiet:
        made.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold or size != 1:
        font = made.font()
        font.setBold(bold)
        font.setPointSizeF(font.pointSizeF() * size)
        made.setFont(font)
    return made


class OneLine(QWidget):
    """A line of text that changes often. Unlike a QLabel, it never makes the window lay itself out again.

    What does not fit ends in an ellipsis, and the tooltip has all of it.
    """

    def __init__(self, *, quiet: bool = False, bold: bool = False) -> None:
        super().__init__()
        self._text = ""
        if quiet:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        if bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def is_cut_short(self) -> bool:
        return self.fontMetrics().horizontalAdvance(self._text) > self.contentsRect().width()

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setToolTip(tooltip(text))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def tooltip(text: str, *, wrap: bool = True) -> str:
    if not text:
        return ""
    return f"<qt>{html.escape(text)}</qt>" if wrap else f"<p style='white-space:pre'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """The text with its ampersands escaped, which Qt would otherwise take for key markers."""
    return text.replace("&", "&&")


def button(text: str, run: Callable[[], object], *, focus: bool = False) -> QPushButton:
    """A push button. Without `focus`, the keyboard stays with the image."""
    made = QPushButton(menu_text(text), autoDefault=False)
    made.clicked.connect(lambda: run())
    if not focus:
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return made


class DropDown(QComboBox):
    """A drop-down list of Python values. `chosen` is called only for the user's own choices."""

    def __init__(
        self, items: Iterable[tuple[str, Any]] = (), chosen: Callable[[Any], object] | None = None, focus: bool = False
    ) -> None:
        super().__init__()
        self._items: list[tuple[str, Any]] = []
        self.set_items(items)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if focus else Qt.FocusPolicy.NoFocus)
        if chosen is not None:
            self.activated.connect(lambda: chosen(self.value))

    def set_items(self, items: Iterable[tuple[str, Any]]) -> None:
        if (items := list(items)) != self._items:
            kept = self.value
            self._items = items
            self.clear()
            self.addItems([text for text, _ in items])
            if any(value == kept for _, value in items):
                self.value = kept

    @property
    def value(self) -> Any:
        return self._items[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    @value.setter
    def value(self, wanted: Any) -> None:
        self.setCurrentIndex(next((index for index, (_, value) in enumerate(self._items) if value == wanted), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a list must not change a pick's class or a log's orientation."""
        event.ignore()

    def narrow(self, characters: int) -> "DropDown":
        """Let long items be cut short instead of widening the panel."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        return self


def row(*parts: QWidget | QLayout | None, grow: int | None = None) -> QHBoxLayout:
    """Parts side by side. None is empty space that stretches, and so does the part at index `grow`."""
    layout = QHBoxLayout()
    for index, part in enumerate(parts):
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(index == grow))
        else:
            layout.addWidget(part, int(index == grow))
    return layout


def dialog_buttons(dialog: QDialog, accept_text: str, cancel_text: str = "Cancel") -> QDialogButtonBox:
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    box.button(QDialogButtonBox.StandardButton.Ok).setText(accept_text)
    box.button(QDialogButtonBox.StandardButton.Cancel).setText(cancel_text)
    for each in box.buttons():
        each.setIcon(QIcon())
    box.accepted.connect(dialog.accept)
    box.rejected.connect(dialog.reject)
    return box


def accepted(dialog: QDialog) -> bool:
    """Run a dialog. It lives on until control is back in the event loop, so its fields can still be read."""
    answer = dialog.exec()
    dialog.deleteLater()
    return answer == QDialog.DialogCode.Accepted


def ask(
    parent: QWidget | None, text: str, *answers: str, cancel: str | None = "Cancel", risky: bool = False
) -> str | None:
    """The answer that was clicked, or None. Enter gives the first, or cancels where that is `risky`."""
    icon = QMessageBox.Icon.Question if answers else QMessageBox.Icon.Warning
    box = QMessageBox(icon, "Dipline", for_window(text, depth_unit_of(parent)), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    ways_out = [] if cancel is None else [box.addButton(cancel, QMessageBox.ButtonRole.RejectRole)]
    by_preference = [*ways_out, *buttons] if risky else [*buttons, *ways_out]
    box.setDefaultButton(by_preference[0])
    accepted(box)
    return next((answer for answer, made in zip(answers, buttons, strict=True) if made is box.clickedButton()), None)


def warn(parent: QWidget | None, text: str) -> None:
    ask(parent, text, cancel="OK")


def file_filter(name: str, suffixes: Iterable[str]) -> str:
    return f"{name} ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in suffixes)});;All files (*)"


def choose_file(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(settings().value("folder", "")), kinds)
    if name:
        settings().setValue("folder", str(Path(name).parent))
    return Path(name) if name else None


def choose_files(parent: QWidget, title: str, kinds: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(settings().value("folder", "")), kinds)
    if names:
        settings().setValue("folder", str(Path(names[0]).parent))
    return [Path(name) for name in names]


def choose_folder(parent: QWidget, title: str, start: Path | None = None) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(start or settings().value("folder", "")))
    if name:
        settings().setValue("folder", name)
    return Path(name) if name else None


def choose_output(parent: QWidget, title: str, suggestion: Path, kinds: str, may_replace: bool = True) -> Path | None:
    """A file to write, which is new or which the user has agreed to replace. A bare name gets the suggested suffix.

    Unless it `may_replace`, the user is not asked about an existing file, and the caller must refuse it.
    """
    dialog = QFileDialog(parent, title, str(suggestion.parent), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not may_replace)
    dialog.selectFile(suggestion.name)
    if not accepted(dialog):
        return None
    chosen = Path(dialog.selectedFiles()[0])
    if chosen.suffix:
        return chosen
    # Not left to Qt, which adds a default suffix after some systems' dialogs have asked about the bare name.
    path = chosen.with_name(chosen.name + suggestion.suffix)
    if (
        may_replace
        and path.exists()
        and not ask(parent, f"{path.name} already exists. Replace it?", "Replace", risky=True)
    ):
        return None
    return path


def sign_icon(sign: str, colour: QColor) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        font = painter.font()
        font.setPixelSize(28)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, sign)
    return QIcon(pixmap)
