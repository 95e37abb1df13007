"""Fracture density beside the image: P10 as a filled curve, and its Terzaghi correction as a line."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.geometry.arrays import Floats
from dipline.session.session import Change, Session
from dipline.structure.density import Density, counted_spans_m
from dipline.ui.bench import Bench
from dipline.ui.theme import translucent
from dipline.ui.tracks.base import Track
from dipline.ui.tracks.headers import Header
from dipline.ui.tracks.wall import polyline
from dipline.units import format_length, in_unit, parse_length_m

P10 = QColor("#7d8fb3")
CORRECTED = QColor("#d55e00")
_WINDOWS = {"m": ("0.25", "0.5", "1", "2", "5", "10"), "ft": ("1", "2", "5", "10", "20", "50")}
_SCALE_SAMPLES = 2000


def density_of(session: Session) -> Density:
    work = session.work
    return Density.of(session.rows, counted_spans_m(work.geometry, work.reviewed_m, work.poor_m))


def full_scale(density: Density, window_m: float, unit: str) -> float:
    """A round number of fractures a metre or a foot that holds the curves' peaks."""
    at_m = density.depth_m[:: len(density.depth_m) // _SCALE_SAMPLES + 1]
    peak = max(np.fmax.reduce(density.at(at_m, window_m)[1], initial=0) / in_unit(1.0, unit), 1.0)
    power = 10 ** math.floor(math.log10(peak))
    return next(size * power for size in (1, 2, 3, 4, 5, 6, 8, 10) if size * power >= peak)


def draw_density(painter: QPainter, box: QRectF, shares: tuple[Floats, Floats], grid: QColor, line_px: float) -> None:
    """`shares` are P10 and the corrected curve as shares of the box's width, in even steps down it."""
    p10, corrected = (np.minimum(share, 1) for share in shares)
    known, step_px = np.isfinite(p10), box.height() / len(p10)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    # Grey tells "not known" from "none".
    for first, last in np.flatnonzero(np.diff(~known, prepend=False, append=False)).reshape(-1, 2).tolist():
        blank = QRectF(box.left(), box.top() + first * step_px, box.width(), (last - first) * step_px)
        painter.fillRect(blank, translucent(grid, 150))
    columns = round(box.width() / step_px)
    filled = (np.arange(0.5, columns, dtype=np.float32) < (p10 * columns).astype(np.float32)[:, None]).view(np.uint8)
    bars = QImage(filled.data, columns, len(p10), columns, QImage.Format.Format_Indexed8)
    bars.setColorTable([0, P10.rgba()])
    painter.drawImage(box, bars)
    painter.setPen(QPen(grid, line_px / 2))
    painter.drawLine(QLineF(box.center().x(), box.top(), box.center().x(), box.bottom()))
    y_px = box.top() + (np.arange(len(p10)) + 0.5) * step_px
    painter.strokePath(polyline(box.left() + corrected * (box.width() - 1), y_px, known), QPen(CORRECTED, line_px))


class DensityTrack(Track):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._density: Density | None = None
        self._scale = (0.0, 0.0)
        self.setFixedWidth(64)
        self.setToolTip(
            "Fractures in the interpretation: counted (P10, filled) and Terzaghi-corrected (line).\n"
            "Grey where the depths are not reviewed or the image is poor."
        )
        bench.changed.connect(self._on_change)

    @property
    def density(self) -> Density:
        if self._density is None:
            self._density, self._scale = density_of(self.bench.session), (0.0, 0.0)
        return self._density

    @property
    def full_scale(self) -> float:
        density, window_m = self.density, self.bench.display.density_window_m
        if self._scale[0] != window_m:
            self._scale = window_m, full_scale(density, window_m, self.bench.session.geometry.depth_unit)
        return self._scale[1]

    def draw(self, painter: QPainter) -> None:
        bench, viewport = self.bench, self.viewport
        painter.fillRect(self.rect(), self.palette().base())
        if not bench.picks_hidden:
            depth_m = viewport.top_m + (np.arange(self.height()) + 0.5) * viewport.m_per_px
            p10, corrected = self.density.at(depth_m, bench.display.density_window_m)
            most = self.full_scale * in_unit(1.0, bench.session.geometry.depth_unit)
            draw_density(painter, QRectF(self.rect()), (p10 / most, corrected / most), self.palette().mid().color(), 0)
            self.draw_selected_span(painter)

    def _on_change(self, change: Change) -> None:
        if Change.PICKS in change:
            self._density = None
        self.update()


class DensityHeader(Header):
    def __init__(self, track: DensityTrack) -> None:
        super().__init__(track.bench, lambda: f"Frac/{track.bench.session.geometry.depth_unit}")
        self._track = track
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Fracture density. Click to choose the length over which it is counted.")
        track.bench.changed.connect(lambda: self.update())

    def marks(self) -> list[tuple[float, str]]:
        return [(0, "0"), (self.width() - 1, f"{self._track.full_scale:g}")]

    def choices(self) -> list[tuple[str, bool | None, Callable[[], object]] | None]:
        bench = self.bench
        unit, window_m = bench.session.geometry.depth_unit, bench.display.density_window_m
        offered_m = {parse_length_m(text, unit) for text in _WINDOWS[unit]} | {window_m}
        return [
            (
                f"Count over {format_length(length_m, unit, 2).replace('.00', '')}",
                length_m == window_m,
                partial(bench.change_display, density_window_m=length_m),
            )
            for length_m in sorted(offered_m)
        ]
