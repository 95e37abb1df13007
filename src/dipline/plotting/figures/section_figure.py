"""The section along a high-angle hole: its path, the beds' dips in the section, and where it cuts up or down them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.sinusoid import turn_deg
from dipline.picks import Picks, Status
from dipline.plotting.colours import ColourScheme
from dipline.plotting.depth_scale import labelled_depths
from dipline.plotting.figures.drawing import draw_centred, line_height, scaled_pen
from dipline.plotting.figures.figure import ClickTargets, StructureFigure, plane_text
from dipline.plotting.figures.scope import FigureScope
from dipline.plotting.paths import path_through
from dipline.plotting.section_marks import BED_STICK, DOWN_SECTION, UP_SECTION, draw_sticks, section_lacks
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure import mean_plane
from dipline.structure.section import SectionPath, section_slopes
from dipline.structure.thickness import STRAY_DEG, BedCrossings, stray_beds
from dipline.structure.zones import structural_beds

_EXAGGERATIONS = (1, 2, 3, 5, 10, 20, 50)
_HEADROOM = 1.5
_LEAST_RELIEF_M = 1.0
_LAYER_SPACING_IN_LINES = 1.1
_MOST_LAYERS = 60
_TELLING_SHARE = 0.05


def has_section(well: WellSnapshot) -> bool:
    """Whether the hole is oriented, surveyed and leans far enough for `section_figure` to draw it."""
    return not section_lacks(well)


def section_figure(scope: FigureScope) -> StructureFigure:
    """The hole is unrolled into one vertical plane, so a bed has its apparent dip toward the hole's azimuth."""
    well, title = scope.well, "Section along the hole"
    if scope.angles != "true":
        return scope.needs_orientation(title, "A section needs true dips")
    path = SectionPath.of(well.geometry.orientation, *scope.span_m)
    if path is None or not has_section(well):
        return StructureFigure(title, f"{section_lacks(well) or 'The survey does not reach these depths'}.")
    # A bed just out of view still says how the hole cuts those in it.
    plotted = replace(scope, switches=replace(scope.switches, in_view=False)).plotted("group:bedding", ())
    beds = structural_beds(plotted.lying.changed(status=Status.ACCEPTED.value), well.classes)
    spans_m = intervals.union(path.depth_m[[0, -1]])
    steps = BedCrossings.of(replace(well.as_shown, picks=beds), spans_m, path.depth_m)
    beds = beds.where(intervals.contains(spans_m, beds.depth_m))
    cautions = [*plotted.cautions, *_cautions(well, steps), *_stray_cautions(well, steps, beds)]
    section = _Section(well, path, *_cut_by_step(path, steps), beds, scope.switches.true_scale)
    title = scope.title(f"{title}, {_heading_text(path)}")
    notes = _notes(well, steps, beds, path.is_tied)
    return StructureFigure(title, section.plot, cautions=cautions, notes=notes, aspect=np.inf)


def _cut_by_step(path: SectionPath, steps: BedCrossings) -> tuple[Floats, Floats]:
    """For each step of the path: the thickness that it cuts, and how far the beds fall beside it."""
    rows = path.depth_m.searchsorted(steps.middle_m) - 1
    run_m = np.interp(steps.bottom_m, path.depth_m, path.along_m) - np.interp(steps.top_m, path.depth_m, path.along_m)
    falls_m = run_m * section_slopes(steps.dip_deg, steps.azimuth_deg, path.azimuth_deg[rows])
    count = len(path.depth_m) - 1
    return np.bincount(rows, steps.thickness_m, count).astype(float), np.bincount(rows, falls_m, count).astype(float)


def _heading_text(path: SectionPath) -> str:
    """The azimuths that the hole runs toward, such as "toward 315° to 320°"."""
    azimuth_deg = path.azimuth_deg[path.inclination_deg >= path.inclination_deg.max() / 2]
    turns_deg = turn_deg(azimuth_deg, azimuth_deg[0])
    ends = (f"{round(azimuth_deg[0] + turn) % 360:03d}°" for turn in (turns_deg.min(), turns_deg.max()))
    return f"toward {' to '.join(dict.fromkeys(ends))}"


def _cautions(well: WellSnapshot, steps: BedCrossings) -> list[str]:
    known_m = intervals.union(steps.down_section_m, steps.up_section_m)
    if not len(known_m):
        return ["No bed has been picked here."]
    unknown_m = float((steps.bottom_m - steps.top_m)[np.isnan(steps.thickness_m)].sum())
    imaged_m = intervals.subtract(known_m, well.placed.unmeasured_m)
    lengths_m = {
        "has no bed near it, and adds no thickness": unknown_m,
        "has no image, and follows the nearest bed": intervals.length_m(known_m) - intervals.length_m(imaged_m),
        "is not reviewed": intervals.length_m(intervals.subtract(imaged_m, well.reviewed_m)),
    }
    return [f"{well.length_text(length_m, 1)} {fault}." for fault, length_m in lengths_m.items() if length_m >= 0.1]


def _stray_cautions(well: WellSnapshot, steps: BedCrossings, beds: Picks) -> list[str]:
    """Name the stray bed that gives the most thickness, if that is a telling share of it all."""
    depth_m, thickness_m = max(stray_beds(beds, steps), key=lambda each: each[1], default=(0.0, 0.0))
    if thickness_m <= _TELLING_SHARE * np.nansum(np.abs(steps.thickness_m)):
        return []
    return [
        f"The bed at {well.length_text(depth_m)} lies over {STRAY_DEG:.0f}° off its neighbours, "
        f"and gives {well.length_text(thickness_m, 1)} of the thickness."
    ]


def _notes(well: WellSnapshot, steps: BedCrossings, beds: Picks, is_tied: bool) -> list[str]:
    thickness_m = steps.thickness_m[np.isfinite(steps.thickness_m)]
    if not len(thickness_m):
        return []
    down, up = (well.length_text(abs(thickness_m[sense * thickness_m > 0].sum()), 1) for sense in (1, -1))
    notes = [f"It cuts {down} down section and {up} up."]
    if not is_tied:
        notes.append(f"ΔTVD counts from {well.length_text(steps.top_m[0], 1)}, whose TVD is not known.")
    if len(beds):
        notes.append(f"Mean true dip {plane_text(*mean_plane(*beds.angles('true')))}.")
    return [*notes, "Layers follow the nearest bed, with no throw on faults."]


@dataclass(frozen=True)
class _Axes:
    """From horizontal distance and vertical depth to the device. `px_per_m` is the horizontal scale."""

    box: QRectF
    px_per_m: float
    exaggeration: int
    middle_m: float

    @property
    def stretch(self) -> Floats:
        return self.px_per_m * np.array([1.0, self.exaggeration])

    def place(self, places_m: Floats) -> Floats:
        origin = np.array([self.box.left(), self.box.center().y()])
        return origin + (places_m - np.array([0, self.middle_m])) * self.stretch


@dataclass(frozen=True, eq=False)
class _Section:
    well: WellSnapshot
    path: SectionPath
    thickness_m: Floats
    falls_m: Floats
    beds: Picks
    true_scale: bool

    def plot(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        rect = rect.adjusted(0, _draw_key(painter, rect, scheme), 0, 0)
        left = painter.fontMetrics().horizontalAdvance("00000.0")
        room = rect.adjusted(left, 2.1 * height, -0.6 * height, -2.1 * height)
        strip_height = min(0.27 * room.height(), 7 * height) if room.height() > 9 * height else 0
        if not np.isfinite(self.thickness_m).any():
            strip_height = 0
        box = room.adjusted(0, 0, 0, -strip_height - (0.4 * height if strip_height else 0))
        if box.width() < height or box.height() < height:
            return ClickTargets()
        axes = self._axes(box)
        places = axes.place(self.path.places_m(self.path.depth_m))
        bed_places = axes.place(self.path.places_m(self.beds.depth_m))

        painter.save()
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        self._draw_layers(painter, axes, places, scheme)
        _draw_hole(painter, places, self.thickness_m, scheme)
        directions = np.column_stack([np.ones(len(self.beds)), self._bed_slopes]) * axes.stretch
        draw_sticks(painter, bed_places, directions, 2.4 * height, scaled_pen(painter, scheme.line(BED_STICK), 1.4))
        painter.restore()
        self._draw_axes(painter, axes, room, scheme)
        if strip_height:
            strip = QRectF(box.left(), room.bottom() - strip_height, box.width(), strip_height)
            self._draw_thickness(painter, strip, places[:, 0], scheme)
        return ClickTargets(self.beds.id, bed_places)

    @cached_property
    def _bed_slopes(self) -> Floats:
        _, hole_azimuth_deg = self.well.geometry.orientation.hole_direction(self.beds.depth_m)
        return section_slopes(*self.beds.angles("true"), hole_azimuth_deg)

    def _axes(self, box: QRectF) -> _Axes:
        """The greatest round exaggeration that leaves room round the hole, and shows most beds at under 45°."""
        vertical_m = self.path.vertical_m
        most_px_per_m = box.height() / (_HEADROOM * max(np.ptp(vertical_m), _LEAST_RELIEF_M))
        px_per_m = min(box.width() / max(self.path.along_m[-1], intervals.SLIVER_M), _HEADROOM / 1.1 * most_px_per_m)
        usual_slope = float(np.median(np.abs(self._bed_slopes))) if len(self.beds) else 0.0
        most = 1 if self.true_scale else 1 / max(px_per_m / most_px_per_m, usual_slope)
        fitting = [each for each in _EXAGGERATIONS if each <= most]
        return _Axes(box, px_per_m, max(fitting, default=1), (vertical_m.min() + vertical_m.max()) / 2)

    def _draw_axes(self, painter: QPainter, axes: _Axes, room: QRectF, scheme: ColourScheme) -> None:
        """Vertical depth goes on the left, measured depth above, and horizontal distance below."""
        box, height, unit = axes.box, line_height(painter), self.well.geometry.depth_unit
        half_m = box.height() / 2 / axes.stretch[1]
        for tick in labelled_depths(axes.middle_m - half_m, axes.middle_m + half_m, box.height() / height / 2, unit):
            y = box.center().y() + (tick.depth_m - axes.middle_m) * axes.stretch[1]
            _draw_left_tick(painter, QPointF(box.left(), y), tick.label, scheme)
        most = box.width() / (1.5 * painter.fontMetrics().horizontalAdvance("00000"))
        free_from = -np.inf
        for tick in labelled_depths(self.path.depth_m[0], self.path.depth_m[-1], most, unit):
            x = axes.place(self.path.places_m(np.array([tick.depth_m])))[0, 0]
            half_width = painter.fontMetrics().horizontalAdvance(f" {tick.label}") / 2
            if x - half_width > free_from:  # where the hole is steep, its depths crowd
                _draw_edge_tick(painter, QPointF(x, box.top()), -1, tick.label, scheme)
                free_from = x + half_width
        # A hole that is nearly level runs just short of its round length.
        for tick in labelled_depths(0, (box.width() + 0.1 * height) / axes.px_per_m, most, unit):
            at = QPointF(box.left() + tick.depth_m * axes.px_per_m, room.bottom())
            _draw_edge_tick(painter, at, 1, tick.label, scheme)

        painter.setPen(QColor(scheme.text))
        draw_centred(painter, QPointF(box.center().x(), box.top() - 1.6 * height), f"Measured depth, {unit}")
        scale = "true scale" if axes.exaggeration == 1 else f"vertical exaggeration ×{axes.exaggeration}"
        draw_centred(
            painter, QPointF(room.center().x() - height, room.bottom() + 1.6 * height), f"Distance, {unit}; {scale}"
        )
        name = f"TVD, {unit}" if self.path.is_tied else f"ΔTVD, {unit}"
        left = box.left() - painter.fontMetrics().horizontalAdvance("00000.0")
        painter.drawText(QPointF(left, box.top() - 1.3 * height), name)
        painter.setPen(scaled_pen(painter, scheme.quiet))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)

    def _draw_layers(self, painter: QPainter, axes: _Axes, places: Floats, scheme: ColourScheme) -> None:
        """Draw evenly spaced lines that each keep to one level in the beds."""
        box, spacing = axes.box, _LAYER_SPACING_IN_LINES * line_height(painter)
        falls = np.nan_to_num(self.falls_m * axes.stretch[1]).clip(-box.height(), box.height())
        level = np.append(0.0, falls.cumsum())
        spacing = max(spacing, (box.height() + np.ptp(level)) / _MOST_LAYERS)
        starts = np.arange(box.top() - level.max(), box.bottom() - level.min(), spacing)
        lines = path_through(places[:, 0], starts[:, None] + level, np.append(np.isfinite(self.falls_m), False))
        painter.strokePath(lines, scaled_pen(painter, scheme.grid))

    def _draw_thickness(self, painter: QPainter, box: QRectF, x: Floats, scheme: ColourScheme) -> None:
        """Draw how far down the succession the hole has come since its first depth."""
        height, unit = line_height(painter), self.well.geometry.depth_unit
        summed_m = np.append(0.0, np.nan_to_num(self.thickness_m).cumsum())
        margin_m = 0.15 * max(np.ptp(summed_m), _LEAST_RELIEF_M)
        ends_m, ends = (summed_m.min() - margin_m, summed_m.max() + margin_m), (box.top(), box.bottom())
        for tick in labelled_depths(*ends_m, max(box.height() / height / 1.1, 2), unit):
            y = float(np.interp(tick.depth_m, ends_m, ends))
            painter.setPen(scaled_pen(painter, scheme.grid))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            _draw_left_tick(painter, QPointF(box.left(), y), tick.label, scheme)
        y_of_steps = np.interp(summed_m, ends_m, ends)
        _draw_hole(painter, np.column_stack([x, y_of_steps]), self.thickness_m, scheme, unknown=False)
        painter.setPen(scaled_pen(painter, scheme.quiet))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)
        is_high_at_left = y_of_steps[: len(x) // 3 + 1].mean() < box.center().y()
        side = Qt.AlignmentFlag.AlignBottom if is_high_at_left else Qt.AlignmentFlag.AlignTop
        painter.setPen(QColor(scheme.text))
        painter.drawText(box.adjusted(0.3 * height, 0, 0, 0), side, f"TST, {unit}")


def _draw_hole(
    painter: QPainter, places: Floats, thickness_m: Floats, scheme: ColourScheme, unknown: bool = True
) -> None:
    """Draw a line through [steps + 1, (x, y)], in the colour of the way that each step cuts the beds."""
    strokes = [
        (np.isnan(thickness_m) & unknown, QColor(scheme.quiet), 1.5),
        (np.isfinite(thickness_m), QColor(scheme.text), 5.0),
        (thickness_m >= 0, DOWN_SECTION, 3.4),
        (thickness_m < 0, UP_SECTION, 3.4),
    ]
    for steps, colour, width in strokes:
        pen = scaled_pen(painter, colour, width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.strokePath(path_through(places[:, 0], places[:, 1], np.append(steps, False)), pen)


def _draw_key(painter: QPainter, rect: QRectF, scheme: ColourScheme) -> float:
    """Draw what the hole's colours and the sticks mean. Returns the height that it takes."""
    height = line_height(painter)
    x, y = rect.left(), rect.top() + 0.55 * height
    for text, thickness_m in (("down section", 1.0), ("up section", -1.0), ("bed", np.nan)):
        if np.isnan(thickness_m):
            painter.setPen(scaled_pen(painter, scheme.line(BED_STICK), 1.4))
            painter.drawLine(QLineF(x, y - 0.15 * height, x + height, y + 0.15 * height))
        else:
            _draw_hole(painter, np.array([[x, y], [x + height, y]]), np.array([thickness_m]), scheme)
        width = painter.fontMetrics().horizontalAdvance(text)
        painter.setPen(QColor(scheme.text))
        draw_centred(painter, QPointF(x + 1.3 * height + width / 2, y), text)
        x += width + 2.2 * height
    return 1.2 * height


def _draw_left_tick(painter: QPainter, at: QPointF, label: str, scheme: ColourScheme) -> None:
    height, label = line_height(painter), label.replace("-", "−")
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.drawLine(at, at - QPointF(0.2 * height, 0))
    draw_centred(painter, at - QPointF(0.35 * height + painter.fontMetrics().horizontalAdvance(label) / 2, 0), label)


def _draw_edge_tick(painter: QPainter, at: QPointF, downward: int, label: str, scheme: ColourScheme) -> None:
    step = QPointF(0, downward * line_height(painter))
    painter.setPen(scaled_pen(painter, scheme.quiet))
    painter.drawLine(at, at + step * 0.2)
    draw_centred(painter, at + step * 0.65, label)
