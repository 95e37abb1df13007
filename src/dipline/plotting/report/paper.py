"""A4 pages, with text that flows from one to the next. All text is drawn as it stands, never as markup."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPdfWriter, QPen, QTextLayout, QTextOption

from dipline.plotting.figures.drawing import PAPER

DOTS_AN_INCH = 144
MM = DOTS_AN_INCH / 25.4
BODY = QRectF(12 * MM, 17 * MM, 186 * MM, 266 * MM)
TEXT, QUIET, GRID = (QColor(name) for name in (PAPER.text, PAPER.quiet, PAPER.grid))
_GAP_PX = 2 * MM


@dataclass(frozen=True)
class Style:
    points: float = 8.5
    bold: bool = False
    colour: str = PAPER.text


PLAIN, STRONG, SMALL, TINY = Style(), Style(bold=True), Style(7.5), Style(6.5)
NOTE, CAUTION = Style(7.5, colour=PAPER.quiet), Style(colour=PAPER.warning)
TITLE, HEADING, SUBHEADING = Style(19, True), Style(12, True), Style(9.5, True)


class Paper:
    """A page has `head` and `flag` above, and `foot` and its number below. `y` is where the next part goes."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter, head: str, flag: str, foot: str) -> None:
        self._pdf, self.painter = pdf, painter
        self._head, self._flag, self._foot = head, flag, foot
        self.pages = 0
        self.y = BODY.top()

    def new_page(self) -> None:
        if self.pages:
            self._pdf.newPage()
        self.pages += 1
        self.y = BODY.top()
        top, bottom = (QRectF(BODY.left(), y_mm * MM, BODY.width(), 5 * MM) for y_mm in (9, 285))
        for line, left, right, style in (
            (top, self._head, self._flag, CAUTION),
            (bottom, self._foot, f"Page {self.pages}", NOTE),
        ):
            self.label(line.adjusted(0, 0, -35 * MM, 0), left, NOTE, Qt.AlignmentFlag.AlignLeft)
            self.label(line, right, style, Qt.AlignmentFlag.AlignRight)

    def use(self, style: Style) -> QFontMetricsF:
        font = QFont(self.painter.font())
        font.setPointSizeF(style.points)
        font.setBold(style.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # a search of the PDF would not find a word with a ligature
        self.painter.setFont(font)
        self.painter.setPen(QColor(style.colour))
        return QFontMetricsF(font, self._pdf)

    def label(
        self, box: QRectF, text: str, style: Style = SMALL, side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter
    ) -> None:
        """One line, cut short if it does not fit."""
        text = self.use(style).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
        self.painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    def key(self, box: QRectF, title: str, entries: Sequence[tuple[str, QColor]]) -> None:
        """Named colours on one line, whose names are cut short if they must be."""
        metrics, left = self.use(TINY), Qt.AlignmentFlag.AlignLeft
        self.label(box, f"{title}:", replace(TINY, colour=PAPER.quiet), left)
        x_px = box.left() + metrics.horizontalAdvance(title) + 3 * MM
        widths_px = [metrics.horizontalAdvance(text) + MM for text, _ in entries]
        share = min((box.right() - x_px - 6 * MM * len(entries)) / sum(widths_px), 1)
        for (text, colour), width_px in zip(entries, widths_px, strict=True):
            self.painter.fillRect(QRectF(x_px, box.center().y() - MM, 3 * MM, 2 * MM), colour)
            self.label(QRectF(x_px + 4 * MM, box.top(), share * width_px, box.height()), text, TINY, left)
            x_px += share * width_px + 6 * MM

    def make_room(self, height_px: float) -> None:
        if self.y + height_px > BODY.bottom():
            self.new_page()

    def block(self, height_px: float) -> QRectF:
        self.make_room(height_px)
        self.y += height_px + _GAP_PX
        return QRectF(BODY.left(), self.y - height_px - _GAP_PX, BODY.width(), height_px)

    def heading(self, text: str, style: Style = HEADING, keep_mm: float = 25) -> None:
        """It stays on one page with `keep_mm` of what follows."""
        self.make_room((keep_mm + 12) * MM)
        self.y += 0 if self.y == BODY.top() else style.points * 0.25 * MM
        self.text(text, style)

    def text(self, text: str, style: Style = PLAIN) -> None:
        self._row([text], [BODY.width()], [style], 1)
        self.y += _GAP_PX * 0.7

    def facts(self, facts: Sequence[tuple[str, str]]) -> None:
        for fact in facts:
            self._row(fact, [42 * MM, BODY.width() - 42 * MM], [Style(colour=PAPER.quiet), PLAIN], 2)
            self.y += 0.5 * MM
        self.y += _GAP_PX

    def table(
        self, titles: Sequence[str], shares: Sequence[float], rows: Sequence[Sequence[str]], words: int = 1
    ) -> None:
        """The first `words` columns are set to the left, and the others to the right. Titles repeat on a new page."""
        widths_px = [BODY.width() * share / sum(shares) for share in shares]
        for number, cells in enumerate(rows):
            self.make_room((8 if number else 18) * MM)
            if not number or self.y == BODY.top():
                self._row(titles, widths_px, [NOTE] * len(titles), words)
                self._rule(QUIET)
            self._row(cells, widths_px, [PLAIN] * len(cells), words)
            self._rule(GRID)
        self.y += _GAP_PX

    def _rule(self, colour: QColor) -> None:
        self.painter.setPen(QPen(colour, 0.8))
        self.painter.drawLine(QLineF(BODY.left(), self.y + 0.6 * MM, BODY.right(), self.y + 0.6 * MM))
        self.y += 1.2 * MM

    def _row(self, cells: Sequence[str], widths_px: Sequence[float], styles: Sequence[Style], words: int) -> None:
        """Line by line, so that even a cell longer than a page is printed whole."""
        columns = [self._wrapped(*cell) for cell in zip(cells, widths_px, styles, strict=True)]
        for number in range(max(map(len, columns))):
            self.make_room(line_px := 1.08 * self.use(styles[0]).height())
            left_px = BODY.left()
            for column, (lines, width_px, style) in enumerate(zip(columns, widths_px, styles, strict=True)):
                if number < len(lines):
                    metrics = self.use(style)
                    spare_px = 0 if column < words else width_px - metrics.horizontalAdvance(lines[number])
                    self.painter.drawText(QPointF(left_px + spare_px, self.y + metrics.ascent()), lines[number])
                left_px += width_px
            self.y += line_px

    def _wrapped(self, text: str, width_px: float, style: Style) -> list[str]:
        self.use(style)
        text = " ".join(text.split())
        layout, option = QTextLayout(text, self.painter.font(), self._pdf), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        # Qt counts in UTF-16 units.
        units, lines = text.encode("utf-16-le", "replace"), []
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width_px - _GAP_PX)
            lines.append(units[2 * line.textStart() :][: 2 * line.textLength()].decode("utf-16-le", "replace").strip())
        layout.endLayout()
        return lines
