"""Fracture density beside the image: P10 as a filled curve, and its Terzaghi correction as a line."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from dipline.geometry.arrays import Floats
from dipline.plotting.tracks.density import density_of, draw_density, full_scale
from dipline.session.session import Change
from dipline.structure.density import FractureDensity
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.headers import TrackHeader
from dipline.ui.view_model import WellViewModel
from dipline.units import format_length, in_unit, parse_length_m

_WINDOWS = {"m": ("0.25", "0.5", "1", "2", "5", "10"), "ft": ("1", "2", "5", "10", "20", "50")}


class DensityTrack(TrackWidget):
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


class DensityHeader(TrackHeader):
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
