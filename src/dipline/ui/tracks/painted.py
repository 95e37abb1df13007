"""The widget in which one of `dipline.plotting`'s track painters paints."""

from typing import Generic, TypeVar

from PySide6.QtGui import QPainter

from dipline.plotting.colours import ColourScheme
from dipline.plotting.tracks.painter import Heading, TrackPainter, TrackStyle
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks.base import TrackWidget

P = TypeVar("P", bound=TrackPainter)


class PaintedTrack(TrackWidget, Generic[P]):
    """A subclass says which painter the view's settings call for, and adds what the mouse does."""

    _kept_painter: P | None = None
    _kept_style: TrackStyle | None = None
    _palette_key = 0

    def make_painter(self) -> P:
        raise NotImplementedError

    @property
    def track_painter(self) -> P:
        """The same painter for as long as its settings are the same, since it caches its work."""
        wanted = self.make_painter()
        if self._kept_painter is None or self._kept_painter != wanted:
            self._kept_painter = wanted
        return self._kept_painter

    @property
    def transform(self) -> TrackTransform:
        return TrackTransform(self.width(), self.height(), self.top_m, self.viewport.m_per_px)

    @property
    def track_style(self) -> TrackStyle:
        palette = self.palette()
        if self._kept_style is None or palette.cacheKey() != self._palette_key:
            self._kept_style, self._palette_key = TrackStyle(ColourScheme.of(palette)), palette.cacheKey()
        return self._kept_style

    def heading(self) -> Heading:
        return self.track_painter.heading(self.view_model.snapshot(), self.transform, self.track_style)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        self.track_painter.paint(painter, self.view_model.snapshot(), self.transform, self.track_style)
