"""The track of what is logged by depth: lithology, formation tops, comments and crushed zones."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.geometry.intervals import SLIVER_M
from dipline.layout.settings import setting
from dipline.picks.logged_intervals import LoggedInterval
from dipline.plotting.colours import PAPER
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.crushed import CRUSHED_NAME, column_box, draw_crushed, spans_in_track
from dipline.plotting.tracks.label_places import most_telling, spread_tops_px
from dipline.plotting.tracks.painter import Heading, LegendLine, TrackPainter, TrackStyle
from dipline.plotting.tracks.rock_patterns import (
    CRUSHED,
    PATTERN_INK,
    draw_pattern,
    draw_pattern_sample,
    ornaments,
    pattern_pen,
    rock_name,
)
from dipline.plotting.tracks.text_lines import (
    condensed,
    draw_left_out_note,
    lines_of,
    shortened,
    smaller,
    unbreakable_parts,
)
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.well_cache import WholeWellCache

# In lines of text.
_COLUMN_LINES = 1.8
_GUTTER_LINES = 0.6
_LEAST_TEXT_LINES = 4.0
_TILE_LINES = 1.2
_LONGEST_NAME = 44
_IMPORTANCE = {"top": 2.0, "lithology": 1.0, "comment": 0.0}
_TITLES = {"lithology": "Lithology", "top": "Tops", "comment": "Comments", "": "Crushed"}


class PlacedText(NamedTuple):
    interval: LoggedInterval
    top_px: float
    lines: Sequence[str]
    font: QFont


@dataclass(frozen=True)
class LoggedIntervalPainter(TrackPainter):
    """Ornaments fill a column at the left, and texts stand beside it. A narrow track has only the column."""

    lithology: bool = setting("Lithology", True)
    tops: bool = setting("Tops", True)
    comments: bool = setting("Comments", True)
    crushed: bool = setting("Crushed zones", True)
    shows_picks: ClassVar[bool] = False
    _logged: WholeWellCache["_Logged"] = field(default_factory=WholeWellCache, init=False, compare=False, repr=False)

    def lacks(self, well: WellSnapshot) -> str:
        if self._of(well).intervals or len(self._crushed_m(well)):
            return ""
        wanted = {"lithology": self.lithology, "tops": self.tops, "comments": self.comments}
        names = [name for name, shown in wanted.items() if shown] or ["crushed zones"]
        return f"The well has no {' or '.join(names) if len(names) < len(wanted) else 'logged intervals'}"

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        kinds = self._of(well).kinds
        return Heading("Geology" if len(kinds) > 1 else _TITLES[next(iter(kinds), "")])

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        painter.save()
        painter.setFont(smaller(painter.font()))
        line_px = QFontMetricsF(painter.font(), painter.device()).height()
        column_px = self._column_px(well, transform, line_px)
        in_view = self._of(well).in_view(transform)
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, style.on_paper)
        _draw_lithology(painter, in_view, self._of(well).ornament_of, transform, column_px, style)
        draw_crushed(painter, self._crushed_m(well), transform, column_px, style)
        painter.setPen(QPen(QColor(style.colours.text), max(2 * style.line_px, 2), c=Qt.PenCapStyle.FlatCap))
        tops_px = {transform.y_of(each.top_m) for each in in_view if each.kind == "top"}
        painter.drawLines([QLineF(0, y_px, column_px + _GUTTER_LINES * line_px / 2, y_px) for y_px in tops_px])
        if column_px < transform.width_px:
            carried_on = self._of(well).formation_carried_on(transform) if style.on_paper else []
            metrics = QFontMetricsF(painter.font(), painter.device())
            texts = self.placed(well, transform, painter.font(), metrics, carried_on)
            _draw_texts(painter, texts, transform, column_px, style)
            if left_out := len(carried_on) + len(in_view) - len(texts):
                draw_left_out_note(painter, transform, style, left_out)
        painter.restore()

    def placed(
        self,
        well: WellSnapshot,
        transform: TrackTransform,
        font: QFont,
        metrics: QFontMetricsF,
        first: Sequence[LoggedInterval] = (),
    ) -> list[PlacedText]:
        """The texts from the top down, after those of `first`.

        With too little room the longest are cut short, and then some are left out.
        """
        line_px, in_view = metrics.height(), [*first, *self._of(well).in_view(transform)]
        room_lines = math.floor(transform.height_px / line_px)
        depth_m = np.array([max(each.top_m, transform.top_m) for each in in_view])
        if len(in_view) > room_lines:
            room_lines = max(room_lines - 1, 0)
            importance = np.array([_IMPORTANCE[each.kind] for each in in_view])
            kept = most_telling(depth_m, importance, line_px * transform.m_per_px, room_lines)
            in_view, depth_m = [in_view[row] for row in kept], depth_m[kept]
        width_px = transform.width_px - self._column_px(well, transform, line_px) - (_GUTTER_LINES + 0.1) * line_px
        font_of = _fonts(font)
        fonts = [condensed(font_of[each.kind], width_px, *unbreakable_parts(each.text)) for each in in_view]
        lines = [lines_of(each.text, own, width_px) for each, own in zip(in_view, fonts, strict=True)]
        counts = np.array([len(each) for each in lines], int)
        most = int(min(counts.max(initial=1), max(room_lines, 1)))
        while most > 1 and np.minimum(counts, most).sum() > room_lines:
            most -= 1
        lines = [shortened(each, most, own, width_px) for each, own in zip(lines, fonts, strict=True)]
        heights_px = line_px * np.minimum(counts, most).astype(float)
        at_one_depth = np.array([each.top_m == each.bottom_m for each in in_view], bool)
        wanted_px = transform.ys_of(depth_m) - at_one_depth * line_px / 2
        tops_px = spread_tops_px(wanted_px, heights_px, room_lines * line_px).tolist()
        return [PlacedText(*each) for each in zip(in_view, tops_px, lines, fonts, strict=True)]

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        ornament_of = self._of(well).ornament_of
        rocks: dict[tuple[str, str], list[str]] = {}
        for each in self._of(well).in_view(transform):
            if each.kind == "lithology":
                rocks.setdefault(ornament_for(each, ornament_of), []).append(rock_name(each.text))
        names = {ornament: _listed(own) for ornament, own in rocks.items()}
        if len(spans_in_track(self._crushed_m(well), transform)):
            names[CRUSHED, PAPER.background] = CRUSHED_NAME
        shown = list(names.items())
        entries = [(name, QColor(colour)) for (_, colour), name in shown]
        return LegendLine("Rock", entries, [partial(draw_pattern_sample, *ornament) for ornament, _ in shown])

    def _of(self, well: WellSnapshot) -> "_Logged":
        shown = {"lithology": self.lithology, "top": self.tops, "comment": self.comments}
        return self._logged.get(
            well, lambda: _Logged(each for each in well.interpretation.intervals if shown[each.kind])
        )

    def _crushed_m(self, well: WellSnapshot) -> Floats:
        return well.placed.crushed_m if self.crushed else well.placed.crushed_m[:0]

    def _column_px(self, well: WellSnapshot, transform: TrackTransform, line_px: float) -> float:
        kinds = self._of(well).kinds
        if "lithology" not in kinds and not len(self._crushed_m(well)):
            return 0.0
        has_texts = bool(kinds) and transform.width_px >= (_COLUMN_LINES + _LEAST_TEXT_LINES) * line_px
        return _COLUMN_LINES * line_px if has_texts else transform.width_px


class _Logged:
    """The intervals that a track shows, by their tops."""

    def __init__(self, intervals: Iterable[LoggedInterval]) -> None:
        self.intervals = sorted(intervals, key=lambda each: (each.top_m, -_IMPORTANCE[each.kind]))
        self.kinds = {each.kind for each in self.intervals}
        self.ornament_of = ornaments([each.text for each in self.intervals if each.kind == "lithology"])
        self._spans_m = np.array([(each.top_m, each.bottom_m) for each in self.intervals]).reshape(-1, 2)

    def in_view(self, transform: TrackTransform) -> list[LoggedInterval]:
        tops_m, bottoms_m = self._spans_m.T
        reaches_in = (tops_m < transform.bottom_m) & ((bottoms_m > transform.top_m) | (tops_m >= transform.top_m))
        return [self.intervals[row] for row in np.flatnonzero(reaches_in).tolist()]

    def formation_carried_on(self, transform: TrackTransform) -> list[LoggedInterval]:
        """A plain text that names the formation in which a sheet begins, if its top is above the sheet."""
        above = [each for each in self.intervals if each.kind == "top" and each.top_m < transform.top_m + SLIVER_M]
        if not above or above[-1].top_m >= transform.top_m:
            return []
        return [LoggedInterval("lithology", transform.top_m, transform.bottom_m, f"{above[-1].text}, continued")]


def ornament_for(interval: LoggedInterval, ornament_of: dict[str, tuple[str, str]]) -> tuple[str, str]:
    """The pattern and the colour of a lithology."""
    pattern, usual_colour = ornament_of[interval.text]
    return pattern, interval.colour if QColor.isValidColorName(interval.colour) else usual_colour


def _listed(rocks: Sequence[str]) -> str:
    """The rocks that share an ornament, each once and as far as a legend has room."""
    distinct = {rock.casefold(): rock for rock in rocks}
    return textwrap.shorten("; ".join(distinct.values()), _LONGEST_NAME, placeholder=" …")


def _fonts(font: QFont) -> dict[str, QFont]:
    """The font of each kind of interval."""
    bold, italic = QFont(font), QFont(font)
    bold.setBold(True)
    italic.setItalic(True)
    return {"lithology": font, "top": bold, "comment": italic}


def _draw_lithology(
    painter: QPainter,
    intervals: Sequence[LoggedInterval],
    ornament_of: dict[str, tuple[str, str]],
    transform: TrackTransform,
    width_px: float,
    style: TrackStyle,
) -> None:
    boxes_by_ornament: dict[tuple[str, str], list[QRectF]] = {}
    for each in intervals:
        if each.kind == "lithology":
            box = column_box(transform, each.top_m, each.bottom_m, width_px)
            boxes_by_ornament.setdefault(ornament_for(each, ornament_of), []).append(box)
    tile_px = _TILE_LINES * painter.fontMetrics().height()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for (pattern, colour), boxes in boxes_by_ornament.items():
        fill = QColor(colour)
        for box in boxes:
            painter.fillRect(box, fill)
        draw_pattern(painter, pattern, boxes, tile_px, pattern_pen(fill, style.line_px), -transform.y_of(0))
        painter.setPen(QPen(PATTERN_INK, style.line_px))
        painter.drawRects(boxes)


def _draw_texts(
    painter: QPainter, texts: Sequence[PlacedText], transform: TrackTransform, column_px: float, style: TrackStyle
) -> None:
    """Write each text, with a line to its top. A comment on a range has a bracket along it."""
    font, metrics = painter.font(), QFontMetricsF(painter.font(), painter.device())
    line_px, ascent_px = metrics.height(), metrics.ascent()
    leader_pen, text_pen = QPen(QColor(style.colours.quiet), style.line_px), QPen(QColor(style.colours.text))
    bracket_px, left_px = column_px + 0.25 * line_px, column_px + _GUTTER_LINES * line_px
    for interval, top_px, lines, own_font in texts:
        band = transform.band(interval.top_m, interval.bottom_m)
        first_line_px = top_px + line_px / 2
        from_px = min(max(first_line_px, band.top()), band.bottom())
        painter.setPen(leader_pen)
        start_px = bracket_px if interval.kind == "comment" and band.height() else column_px
        painter.drawLine(QLineF(start_px, from_px, left_px - 0.12 * line_px, first_line_px))
        if start_px > column_px:
            ends = [(column_px, band.top()), (start_px, band.top()), (start_px, band.bottom())]
            painter.drawPolyline([QPointF(*point) for point in (*ends, (column_px, band.bottom()))])
        painter.setPen(text_pen)
        painter.setFont(own_font)
        if interval.kind == "top" and abs(first_line_px - band.top()) < line_px / 2:
            end_px = left_px + painter.fontMetrics().horizontalAdvance(f"{lines[0]} ")
            painter.fillRect(
                QRectF(end_px, band.top() - style.line_px, transform.width_px, 2 * style.line_px), text_pen.color()
            )
        for number, line in enumerate(lines):
            painter.drawText(QPointF(left_px, top_px + number * line_px + ascent_px), line)
    painter.setFont(font)
