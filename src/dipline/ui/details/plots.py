"""The plots that help to choose a tolerance. Lines differ in style as well as colour."""

from operator import itemgetter
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QPalette, QTransform
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsRectItem,
    QGraphicsSimpleTextItem,
    QGridLayout,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from dipline.evaluation.live import Outcome
from dipline.geometry.arrays import Floats
from dipline.plotting import colours
from dipline.scoring import ScoreCurve, Tolerance
from dipline.text_table import number_cell
from dipline.ui import theme
from dipline.ui.details.computing import DetailCurves, DetailsRequest, ScoreDetails
from dipline.ui.widgets import label, row

_Role, _Line = QPalette.ColorRole, Qt.PenStyle
_BLUE, _ORANGE = colours.OUTCOME_COLOURS[Outcome.MISS], colours.TO_DO
_SHARE_TICKS = [[(fifths / 5, f"{fifths / 5:g}") for fifths in range(6)]]
_BINS = 21
_TEXT_MARGIN_PX = 4
_LABELLED_THRESHOLDS = (0.2, 0.5, 0.7, 0.9)


def _ink(role: QPalette.ColorRole = _Role.Text) -> QColor:
    return QApplication.palette().color(role)


class PlotCard(QWidget):
    """A titled plot, or a sentence in its place."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._view: pg.PlotWidget | None = None
        self.key, self.message = label(quiet=True, size=0.9), label(wrap=True, quiet=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(16)
        self.message.setAutoFillBackground(True)
        self.message.setBackgroundRole(_Role.Base)
        self.setAccessibleName(title)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(row(label(title, bold=True), None, self.key))
        self._pages = QStackedLayout()
        layout.addLayout(self._pages, 1)
        self._pages.addWidget(self.message)

    @property
    def view(self) -> pg.PlotWidget:
        self.make_view()
        return self._view

    @property
    def plot(self) -> pg.PlotItem:
        return self.view.getPlotItem()

    def make_view(self) -> None:
        """Make the plot's widget, if that is still to do. It takes some 15 ms."""
        if self._view is not None:
            return
        self._view = pg.PlotWidget(enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setContentsMargins(0, 6, 10, 2)
        self.plot.getAxis("left").setWidth(36)
        self._pages.addWidget(self._view)

    def dim(self) -> None:
        if self._view is not None:
            self.plot.setOpacity(0.4)

    def say(self, text: str) -> None:
        self.key.clear()
        self.message.setText(text)
        self._pages.setCurrentWidget(self.message)

    def begin(self, x: tuple[float, float], y: tuple[float, float], key: str = "") -> None:
        self.say("")
        self.key.setText(key)
        self.plot.clear()
        self.plot.setOpacity(1)
        self.view.setBackground(_ink(_Role.Base))
        for name in ("left", "bottom"):
            self.plot.getAxis(name).setPen(_ink(_Role.Mid))
            self.plot.getAxis(name).setTextPen(_ink(_Role.PlaceholderText))
            self.plot.getAxis(name).setStyle(maxTickLevel=0, tickLength=3, hideOverlappingLabels=False)
        self.plot.setRange(xRange=x, yRange=y, padding=0)
        self._pages.setCurrentWidget(self.view)

    def line(self, x: Floats, y: Floats, colour: QColor, style: Qt.PenStyle = _Line.SolidLine, **more: Any) -> None:
        self.plot.plot(x, y, pen=pg.mkPen(colour, width=2, style=style), connect="finite", antialias=True, **more)

    def mark(self, x: float, colour: QColor) -> None:
        self.plot.addItem(pg.InfiniteLine(x, pen=pg.mkPen(colour, style=_Line.DashLine)))

    def write(self, text: str, x: float, y: float, colour: QColor, anchor: tuple[float, float], size: float) -> None:
        """Write at a place in the plot. Qt's plain item is made many times sooner than pyqtgraph's."""
        item, font = QGraphicsSimpleTextItem(text), self.font()
        font.setPointSizeF(font.pointSizeF() * size)
        item.setFont(font)
        item.setBrush(colour)
        item.setFlag(item.GraphicsItemFlag.ItemIgnoresTransformations)
        box = item.boundingRect().adjusted(-_TEXT_MARGIN_PX, -_TEXT_MARGIN_PX, _TEXT_MARGIN_PX, _TEXT_MARGIN_PX)
        across, down = anchor
        right_px, down_px = box.left() + across * box.width(), box.top() + down * box.height()
        item.setTransform(QTransform.fromTranslate(-right_px, -down_px))
        item.setPos(x, y)
        self.plot.addItem(item, ignoreBounds=True)

    def box(self, area: QRectF, fill: QColor | None, edge: Any = None) -> None:
        item = QGraphicsRectItem(area)
        item.setBrush(pg.mkBrush(fill))
        item.setPen(edge or pg.mkPen(None))
        self.plot.addItem(item)

    def ticks(self, side: str, ticks: list[list[tuple[float, str]]]) -> None:
        self.plot.getAxis(side).setTicks(ticks)


class ScorePlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.by_depth, self.grid = PlotCard("Against depth window, cm"), PlotCard("F1, cm × dip")
        self.by_confidence = PlotCard("Precision (up) against recall")
        self.errors = PlotCard("Depth error, cm"), PlotCard("Dip error, °"), PlotCard("Azimuth error, °")
        layout = QGridLayout(self)
        layout.setSpacing(10)
        layout.setContentsMargins(0, 8, 0, 0)
        curves = self.by_depth, self.grid, self.by_confidence
        for place, card in enumerate((*curves, *self.errors)):
            layout.addWidget(card, *divmod(place, 3))
            layout.setColumnStretch(place % 3, 1)
        layout.setRowStretch(0, 5)
        layout.setRowStretch(1, 3)
        self._make_views_in_turn([*self.errors, *curves])

    def _make_views_in_turn(self, cards: list[PlotCard]) -> None:
        """Make the plots' widgets while the figures are worked out, and let the window answer between them."""
        first, *rest = cards
        first.make_view()
        if rest:
            QTimer.singleShot(0, self, lambda: self._make_views_in_turn(rest))

    def show_details(self, request: DetailsRequest, details: ScoreDetails) -> None:
        rule, errors = request.tolerance, details.residuals
        _histogram(self.errors[0], errors.depth_m * 100, rule.depth_m * 100, None)
        _histogram(self.errors[1], errors.dip_deg, max(10, 2 * (rule.dip_deg or 0)), rule.dip_deg)
        _histogram(self.errors[2], errors.azimuth_deg, min(max(40, 2 * (rule.azimuth_deg or 0)), 180), rule.azimuth_deg)

    def await_curves(self, keep: bool) -> None:
        """Dim the old curves while new ones are worked out, or clear them unless they are to `keep`."""
        for card in (self.by_depth, self.grid, self.by_confidence):
            card.dim()
            if not keep:
                card.say("…")

    def show_curves(self, request: DetailsRequest, curves: DetailCurves) -> None:
        if isinstance(curves.by_depth, str):
            self.by_depth.say(curves.by_depth)
        else:
            _depth_curve(self.by_depth, request, curves.by_depth)
        if isinstance(curves.grid, str):
            self.grid.say(curves.grid)
        else:
            _grid(self.grid, request, curves.grid)
        if isinstance(curves.by_confidence, str):
            self.by_confidence.say(curves.by_confidence)
        else:
            _confidence_curve(self.by_confidence, curves.by_confidence)


def _depth_curve(card: PlotCard, request: DetailsRequest, curve: ScoreCurve) -> None:
    x, floor_cm, quiet = curve.x * 100, request.floor_m * 100, _ink(_Role.PlaceholderText)
    card.begin((0, x[-1] * 1.27), (0, 1.04), f"floor {floor_cm:.3g} cm")
    card.ticks("left", _SHARE_TICKS)
    card.ticks("bottom", [[(step * x[-1] / 5, f"{step * x[-1] / 5:g}") for step in range(6)]])
    card.box(QRectF(0, 0, floor_cm, 1.04), colours.translucent(_ink(_Role.BrightText), 45))
    words = pg.TextItem("below the floor", _ink(_Role.BrightText), anchor=(0.5, 0.12), angle=90)
    words.setPos(0 if floor_cm > 0.07 * x[-1] else floor_cm, 0.56)
    card.plot.addItem(words)
    card.plot.plot(x, curve.chance_f1, pen=quiet, fillLevel=0, brush=colours.translucent(quiet, 70), connect="finite")
    card.mark(request.tolerance.depth_m * 100, quiet)
    card.line(x, curve.precision, _BLUE, _Line.DashLine)
    card.line(x, curve.recall, _ORANGE, _Line.DotLine)
    card.line(x, curve.f1, _ink())
    ends = [
        (curve.f1[-1], "F1", _ink()),
        (curve.precision[-1], "precision", _BLUE),
        (curve.recall[-1], "recall", _ORANGE if theme.is_dark() else _ORANGE.darker(135)),
        (curve.chance_f1[-1], "chance", quiet),
    ]
    ends = [(value, name, colour) for value, name, colour in ends if np.isfinite(value)]
    ends.sort(key=itemgetter(0), reverse=True)
    height = 1.08
    for place, (value, name, colour) in enumerate(ends):
        # Names are pushed apart where their lines end together.
        height = max(min(value, height - 0.08), 0.08 * (len(ends) - place) - 0.04)
        card.write(name, x[-1], height, colour, (0, 0.5), 0.9)


def _grid(card: PlotCard, request: DetailsRequest, curves: dict[float | None, ScoreCurve]) -> None:
    rule, depths_m = request.tolerance, next(iter(curves.values())).x.tolist()
    below = [Tolerance(depth_m).is_below(request.floor_m) for depth_m in depths_m]
    key = "small: chance; * below the floor" if any(below) else "small: chance"
    card.begin((0, len(depths_m)), (0, len(curves)), key)
    names = [f"{depth_m * 100:.3g}{'*' if under else ''}" for depth_m, under in zip(depths_m, below, strict=True)]
    card.ticks("bottom", [[(place + 0.5, name) for place, name in enumerate(names)]])
    card.ticks("left", [[(place + 0.5, f"{dip:g}°" if dip else "any") for place, dip in enumerate(curves)]])
    for y, curve in enumerate(curves.values()):
        for x, (f1, chance) in enumerate(zip(curve.f1, curve.chance_f1, strict=True)):
            shade = colours.translucent(colours.POOR if below[x] else _BLUE, int(15 + 175 * np.nan_to_num(f1)))
            card.box(QRectF(x, y, 1, 1), shade, pg.mkPen(_ink(_Role.Base), width=2))
            for value, height, size in ((f1, 0.66, 1), (chance, 0.28, 0.75)):
                card.write(number_cell("{:.2f}", value), x + 0.5, y + height, _ink(), (0.5, 0.5), size)
    own = QRectF(depths_m.index(rule.depth_m), list(curves).index(rule.dip_deg), 1, 1)
    card.box(own.adjusted(0.02, 0.02, -0.02, -0.02), None, pg.mkPen(_ink(), width=2))


def _confidence_curve(card: PlotCard, curve: ScoreCurve) -> None:
    known = np.isfinite(curve.precision + curve.recall)
    if not known.any():
        card.say("There are no predictions, or nothing to compare them with.")
        return
    best = int(np.nanargmax(curve.f1))
    card.begin((0, 1.04), (0, 1.04), "by confidence")
    card.ticks("left", _SHARE_TICKS)
    card.ticks("bottom", _SHARE_TICKS)
    recall, precision = curve.recall[known], curve.precision[known]
    card.line(recall, precision, _BLUE, symbol="o", symbolSize=5, symbolBrush=_BLUE, symbolPen=None)
    last = np.array([np.inf, np.inf])
    for threshold, x, y in zip(curve.x[known], recall, precision, strict=True):
        if threshold in _LABELLED_THRESHOLDS and np.abs([x, y] - last).max() > 0.08:
            last = np.array([x, y])
            anchor_x = 1.15 if x > 0.9 else 0
            anchor_y = 1 if y < 0.9 else 0.2
            card.write(f"{threshold:g}", x, y, _ink(), (anchor_x, anchor_y), 0.9)
            card.plot.plot([x], [y], symbol="o", symbolSize=7, symbolBrush=_ink(), symbolPen=None)
    summary = f"best F1 {curve.f1[best]:.2f} at {curve.x[best]:g}"
    if np.isfinite(curve.chance_f1[best]):
        summary += f", chance {curve.chance_f1[best]:.2f}"
    card.write(summary, 0.01, 0.01, _ink(_Role.PlaceholderText), (0, 1), 0.9)


def _histogram(card: PlotCard, errors: Floats, reach: float, limit: float | None) -> None:
    """Draw the errors up to `reach`. The others are only counted, so that a few wild ones cannot flatten it."""
    if not len(errors):
        card.say("No pairs to measure.")
        return
    counts, edges = np.histogram(errors, _BINS, (-reach - 1e-6, reach + 1e-6))
    beyond, tallest = len(errors) - int(counts.sum()), max(int(counts.max()), 1)
    key = f"{len(errors):,} pairs by depth"
    if beyond:
        key += f", {beyond:,} off scale"
    card.begin((-1.08 * reach, 1.08 * reach), (0, 1.12 * tallest), key)
    card.ticks("left", [[(0, "0"), (tallest, str(tallest))]])
    marked = (-reach, 0, reach) if limit is None else (-reach, -limit, 0, limit, reach)
    card.ticks("bottom", [[(value, f"{value:+g}" if value else "0") for value in marked]])
    card.plot.addItem(pg.BarGraphItem(x0=edges[:-1], x1=edges[1:], height=counts, brush=_BLUE, pen=_ink(_Role.Base)))
    if limit is not None:
        for x in (-limit, limit):
            card.mark(x, _ink(_Role.PlaceholderText))
