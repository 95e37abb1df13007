"""The tadpole track: the head lies at the dip, and the tail points down dip, with north or high side at the top."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.geometry.orientation import north_label
from dipline.layout.settings import setting
from dipline.picks import Angles, Picks, Status
from dipline.picks.classes import PickClass
from dipline.picks.groupings import DipZone
from dipline.plotting import colours
from dipline.plotting.figures.drawing import draw_symbols
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.chosen_picks import DipsPainter, picks_between
from dipline.plotting.tracks.class_marks import draw_class_symbols, outline_colour, symbols_legend
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, NearViewCache, ScaleMark, TrackStyle
from dipline.plotting.tracks.picks import class_numbers
from dipline.plotting.tracks.strokes import draw_grid
from dipline.plotting.tracks.text_lines import draw_foot_note
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure import without_structural_dip

_LABELLED_DIPS_DEG = (0, 30, 60, 90)
_TAIL_IN_HEAD_RADII, _PRINTED_TAIL_IN_HEAD_RADII = 3.6, 4.4
# With more than these on screen, tadpoles are stamped pixel by pixel, and then lose their tails: curves take too long.
_MOST_SMOOTH = 70
_MOST_TAILS = 1200
# The pixels of a stamp, as (right, down) from its centre.
_DOT = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])


@dataclass(frozen=True, eq=False)
class Tadpoles:
    """Picks by depth. (`east`, `north`) is the direction of a tail. A dip that is not known is NaN."""

    id: Ints
    depth_m: Floats
    dip_deg: Floats
    east: Floats
    north: Floats
    proposed: Bools
    class_number: Ints

    @classmethod
    def of(cls, picks: Picks, classes: Sequence[PickClass], angles: Angles) -> Self:
        dip_deg, azimuth_deg = picks.angles(angles)
        azimuth = np.radians(azimuth_deg, dtype=np.float32)
        proposed = picks.status == Status.PROPOSED.value
        numbers = class_numbers(picks.class_name.tolist(), classes)
        return cls(picks.id, picks.depth_m, dip_deg, np.sin(azimuth), np.cos(azimuth), proposed, numbers)

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, rows: Ints | slice) -> "Tadpoles":
        return Tadpoles(**{name: column[rows] for name, column in vars(self).items()})


class TadpolesInView(NamedTuple):
    """The tadpoles that can be drawn, and the depths of the picks that have no dip of their kind."""

    tadpoles: Tadpoles
    unknown_m: Floats

    def between(self, top_m: float, bottom_m: float) -> "TadpolesInView":
        known = slice(*np.searchsorted(self.tadpoles.depth_m, [top_m, bottom_m]))
        unknown = slice(*np.searchsorted(self.unknown_m, [top_m, bottom_m]))
        return TadpolesInView(self.tadpoles[known], self.unknown_m[unknown])


@dataclass(frozen=True)
class DipScale:
    """Where dips and depths lie in a tadpole track. Its side margins are as wide as a tail is long."""

    transform: TrackTransform
    style: TrackStyle

    @property
    def tail_px(self) -> float:
        radii = _PRINTED_TAIL_IN_HEAD_RADII if self.style.on_paper else _TAIL_IN_HEAD_RADII
        return radii * self.style.tadpole_head_px

    def x_of(self, dip_deg: Floats) -> Floats:
        px_per_deg = (self.transform.width_px - 2 * self.tail_px) / 90
        return self.tail_px + dip_deg * px_per_deg

    def y_of(self, depth_m: Floats) -> Floats:
        return self.transform.ys_of(depth_m)

    def heads_px(self, tadpoles: Tadpoles) -> Floats:
        """[tadpoles, (x, y)]."""
        return np.column_stack([self.x_of(tadpoles.dip_deg), self.y_of(tadpoles.depth_m)])


@dataclass(frozen=True)
class TadpolePainter(DipsPainter):
    """A head has its class's symbol. `remove_dip` takes each zone's structural dip out of its picks."""

    remove_dip: bool = setting("Remove each zone's structural dip", False)
    _near: NearViewCache[TadpolesInView] = field(default_factory=NearViewCache, init=False, compare=False, repr=False)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        title = f"{self.angles(well).capitalize()} dip"
        if self.removed_zones(well):
            title = "Untilted"
        notes = [self.choice_text]
        if style.on_paper:
            title += ", °"
            notes.append(north_text(well) if self.angles(well) == "true" else "")
        x_px = DipScale(transform, style).x_of(np.array(_LABELLED_DIPS_DEG, float)).tolist()
        marks = [ScaleMark(x, str(dip_deg)) for x, dip_deg in zip(x_px, _LABELLED_DIPS_DEG, strict=True)]
        return Heading(title, marks, [HeadingScale(note) for note in notes if note])

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        picks = picks_between(well, transform.top_m, transform.bottom_m)
        return symbols_legend(picks.where(self.chosen(picks, well)), well.classes)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        scale = DipScale(transform, style)
        self.paint_grid(painter, well, scale)
        tadpoles, unknown_m = self.in_view(well, scale)
        draw_tadpoles(painter, scale, tadpoles, well.classes)
        if count := len(unknown_m):
            draw_foot_note(painter, transform, style, f"{count:,} here with no true dip", f"{count:,}: no true dip")

    def paint_grid(self, painter: QPainter, well: WellSnapshot, scale: DipScale) -> None:
        """Draw a line for every 10° of dip, and tint the zones whose dip is removed."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for zone in self.removed_zones(well):
            painter.fillRect(scale.transform.band(zone.top_m, zone.bottom_m), colours.translucent(colours.TO_DO, 36))
        places_px = scale.x_of(np.arange(0.0, 91, 10))
        draw_grid(painter, scale.transform, scale.style, places_px[::3], np.delete(places_px, np.s_[::3]))

    def removed_zones(self, well: WellSnapshot) -> Sequence[DipZone]:
        return well.interpretation.zones if self.remove_dip and self.angles(well) == "true" else ()

    def in_view(self, well: WellSnapshot, scale: DipScale) -> TadpolesInView:
        """The tadpoles in the track. On a screen that includes those outside it whose tails may reach in."""
        transform = scale.transform
        reach_m = 0.0 if scale.style.on_paper else scale.tail_px * transform.m_per_px
        top_m, bottom_m = transform.top_m - reach_m, transform.bottom_m + reach_m
        near = self._near.get(well, top_m, bottom_m, lambda picks: self._tadpoles_of(picks, well))
        return near.between(top_m, bottom_m)

    def reference_in_view(self, well: WellSnapshot, reference: Picks, scale: DipScale) -> Tadpoles:
        """Those of a reference, by depth and on the well's `image`, that have the kind of dip which the track shows."""
        first, stop = reference.depth_m.searchsorted((scale.transform.top_m, scale.transform.bottom_m))
        return self._tadpoles_of(reference[first:stop], well).tadpoles

    def _tadpoles_of(self, picks: Picks, well: WellSnapshot) -> TadpolesInView:
        standing = self.chosen(picks, well)
        if zones := self.removed_zones(well):
            picks = without_structural_dip(picks, zones)
        every = Tadpoles.of(picks, well.classes, self.angles(well))
        known = np.isfinite(every.dip_deg)
        return TadpolesInView(every[np.flatnonzero(standing & known)], picks.depth_m[standing & ~known])


def north_text(well: WellSnapshot) -> str:
    """Which north an upward tail points to, where dips are true."""
    return north_label(well.geometry.orientation.true_azimuth_north)


def draw_tadpoles(painter: QPainter, scale: DipScale, tadpoles: Tadpoles, classes: Sequence[PickClass]) -> None:
    """Draw tadpoles whose dips are known, in their classes' colours. A proposal is hollow."""
    fills = [QColor(pick_class.colour) for pick_class in classes]
    outlines = [outline_colour(pick_class, scale.style.colours) for pick_class in classes]
    if len(tadpoles) > _MOST_SMOOTH and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        _stamp(painter, scale, tadpoles, np.array([colour.rgba() for colour in outlines])[tadpoles.class_number])
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    radius_px, background = scale.style.tadpole_head_px, QColor(scale.style.colours.background)
    heads = scale.heads_px(tadpoles)
    tips = heads + scale.tail_px * np.column_stack([tadpoles.east, -tadpoles.north])
    tails = np.hstack([heads, tips])
    for number in np.unique(tadpoles.class_number).tolist():
        of_class = tadpoles.class_number == number
        pen = QPen(outlines[number], scale.style.line_px)
        painter.setPen(QPen(outlines[number], 1.4 * scale.style.line_px, c=Qt.PenCapStyle.FlatCap))
        painter.drawLines([QLineF(*tail) for tail in tails[of_class].tolist()])
        for chosen, fill in ((tadpoles.proposed, background), (~tadpoles.proposed, fills[number])):
            draw_class_symbols(painter, heads[of_class & chosen], number, fill, pen, radius_px)


def draw_reference_tadpoles(painter: QPainter, scale: DipScale, tadpoles: Tadpoles) -> None:
    """Draw a reference's tadpoles as open diamonds, large enough to frame the head of a pick that agrees."""
    colour = scale.style.colours.line(colours.REFERENCE.name())
    if len(tadpoles) > _MOST_SMOOTH and painter.paintEngine().type() == QPaintEngine.Type.Raster:
        _stamp(painter, scale, tadpoles, np.full(len(tadpoles), colour.rgba()))
        return
    heads = scale.heads_px(tadpoles)[:, None]
    radius_px = 1.9 * scale.style.tadpole_head_px
    corners = heads + radius_px * np.array([(0, -1), (1, 0), (0, 1), (-1, 0), (0, -1)])
    directions = np.column_stack([tadpoles.east, -tadpoles.north])[:, None]
    edge_px = radius_px / np.abs(directions).sum(2, keepdims=True)
    points = np.concatenate([corners, heads + edge_px * directions, heads + 1.2 * scale.tail_px * directions], axis=1)
    joins_next = np.array([True, True, True, True, False, True, False])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path_through(points[..., 0], points[..., 1], joins_next), QPen(colour, scale.style.line_px))


def draw_selected_tadpoles(painter: QPainter, scale: DipScale, selected: Tadpoles) -> None:
    """Ring the tadpoles, or recolour them if there are too many for rings."""
    colour = QColor(scale.style.colours.text)
    if len(selected) > _MOST_SMOOTH:
        _stamp(painter, scale, selected, np.full(len(selected), colour.rgba()))
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 1.6 if len(selected) <= 3 else 0))
    radius_px = 2 * scale.style.tadpole_head_px
    for x_px, y_px in scale.heads_px(selected).tolist():
        painter.drawEllipse(QPointF(x_px, y_px), radius_px, radius_px)


def _stamp(painter: QPainter, scale: DipScale, tadpoles: Tadpoles, rgba: Ints) -> None:
    """Draw the tadpoles by setting pixels, each in its own colour."""
    margin = round(2 * scale.tail_px) + 2
    width = round(scale.transform.width_px)
    height = round(scale.transform.height_px) + 2 * margin
    pixels = np.zeros(height * width, np.uint32)
    shades = rgba.astype(np.uint32)
    head_rows = (scale.y_of(tadpoles.depth_m) + margin).astype(np.intp)
    centres = head_rows * width + scale.x_of(tadpoles.dip_deg).astype(np.intp)
    with_tails = len(tadpoles) <= _MOST_TAILS
    if with_tails:
        along_tail_px = np.arange(3, round(scale.tail_px) - 1)[:, None]
        down = np.rint(along_tail_px * -tadpoles.north).astype(np.intp)
        right = np.rint(along_tail_px * tadpoles.east).astype(np.intp)
        pixels[centres + down * width + right] = shades
    looks = 2 * tadpoles.class_number * with_tails + tadpoles.proposed
    for look in np.flatnonzero(np.bincount(looks)).tolist():
        number, hollow = divmod(look, 2)
        shape = _symbol_pixels(number, bool(hollow)) if with_tails else _DOT[: 1 if hollow else None]
        rows = np.flatnonzero(looks == look)
        offsets = shape[:, 1] * width + shape[:, 0]
        pixels[centres[rows] + offsets[:, None]] = shades[rows]
    painter.drawImage(0, -margin, QImage(pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied))


@cache
def _symbol_pixels(class_number: int, hollow: bool) -> Ints:
    """[pixels, (right, down)] of a class's symbol at the size of a stamp."""
    reach = 4
    picture = QImage(2 * reach + 1, 2 * reach + 1, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(0)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else Qt.BrushStyle.SolidPattern)
        draw_symbols(painter, np.full((1, 2), reach + 0.5), class_number, 2.1)
    opacity = np.frombuffer(picture.constBits(), np.uint32).reshape(picture.height(), -1) >> 24
    return np.argwhere(opacity > 110)[:, ::-1] - reach
