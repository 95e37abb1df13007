"""The track of labelled picks. A label starts with the pick's depth, by which a table of structures lists it."""

import math
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from dipline.geometry.arrays import Floats, Ints
from dipline.layout.settings import setting
from dipline.picks import Picks, Status
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.chosen_picks import DipsPainter, picks_between
from dipline.plotting.tracks.class_marks import symbols_legend
from dipline.plotting.tracks.label_drawing import SYMBOL_LINES, PickLabel, draw_labels
from dipline.plotting.tracks.label_places import most_telling, spread_tops_px
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, NearViewCache, TrackStyle
from dipline.plotting.tracks.picks import class_numbers
from dipline.plotting.tracks.text_lines import draw_left_out_note, smaller
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure import set_members
from dipline.text_table import UNDEFINED
from dipline.units import in_unit

_LEADER_LINES = 1.1
_MOST_LINES = 3
_FULLEST = 0.85
_SEPARATOR = "  "
_CODE_GAP = "\u00a0"
_MORE = "…"
_INDENT = "  "
_DIGIT_SPACE = "\u2007"


class _NearPicks(NamedTuple):
    """The chosen picks near the view, and each one's lines of text as they are found, by row and room."""

    picks: Picks
    class_number: Ints
    set_number: Ints
    importance: Floats
    lines: dict[tuple[int, float, int], list[str]]


class PlacedLabels(NamedTuple):
    """Labels from the top down, and the depths of the picks for which there was no room."""

    rows: Ints
    depth_m: Floats
    tops_px: Floats
    lines: list[list[str]]
    left_out_m: Floats


@dataclass(frozen=True)
class LabelPainter(DipsPainter):
    """Labels never overlap. Where there are too many, faults and the widest fractures keep theirs."""

    with_aperture: bool = setting("Give the aperture", True)
    with_set: bool = setting("Give the set", True)
    with_attributes: bool = setting("Give logged attributes", True)
    attributes: tuple[str, ...] = setting("Attributes", (), names="attribute", empty="all")
    with_class: bool = setting("Name the class", True)
    _near: NearViewCache[_NearPicks] = field(default_factory=NearViewCache, init=False, compare=False, repr=False)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        title = f"Structures: {self.choice_text}" if self.choice_text else "Structures"
        lines = [f"depth, {well.geometry.depth_unit}", f"{self.angles(well)} dip/azimuth"]
        return Heading(title, scales=[HeadingScale(line) for line in lines])

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        picks = picks_between(well, transform.top_m, transform.bottom_m)
        return symbols_legend(picks.where(self.chosen(picks, well)), well.classes)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        painter.save()
        painter.setFont(smaller(painter.font()))
        metrics = QFontMetricsF(painter.font(), painter.device())
        labels, line_px = self.placed(well, transform, metrics), metrics.height()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        _draw_leaders(painter, labels, transform, style, line_px)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        near = self._near_picks(well, transform)
        numbers = near.class_number[labels.rows].tolist()
        proposed = (near.picks.status[labels.rows] == Status.PROPOSED.value).tolist()
        drawn = [
            PickLabel(tuple(lines), number, well.classes[number], is_proposed)
            for lines, number, is_proposed in zip(labels.lines, numbers, proposed, strict=True)
        ]
        draw_labels(painter, drawn, _LEADER_LINES * line_px, labels.tops_px.tolist(), style)
        if len(labels.left_out_m):
            draw_left_out_note(painter, transform, style, len(labels.left_out_m))
        painter.restore()

    def placed(self, well: WellSnapshot, transform: TrackTransform, metrics: QFontMetricsF) -> PlacedLabels:
        """The labels of the picks at the track's depths, each on as many lines as it needs and there is room for."""
        near, line_px = self._near_picks(well, transform), metrics.height()
        depth_m = near.picks.depth_m
        in_view = np.arange(*depth_m.searchsorted((transform.top_m, transform.bottom_m)))
        room_lines = math.floor(transform.height_px / line_px)
        rows = in_view
        if len(in_view) > room_lines:
            room_lines = max(room_lines - 1, 0)  # the last line says how many are left out
            rows = in_view[
                most_telling(depth_m[in_view], near.importance[in_view], line_px * transform.m_per_px, room_lines)
            ]
        width_px = transform.width_px - (_LEADER_LINES + SYMBOL_LINES + 0.2) * line_px
        # A label gets more lines only where that leaves slack, so that the labels stay near their depths.
        for most_lines in range(min(_MOST_LINES, room_lines - len(rows) + 1), 0, -1):
            lines = [self._lines(near, row, well, metrics, width_px, most_lines) for row in rows.tolist()]
            if sum(map(len, lines)) <= _FULLEST * room_lines:
                break
        heights_px = line_px * np.array([len(each) for each in lines], float)
        room_px = transform.height_px if rows is in_view else room_lines * line_px
        tops_px = spread_tops_px(transform.ys_of(depth_m[rows]) - line_px / 2, heights_px, room_px)
        return PlacedLabels(rows, depth_m[rows], tops_px, lines, depth_m[np.setdiff1d(in_view, rows, True)])

    def _near_picks(self, well: WellSnapshot, transform: TrackTransform) -> _NearPicks:
        def work_out(picks: Picks) -> _NearPicks:
            picks = picks.where(self.chosen(picks, well))
            numbers = class_numbers(picks.class_name.tolist(), well.classes)
            is_fault = np.array(["fault" in each.standard_name.lower() for each in well.classes])[numbers]
            aperture_share = 1 - 1 / (1 + np.nan_to_num(picks.aperture_mm))
            importance = 8.0 * picks.interpreted + 4 * is_fault + 2 * (picks.group == "fracture") + aperture_share
            return _NearPicks(picks, numbers, set_members(picks, well.interpretation.sets), importance, {})

        return self._near.get(well, transform.top_m, transform.bottom_m, work_out)

    def _lines(
        self, near: _NearPicks, row: int, well: WellSnapshot, metrics: QFontMetricsF, width_px: float, most_lines: int
    ) -> list[str]:
        key = row, width_px, most_lines
        if key not in near.lines:
            near.lines[key] = _packed(self._parts(near, row, well), metrics, width_px, most_lines)
        return near.lines[key]

    def _parts(self, near: _NearPicks, row: int, well: WellSnapshot) -> list[str]:
        """What a label says, with what the symbol already tells at the end."""
        picks = near.picks
        dip_deg, azimuth_deg = (float(column[row]) for column in picks.angles(self.angles(well)))
        parts = [f"{in_unit(picks.depth_m[row], well.geometry.depth_unit):.2f}", UNDEFINED]
        if math.isfinite(dip_deg + azimuth_deg):
            parts[1] = f"{round(dip_deg):{_DIGIT_SPACE}>2}/{round(azimuth_deg) % 360:03d}"
        if self.with_aperture and (aperture_mm := picks.aperture_mm[row]) > 0:
            parts.append(f"{aperture_mm:.0f} mm" if aperture_mm >= 10 else f"{aperture_mm:.2g} mm")
        if self.with_set and near.set_number[row] >= 0:
            parts.append(well.interpretation.sets[near.set_number[row]].name)
        if self.with_attributes and (codes := dict(picks.attributes[row])):
            listed = [each.name for each in well.interpretation.attribute_lists]
            by_name = {name.casefold(): code for name, code in codes.items()}
            names = self.attributes or dict.fromkeys([*listed, *codes])
            # As one part, so that a description starts its own line and reads alike in every label.
            parts.append(_CODE_GAP.join(by_name[name.casefold()] for name in names if name.casefold() in by_name))
        if self.with_class:
            parts.append(picks.class_name[row])
        return [part.replace("\n", " ") for part in parts if part]


def _packed(parts: list[str], metrics: QFontMetricsF, width_px: float, most_lines: int) -> list[str]:
    """The parts on lines of this width. One that does not fit is left out whole, since half a number misleads."""

    def fits(line: list[str]) -> bool:
        return metrics.horizontalAdvance(_SEPARATOR.join(line)) <= width_px

    if fits(parts):
        return [_SEPARATOR.join(parts)]
    lines: list[list[str]] = [[]]
    for part in chain.from_iterable([each] if fits([_INDENT + each]) else each.split(_CODE_GAP) for each in parts):
        if fits([*lines[-1], part]):
            lines[-1].append(part)
        elif lines[-1] and len(lines) < most_lines and fits([_INDENT + part]):
            lines.append([_INDENT + part])
        else:
            # The depth and the dip stay, even where that leaves no room for the sign.
            while len(lines[-1]) > (2 if len(lines) == 1 else 0) and not fits([*lines[-1], _MORE]):
                lines[-1].pop()
            if fits([*lines[-1], _MORE]):
                lines[-1].append(_MORE)
            break
    return [_SEPARATOR.join(line).replace(_SEPARATOR + _MORE, " " + _MORE) for line in lines]


def _draw_leaders(
    painter: QPainter, labels: PlacedLabels, transform: TrackTransform, style: TrackStyle, line_px: float
) -> None:
    """Join each label to its depth at the left edge. A pick without a label keeps a tick there."""
    pen = QPen(QColor(style.colours.quiet), 0.7 * style.line_px)
    at_px, label_px = transform.ys_of(labels.depth_m), labels.tops_px + line_px / 2
    x_px = _LEADER_LINES * line_px * np.array([0, 0.2, 0.85, 1.1])
    y_px = np.column_stack([at_px, at_px, label_px, label_px])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.strokePath(path_through(x_px, y_px, np.array([True, True, True, False])), pen)
    ticks_px = np.unique(np.rint(transform.ys_of(labels.left_out_m)))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.strokePath(path_through(x_px[:2], ticks_px[:, None], np.array([True, False])), pen)
