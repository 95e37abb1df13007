"""Rose diagrams, with petals whose areas are in proportion to their counts."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.geometry.arrays import Floats
from dipline.picks import Angles
from dipline.plotting.colours import PAPER, ColourScheme
from dipline.plotting.figures.drawing import PlotTransform, draw_compass, line_height, scaled_pen, use_fill
from dipline.plotting.figures.series import PlaneSeries
from dipline.structure.roses import SECTOR_DEG, rose_counts

RoseKind = Literal["strike", "dip azimuth"]


def rose_directions_deg(series: PlaneSeries, kind: RoseKind) -> Floats:
    """The azimuth that each plane has in a rose of this kind. Strike follows the right-hand rule."""
    return series.azimuth_deg - 90 if kind == "strike" else series.azimuth_deg


def draw_rose(
    painter: QPainter,
    rect: QRectF,
    series: Sequence[PlaneSeries],
    kind: RoseKind,
    angles: Angles,
    scheme: ColourScheme = PAPER,
) -> PlotTransform:
    """Draw the series stacked in one rose, over a caption that names it and gives the count at its rim."""
    counts = [rose_counts(rose_directions_deg(one, kind), kind == "strike", one.weights) for one in series]
    height = line_height(painter)
    transform = PlotTransform.disc_in(rect.adjusted(0, 0, 0, -2 * height), 1.15 * height)
    petals = [(one.colour, own) for one, own in zip(series, counts, strict=True)]
    rim = draw_petals(painter, transform, petals, scheme, north=angles == "true")
    weighted = any(one.weights is not None for one in series)
    below = QRectF(rect.left(), transform.y + transform.scale + 1.15 * height, rect.width(), height)
    painter.save()
    painter.setPen(QColor(scheme.text))
    painter.drawText(below, Qt.AlignmentFlag.AlignCenter, f"{angles.capitalize()} {kind}")
    painter.setPen(QColor(scheme.quiet))
    if rim:
        scale = f"longest: {rim:,.0f} weighted" if weighted else f"longest petal: {rim:,.0f}"
        painter.drawText(below.translated(0, height), Qt.AlignmentFlag.AlignCenter, scale)
    painter.restore()
    return transform


def draw_petals(
    painter: QPainter, transform: PlotTransform, petals: Sequence[tuple[str, Floats]], scheme: ColourScheme, north: bool
) -> float:
    """Draw each colour's counts by sector, stacked from the centre. Returns the count at the rim."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, scheme.grid))
    for share in (0.25, 0.5):
        painter.drawEllipse(transform.square(share**0.5))
    for azimuth_deg in range(0, 180, 30):
        painter.drawLine(transform.towards(azimuth_deg, -1), transform.towards(azimuth_deg, 1))
    rim = fill_petals(painter, transform, petals)
    draw_compass(painter, transform, scheme, north)
    painter.restore()
    return rim


def fill_petals(painter: QPainter, transform: PlotTransform, petals: Sequence[tuple[str, Floats]]) -> float:
    """Draw the petals alone, without a grid or a compass. Returns the count at the rim."""
    stacked = np.cumsum([counts for _, counts in petals], axis=0)
    rim = float(stacked.max(initial=0))
    # The outermost first, since each is drawn from the centre.
    for (colour, counts), reach in zip(petals[::-1], stacked[::-1], strict=True):
        use_fill(painter, colour)
        for sector in np.flatnonzero(counts).tolist():
            # Qt counts sixteenths of a degree, anticlockwise from east.
            square = transform.square(float(np.sqrt(reach[sector] / rim)))
            painter.drawPie(square, 16 * (90 - sector * SECTOR_DEG), -16 * SECTOR_DEG)
    return rim
