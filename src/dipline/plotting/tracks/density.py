"""The fracture density track: P10 as a filled curve, and its Terzaghi correction as a line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Floats, true_runs
from dipline.layout.settings import setting
from dipline.plotting.colours import PAPER, translucent
from dipline.plotting.paths import curve_path
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.painter import Heading, LegendLine, NearViewCache, ScaleMark, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.structure.density import FractureDensity
from dipline.units import in_unit

_P10 = QColor("#7d8fb3")
_CORRECTED = QColor("#d55e00")


class DensityCurves(NamedTuple):
    """Fractures per depth unit of the log, for each row of pixels. They are NaN where none can be counted."""

    p10: Floats
    corrected: Floats

    @property
    def round_maximum(self) -> float:
        """The least round number that holds both curves, from 1 up."""
        peak = np.fmax.reduce(self.corrected, initial=1.0)
        power = 10 ** math.floor(math.log10(peak))
        return next(size * power for size in (1, 2, 4, 6, 8, 10) if size * power >= peak - 1e-6)


@dataclass(frozen=True)
class DensityPainter(TrackPainter):
    """Fractures are counted over `window_m`. `full_scale` is the density at the right edge, per depth unit."""

    window_m: float = setting("Count over", 1.0, limits=(0.05, 100))
    full_scale: float = setting("Full scale", 1.0, limits=(0.01, 10_000), in_dialog=False)
    _near: NearViewCache[FractureDensity] = field(default_factory=NearViewCache, init=False, compare=False, repr=False)

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        marks = [ScaleMark(0, "0"), ScaleMark(transform.width_px - 1, f"{self.full_scale:g}")]
        return Heading(f"Frac/{well.geometry.depth_unit}", marks)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        self.paint_curves(painter, self.curves(well, transform), transform, style)

    def legend(self, well: WellSnapshot, transform: TrackTransform) -> LegendLine:
        entries = [("P10", _P10), ("Terzaghi-corrected", _CORRECTED), ("not known", QColor(PAPER.grid))]
        return LegendLine(f"Fractures, counted over {well.length_text(self.window_m)}", entries)

    def scaled_to(self, well: WellSnapshot, transforms: Sequence[TrackTransform]) -> Self:
        return replace(self, full_scale=max(self.curves(well, transform).round_maximum for transform in transforms))

    def curves(self, well: WellSnapshot, transform: TrackTransform) -> DensityCurves:
        rows = max(round(transform.height_px), 2)
        row_m = (transform.bottom_m - transform.top_m) / rows
        depth_m = transform.top_m + (np.arange(rows, dtype=np.float64) + 0.5) * row_m
        # A window shorter than a row would miss the fractures between rows.
        window_m = max(self.window_m, row_m)
        top_m, bottom_m = transform.top_m - window_m, transform.bottom_m + window_m
        density = self._near.get(well, top_m, bottom_m, lambda picks: FractureDensity.of(picks, well.counted_m))
        p10, corrected = density.at(depth_m, window_m)
        units_per_m = in_unit(1.0, well.geometry.depth_unit)
        return DensityCurves(p10 / units_per_m, corrected / units_per_m)

    def paint_curves(
        self, painter: QPainter, curves: DensityCurves, transform: TrackTransform, style: TrackStyle
    ) -> None:
        box, grid = transform.rect, QColor(style.colours.grid)
        row_px = box.height() / len(curves.p10)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        # Grey tells "not known" from "none".
        for first, stop in true_runs(np.isnan(curves.p10)).tolist():
            painter.fillRect(QRectF(0, first * row_px, box.width(), (stop - first) * row_px), translucent(grid, 150))
        _draw_bars(painter, box, curves.p10 / self.full_scale)
        painter.setPen(QPen(grid, style.line_px / 2))
        painter.drawLine(QLineF(box.center().x(), 0, box.center().x(), box.bottom()))
        x_px = np.minimum(curves.corrected / self.full_scale, 1) * (box.width() - 1)
        y_px = (np.arange(len(x_px), dtype=np.float64) + 0.5) * row_px
        painter.strokePath(curve_path(x_px, y_px), QPen(_CORRECTED, style.line_px))


def _draw_bars(painter: QPainter, box: QRectF, shares: Floats) -> None:
    """Fill each row to its share of the box's width. An image does this much faster than a filled path."""
    columns = round(box.width())
    lengths = (shares * columns).astype(np.float32)
    filled = np.arange(0.5, columns, dtype=np.float32) < lengths[:, None]
    bars = QImage(filled.view(np.uint8).data, columns, len(shares), columns, QImage.Format.Format_Indexed8)
    bars.setColorTable([0, _P10.rgba()])
    painter.drawImage(box, bars)
