"""Plain text broken into lines of a given width."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextOption


def wrapped(text: str, font: QFont, width_px: float) -> Sequence[str]:
    """At least one line. A word is broken only if it is longer than a line."""
    return _wrapped(" ".join(text.split()), font, round(width_px, 1))


def shortened(lines: Sequence[str], most: int, font: QFont, width_px: float) -> Sequence[str]:
    """The first `most` lines, ending in "…" if there were more."""
    if len(lines) <= most:
        return lines
    last = QFontMetricsF(font).elidedText(f"{lines[most - 1]} …", Qt.TextElideMode.ElideRight, width_px)
    return [*lines[: most - 1], last]


@lru_cache(maxsize=512)
def _wrapped(text: str, font: QFont, width_px: float) -> tuple[str, ...]:
    layout, option = QTextLayout(text, font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    units, lines = text.encode("utf-16-le", "replace"), []  # Qt counts in units of 16 bits
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width_px)
        start, stop = 2 * line.textStart(), 2 * (line.textStart() + line.textLength())
        lines.append(units[start:stop].decode("utf-16-le", "replace").rstrip())
    layout.endLayout()
    return tuple(lines) or ("",)
