"""The tracks side by side, each under its header."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from dipline.ui.bench import Bench
from dipline.ui.tracks.base import Track
from dipline.ui.tracks.curve_track import CurveTrack, shown_curve
from dipline.ui.tracks.density import DensityHeader, DensityTrack
from dipline.ui.tracks.depth_axis import DepthAxis
from dipline.ui.tracks.headers import CurveHeader, Header, ImageHeader
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.pick_track import PickTrack
from dipline.ui.tracks.strip import WellStrip
from dipline.ui.tracks.tadpoles import TadpoleHeader, TadpoleTrack


class TrackArea(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.strip, self.axis = WellStrip(bench), DepthAxis(bench)
        self.clean, self.picks = ImageTrack(bench, "clean"), PickTrack(bench)
        self.tadpoles, self.density = TadpoleTrack(bench), DensityTrack(bench)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 0, 0, 2)
        self._row.setSpacing(4)
        self._add(Header(bench, lambda: "Well"), self.strip)
        self._add(Header(bench, lambda: f"MD, {bench.session.geometry.depth_unit}"), self.axis)
        self._curve_column = self._add(CurveHeader(bench), CurveTrack(bench))
        self._clean_column = self._add(ImageHeader(self.clean), self.clean, stretch=10)
        self._add(ImageHeader(self.picks), self.picks, stretch=14)
        self._tadpole_column = self._add(TadpoleHeader(self.tadpoles), self.tadpoles)
        self._density_column = self._add(DensityHeader(self.density), self.density)
        self.picks.installEventFilter(self)
        self.setFocusProxy(self.picks)
        bench.display_changed.connect(self._show_columns)
        self._show_columns()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._bench.viewport.set_height(self.picks.height())
        return False

    def _add(self, header: Header, track: Track, stretch: int = 0) -> QWidget:
        column = QWidget()
        layout = QVBoxLayout(column)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addWidget(track, 1)
        self._row.addWidget(column, stretch)
        return column

    def _show_columns(self) -> None:
        self._curve_column.setVisible(shown_curve(self._bench) is not None)
        self._clean_column.setVisible(self._bench.display.clean_track)
        self._tadpole_column.setVisible(self._bench.display.tadpoles)
        self._density_column.setVisible(self._bench.display.density)
