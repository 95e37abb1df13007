"""Plain text in a track: broken into lines of its width, and a note at its foot."""

import re
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from dipline.plotting.tracks.painter import TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.wrapping import wrapped

_SMALLER = 0.85
_LEAST_PRINTED_PX = 12  # 6 points
_STRETCHES = 90, 80, 72
_UNBREAKABLE = re.compile(r"[^\s/-]+[/-]?")
# Only scripts that use a hyphen: Latin, Greek and Cyrillic.
_LONG_WORD = re.compile(r"[A-Za-zÀ-ӿ]{6,}")


@lru_cache(maxsize=512)
def lines_of(text: str, font: QFont, width_px: float) -> Sequence[str]:
    """A text as one paragraph of at least one line. A word that is wider than a line is split with a hyphen."""
    metrics = QFontMetricsF(font)

    def hyphenated(word: str) -> str:
        # The full stop leaves room for any mark that follows the word.
        if metrics.horizontalAdvance(f"{word}.") <= width_px or len(word) < 6:
            return word
        cuts = range(len(word) - 3, 2, -1)
        cut = next((cut for cut in cuts if metrics.horizontalAdvance(f"{word[:cut]}-") < width_px - 1), 3)
        return f"{word[:cut]}- {hyphenated(word[cut:])}"

    text = _LONG_WORD.sub(lambda word: hyphenated(word[0]), " ".join(text.split()))
    return wrapped(text, font, width_px) or [""]


def unbreakable_parts(text: str) -> list[str]:
    """The words of a text, parted also after a hyphen or a slash, where a line may end."""
    return _UNBREAKABLE.findall(text)


@lru_cache(maxsize=512)
def condensed(font: QFont, width_px: float, *texts: str) -> QFont:
    """The font, made narrower as far as that helps to fit each of the texts in this width."""
    own = font
    for stretch in _STRETCHES:
        if max(map(QFontMetricsF(own).horizontalAdvance, texts), default=0) < width_px:
            break
        own = QFont(font)
        own.setStretch(stretch)
    return own


def shortened(lines: Sequence[str], most: int, font: QFont, width_px: float) -> Sequence[str]:
    """The first `most` lines, ending in "…" if there were more."""
    if len(lines) <= most:
        return lines
    last = QFontMetricsF(font).elidedText(f"{lines[most - 1]} …", Qt.TextElideMode.ElideRight, width_px)
    return [*lines[: most - 1], last]


def smaller(font: QFont) -> QFont:
    """The font for captions and descriptions. One that is sized in dots, and large enough to print, stays so."""
    own = QFont(font)
    if font.pixelSize() > 0:
        least_px = _LEAST_PRINTED_PX if font.pixelSize() >= _LEAST_PRINTED_PX else 1
        own.setPixelSize(max(round(_SMALLER * font.pixelSize()), least_px))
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
