"""The bar under the log on which fractures are described: a line for each list, and a column for each key."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QStaticText
from PySide6.QtWidgets import QWidget

from dipline.session.describing import CLASS_LINE, KEYS_PER_PAGE, Describer, shared_codes
from dipline.session.session import Change
from dipline.ui.tracks.pick_track import PickTrack
from dipline.ui.tracks.select_tool import SelectTool
from dipline.ui.view_model import WellViewModel

_Key = Qt.Key
_MOST_LINES = 8
_PAD_PX = 5
_KEYS_HELP = "[.] same as the last   [Enter] next   [↑ ↓] list   [Del] clear   [Backspace] back   [Esc] stop"
_MORE = "more…"
_REPEATING_KEYS = (_Key.Key_Up, _Key.Key_Down, _Key.Key_Backspace)
_PASSED_MODIFIERS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class _Cell(NamedTuple):
    """`key` is the digit that chooses it. One that `was_last` is in the description that can be repeated."""

    key: int
    text: str
    is_chosen: bool = False
    was_last: bool = False


class _FittedText(NamedTuple):
    text: QStaticText
    font: QFont
    width_px: int
    height_px: int


@lru_cache(maxsize=512)
def _fitted(text: str, plain_font: QFont, bold: bool, room_px: int | None = None) -> _FittedText:
    """One line of text, cut short to fit. Laying out the bar's hundred texts anew would slow every key."""
    font = QFont(plain_font)
    font.setBold(bold)
    metrics, line = QFontMetrics(font), text.replace("\n", " ")
    if room_px is not None:
        line = metrics.elidedText(line, Qt.TextElideMode.ElideRight, room_px)
    static = QStaticText(line)
    static.setTextFormat(Qt.TextFormat.PlainText)
    return _FittedText(static, font, metrics.horizontalAdvance(line), metrics.height())


class DescribingBar(QWidget):
    """While it shows, it takes its keys from `keys_from`, ahead of the window's actions.

    `reveal_selected` scrolls to a selected pick that is off screen.
    """

    toggled = Signal(bool)

    def __init__(self, view_model: WellViewModel, keys_from: PickTrack, reveal_selected: Callable[[], object]) -> None:
        super().__init__()
        self._view_model, self._session, self._keys_from = view_model, view_model.session, keys_from
        self.describer = Describer(view_model.review)
        self._reveal_selected = reveal_selected
        self._line_px = self.fontMetrics().height() + 3
        self._boxes: list[tuple[QRect, int, int]] = []
        """Each cell as it was last painted, with its line and its key."""
        self.setAccessibleName("Describing fractures")
        self.setToolTip("A number key, or a click, gives that value. The values of the last fracture are underlined.")
        self.hide()
        view_model.changed.connect(self._follow)

    def start(self) -> None:
        """Show the bar, and go to a fracture unless something is selected."""
        self._keys_from.installEventFilter(self)
        self.show()
        self._follow(Change.SETUP)
        self.describer.go_to(0)
        self.toggled.emit(True)
        if not len(self._session.selected):
            self._step(1)

    def stop(self) -> None:
        self._keys_from.removeEventFilter(self)
        self.hide()
        self.toggled.emit(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not self._takes(event):
            return False
        # Accepting it keeps the key from the window's actions. A digit that is held must not describe a whole well.
        event.accept()
        if event.type() == QEvent.Type.KeyPress and (not event.isAutoRepeat() or event.key() in _REPEATING_KEYS):
            self._press(event.key())
            self.update()
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for box, line, key in self._boxes:
            if event.button() == Qt.MouseButton.LeftButton and box.contains(event.position().toPoint()):
                if line != self.describer.line:
                    self.describer.go_to(line)
                self._press(_Key.Key_0 + key)
                self.update()
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, describer, metrics = self.palette(), self.describer, self.fontMetrics()
        shown = self._shown_lines()
        own, last = shared_codes(self._session.selection), dict(describer.last_codes)
        cells = {line: self._cells(line, own, last) for line in shown}
        names = {line: "class" if line == CLASS_LINE else describer.lists[line].name for line in shown}
        names_px = min(max(map(metrics.horizontalAdvance, names.values())) + 4 * _PAD_PX, self.width() // 5)
        self._boxes = []
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.base())
            self._draw_title(painter)
            for place, line in enumerate(shown, 1):
                band = QRect(0, place * self._line_px + 1, self.width(), self._line_px)
                is_active = line == describer.line
                if is_active:
                    painter.fillRect(band, palette.toolTipBase())
                self._draw_text(painter, band.adjusted(_PAD_PX, 0, names_px - self.width(), 0), names[line], is_active)
                self._draw_cells(painter, band.adjusted(names_px, 0, -_PAD_PX, 0), line, cells[line])

    def _takes(self, event: QKeyEvent) -> bool:
        if event.modifiers() & _PASSED_MODIFIERS or self._is_drawing():
            return False
        if event.key() in (_Key.Key_Up, _Key.Key_Down):  # with Shift they still tilt the pick
            return not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() == _Key.Key_X:
            return len(self._session.selected) > 0
        if event.key() == _Key.Key_Escape:  # a tool is put down first
            return isinstance(self._keys_from.tool, SelectTool)
        others = _Key.Key_Return, _Key.Key_Enter, _Key.Key_Period, _Key.Key_Comma, _Key.Key_Delete, _Key.Key_Backspace
        return _Key.Key_0 <= event.key() <= _Key.Key_9 or event.key() in others

    def _is_drawing(self) -> bool:
        """Whether a pick is half drawn, which needs Enter, Backspace and Esc itself."""
        tool = self._keys_from.tool
        return tool.unfinished or tool.pressed is not None

    def _press(self, key: int) -> None:
        describer = self.describer
        if key == _Key.Key_Escape:
            self.stop()
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self._step(1)
        elif key in (_Key.Key_Up, _Key.Key_Down):
            describer.go_to(describer.line + (1 if key == _Key.Key_Down else -1))
        elif key == _Key.Key_Backspace:
            self._go_back()
        elif key == _Key.Key_0:
            describer.turn_page()
        elif not len(self._session.selected):
            self._view_model.say("Select a pick first. Enter goes to a fracture that has no description.")
        else:
            # The key still counts. If it were dropped, those typed after it would each go to the wrong list.
            self._reveal_selected()
            self._change(key)

    def _change(self, key: int) -> None:
        describer, say = self.describer, self._view_model.say
        line, digit = describer.line, key - _Key.Key_0
        say("")
        if key == _Key.Key_X:
            self._view_model.review.judge("reject", self._session.selection)
            self._step(1)
        elif key in (_Key.Key_Period, _Key.Key_Comma):
            if describer.repeat_last():
                self._step(1)
            else:
                say("No fracture has been described yet, so there is nothing to repeat.")
        elif line == CLASS_LINE:
            for pick_class in self._session.interpretation.classes:
                if key != _Key.Key_Delete and pick_class.key == str(digit):
                    self._view_model.review.reclassify(pick_class)
                    describer.go_to(0)
        elif key == _Key.Key_Delete:
            describer.give(line, "")
        elif digit > len(describer.choices(line)):
            say(f"The list {describer.lists[line].name} has nothing on the key {digit}.")
        elif describer.give(line, describer.choices(line)[digit - 1].code):
            self._step(1)

    def _go_back(self) -> None:
        describer = self.describer
        if describer.line > 0:
            describer.go_to(describer.line - 1)
        elif self._step(-1):
            describer.go_to(len(describer.lists) - 1)

    def _step(self, by: int) -> bool:
        view_model = self._view_model
        if self.describer.step(by, view_model.viewport.top_m):
            view_model.centre_selection()
            return True
        if by < 0:
            view_model.say("That is the first fracture.")
        elif left := int(self.describer.undescribed().sum()):
            view_model.say(f"That was the last fracture. Enter goes to those with no description: {left:,}.")
        elif self.describer.fractures().any():
            view_model.say("Every fracture has a description. Esc stops describing.")
        else:
            view_model.say("There is no fracture to describe. Ctrl+R runs the model; O and P pick by hand.")
        return False

    def _follow(self, change: Change) -> None:
        if self.isHidden():
            return
        if not self.describer.lists:
            self.stop()
            return
        self.describer.follow()
        if Change.SETUP in change:
            self.setFixedHeight((len(self._shown_lines()) + 1) * self._line_px + 2)
        self.update()

    def _shown_lines(self) -> range:
        stop = min(max(self.describer.line + 2, CLASS_LINE + _MOST_LINES), len(self.describer.lists))
        return range(max(stop - _MOST_LINES, CLASS_LINE), stop)

    def _cells(self, line: int, own: dict[str, str], last: dict[str, str]) -> list[_Cell]:
        session = self._session
        if line == CLASS_LINE:
            names = {session.pick_class(name).name for name in set(session.selection.class_name.tolist())}
            keyed = sorted((each for each in session.interpretation.classes if each.key), key=lambda each: each.key)
            return [_Cell(int(each.key), session.image.class_name(each.name), names == {each.name}) for each in keyed]
        listed, choices = self.describer.lists[line], self.describer.choices(line)
        code, last_code = own.get(listed.name), last.get(listed.name)
        cells = [
            _Cell(key, value.meaning or value.code, value.code == code, value.code == last_code)
            for key, value in enumerate(choices, 1)
        ]
        if len(listed.values) > KEYS_PER_PAGE:
            is_elsewhere = code is not None and not any(cell.is_chosen for cell in cells)
            cells.append(_Cell(0, f"{_MORE} ({code})" if is_elsewhere else _MORE, is_elsewhere))
        return cells

    def _title(self) -> str:
        session, fractures = self._session, self.describer.fractures()
        left = f"{int(self.describer.undescribed().sum()):,} to do"
        row = session.current_row
        if row is None:
            return f"{len(session.selected):,} selected · {left}"
        where = self._view_model.depth_text(float(session.rows.depth_m[row]), 2)
        if not fractures[row]:
            return f"{session.rows.class_name[row].capitalize()} at {where} · {left}"
        return f"Fracture {int(fractures[: row + 1].sum()):,} of {int(fractures.sum()):,} at {where} · {left}"

    def _draw_title(self, painter: QPainter) -> None:
        band = QRect(0, 0, self.width(), self._line_px)
        painter.fillRect(band, self.palette().window())
        used_px = self._draw_text(painter, band.adjusted(_PAD_PX, 0, 0, 0), self._title(), bold=True)
        box = band.adjusted(used_px + 4 * _PAD_PX, 0, -_PAD_PX, 0)
        self._draw_text(painter, box, _KEYS_HELP, quiet=True, at_right=True)

    def _draw_cells(self, painter: QPainter, band: QRect, line: int, cells: list[_Cell]) -> None:
        """Each cell is as wide as its text. Where they do not all fit, the widest are cut short."""
        palette, font = self.palette(), self.font()
        key_px = _fitted("0", font, False).width_px + 2 * _PAD_PX
        widths_px = [key_px + _fitted(cell.text, font, False).width_px + 2 * _PAD_PX for cell in cells]
        while sum(widths_px) > band.width() and max(widths_px, default=0) > 2 * key_px:
            widths_px[widths_px.index(max(widths_px))] -= _PAD_PX
        left_px = band.left()
        for cell, width_px in zip(cells, widths_px, strict=True):
            box = QRect(left_px, band.top(), width_px, band.height())
            left_px += width_px
            self._boxes.append((box, line, cell.key))
            if cell.is_chosen:
                painter.fillRect(box.adjusted(0, 1, -_PAD_PX, -1), palette.highlight())
            elif cell.was_last:
                painter.fillRect(box.adjusted(_PAD_PX, box.height() - 2, -2 * _PAD_PX, 0), palette.highlight())
            is_active = line == self.describer.line
            key_box, text_box = box.adjusted(_PAD_PX, 0, 0, 0), box.adjusted(key_px, 0, -_PAD_PX, 0)
            self._draw_text(painter, key_box, str(cell.key), is_active, cell.is_chosen, quiet=not is_active)
            self._draw_text(painter, text_box, cell.text, chosen=cell.is_chosen)

    def _draw_text(
        self,
        painter: QPainter,
        box: QRect,
        text: str,
        bold: bool = False,
        chosen: bool = False,
        quiet: bool = False,
        at_right: bool = False,
    ) -> int:
        """Returns the width that the text took."""
        palette, fitted = self.palette(), _fitted(text, self.font(), bold, box.width())
        painter.setFont(fitted.font)
        ink = palette.highlightedText() if chosen else palette.placeholderText() if quiet else palette.text()
        painter.setPen(ink.color())
        left_px = box.left() + box.width() - fitted.width_px if at_right else box.left()
        painter.drawStaticText(QPointF(left_px, box.top() + (box.height() - fitted.height_px) // 2), fitted.text)
        return fitted.width_px
