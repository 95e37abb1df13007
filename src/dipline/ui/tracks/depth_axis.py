"""The tracks of measured and true vertical depth, on screen."""

from PySide6.QtGui import QPainter

from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.view_model import WellViewModel

_BAR_AND_TICKS_PX = 16


class DepthTrack(PaintedTrack[DepthPainter | TvdPainter]):
    """It is never too narrow for the log's depths, and stays while the picks are hidden."""

    may_stretch = False

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self.setToolTip("Drag to select a depth range")

    def least_width_px(self) -> int:
        geometry = self.view_model.session.geometry
        labels = (self.view_model.depth_number(end_m, 2) + "0" for end_m in (geometry.top_m, geometry.bottom_m))
        return max(map(self.fontMetrics().horizontalAdvance, labels)) + _BAR_AND_TICKS_PX

    def draw(self, painter: QPainter) -> None:
        self.draw_kept(painter, self.track_painter, True, self._revision)
        self.draw_selected_span(painter)

    @property
    def _revision(self) -> int:
        return self.view_model.setup_revision
