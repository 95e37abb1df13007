"""The fracture density track on screen."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter

from dipline.plotting.tracks.density import DensityCurves, DensityPainter
from dipline.ui.tracks.headers import HeaderChoice, PaintedHeader
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel
from dipline.units import format_length, parse_length_m

_WINDOWS = {"m": ("0.25", "0.5", "1", "2", "5", "10"), "ft": ("1", "2", "5", "10", "20", "50")}


class DensityTrack(PaintedTrack[DensityPainter]):
    """The scale grows to hold what has been on screen, and starts afresh with each window length. Columns share it."""

    rescaled = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.full_scale = 1.0
        self._scaled_for_window_m = 0.0
        self.setFixedWidth(64)
        self.setToolTip(
            "Fractures in the interpretation: counted (P10, filled) and Terzaghi-corrected (line).\n"
            "Grey where the depths are not reviewed or the image is poor."
        )
        view_model.changed.connect(self.redraw)
        self.rescaled.connect(self.update, Qt.ConnectionType.QueuedConnection)

    def make_painter(self) -> DensityPainter:
        return DensityPainter(self.view_model.display.density_window_m, self.first.full_scale)

    def curves(self) -> DensityCurves:
        return self.track_painter.curves(self.view_model.snapshot(), self.transform)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        if self.view_model.picks_hidden:
            return
        curves = self.curves()
        self.first._fit_scale(curves.round_maximum)
        self.track_painter.paint_curves(painter, curves, self.transform, self.track_style)
        self.draw_selected_span(painter)

    def _fit_scale(self, needed: float) -> None:
        window_m = self.view_model.display.density_window_m
        if needed > self.full_scale or window_m != self._scaled_for_window_m:
            self.full_scale, self._scaled_for_window_m = needed, window_m
            for track in self.in_each_column:
                track.rescaled.emit()


class DensityHeader(PaintedHeader):
    def __init__(self, track: DensityTrack) -> None:
        super().__init__(track)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Fracture density. Click to choose the length over which it is counted.")
        track.rescaled.connect(self.update, Qt.ConnectionType.QueuedConnection)

    def choices(self) -> list[HeaderChoice | None]:
        view_model = self.view_model
        unit, chosen_m = view_model.session.geometry.depth_unit, view_model.display.density_window_m
        offered_m = {parse_length_m(text, unit) for text in _WINDOWS[unit]} | {chosen_m}
        choices: list[HeaderChoice | None] = []
        for window_m in sorted(offered_m):
            length = format_length(window_m, unit, 2).replace(".00", "")
            choose = partial(view_model.change_display, density_window_m=window_m)
            choices.append(HeaderChoice(f"Count over {length}", window_m == chosen_m, choose))
        return choices
