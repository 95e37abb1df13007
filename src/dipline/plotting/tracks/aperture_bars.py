"""The aperture track: a bar for each pick whose width is known, and a cross for one that the image does not resolve."""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from dipline.geometry.arrays import Bools, Floats, Ints
from dipline.layout.settings import setting
from dipline.picks import Picks, Status
from dipline.plotting.colours import PAPER
from dipline.plotting.depth_scale import round_step
from dipline.plotting.paths import path_through
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.chosen_picks import ChosenPicksPainter, picks_between
from dipline.plotting.tracks.class_marks import outline_colour
from dipline.plotting.tracks.curve_scales import CurveScale, value_text
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, TrackStyle
from dipline.plotting.tracks.picks import class_numbers
from dipline.plotting.tracks.strokes import draw_grid
from dipline.plotting.tracks.transform import TrackTransform
from dipline.plotting.tracks.well_cache import WholeWellCache

_UNRESOLVED = "unresolved"
_USUAL_RANGE_MM = 2.0, 10.0
_PAIRS = np.array([True, False])


@dataclass(frozen=True)
class AperturePainter(ChosenPicksPainter):
    """The automatic scale holds every aperture in the well. A proposal's bar is a fine line."""

    aperture: Literal["visible", "electrical"] = setting("Aperture", "visible")
    scale: Literal["log", "linear"] = setting("Scale", "log")
    widest_mm: float | None = setting("Right edge, mm", None, limits=(0.001, 10_000), empty="automatic")
    _range_mm: WholeWellCache[tuple[float, float] | None] = field(
        default_factory=WholeWellCache, init=False, compare=False, repr=False
    )

    def lacks(self, well: WellSnapshot) -> str:
        if self._range_mm.get(well, partial(self._find_range_mm, well)) is None:
            return "No pick has an aperture" if self.aperture == "visible" else "No pick has an electrical aperture"
        return super().lacks(well)

    def scale_of(self, well: WellSnapshot) -> CurveScale:
        least_mm, most_mm = self._range_mm.get(well, partial(self._find_range_mm, well)) or _USUAL_RANGE_MM
        if self.scale == "linear":
            return CurveScale(0, self.widest_mm or round_step(most_mm))
        right_mm = self.widest_mm or 10.0 ** math.ceil(math.log10(most_mm))
        # Below the finest, so that every bar has a length.
        left_mm = 10.0 ** math.floor(math.log10(min(least_mm, right_mm) / 1.5))
        return CurveScale(left_mm, right_mm, logarithmic=True)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        scale = self.scale_of(well)
        notes = ["electrical" if self.aperture == "electrical" else "", self.choice_text, "mm"]
        lines = [HeadingScale(note) for note in notes if note]
        ends = HeadingScale("", value_text(scale.left), value_text(scale.right), QColor(style.colours.quiet))
        return Heading("Aperture", scales=[*lines, ends])

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        scale = self.scale_of(well)
        draw_grid(painter, transform, style, *(scale.shares(values) * transform.width_px for values in scale.grid()))
        picks = picks_between(well, transform.top_m, transform.bottom_m)
        chosen, widths_mm, y_px = self.chosen(picks, well), self._widths_mm(picks), transform.ys_of(picks.depth_m)
        rows = np.flatnonzero(chosen & (widths_mm > 0))
        lengths_px = scale.shares(widths_mm[rows]) * transform.width_px
        if not style.on_paper:
            longest = _longest_in_each_row(y_px[rows], lengths_px)
            rows, lengths_px = rows[longest], lengths_px[longest]
        numbers = class_numbers(picks.class_name[rows].tolist(), well.classes)
        thickness_px = np.where(picks.status[rows] == Status.PROPOSED.value, 1, max(0.8 * style.tadpole_head_px, 2))
        inks = [outline_colour(each, style.colours) for each in well.classes]
        bars = np.column_stack([y_px[rows] - thickness_px / 2, lengths_px, thickness_px])
        for number, (top_px, length_px, height_px) in zip(numbers.tolist(), bars.tolist(), strict=True):
            painter.fillRect(QRectF(0, top_px, length_px, height_px), inks[number])
        arm_px = 0.7 * style.tadpole_head_px
        crosses_px = np.unique(np.rint(y_px[chosen & self._unresolved(picks)]))
        painter.strokePath(_crosses(1.6 * arm_px, crosses_px, arm_px), QPen(QColor(style.colours.text), style.line_px))

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine | None:
        picks = picks_between(well, transform.top_m, transform.bottom_m)
        if not (self.chosen(picks, well) & self._unresolved(picks)).any():
            return None
        return LegendLine("Aperture", [("too fine or uneven to measure", QColor(PAPER.text))], [_draw_cross_sample])

    def _find_range_mm(self, well: WellSnapshot) -> tuple[float, float] | None:
        """The finest and the widest aperture in the well, or None if the track has nothing to show."""
        widths_mm = self._widths_mm(well.rows)
        widths_mm = widths_mm[(widths_mm > 0) & well.rows.standing]
        if len(widths_mm):
            return float(widths_mm.min()), float(widths_mm.max())
        return _USUAL_RANGE_MM if (self._unresolved(well.rows) & well.rows.standing).any() else None

    def _widths_mm(self, picks: Picks) -> Floats:
        return picks.aperture_mm if self.aperture == "visible" else picks.electrical_aperture_mm

    def _unresolved(self, picks: Picks) -> Bools:
        return (picks.aperture_source == _UNRESOLVED) & (self.aperture == "visible")


def _longest_in_each_row(y_px: Floats, lengths_px: Floats) -> Ints:
    """The bars that show, when many fall in one row of pixels."""
    by_length = np.argsort(-lengths_px)
    _, firsts = np.unique(np.rint(y_px[by_length] / 2), return_index=True)
    return by_length[firsts]


def _crosses(x_px: float, y_px: Floats, arm_px: float) -> QPainterPath:
    right_px, down_px = arm_px * np.array([[[-1, 1], [-1, 1]], [[-1, 1], [1, -1]]])
    return path_through(x_px + right_px, y_px[:, None, None] + down_px, _PAIRS)


def _draw_cross_sample(painter: QPainter, box: QRectF) -> None:
    path = _crosses(box.center().x(), np.array([box.center().y()]), 0.3 * box.height())
    painter.strokePath(path, QPen(QColor(PAPER.text), box.height() / 14, c=Qt.PenCapStyle.RoundCap))
