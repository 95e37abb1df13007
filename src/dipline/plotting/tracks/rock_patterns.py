"""The ornaments of rock types and of crushed rock. They are lines, so they stay sharp on paper and read in grey."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry.arrays import Floats
from dipline.plotting.paths import path_through

CRUSHED = "crushed"
PATTERN_INK = QColor("#3a3f47")

# Each is a square tile of side 8. Its lines are parted by commas, and a line is the x and y of each point in turn.
_TILES = {
    "dots": "1.8 2 2.2 2, 5.8 2 6.2 2, 3.8 6 4.2 6, 7.6 6 8 6",
    "dashes": "0 2 4 2, 4 6 8 6",
    "dashes and dots": "0 2 4 2, 5.8 2 6.2 2, 1.8 6 2.2 6, 4 6 8 6",
    "bricks": "0 0 8 0, 0 4 8 4, 2 0 2 4, 6 4 6 8",
    "slanted bricks": "0 0 8 0, 0 4 8 4, 3 0 1 4, 7 4 5 8",
    "pebbles": "1 2.5 2 1 3.6 1 4.6 2.5 3.6 4 2 4 1 2.5, 5 6 6 5 7 6 6 7 5 6",
    "crosses": "0.6 2 3.4 2, 2 0.6 2 3.4, 4.6 6 7.4 6, 6 4.6 6 7.4",
    "vees": "0.7 1 2 3.2 3.3 1, 4.7 5 6 7.2 7.3 5",
    "waves": "0 2 1.3 1 2.7 1 5.3 3 6.7 3 8 2, 0 6 1.3 5 2.7 5 5.3 7 6.7 7 8 6",
    "close lines": "0 0 8 0, 0 1.33 8 1.33, 0 2.67 8 2.67, 0 4 8 4, 0 5.33 8 5.33, 0 6.67 8 6.67",
    "squares": "0 0 8 0, 0 4 8 4, 0 0 0 8, 4 0 4 8",
    "rising": "0 8 8 0",
    "falling": "0 0 8 8",
    "upright": "2 0 2 8, 6 0 6 8",
    "rising dashes": "1 3 3 1, 5 7 7 5",
    "upright dashes": "2 0 2 4, 6 4 6 8",
    CRUSHED: "0 0 8 8, 0 8 8 0",
}
_TILE_SIDE = 8
_FOR_OTHER_ROCKS = ("rising", "falling", "upright", "rising dashes", "upright dashes")
# Nouns only, so that a sandy limestone is a limestone. Each has its ornament and its usual colour.
_ROCKS = {
    r"sand(stone)?|sst|arenite|arkose|gr[ae]ywacke|quartzite|grit(stone)?": ("dots", "#fff2a8"),
    r"shale|mud(stone)?|clay(stone)?|argillite|marl(stone)?": ("dashes", "#cfd6c8"),
    r"silt(stone)?": ("dashes and dots", "#e6dcb8"),
    r"limestone|lst|chalk|marble|calcarenite|(grain|pack|wacke)stone": ("bricks", "#c4e2f5"),
    r"dolomite|dolostone": ("slanted bricks", "#d6cdf0"),
    r"conglomerate|gravel|breccia|till": ("pebbles", "#f7d3a1"),
    r"granite|\w*diorite|gabbro|tonalite|syenite|pegmatite|monzonite|porphyry": ("crosses", "#f8c8c8"),
    r"basalt|andesite|rhyolite|dacite|tuff|lava|dolerite|diabase|volcanic": ("vees", "#c2e5c8"),
    r"gneiss|schist|phyllite|slate|amphibolite|migmatite": ("waves", "#e5cde5"),
    r"coal|lignite|peat": ("close lines", "#a8a8a8"),
    r"halite|salt|anhydrite|gypsum|evaporite": ("squares", "#f5dcea"),
}
_PLAIN_COLOUR = "#e9e9e9"
_ANY_ROCK = "|".join(f"(?P<r{number}>{words})" for number, words in enumerate(_ROCKS))
_ROCK_WORD = re.compile(rf"\b(?:meta)?(?:{_ANY_ROCK})s?\b", re.IGNORECASE)
_CAPITALS = re.compile(r"[^\Wa-z]+(?:(?:[ /-]| and )[A-Z]{2,}\b)*")
_CLAUSE = re.compile(r"[^,;.]+")


def ornaments(descriptions: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The pattern and usual colour of each description: those of the rock that it names in capitals, or first.

    Descriptions that name none take the plain hatches in turn.

    >>> [pattern for pattern, _ in ornaments(["Sandy LIMESTONE with shale partings", "Unit B"]).values()]
    ['bricks', 'rising']
    """
    found, others = {}, 0
    for text in dict.fromkeys(descriptions):
        if (ornament := _named_in(text)) is None:
            ornament = _FOR_OTHER_ROCKS[others % len(_FOR_OTHER_ROCKS)], _PLAIN_COLOUR
            others += 1
        found[text] = ornament
    return found


def rock_name(description: str) -> str:
    """The clause of a description that names its rock, or else its first. Capitals mark the rock, as in BS 5930.

    >>> rock_name("Strong, thinly bedded, fine-grained SANDSTONE with shale partings, slightly weathered")
    'SANDSTONE'
    >>> rock_name("Weak, grey silty mudstone; fissile"), rock_name("Unit B, altered")
    ('grey silty mudstone', 'Unit B')
    """
    rock = _rock_word(description)
    if rock is None:
        return description.partition(",")[0]
    if rock[0].isupper():
        return next(run[0] for run in _CAPITALS.finditer(description) if run.end() > rock.start())
    return next(clause[0] for clause in _CLAUSE.finditer(description) if clause.end() > rock.start()).strip()


def draw_pattern(
    painter: QPainter, pattern: str, boxes: Sequence[QRectF], tile_px: float, pen: QPen, shift_px: float = 0
) -> None:
    """Fill boxes that lie one below another with a pattern.

    The tiles start `shift_px` above the origin, so that the pattern can move with the rock.
    """
    if not boxes:
        return
    inside, rows = QPainterPath(), set[int]()
    inside.setFillRule(Qt.FillRule.WindingFill)
    shift_px %= tile_px
    for box in boxes:
        inside.addRect(box)
        rows.update(range(math.floor((box.top() + shift_px) / tile_px), math.ceil((box.bottom() + shift_px) / tile_px)))
    lefts_px = boxes[0].left() + np.arange(0, boxes[0].width(), tile_px)
    tops_px = np.array(sorted(rows)) * tile_px - shift_px
    lines = _tile_lines(pattern) * tile_px
    x_px, y_px = lefts_px[:, None, None] + lines[..., 0], tops_px[:, None, None, None] + lines[..., 1]
    path = path_through(x_px, y_px, np.array([True, False]))
    painter.save()
    painter.setClipPath(inside, Qt.ClipOperation.IntersectClip)
    painter.strokePath(path, pen)
    painter.restore()


def pattern_pen(fill: QColor, line_px: float) -> QPen:
    """A pen that shows on this fill."""
    return QPen(PATTERN_INK if fill.lightness() > 90 else QColor("white"), line_px, c=Qt.PenCapStyle.RoundCap)


def draw_pattern_sample(pattern: str, colour: str, painter: QPainter, box: QRectF) -> None:
    """Draw a pattern on its fill, for a legend."""
    painter.fillRect(box, QColor(colour))
    draw_pattern(painter, pattern, [box], box.height(), pattern_pen(QColor(colour), box.height() / 18), -box.top())
    painter.setPen(QPen(PATTERN_INK, box.height() / 18))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def _rock_word(text: str) -> re.Match[str] | None:
    """The first rock that is named in capitals, or else the first in any case."""
    found = list(_ROCK_WORD.finditer(text))
    return next((word for word in found if word[0].isupper()), found[0] if found else None)


@lru_cache(maxsize=4096)
def _named_in(text: str) -> tuple[str, str] | None:
    found = _rock_word(text)
    return list(_ROCKS.values())[int(found.lastgroup[1:])] if found and found.lastgroup else None


@cache
def _tile_lines(pattern: str) -> Floats:
    """[lines, 2 ends, (x, y)] in a tile of side 1."""
    polylines = (np.array(line.split(), float).reshape(-1, 2) for line in _TILES[pattern].split(","))
    return np.array([ends for points in polylines for ends in pairwise(points)]) / _TILE_SIDE
