"""The report's A4 pages: their size, their styles of text, and what stands at the head and foot of each."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPdfWriter

from dipline.plotting.colours import PAPER

DOTS_PER_INCH = 144
MM = DOTS_PER_INCH / 25.4
PAGE = QRectF(0, 0, 210 * MM, 297 * MM)
BODY = QRectF(12 * MM, 17 * MM, 186 * MM, 266 * MM)
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


@dataclass(frozen=True)
class TextStyle:
    points: float = 8.5
    bold: bool = False
    colour: str = PAPER.text

    def font(self) -> QFont:
        """The font, sized in the PDF's dots so that it measures the same on any screen."""
        font = QFont()
        font.setPixelSize(round(self.points * DOTS_PER_INCH / 72))
        font.setBold(self.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # a search of the PDF would not find a word with a ligature
        return font


TITLE = TextStyle(19, bold=True)
HEADING = TextStyle(12, bold=True)
SUBHEADING = TextStyle(9.5, bold=True)
PLAIN = TextStyle()
STRONG = TextStyle(bold=True)
CAUTION = TextStyle(colour=PAPER.warning)
SMALL = TextStyle(7.5)
NOTE = TextStyle(7.5, colour=PAPER.quiet)


class ReportPages:
    """Begins each page with `head` and `caution` at its top, and `foot` and its number at its bottom."""

    def __init__(self, pdf: QPdfWriter, painter: QPainter, head: str, caution: str, foot: str) -> None:
        self._pdf, self.painter = pdf, painter
        self._head, self._caution, self._foot = head, caution, foot
        self.count = 0

    def new_page(self) -> None:
        if self.count:
            self._pdf.newPage()
        self.count += 1
        self._write_margin(9 * MM, self._head, self._caution, CAUTION)
        self._write_margin(285 * MM, self._foot, f"Page {self.count}", NOTE)

    def use(self, style: TextStyle) -> QFontMetricsF:
        """Give the painter a style of text, and return its measurements."""
        self.painter.setFont(style.font())
        self.painter.setPen(QColor(style.colour))
        return QFontMetricsF(self.painter.font(), self._pdf)

    def label(self, box: QRectF, text: str, style: TextStyle, side: Qt.AlignmentFlag = LEFT) -> None:
        """Write one line, cut short if it does not fit."""
        text = self.use(style).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width())
        self.painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    def _write_margin(self, top_px: float, left_text: str, right_text: str, right_style: TextStyle) -> None:
        line = QRectF(BODY.left(), top_px, BODY.width(), 5 * MM)
        self.label(line.adjusted(0, 0, -35 * MM, 0), left_text, NOTE)
        self.label(line, right_text, right_style, RIGHT)
