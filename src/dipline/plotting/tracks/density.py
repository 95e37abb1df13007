"""The fracture density track: P10 filled, whole or by class or set, and its Terzaghi correction as a line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, pairwise
from typing import Literal, NamedTuple, Self

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.geometry.arrays import Bools, Floats, true_runs
from dipline.layout.settings import setting
from dipline.picks.interpreted_well import InterpretedWell
from dipline.plotting.paths import curve_path
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.counted import (
    BAR_COLOUR,
    NOT_KNOWN,
    SCALE_LIMITS,
    CountedFracturesPainter,
    draw_row_bars,
    fixed_scale_setting,
    round_maximum,
    row_depths_m,
    shade_unknown,
)
from dipline.plotting.tracks.painter import Heading, HeadingScale, LegendLine, ScaleMark, TrackStyle
from dipline.plotting.tracks.rock_patterns import draw_pattern, pattern_pen
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.counting import chosen_fractures, counted_depths_m
from dipline.structure.density import FractureDensity
from dipline.structure.sets import members_of_set, set_members
from dipline.units import in_unit

_CORRECTED = QColor("#d55e00")
_CORRECTED_BESIDE_CLASSES = QColor("#9467bd")  # the other is the colour of faults
_SPLITS = {"": "nothing", "class": "class", "set": "set"}
# By the place of a class or set in its list, so that it has one pattern on every page. "" is plain.
_PATTERNS = ("dots", "", "rising", "falling", "upright", "squares", "dashes", "crosses")
_TILE_LINES = 0.45


class DensityLayer(NamedTuple):
    """One class's or set's part of P10, for each row of pixels."""

    name: str
    colour: QColor
    p10: Floats
    pattern: str
    """What tells it from the others on paper, also in grey."""


class DensityCurves(NamedTuple):
    """Fractures per depth unit of the log, for each row of pixels. They are NaN where none can be counted."""

    p10: Floats
    corrected: Floats


class _Densities(NamedTuple):
    whole: FractureDensity
    parts: list[tuple[str, str, str, FractureDensity]]
    """The name, colour, pattern and density of each class or set that has fractures."""


@dataclass(frozen=True)
class DensityPainter(CountedFracturesPainter):
    """Fractures are counted over `window_m`. `split_by` stacks the classes or sets from left to right.

    The density at the right edge, per depth unit, is `fixed_scale`, or else the `full_scale` that `scaled_to` finds.
    """

    window_m: float = setting("Count over", 1.0, limits=(0.05, 100))
    split_by: Literal["", "class", "set"] = setting("Split by", "", choices=_SPLITS)
    corrected: bool = setting("Terzaghi-corrected line", True)
    fixed_scale: float | None = fixed_scale_setting()
    full_scale: float = setting("Full scale", 1.0, limits=SCALE_LIMITS, in_dialog=False)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        marks = [ScaleMark(0, "0"), ScaleMark(transform.width_px - 1, f"{self._scale:g}")]
        about = self.choice_text or (f"by {self.split_by}" if self.split_by else "")
        return Heading(f"Frac/{well.geometry.depth_unit}", marks, [HeadingScale(about)] if about else [])

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        title = f"{self.choice_text or 'Fractures'}, counted over {well.length_text(self.window_m)}"
        fills = [(layer.name, layer.colour, layer.pattern) for layer in self.layers(well, transform)]
        fills = [*(fills or [("P10", BAR_COLOUR, "")]), (*NOT_KNOWN, "")]
        entries = [(name, colour) for name, colour, _ in fills]
        samples = [partial(_draw_fill_sample, colour, pattern) for _, colour, pattern in fills]
        if self.corrected:
            entries.append(("Terzaghi-corrected", self._corrected_colour))
            samples.append(partial(_draw_line_sample, self._corrected_colour))
        return LegendLine(title, entries, samples)

    def scaled_to(self, well: WellSnapshot, transforms: Sequence[TrackTransform]) -> Self:
        if self.fixed_scale is not None:
            return self
        curves = (self.curves(well, transform) for transform in transforms)
        peak = max(round_maximum(each.corrected if self.corrected else each.p10) for each in curves)
        return self if peak == self.full_scale else replace(self, full_scale=peak)

    def curves(self, well: WellSnapshot, transform: TrackTransform) -> DensityCurves:
        return self._curves_of(self._densities(well, transform).whole, well, transform)

    def layers(self, well: WellSnapshot, transform: TrackTransform) -> list[DensityLayer]:
        """The classes or sets that have fractures at these depths. There are none unless the track is split."""
        layers = [
            DensityLayer(name, QColor(colour), self._curves_of(density, well, transform).p10, pattern)
            for name, colour, pattern, density in self._densities(well, transform).parts
        ]
        return [layer for layer in layers if (layer.p10 > 0).any()]

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        curves, layers = self.curves(well, transform), self.layers(well, transform)
        box, rows = transform.rect, len(curves.p10)
        y_px = (np.arange(rows, dtype=np.float64) + 0.5) * box.height() / rows

        def outline(values: Floats, colour: QColor) -> None:
            x_px = np.minimum(values / self._scale, 1) * (box.width() - 1)
            painter.strokePath(curve_path(x_px, y_px), QPen(colour, style.line_px))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        row_edges_m = np.linspace(transform.top_m, transform.bottom_m, rows + 1)
        shade_unknown(painter, row_edges_m[true_runs(np.isfinite(curves.p10))], transform, style)
        if not layers:
            draw_row_bars(painter, box, curves.p10 / self._scale, BAR_COLOUR)
        stacked = np.cumsum([layer.p10 for layer in layers], axis=0)
        for layer, right in zip(reversed(layers), stacked[::-1], strict=True):
            draw_row_bars(painter, box, right / self._scale, layer.colour)
            if style.on_paper and layer.pattern:
                _draw_layer_pattern(painter, box, right / self._scale, layer, style)
        if style.on_paper:
            for right in stacked:
                outline(right, QColor(style.colours.text))
        painter.setPen(QPen(QColor(style.colours.grid), style.line_px / 2))
        painter.drawLine(QLineF(box.center().x(), 0, box.center().x(), box.bottom()))
        if self.corrected:
            outline(curves.corrected, self._corrected_colour)

    @property
    def _corrected_colour(self) -> QColor:
        return _CORRECTED_BESIDE_CLASSES if self.split_by else _CORRECTED

    @property
    def _scale(self) -> float:
        return self.fixed_scale or self.full_scale

    def _window_m(self, transform: TrackTransform) -> float:
        """A window shorter than a row of pixels would miss the fractures between rows."""
        return max(self.window_m, (transform.bottom_m - transform.top_m) / max(round(transform.height_px), 2))

    def _curves_of(self, density: FractureDensity, well: WellSnapshot, transform: TrackTransform) -> DensityCurves:
        p10, corrected = density.at(row_depths_m(transform), self._window_m(transform))
        units_per_m = in_unit(1.0, well.geometry.depth_unit)
        return DensityCurves(p10 / units_per_m, corrected / units_per_m)

    def _densities(self, well: WellSnapshot, transform: TrackTransform) -> _Densities:
        def work_out(near: InterpretedWell, _top_m: float, _bottom_m: float) -> _Densities:
            picks = near.picks
            chosen, spans_m = chosen_fractures(near, self.classes), well.counted_m
            if self.set_name:
                chosen &= members_of_set(near, self.set_name)
                spans_m = counted_depths_m(near, self.set_name)
            parts = [
                (name, colour, pattern, FractureDensity.of(picks, spans_m, chosen & members))
                for (name, colour, members), pattern in zip(self._parts(near, chosen), cycle(_PATTERNS))
                if (chosen & members).any()
            ]
            return _Densities(FractureDensity.of(picks, spans_m, chosen), parts)

        key = ("density", self.classes, self.set_name, self.split_by)
        return well.worked_out_near(key, (transform.top_m, transform.bottom_m), self._window_m(transform), work_out)

    def _parts(self, well: InterpretedWell, chosen: Bools) -> list[tuple[str, str, Bools]]:
        """The name, colour and members of each class or set. Between them they hold all the chosen picks."""
        if not self.split_by:
            return []
        if self.split_by == "class":
            parts = [(each.name, each.colour, well.picks.class_name == each.name) for each in well.classes]
        else:
            members = set_members(well.picks, well.sets)
            parts = [(each.name, each.colour, members == number) for number, each in enumerate(well.sets)]
        others = chosen & ~np.any([members for _, _, members in parts], axis=0)
        return [*parts, (f"in no {self.split_by}", BAR_COLOUR.name(), others)]


def _draw_layer_pattern(painter: QPainter, box: QRectF, shares: Floats, layer: DensityLayer, style: TrackStyle) -> None:
    """Draw a layer's pattern where it has fractures, from the left edge to each row's share of the width."""
    shares, row_px = np.where(layer.p10 > 0, np.minimum(shares, 1), 0), box.height() / len(shares)
    edges = [0, *(np.flatnonzero(np.diff(shares)) + 1).tolist(), len(shares)]
    bars = [
        QRectF(box.left(), first * row_px, shares[first] * box.width(), (stop - first) * row_px)
        for first, stop in pairwise(edges)
        if shares[first] > 0
    ]
    # The pattern is as wide as the first bar.
    bars.sort(key=QRectF.width, reverse=True)
    tile_px = _TILE_LINES * painter.fontMetrics().height()
    draw_pattern(painter, layer.pattern, bars, tile_px, pattern_pen(layer.colour, style.line_px))


def _draw_fill_sample(colour: QColor, pattern: str, painter: QPainter, box: QRectF) -> None:
    painter.fillRect(box, colour)
    if pattern:
        draw_pattern(painter, pattern, [box], box.height() / 2, pattern_pen(colour, box.height() / 18))


def _draw_line_sample(colour: QColor, painter: QPainter, box: QRectF) -> None:
    painter.setPen(QPen(colour, box.height() / 12))
    painter.drawLine(QLineF(box.left(), box.center().y(), box.right(), box.center().y()))
