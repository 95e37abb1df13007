"""The track of an ordinary log, such as gamma ray."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor, QPainter, QPen

from dipline.image_log import Curve
from dipline.layout.settings import setting
from dipline.plotting import colours
from dipline.plotting.display import ShownImage
from dipline.plotting.paths import curve_path
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.painter import Heading, ScaleMark, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform

_MARGIN_PX = 3
_RANGE_SAMPLES = 20_000


def curves_by_name(images: Iterable[ShownImage]) -> dict[str, Curve]:
    """The curves that came with these images."""
    return {curve.name: curve for image in images for curve in image.log.curves}


@dataclass(frozen=True)
class CurvePainter(TrackPainter):
    """The track is blank if the well has no curve of this name."""

    name: str = setting("Curve", "", names="curve")

    def heading(self, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> Heading:
        if (curve := self._curve(well)) is None:
            return Heading("")
        low, high = _value_range(curve)
        marks = [ScaleMark(0, _value_text(low)), ScaleMark(transform.width_px - 1, _value_text(high))]
        return Heading(curve.name, marks)

    def paint(self, painter: QPainter, well: WellSnapshot, transform: TrackTransform, style: TrackStyle) -> None:
        middle_px = transform.width_px / 2
        painter.setPen(QPen(QColor(style.colours.grid), style.line_px))
        painter.drawLine(QLineF(middle_px, 0, middle_px, transform.height_px))
        if (curve := self._curve(well)) is None:
            return
        first, last = np.searchsorted(curve.depth_m, [transform.top_m, transform.bottom_m])
        in_view = slice(max(first - 1, 0), last + 1)
        depth_m, values = curve.depth_m[in_view], curve.values[in_view]
        samples_per_px = int(len(values) / transform.height_px)
        crowded = samples_per_px > 2
        if crowded:
            # The least and greatest of each row of pixels keep the spikes.
            starts = np.arange(0, len(values), samples_per_px)
            values = np.column_stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)]).ravel()
            depth_m = depth_m[starts].repeat(2)
        low, high = _value_range(curve)
        shares = ((values - low) / (high - low)).clip(0, 1)
        x_px = _MARGIN_PX + shares * (transform.width_px - 2 * _MARGIN_PX)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowded)
        painter.setPen(QPen(colours.REVIEWED, style.line_px))
        painter.drawPath(curve_path(x_px, transform.ys_of(depth_m)))

    def _curve(self, well: WellSnapshot) -> Curve | None:
        return curves_by_name(well.open_images.values()).get(self.name)


@lru_cache(maxsize=4)
def _value_range(curve: Curve) -> tuple[float, float]:
    """The ends of a scale that holds all but the curve's rarest extremes."""
    sample = curve.values[:: len(curve.values) // _RANGE_SAMPLES + 1]
    sample = sample[np.isfinite(sample)]
    if not len(sample):
        return 0.0, 1.0
    low, high = np.percentile(sample, [0.5, 99.5]).tolist()
    margin = 0.05 * (high - low) or 1.0
    return low - margin, high + margin


def _value_text(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
