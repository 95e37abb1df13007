"""Plain text in a track: broken into lines of its width, and a note at its foot."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.transform import TrackTransform

_SMALLER = 0.85


def wrapped(text: str, font: QFont, width_px: float) -> Sequence[str]:
    """At least one line. A word is broken only if it is longer than a line."""
    return _wrapped(" ".join(text.split()), font, round(width_px, 1))


def shortened(lines: Sequence[str], most: int, font: QFont, width_px: float) -> Sequence[str]:
    """The first `most` lines, ending in "…" if there were more."""
    if len(lines) <= most:
        return lines
    last = QFontMetricsF(font).elidedText(f"{lines[most - 1]} …", Qt.TextElideMode.ElideRight, width_px)
    return [*lines[: most - 1], last]


def smaller(font: QFont) -> QFont:
    """The font for captions and descriptions."""
    own = QFont(font)
    if font.pixelSize() > 0:
        own.setPixelSize(round(_SMALLER * font.pixelSize()))
    else:
        own.setPointSizeF(_SMALLER * font.pointSizeF())
    return own


def draw_foot_note(painter: QPainter, transform: TrackTransform, style: TrackStyle, *wordings: str) -> None:
    """Write a warning on the track's last line, in the first of its wordings that fits."""
    metrics = QFontMetricsF(painter.font(), painter.device())
    text = next((each for each in wordings if metrics.horizontalAdvance(each) < transform.width_px), wordings[-1])
    box = transform.rect
    box.setTop(box.bottom() - metrics.height())
    painter.setPen(QColor(style.colours.warning))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def draw_left_out_note(painter: QPainter, transform: TrackTransform, style: TrackStyle, count: int) -> None:
    """Say that some labels had no room."""
    more = f"{count:,} more"
    draw_foot_note(painter, transform, style, f"{more}: no room at this scale", f"{more}: no room", more, f"+{count:,}")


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
