"""The widget in which any of `dipline.plotting`'s track painters paints."""

import itertools
import math
import time
from dataclasses import replace
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from dipline.plotting.colours import ColourScheme
from dipline.plotting.tracks.painter import Heading, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.painted_strips import PaintedStrips, SlidingPicture, StretchedPicture
from dipline.ui.view_model import WellViewModel
from dipline.ui.viewport import Viewport

P = TypeVar("P", bound=TrackPainter)

# A strip is painted this far beyond each end, for the sake of what reaches in from there.
_OVERLAP_PX = 40
_PAINT_AHEAD_UNTIL_S = 0.001
# Labels, densities and plots need not hold up the frame that shows an edit on the image.
_FOLLOW_EDIT_AFTER_MS = 40
_STRIP_ROWS = itertools.cycle((131, 223, 163, 251, 193, 149, 239, 179, 211, 139, 229, 167))


class PaintedTrack(TrackWidget, Generic[P]):
    """It shows the layout's track `number`. Only a kind of track that answers the mouse needs a subclass.

    A scale that depends on the values grows to hold what has been on screen, and starts afresh with other settings.
    """

    margin_px = 0
    """How much of the widget's width is left free, to the right of what the painter paints."""
    may_stretch = True
    """Whether it may show its last picture, stretched, while the wheel zooms faster than all tracks can be painted."""

    def __init__(self, view_model: WellViewModel, viewport: Viewport | None = None) -> None:
        super().__init__(view_model, viewport)
        self.number = 0
        self._unscaled: P
        self._scaled: P | None = None
        self._scaled_for: list[TrackTransform] = []
        step_rows = round(next(_STRIP_ROWS) * self.devicePixelRatioF())
        self._strips = PaintedStrips(step_rows)
        self._sliding = SlidingPicture(2 * step_rows, self._frame_has_time)
        self._stretched: StretchedPicture | None = None
        self._kept_style: TrackStyle | None = None
        self._palette_key = 0
        self._drawn_revision = 0
        self._drawn_span_m: tuple[float, float] | None = None
        self._after_edit = QTimer(self, singleShot=True, interval=_FOLLOW_EDIT_AFTER_MS)
        self._after_edit.timeout.connect(self.redraw)
        view_model.changed.connect(self._redraw_if_changed)

    def least_width_px(self) -> int:
        return 26

    def host(self, number: int, track_painter: P) -> None:
        """Show a track of the layout from now on."""
        self.number = number
        if track_painter is not getattr(self, "_unscaled", None):
            self._unscaled, self._scaled, self._scaled_for = track_painter, None, []
            self.update()

    @property
    def track_painter(self) -> P:
        """The columns share it, with its scale and its caches."""
        first = self.first
        if first._scaled is None:
            first._fit_scale()
        return first._scaled or first._unscaled

    def settle(self) -> None:
        """Do what was put off while the view moved. The first column's track does it for all."""
        is_rescaled = self._fit_scale()
        for track in self.in_each_column:
            was_stretched = track._stretched is not None and track._stretched.frames_behind > 0
            track._stretched = None
            if track._sliding.stop() or is_rescaled or was_stretched:
                track.update()

    def _fit_scale(self) -> bool:
        """Let the scale hold the depths on screen too. Returns whether it changed."""
        before, self._scaled = self._scaled, self._scaled or self._unscaled
        in_view = replace(self.transform, height_px=self.viewport.height_px)
        scaled = self._unscaled.scaled_to(self.view_model.snapshot(), [*self._scaled_for, in_view])
        if before is not None and scaled == before:
            return False
        self._scaled, self._scaled_for = scaled, [in_view]
        return True

    @property
    def transform(self) -> TrackTransform:
        view_model = self.view_model
        seam_deg, image_id = view_model.display.seam_deg, view_model.session.image.id
        return TrackTransform(self.width(), self.height(), self.top_m, self.viewport.m_per_px, seam_deg, image_id)

    @property
    def track_style(self) -> TrackStyle:
        palette = self.palette()
        if self._kept_style is None or palette.cacheKey() != self._palette_key:
            self._kept_style, self._palette_key = TrackStyle(ColourScheme.of(palette)), palette.cacheKey()
        return self._kept_style

    def heading(self) -> Heading:
        return self.track_painter.heading(self.view_model.snapshot(), self.transform, self.track_style)

    def draw(self, painter: QPainter) -> None:
        track_painter = self.track_painter
        if self.view_model.picks_hidden and track_painter.shows_picks:
            painter.fillRect(self.rect(), self.palette().base())
            return
        self.draw_kept(painter, track_painter, track_painter.in_strips, self._revision)
        self.draw_selected_span(painter)

    def draw_kept(self, painter: QPainter, track_painter: TrackPainter, in_strips: bool, content: object) -> None:
        """Draw what a painter paints. That is painted again only if `content`, the painter or the view has changed."""
        transform, pixel_ratio = self.transform, self.devicePixelRatioF()
        if painter.paintEngine().type() != QPaintEngine.Type.Raster or painter.deviceTransform().m11() != pixel_ratio:
            self.paint_afresh(painter, track_painter, transform)  # a picture for export, at its own resolution
            return
        first_row = round(transform.top_m / transform.m_per_px * pixel_ratio)
        rows = range(first_row, first_row + math.ceil(transform.height_px * pixel_ratio))
        look = transform.width_px, transform.seam_deg, pixel_ratio, self.track_style
        key = track_painter, content, look, self.font()
        stretched = self._stretched if self.viewport.moved_by_wheel_zoom else None
        if stretched is not None and stretched.stands_in(key, transform.m_per_px, self.viewport.painting_s):
            painter.fillRect(self.rect(), self.palette().base())
            stretched.draw(painter, transform)
            return

        def paint_rows(first_row: int, stop_row: int) -> QImage:
            started_s = time.perf_counter()
            picture = QImage(
                math.ceil(transform.width_px * pixel_ratio), stop_row - first_row, QImage.Format.Format_RGB32
            )
            picture.setDevicePixelRatio(pixel_ratio)
            overlap_px = _OVERLAP_PX if in_strips else 0
            top_m = (first_row / pixel_ratio - overlap_px) * transform.m_per_px
            height_px = picture.height() / pixel_ratio + 2 * overlap_px
            with QPainter(picture) as on_picture:
                on_picture.setFont(self.font())
                on_picture.translate(0, -overlap_px)
                self.paint_afresh(on_picture, track_painter, replace(transform, top_m=top_m, height_px=height_px))
            self.viewport.painting_s += time.perf_counter() - started_s
            if self.may_stretch and range(first_row, stop_row) == rows:
                self._stretched = StretchedPicture(picture, transform.top_m, transform.m_per_px, key)
            return picture

        kept = self.first._strips if in_strips else self._sliding
        kept.draw(painter, (key, transform.m_per_px), rows, paint_rows)

    def _frame_has_time(self) -> bool:
        return self.viewport.painting_s < _PAINT_AHEAD_UNTIL_S

    @property
    def _revision(self) -> int:
        """It changes with whatever this track may show."""
        return self.view_model.revision if self._unscaled.shows_picks else self.view_model.setup_revision

    def paint_afresh(self, painter: QPainter, track_painter: TrackPainter, transform: TrackTransform) -> None:
        painter.save()
        painter.fillRect(transform.rect.adjusted(0, 0, 1, 1), self.palette().base())
        track_painter.paint(painter, self.view_model.snapshot(), transform, self.track_style)
        painter.restore()

    def _redraw_if_changed(self) -> None:
        """A change of selection alone seldom changes what a track shows."""
        revision, span_m = self._revision, self.view_model.session.selected_span_m
        if span_m != self._drawn_span_m:
            self.update()
        elif revision != self._drawn_revision and not self._after_edit.isActive():
            self._after_edit.start()
        self._drawn_revision, self._drawn_span_m = revision, span_m
