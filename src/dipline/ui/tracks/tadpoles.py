"""Tadpoles: the head lies at the dip, and the tail points down dip, with north or high side at the top."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPaintEngine, QPainter, QPen

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_label
from dipline.picks import Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone
from dipline.session.session import Change
from dipline.structure import without_structural_dip
from dipline.ui import theme
from dipline.ui.tracks.base import Track
from dipline.ui.tracks.headers import Header
from dipline.ui.view_model import WellViewModel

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
        painter.setPen(QPen(colour if dip_deg in DIP_MARKS_DEG else theme.translucent(colour, 90), line_px))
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


class TadpoleTrack(Track):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._held: tuple[float, float, bool, Tadpoles, Floats] | None = None
        self.setFixedWidth(112)
        self.setToolTip("The head lies at the dip, and the tail points down dip. Proposals are hollow.")
        view_model.changed.connect(self._on_change)

    @property
    def scale(self) -> DipScale:
        return DipScale(QRectF(self.rect()), self.viewport.top_m, self.viewport.m_per_px)

    @property
    def true_dips(self) -> bool:
        return shows_true_dips(self.view_model.session.geometry, self.view_model.session.rows)

    @property
    def zones(self) -> Sequence[DipZone]:
        """Those whose dip is being removed."""
        return (
            self.view_model.session.interpretation.zones
            if self.view_model.display.remove_dip and self.true_dips
            else ()
        )

    def in_sight(self) -> tuple[Tadpoles, int]:
        """The tadpoles on screen, and how many more picks there have no dip of this kind."""
        viewport, session, zones = self.viewport, self.view_model.session, self.zones
        reach_m = self.scale.tail_px * viewport.m_per_px
        top_m, bottom_m = viewport.top_m - reach_m, viewport.depth_at(self.height()) + reach_m
        held = self._held
        if held is None or top_m < held[0] or bottom_m > held[1] or held[2] != bool(zones):
            # Only the picks near the view are worked on, so an edit costs the same in a long well as in a short one.
            ends_m = top_m - viewport.length_m / 2, bottom_m + viewport.length_m / 2
            near = session.rows[slice(*np.searchsorted(session.rows.depth_m, ends_m))]
            every = Tadpoles.of(near, session.classes, self.true_dips, zones)
            standing, known = near.status < Status.REJECTED, np.isfinite(every.dip_deg)
            held = self._held = (
                *ends_m,
                bool(zones),
                every[np.flatnonzero(standing & known)],
                near.depth_m[standing & ~known],
            )
        return held[3].between(top_m, bottom_m), int(np.diff(np.searchsorted(held[4], [top_m, bottom_m]))[0])

    @property
    def north_text(self) -> str:
        """Which north an upward tail points to. It stands under the header, which is too narrow for it."""
        north = self.view_model.session.geometry.orientation.true_azimuth_north
        return f"↑ {north_label(north)}" if self.true_dips else ""

    def draw(self, painter: QPainter) -> None:
        scale, palette = self.scale, self.palette()
        paper = palette.base().color()
        painter.fillRect(self.rect(), paper)
        for zone in self.zones:
            painter.fillRect(self.band(zone.top_m, zone.bottom_m), theme.translucent(theme.TO_DO, 36))
        draw_dip_grid(painter, scale, palette.mid().color(), 0)
        if self.view_model.picks_hidden:
            return
        self.draw_selected_span(painter)
        tadpoles, unknown = self.in_sight()
        if len(tadpoles) <= _MOST_SMOOTH or painter.paintEngine().type() != QPaintEngine.Type.Raster:
            draw_tadpoles(painter, scale, tadpoles, paper, 0)
        else:
            _stamp(painter, scale, tadpoles, [_ink(colour, paper) for colour in tadpoles.colours])
        self._draw_selection(painter, scale, tadpoles)
        if self.north_text:
            painter.setPen(palette.placeholderText().color())
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            painter.drawText(self.rect().adjusted(0, 1, -3, 0), corner, self.north_text)
        if unknown:
            painter.setPen(palette.brightText().color())
            flags = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect(), flags, f"{unknown:,} here with no true dip")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = (
            event.button() == Qt.MouseButton.LeftButton and not self._selecting and not self.view_model.picks_hidden
        )
        super().mouseReleaseEvent(event)
        if not clicked:
            return
        (tadpoles, _), scale, session = self.in_sight(), self.scale, self.view_model.session
        point = event.position()
        distance_px = np.hypot(scale.x_of(tadpoles.dip_deg) - point.x(), scale.y_of(tadpoles.depth_m) - point.y())
        nearest = tadpoles.id[[distance_px.argmin()]] if (distance_px <= _CLICK_PX).any() else tadpoles.id[:0]
        adding = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
        session.select(np.setxor1d(session.selected, nearest) if adding else nearest)

    def _draw_selection(self, painter: QPainter, scale: DipScale, tadpoles: Tadpoles) -> None:
        if not len(selected := self.view_model.session.selected):
            return
        chosen, ink = tadpoles[np.flatnonzero(np.isin(tadpoles.id, selected))], self.palette().text().color()
        if len(chosen) > _MOST_SMOOTH:
            _stamp(painter, scale, chosen, [ink] * len(chosen.colours))
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(ink, 1.6 if len(chosen) <= 3 else 0))
        for x_px, y_px in zip(scale.x_of(chosen.dip_deg).tolist(), scale.y_of(chosen.depth_m).tolist(), strict=True):
            painter.drawEllipse(QPointF(x_px, y_px), 2 * scale.head_px, 2 * scale.head_px)

    def _on_change(self, change: Change) -> None:
        if Change.PICKS in change:
            self._held = None
        self.update()


class TadpoleHeader(Header):
    def __init__(self, track: TadpoleTrack) -> None:
        super().__init__(track.view_model, self._title)
        self._track = track
        track.view_model.changed.connect(lambda: self.update())

    def marks(self) -> list[tuple[float, str]]:
        x_px = self._track.scale.x_of(np.array(DIP_MARKS_DEG, float)).tolist()
        return list(zip(x_px, map(str, DIP_MARKS_DEG), strict=True))

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        view_model, removing = self.view_model, self.view_model.display.remove_dip
        if not view_model.session.interpretation.zones or not self._track.true_dips:
            return []
        return [
            ("Remove each zone's structural dip", removing, partial(view_model.change_display, remove_dip=not removing))
        ]

    def _title(self) -> str:
        if self._track.zones:
            return "Dip removed"
        return "True dip" if self._track.true_dips else "Apparent dip"
