"""A plot with its title, legend and notes, and what the mouse can reach in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath

from dipline.geometry.arrays import Floats, Ints
from dipline.picks import WallFeature
from dipline.picks.groupings import DipZone, FractureSet
from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.depth_plot import PlotDepthAxis
from dipline.plotting.figures.drawing import draw_legend, legend_height, line_height
from dipline.plotting.figures.series import PlaneSeries

_WRAPPED = Qt.TextFlag.TextWordWrap
_KEY_WIDTH_IN_LINES = 16


@dataclass(frozen=True, eq=False)
class ClickRegion:
    """An area in which a click selects the picks with these ids, and perhaps their set or zone."""

    shape: QPainterPath
    ids: Ints
    grouping: FractureSet | DipZone | None = None


@dataclass(frozen=True, eq=False)
class ClickTargets:
    """Where things were drawn: `places` is [ids, (x, y)], and an id may have several.

    `ids` are those of picks, or else indices into `features`. Unless `places_select`, the places only show the
    selection, and cannot be clicked. With a `depth_axis`, a drag selects depths.
    """

    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    places: Floats = field(default_factory=lambda: np.empty((0, 2)))
    regions: Sequence[ClickRegion] = ()
    features: tuple[WallFeature, ...] = ()
    places_select: bool = True
    depth_axis: PlotDepthAxis | None = None


Plot = Callable[[QPainter, QRectF, ColourScheme], ClickTargets]


@dataclass(frozen=True, eq=False)
class StructureFigure:
    """`plot` is a message where there is nothing to draw. `aspect` is the most width, per height, that it can use."""

    title: str
    plot: Plot | str
    legend: Sequence[PlaneSeries] = ()
    cautions: Sequence[str] = ()
    notes: Sequence[str] = ()
    aspect: float = 1.0

    def draw(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> ClickTargets:
        """Fill the rectangle. The legend and notes go beside the plot if there is width to spare, and else below it."""
        height = line_height(painter)
        painter.fillRect(rect, QColor(scheme.background))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rect = rect.adjusted(0.4 * height, 0.2 * height, -0.4 * height, -0.2 * height)
        rect = _write(painter, rect, self.title, scheme.text)
        rect = _write(painter, rect, _in_lines(painter, rect, self.cautions), scheme.warning)
        if isinstance(self.plot, str):
            painter.setPen(QColor(scheme.quiet))
            painter.drawText(rect.adjusted(height, 0, -height, 0), Qt.AlignmentFlag.AlignCenter | _WRAPPED, self.plot)
            return ClickTargets()
        if rect.width() - _KEY_WIDTH_IN_LINES * height > 0.85 * self.aspect * rect.height():
            return self.plot(painter, self._draw_key_beside(painter, rect, scheme), scheme)
        return self.plot(painter, self._draw_key_below(painter, rect, scheme), scheme)

    def _draw_key_beside(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> QRectF:
        """Draw the legend and notes, and return the room that is left for the plot."""
        height = line_height(painter)
        key_width = _KEY_WIDTH_IN_LINES * height
        plot_width = min(self.aspect * rect.height(), rect.width() - key_width)
        left = rect.left() + (rect.width() - key_width - plot_width) / 2
        key = QRectF(left + plot_width + height, rect.top() + height, key_width - height, rect.height() - height)
        draw_legend(painter, key, self.legend, scheme, column=True)
        notes_top = legend_height(painter, key.width(), self.legend, column=True) + 0.5 * height
        _write(painter, key.adjusted(0, notes_top, 0, 0), "\n".join(self.notes), scheme.quiet)
        return QRectF(left, rect.top(), plot_width, rect.height())

    def _draw_key_below(self, painter: QPainter, rect: QRectF, scheme: ColourScheme) -> QRectF:
        """Draw the legend and notes, and return the room that is left for the plot."""
        notes = _in_lines(painter, rect, self.notes)
        notes_top = legend_height(painter, rect.width(), self.legend)
        key_height = notes_top + _text_height(painter, rect, notes)
        key = rect.adjusted(0, rect.height() - key_height, 0, 0)
        draw_legend(painter, key, self.legend, scheme)
        _write(painter, key.adjusted(0, notes_top, 0, 0), notes, scheme.quiet)
        return rect.adjusted(0, 0, 0, -key_height)


def box_path(rect: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(rect)
    return path


def plane_text(dip_deg: float, azimuth_deg: float) -> str:
    """Such as "35°/040°", or a dash for a plane that is not known."""
    return "–" if np.isnan(dip_deg) else f"{dip_deg:.0f}°/{round(azimuth_deg) % 360:03d}°"


def _in_lines(painter: QPainter, rect: QRectF, sentences: Sequence[str]) -> str:
    """The sentences as one text, with a line break before each that would not fit beside the last."""
    lines: list[str] = []
    for sentence in sentences:
        if lines and painter.fontMetrics().horizontalAdvance(f"{lines[-1]}  {sentence}") < rect.width():
            lines[-1] += f"  {sentence}"
        else:
            lines.append(sentence)
    return "\n".join(lines)


def _text_height(painter: QPainter, rect: QRectF, text: str) -> float:
    return QFontMetricsF(painter.fontMetrics()).boundingRect(rect, _WRAPPED, text).height() if text else 0.0


def _write(painter: QPainter, rect: QRectF, text: str, colour: str) -> QRectF:
    """Write at the top of a rectangle, and return the part of it below the text."""
    painter.setPen(QColor(colour))
    painter.drawText(rect, _WRAPPED | Qt.TextFlag.TextDontClip, text)
    return rect.adjusted(0, _text_height(painter, rect, text), 0, 0)
