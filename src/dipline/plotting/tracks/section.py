"""The section track: the hole's vertical depth against measured depth, the beds that it meets, and how it cuts them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, true_runs
from dipline.layout.settings import setting
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.depth_scale import round_step
from dipline.plotting.paths import path_through
from dipline.plotting.section_marks import BED_STICK, DOWN_SECTION, UP_SECTION, draw_sticks, logged_path, section_lacks
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.counted import row_depths_m
from dipline.plotting.tracks.painter import (
    Heading,
    HeadingScale,
    LegendLine,
    TrackPainter,
    TrackStyle,
)
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.counting import reviewed_depths_m
from dipline.structure.section import SectionPath, section_slopes
from dipline.structure.thickness import BED_REACH_M, BedCrossings
from dipline.structure.zones import structural_bed_rows
from dipline.units import in_unit

_PATH_STEP_PX = 4
_STICK_IN_HEADS = 9


class _Beds(NamedTuple):
    """`falls` is how far each bed deepens for a metre of hole. The spans are those cut down and up section."""

    depth_m: Floats
    falls: Floats
    down_m: Floats
    up_m: Floats


@dataclass(frozen=True)
class SectionPainter(TrackPainter):
    """The section along the hole, stood on end: vertical depth grows to the left, so the page's right is up.

    The track spans `across_m` of vertical depth, and the hole wraps round beyond that, as a log curve does.
    """

    across_m: float | None = setting("Vertical depth across", None, limits=(0.1, 10_000), empty="automatic")

    def lacks(self, well: WellSnapshot) -> str:
        return section_lacks(well)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        path, unit = logged_path(well), well.geometry.depth_unit
        if path is None:
            return Heading("Section")
        shallow_m, across_m = self._range_m(path, unit, transform, style)
        exaggeration = transform.m_per_px * _plot_width_px(transform, style) / across_m
        title = f"Section ×{exaggeration:.2g}" if exaggeration < 10 else f"Section ×{exaggeration:.0f}"
        if path.vertical_m.max() > shallow_m + across_m or not path.is_tied:
            across = f"{in_unit(across_m, unit):.4g} {unit} across"
            return Heading(title, (), [HeadingScale("← deeper"), HeadingScale(across)])
        deep, shallow = (f"{in_unit(each_m, unit):.6g}" for each_m in (shallow_m + across_m, shallow_m))
        return Heading(title, (), [HeadingScale(f"← TVD, {unit}"), HeadingScale("", deep, shallow)])

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        entries = [("down section", DOWN_SECTION), ("up section", UP_SECTION)]
        return LegendLine("Section (× is its vertical exaggeration, and sticks are beds)", entries)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        if (path := logged_path(well)) is None:
            return
        beds = well.worked_out_near("section", (transform.top_m, transform.bottom_m), BED_REACH_M, _beds_of)
        shallow_m, across_m = self._range_m(path, well.geometry.depth_unit, transform, style)
        width_px = _plot_width_px(transform, style)

        def places(depth_m: Floats) -> Floats:
            share = (path.places_m(depth_m)[:, 1] - shallow_m) / across_m % 1
            return np.column_stack([transform.width_px - share * width_px, transform.ys_of(depth_m)])

        painter.save()
        painter.setClipRect(transform.rect, Qt.ClipOperation.IntersectClip)
        _paint_cutting_bar(painter, beds, transform, style)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, style.on_paper)
        steps = math.ceil(transform.height_px / _PATH_STEP_PX)
        depth_m = np.linspace(transform.top_m, transform.bottom_m, steps + 1).clip(*path.depth_m[[0, -1]])
        x_px, y_px = places(depth_m).T
        unwrapped = np.append(np.abs(np.diff(x_px)) < width_px / 2, False)
        painter.strokePath(path_through(x_px, y_px, unwrapped), QPen(QColor(style.colours.text), 2 * style.line_px))

        stick_px = _STICK_IN_HEADS * style.tadpole_head_px
        shown = np.abs(transform.ys_of(beds.depth_m) - transform.height_px / 2) < (transform.height_px + stick_px) / 2
        directions = np.column_stack(
            [-beds.falls[shown] * width_px / across_m, np.ones(shown.sum()) / transform.m_per_px]
        )
        pen = QPen(style.colours.line(BED_STICK), style.line_px)
        draw_sticks(painter, places(beds.depth_m[shown]), directions, stick_px, pen)
        painter.restore()

    def _range_m(
        self, path: SectionPath, unit: str, transform: TrackTransform, style: TrackStyle
    ) -> tuple[float, float]:
        """The vertical depth at the right edge, and how much more the left edge has. Both are round in the unit."""
        units_per_m = in_unit(1.0, unit)
        least, most = path.vertical_m.min() * units_per_m, path.vertical_m.max() * units_per_m
        step = round_step(max(most - least, 1) / 10)
        shallow, deep = step * math.floor(least / step - 0.5), step * math.ceil(most / step + 0.5)
        # Squeezed to less than half of true scale, every bed would seem to lie along the hole.
        at_true_scale = transform.m_per_px * _plot_width_px(transform, style) * units_per_m
        across = deep - shallow if deep - shallow <= 2 * at_true_scale else round_step(at_true_scale / 2.5)
        return shallow / units_per_m, self.across_m or across / units_per_m


def _beds_of(well: InterpretedWell, top_m: float, bottom_m: float) -> _Beds:
    picks, rows = well.picks, structural_bed_rows(well.picks, well.classes)
    inclination_deg, hole_azimuth_deg = well.geometry.orientation.hole_direction(picks.depth_m[rows])
    slopes = section_slopes(picks.true_dip_deg[rows], picks.true_azimuth_deg[rows], hole_azimuth_deg)
    falls = slopes * np.sin(np.radians(inclination_deg))
    known = np.isfinite(falls)
    steps = BedCrossings.of(well, intervals.intersect(reviewed_depths_m(well), intervals.union([top_m, bottom_m])))
    return _Beds(picks.depth_m[rows][known], falls[known], steps.down_section_m, steps.up_section_m)


def _plot_width_px(transform: TrackTransform, style: TrackStyle) -> float:
    return max(transform.width_px - style.interval_bar_px, 1)


def _paint_cutting_bar(painter: QPainter, beds: _Beds, transform: TrackTransform, style: TrackStyle) -> None:
    """Paint the bar down the left edge that says which way the hole cuts the beds."""
    painter.setPen(QPen(QColor(style.colours.quiet), style.line_px) if style.on_paper else Qt.PenStyle.NoPen)
    depth_m = row_depths_m(transform)
    row_px = transform.height_px / len(depth_m)
    for spans_m, colour in ((beds.down_m, DOWN_SECTION), (beds.up_m, UP_SECTION)):
        painter.setBrush(colour)
        for first, stop in true_runs(intervals.contains(spans_m, depth_m)).tolist():
            painter.drawRect(QRectF(0, first * row_px, style.interval_bar_px, (stop - first) * row_px))
