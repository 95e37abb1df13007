"""The report's styles of text, and how a line is written. Nothing here reads text as markup."""

import re
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.report.paper import DOTS_PER_INCH

LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
NO_BREAK = "\u00a0"
_SPACES = re.compile(rf"[^\S{NO_BREAK}]+")


@dataclass(frozen=True)
class TextStyle:
    points: float = 8.5
    bold: bool = False
    colour: str = PAPER.text

    @property
    def size_px(self) -> int:
        return round(self.points * DOTS_PER_INCH / 72)

    @property
    def line_px(self) -> float:
        """From one line to the next."""
        return 1.24 * self.size_px

    def font(self) -> QFont:
        """The font, sized in the PDF's dots so that it measures the same on any screen."""
        font = QFont()
        font.setPixelSize(self.size_px)
        font.setBold(self.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # a search of the PDF would not find a word with a ligature
        return font

    def metrics(self) -> QFontMetricsF:
        return QFontMetricsF(self.font())

    def give_to(self, painter: QPainter) -> None:
        painter.setFont(self.font())
        painter.setPen(QColor(self.colour))


TITLE = TextStyle(19, bold=True)
HEADING = TextStyle(12, bold=True)
SUBHEADING = TextStyle(9.5, bold=True)
PLAIN = TextStyle()
STRONG = TextStyle(bold=True)
CAUTION = TextStyle(colour=PAPER.warning)
SMALL = TextStyle(7.5)
NOTE = TextStyle(7.5, colour=PAPER.quiet)
FINE = TextStyle(7)


def one_line(text: str) -> str:
    """The text with single spaces between its words. A no-break space stays."""
    return _SPACES.sub(" ", text).strip()


def draw_label(painter: QPainter, box: QRectF, text: str, style: TextStyle, side: Qt.AlignmentFlag = LEFT) -> None:
    """Write one line, cut short if it does not fit."""
    style.give_to(painter)
    text = style.metrics().elidedText(one_line(text), Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)
