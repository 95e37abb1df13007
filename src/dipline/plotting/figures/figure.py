"""A view as a picture with its title, legend and notes, and what the mouse can reach in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from dipline.geometry.arrays import Floats, Ints
from dipline.picks import WallFeature
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.figures.depth_plot import PlotDepthAxis
from dipline.plotting.figures.drawing import ColourScheme, PlaneSeries, draw_legend, legend_places, line_height

_WRAPPED = Qt.TextFlag.TextWordWrap
_SIDE_LINES = 16


@dataclass(frozen=True, eq=False)
class ClickRegion:
    """A click in it selects these picks."""

    shape: QPainterPath
    ids: Ints
    grouping: FractureSet | DipZone | None = None


@dataclass(frozen=True, eq=False)
class ClickTargets:
    """Where picks were drawn, by id, or marks, by their place in `marks`. One may be drawn more than once.

    Without `pointable` the places only show the selection. With a `depth_axis`, a drag selects depths.
    """

    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    regions: Sequence[ClickRegion] = ()
    marks: tuple[WallFeature, ...] = ()
    pointable: bool = True
    depth_axis: PlotDepthAxis | None = None


Plot = Callable[[QPainter, QRectF, ColourScheme], ClickTargets]


@dataclass(frozen=True, eq=False)
class StructureFigure:
    """`plot` is a message where there is nothing to draw. `aspect` is the widest shape that the plot can use."""

    title: str
    plot: Plot | str
    legend: Sequence[PlaneSeries] = ()
    cautions: Sequence[str] = ()
    notes: Sequence[str] = ()
    aspect: float = 1.0

    def draw(self, painter: QPainter, rect: QRectF, ink: ColourScheme) -> ClickTargets:
        height = line_height(painter)
        painter.fillRect(rect, QColor(ink.paper))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rect = rect.adjusted(0.4 * height, 0.2 * height, -0.4 * height, -0.2 * height)
        rect.setTop(rect.top() + _write(painter, rect, self.title, ink.text))
        rect.setTop(rect.top() + _write(painter, rect, _flowed(painter, rect, self.cautions), ink.warning))
        if isinstance(self.plot, str):
            painter.setPen(QColor(ink.quiet))
            painter.drawText(rect.adjusted(height, 0, -height, 0), Qt.AlignmentFlag.AlignCenter | _WRAPPED, self.plot)
            return ClickTargets()
        plot_rect, key_rect, beside = self._divide(painter, rect)
        notes = "\n".join(self.notes) if beside else _flowed(painter, rect, self.notes)
        key_rect.setTop(key_rect.top() + draw_legend(painter, key_rect, self.legend, ink, column=beside))
        _write(painter, key_rect.translated(0, 0.5 * height * beside), notes, ink.quiet)
        return self.plot(painter, plot_rect, ink)

    def _divide(self, painter: QPainter, rect: QRectF) -> tuple[QRectF, QRectF, bool]:
        """The key goes beside the plot where there is width to spare, and else below it."""
        height = line_height(painter)
        side, wanted = _SIDE_LINES * height, self.aspect * rect.height()
        if rect.width() - side > 0.85 * wanted:
            width = min(wanted, rect.width() - side)
            left = rect.left() + (rect.width() - side - width) / 2
            key = QRectF(left + width + height, rect.top() + height, side - height, rect.height() - height)
            return QRectF(left, rect.top(), width, rect.height()), key, True
        places = legend_places(painter, rect.width(), self.legend)
        below = (places[-1][1] + height if places else 0) + _text_height(
            painter, rect, _flowed(painter, rect, self.notes)
        )
        return rect.adjusted(0, 0, 0, -below), rect.adjusted(0, rect.height() - below, 0, 0), False


def _flowed(painter: QPainter, rect: QRectF, sentences: Sequence[str]) -> str:
    """Lines break between sentences where they can."""
    lines: list[str] = []
    for sentence in sentences:
        if lines and painter.fontMetrics().horizontalAdvance(f"{lines[-1]}  {sentence}") < rect.width():
            lines[-1] += f"  {sentence}"
        else:
            lines.append(sentence)
    return "\n".join(lines)


def _text_height(painter: QPainter, rect: QRectF, text: str) -> float:
    return QFontMetricsF(painter.fontMetrics()).boundingRect(rect, _WRAPPED, text).height() if text else 0.0


def _write(painter: QPainter, rect: QRectF, text: str, colour: str) -> float:
    painter.setPen(QColor(colour))
    painter.drawText(rect, _WRAPPED | Qt.TextFlag.TextDontClip, text)
    return _text_height(painter, rect, text)


def box_path(rect: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(rect)
    return path


def plane_text(dip_deg: float, azimuth_deg: float) -> str:
    return "–" if np.isnan(dip_deg) else f"{dip_deg:.0f}°/{round(azimuth_deg) % 360:03d}°"
