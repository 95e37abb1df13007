"""Tadpoles."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone
from dipline.plotting import colours
from dipline.structure import without_structural_dip

DIP_MARKS_DEG = (0, 30, 60, 90)
_HEAD_PX = 3.2
_TAIL_HEADS = 3.6
_CLICK_PX = 9
# With more than these in view, tadpoles are stamped pixel by pixel, and then lose their tails: curves would take long.
_MOST_SMOOTH = 70
_MOST_TAILS = 1200
_DISC = np.array([(x, y) for x in range(-2, 3) for y in range(-2, 3) if abs(x * y) < 4])
_RING = _DISC[np.abs(_DISC).max(1) == 2]
_DOT = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])


def shows_true_dips(geometry: LogGeometry, picks: Picks) -> bool:
    """True and apparent dips never share a track. A log that is oriented but has no true dip at all shows apparent."""
    return geometry.orientation.lacks is None and (not len(picks) or picks.has("true"))


@dataclass(frozen=True, eq=False)
class Tadpoles:
    """Picks by depth. `kind` is the place of each one's class in `colours`. A dip that is not known is NaN."""

    id: Ints
    depth_m: Floats
    dip_deg: Floats
    east: Floats
    north: Floats
    proposed: Bools
    kind: Ints
    colours: Sequence[QColor]

    @classmethod
    def of(cls, picks: Picks, classes: Sequence[PickClass], true: bool, zones: Sequence[DipZone] = ()) -> Self:
        """`zones` are those whose structural dip is to be removed."""
        picks = without_structural_dip(picks, zones) if zones else picks
        dip_deg, azimuth_deg = picks.angles("true" if true else "apparent")
        places = {known.name: place for place, known in enumerate(classes)}
        kind = np.fromiter(map(places.get, picks.class_name.tolist(), repeat(0)), np.int64, len(picks))
        azimuth, proposed = np.radians(azimuth_deg, dtype=np.float32), picks.status == Status.PROPOSED
        colours = [QColor(known.colour) for known in classes]
        return cls(picks.id, picks.depth_m, dip_deg, np.sin(azimuth), np.cos(azimuth), proposed, kind, colours)

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: Ints | slice) -> "Tadpoles":
        return Tadpoles(**{name: part if name == "colours" else part[rows] for name, part in vars(self).items()})

    def between(self, top_m: float, bottom_m: float) -> "Tadpoles":
        return self[slice(*np.searchsorted(self.depth_m, [top_m, bottom_m]))]


@dataclass(frozen=True)
class DipScale:
    """A track of tadpoles. Its margins are as wide as a tail."""

    box: QRectF
    top_m: float
    m_per_px: float
    head_px: float = _HEAD_PX

    @property
    def tail_px(self) -> float:
        return _TAIL_HEADS * self.head_px

    def x_of(self, dip_deg: Floats) -> Floats:
        return self.box.left() + self.tail_px + dip_deg * ((self.box.width() - 2 * self.tail_px) / 90)

    def y_of(self, depth_m: Floats) -> Floats:
        return self.box.top() + (depth_m - self.top_m) / self.m_per_px


def draw_dip_grid(painter: QPainter, scale: DipScale, colour: QColor, line_px: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for dip_deg, x_px in zip(range(0, 91, 10), scale.x_of(np.arange(0.0, 91, 10)).tolist(), strict=True):
        painter.setPen(QPen(colour if dip_deg in DIP_MARKS_DEG else colours.translucent(colour, 90), line_px))
        painter.drawLine(QLineF(x_px, scale.box.top(), x_px, scale.box.bottom()))


def draw_tadpoles(painter: QPainter, scale: DipScale, tadpoles: Tadpoles, paper: QColor, line_px: float) -> None:
    """A proposal is hollow. Every dip must be known."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    heads = np.column_stack([scale.x_of(tadpoles.dip_deg), scale.y_of(tadpoles.depth_m)])
    tails = np.hstack([heads, heads + scale.tail_px * np.column_stack([tadpoles.east, -tadpoles.north])])
    for kind in np.unique(tadpoles.kind).tolist():
        own, colour = tadpoles.kind == kind, tadpoles.colours[kind]
        painter.setPen(QPen(_ink(colour, paper), line_px))
        painter.drawLines([QLineF(*tail) for tail in tails[own].tolist()])
        for chosen, fill in ((own & tadpoles.proposed, paper), (own & ~tadpoles.proposed, colour)):
            painter.setBrush(fill)
            for x_px, y_px in heads[chosen].tolist():
                painter.drawEllipse(QPointF(x_px, y_px), scale.head_px, scale.head_px)
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _ink(colour: QColor, paper: QColor) -> QColor:
    return colour.darker(145) if paper.lightness() > 127 else colour


def _stamp(painter: QPainter, scale: DipScale, tadpoles: Tadpoles, inks: Sequence[QColor]) -> None:
    margin = round(2 * scale.tail_px) + 2
    width, height = round(scale.box.width()), round(scale.box.height()) + 2 * margin
    pixels = np.zeros(height * width, np.uint32)
    cells = (scale.y_of(tadpoles.depth_m) + margin).astype(np.intp) * width + scale.x_of(tadpoles.dip_deg).astype(
        np.intp
    )
    shades = np.array([ink.rgba() for ink in inks], np.uint32)[tadpoles.kind]
    if tailed := len(tadpoles) <= _MOST_TAILS:
        along_px = np.arange(3, 9)[:, None]
        down, right = (np.rint(along_px * part).astype(np.intp) for part in (-tadpoles.north, tadpoles.east))
        pixels[cells + down * width + right] = shades
    hollow, filled = (_RING, _DISC) if tailed else (_DOT[:1], _DOT)
    for chosen, shape in ((tadpoles.proposed, hollow), (~tadpoles.proposed, filled)):
        rows = np.flatnonzero(chosen)
        pixels[cells[rows] + (shape @ [1, width])[:, None]] = shades[rows]
    painter.drawImage(0, -margin, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied))
