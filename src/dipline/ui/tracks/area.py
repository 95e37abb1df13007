"""The well strip and the log, which may be wrapped into columns as the text of a newspaper is."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from dipline.geometry.arrays import Floats
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.column import TRACK_GAP_PX, HeadedTrack, LogColumn, OptionalTrack
from dipline.ui.tracks.headers import TrackHeader
from dipline.ui.tracks.strip import WellStrip
from dipline.ui.view_model import WellViewModel

MOST_COLUMNS = 5


class TrackArea(QWidget):
    """`axis`, `clean` and `picks` are the first column's tracks. Its `picks` has the keyboard and the tool in hand."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.strip = WellStrip(view_model)
        self.optional: dict[str, OptionalTrack] = {}
        """Our own by title, and the others by the names of their plugins."""
        self.columns: list[LogColumn] = []
        """From left to right. Each is made when first needed, and hidden when not."""
        self.tracks_left_out = 0
        """How many tracks are turned on, but have no room in the wrapped columns."""
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(TRACK_GAP_PX, 0, 0, 2)
        self._row.setSpacing(TRACK_GAP_PX)
        self._row.addWidget(HeadedTrack(TrackHeader(view_model, lambda: "Well"), self.strip))
        self._add_column()
        first = self.columns[0]
        self.axis, self.clean, self.picks = first.axis, first.clean, first.picks
        self.picks.installEventFilter(self)
        self.setFocusProxy(self.picks)
        view_model.display_changed.connect(self._arrange)
        self._arrange()

    @property
    def tadpoles(self) -> TrackWidget:
        return self.columns[0].optional["Tadpoles"].track

    @property
    def density(self) -> TrackWidget:
        return self.columns[0].optional["Density"].track

    @property
    def most_columns(self) -> int:
        """How many columns there is room for."""
        fitting = self._room_px // (self.columns[0].least_width_px + TRACK_GAP_PX)
        return min(max(fitting, 1), MOST_COLUMNS)

    def shows(self, trace: Floats) -> bool:
        """Whether any part of a trace is on screen, in any column."""
        every_column = replace(self.picks.transform, height_px=self._view_model.viewport.height_px)
        return bool(every_column.shows(trace[None])[0])

    def add_track(self, name: str, optional: OptionalTrack) -> None:
        self.optional[name] = optional
        for column in self.columns:
            column.add_track(name, optional)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._view_model.viewport.set_height(self.picks.height())
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _room_px(self) -> int:
        """The width that the columns share, with the gap before each."""
        return self.width() - TRACK_GAP_PX - self.strip.minimumWidth()

    def _add_column(self) -> None:
        column = LogColumn(self._view_model, self.columns[0] if self.columns else None)
        for name, optional in self.optional.items():
            column.add_track(name, optional)
        self.columns.append(column)
        self._row.addWidget(column, 1)

    def _arrange(self) -> None:
        """Show as many columns as are wanted and fit, and in each the tracks that it has room for."""
        display = self._view_model.display
        count = min(max(display.wrap_columns, 1), self.most_columns) if display.wrapped else 1
        while len(self.columns) < count:
            self._add_column()
        width_px = self._room_px // count - TRACK_GAP_PX if count > 1 else math.inf
        # Wrapped columns follow the window's width, and must not keep it from shrinking.
        policy = QSizePolicy.Policy.Ignored if display.wrapped else QSizePolicy.Policy.Preferred
        for number, column in enumerate(self.columns):
            self.tracks_left_out = column.show_tracks(self.optional, width_px)
            column.setSizePolicy(policy, QSizePolicy.Policy.Preferred)
            column.setVisible(number < count)
        self._view_model.viewport.set_columns(count)
