"""Fracture density beside the image: P10 as a filled curve, and its Terzaghi correction as a line."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.session.session import Change, Session
from dipline.structure.density import FractureDensity, counted_spans_m
from dipline.ui.theme import translucent
from dipline.ui.tracks.base import Track
from dipline.ui.tracks.headers import Header
from dipline.ui.tracks.wall import polyline
from dipline.ui.view_model import WellViewModel
from dipline.units import format_length, in_unit, parse_length_m

P10 = QColor("#7d8fb3")
CORRECTED = QColor("#d55e00")
_MOST_COLUMNS = 200
_WINDOWS = {"m": ("0.25", "0.5", "1", "2", "5", "10"), "ft": ("1", "2", "5", "10", "20", "50")}


def density_of(session: Session, rows: slice = slice(None)) -> FractureDensity:
    placed = session.placed
    return FractureDensity.of(session.rows[rows], counted_spans_m(session.geometry, placed.reviewed_m, placed.poor_m))


def full_scale(values: Floats) -> float:
    """A round number that holds them all."""
    peak = np.fmax.reduce(values, initial=1.0)
    power = 10 ** math.floor(math.log10(peak))
    return next(size * power for size in (1, 2, 4, 6, 8, 10) if size * power >= peak - 1e-6)


def draw_density(painter: QPainter, box: QRectF, shares: tuple[Floats, Floats], grid: QColor, line_px: float) -> None:
    """`shares` are P10 and the corrected curve as shares of the box's width, in even steps down it."""
    p10, corrected = (np.minimum(share, 1) for share in shares)
    known, step_px = np.isfinite(p10), box.height() / len(p10)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    # Grey tells "not known" from "none".
    for first, last in np.flatnonzero(np.diff(~known, prepend=False, append=False)).reshape(-1, 2).tolist():
        blank = QRectF(box.left(), box.top() + first * step_px, box.width(), (last - first) * step_px)
        painter.fillRect(blank, translucent(grid, 150))
    columns = min(round(box.width() / step_px), _MOST_COLUMNS)
    filled = (np.arange(0.5, columns, dtype=np.float32) < (p10 * columns).astype(np.float32)[:, None]).view(np.uint8)
    bars = QImage(filled.data, columns, len(p10), columns, QImage.Format.Format_Indexed8)
    bars.setColorTable([0, P10.rgba()])
    painter.drawImage(box, bars)
    painter.setPen(QPen(grid, line_px / 2))
    painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()))
    y_px = box.top() + (np.arange(len(p10)) + 0.5) * step_px
    painter.strokePath(polyline(box.left() + corrected * (box.width() - 1), y_px, known), QPen(CORRECTED, line_px))


class DensityTrack(Track):
    """The scale grows to hold what has been on screen, and starts afresh with each window length."""

    rescaled = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.full_scale, self._scaled_for_m = 1.0, 0.0
        self._held: tuple[float, float, FractureDensity] | None = None
        self.setFixedWidth(64)
        self.setToolTip(
            "Fractures in the interpretation: counted (P10, filled) and Terzaghi-corrected (line).\n"
            "Grey where the depths are not reviewed or the image is poor."
        )
        view_model.changed.connect(self._on_change)

    def curves(self) -> tuple[Floats, Floats]:
        """P10 and its corrected form at each row of the screen, in the log's depth unit."""
        viewport, session = self.viewport, self.view_model.session
        # A window shorter than a screen row would miss the fractures between rows.
        window_m = max(self.view_model.display.density_window_m, viewport.m_per_px)
        depth_m = viewport.top_m + (np.arange(self.height(), dtype=np.float64) + 0.5) * viewport.m_per_px
        top_m, bottom_m = depth_m[0] - window_m, depth_m[-1] + window_m
        if self._held is None or top_m < self._held[0] or bottom_m > self._held[1]:
            ends_m = top_m - viewport.length_m / 2, bottom_m + viewport.length_m / 2
            self._held = *ends_m, density_of(session, slice(*np.searchsorted(session.rows.depth_m, ends_m)))
        p10, corrected = self._held[2].at(depth_m, window_m)
        per_m = in_unit(1.0, session.geometry.depth_unit)
        return p10 / per_m, corrected / per_m

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        if self.view_model.picks_hidden:
            return
        (p10, corrected), window_m = self.curves(), self.view_model.display.density_window_m
        if (most := full_scale(corrected)) > self.full_scale or window_m != self._scaled_for_m:
            self.full_scale, self._scaled_for_m = most, window_m
            self.rescaled.emit()
        shares = p10 / self.full_scale, corrected / self.full_scale
        draw_density(painter, QRectF(self.rect()), shares, self.palette().mid().color(), 0)
        self.draw_selected_span(painter)

    def _on_change(self, change: Change) -> None:
        if Change.PICKS in change:
            self._held = None
        self.update()


class DensityHeader(Header):
    def __init__(self, track: DensityTrack) -> None:
        super().__init__(track.view_model, lambda: f"Frac/{track.view_model.session.geometry.depth_unit}")
        self._track = track
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Fracture density. Click to choose the length over which it is counted.")
        track.rescaled.connect(self.update, Qt.ConnectionType.QueuedConnection)

    def marks(self) -> list[tuple[float, str]]:
        return [(0, "0"), (self.width() - 1, f"{self._track.full_scale:g}")]

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        view_model = self.view_model
        unit, window_m = view_model.session.geometry.depth_unit, view_model.display.density_window_m
        offered_m = {parse_length_m(text, unit) for text in _WINDOWS[unit]} | {window_m}
        return [
            (
                f"Count over {format_length(length_m, unit, 2).replace('.00', '')}",
                length_m == window_m,
                partial(view_model.change_display, density_window_m=length_m),
            )
            for length_m in sorted(offered_m)
        ]
