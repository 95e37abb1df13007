"""The tracks side by side, each under its header."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.depth_axis import DepthTrack
from dipline.ui.tracks.headers import ImageHeader, TrackHeader
from dipline.ui.tracks.pick_track import CleanTrack, PickTrack
from dipline.ui.tracks.strip import WellStrip
from dipline.ui.view_model import WellViewModel


@dataclass(frozen=True)
class OptionalTrack:
    """An optional track under its header. Only a plugin's needs `toggle`: our own have actions."""

    header: TrackHeader
    track: TrackWidget
    shown: Callable[[], bool]
    toggle: Callable[[], object] = lambda: None
    before_image: bool = False


class TrackArea(QWidget):
    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.strip, self.axis = WellStrip(view_model), DepthTrack(view_model)
        self.picks = PickTrack(view_model)
        self.clean = CleanTrack(self.picks)
        self.columns: dict[str, OptionalTrack] = {}
        """The optional tracks: our own by title, and the others by the names of their plugins."""
        self._holders: dict[str, QWidget] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(4, 0, 0, 2)
        self._row.setSpacing(4)
        self._add(TrackHeader(view_model, lambda: "Well"), self.strip)
        self._add(TrackHeader(view_model, lambda: f"MD, {view_model.session.geometry.depth_unit}"), self.axis)
        self._clean_column = self._add(ImageHeader(self.clean), self.clean, stretch=10)
        self._add(ImageHeader(self.picks), self.picks, stretch=14)
        self.picks.installEventFilter(self)
        self.setFocusProxy(self.picks)
        view_model.display_changed.connect(self._show_columns)
        self._show_columns()

    @property
    def tadpoles(self) -> TrackWidget:
        return self.columns["Tadpoles"].track

    @property
    def density(self) -> TrackWidget:
        return self.columns["Density"].track

    def add_column(self, name: str, column: OptionalTrack) -> None:
        index = self._row.indexOf(self._clean_column) if column.before_image else -1
        self.columns[name], self._holders[name] = column, self._add(column.header, column.track, index=index)
        self._show_columns()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._view_model.viewport.set_height(self.picks.height())
        return False

    def _add(self, header: TrackHeader, track: TrackWidget, stretch: int = 0, index: int = -1) -> QWidget:
        column = QWidget()
        layout = QVBoxLayout(column)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addWidget(track, 1)
        self._row.insertWidget(index, column, stretch)
        return column

    def _show_columns(self) -> None:
        self._clean_column.setVisible(self._view_model.display.clean_track)
        for name, column in self.columns.items():
            self._holders[name].setVisible(column.shown())
