"""One column of the log: the layout's tracks side by side, each under its header, and then the plugins' tracks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.depth_axis import DepthTrack
from dipline.ui.tracks.headers import PaintedHeader, TrackHeader
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.tracks.pick_track import CleanTrack, PickTrack
from dipline.ui.view_model import WellViewModel

TRACK_GAP_PX = 3

TrackClass = type[PaintedTrack[Any]]


class HeadedTrack(NamedTuple):
    header: TrackHeader
    track: TrackWidget


@dataclass(frozen=True)
class OptionalTrack:
    """A plugin's track, which the user can turn off. `make` is called once for each column of the log."""

    make: Callable[[], HeadedTrack]
    shown: Callable[[], bool]
    toggle: Callable[[], object]


class LogColumn(QWidget):
    """`first` is the leftmost column, whose tracks this one's continue. It is None for that column itself.

    Widgets are made when first needed, and are hidden and used again as the layout changes.
    """

    header_made = Signal(QObject)

    def __init__(self, view_model: WellViewModel, first: "LogColumn | None", parent: QWidget) -> None:
        super().__init__(parent)
        self._view_model, self._first = view_model, first
        self._made: dict[tuple[TrackClass, int], PaintedHeader] = {}
        self.optional: dict[str, HeadedTrack] = {}
        self._shown: list[HeadedTrack] = []
        self.headers: list[PaintedHeader] = []
        """Those of the layout's tracks that are on show, from left to right."""
        self.picks = PickTrack(view_model)
        self._adopt((PickTrack, 0), self.picks)

    @property
    def axis(self) -> PaintedTrack[Any]:
        """The first depth track."""
        return self.header_for(DepthTrack, 0).track

    def header_for(self, track_class: TrackClass, count_before: int) -> PaintedHeader:
        """The header of a widget of some class, after so many others of that class."""
        key = track_class, count_before
        if key not in self._made:
            picks = self.picks.first
            if track_class is PickTrack:
                self._adopt(key, PickTrack(self._view_model, picks))
            else:
                self._adopt(key, CleanTrack(picks) if track_class is CleanTrack else track_class(self._view_model))
        return self._made[key]

    def headers_for(self, track_classes: Sequence[TrackClass]) -> list[PaintedHeader]:
        """A header, with its widget, for each of some tracks."""
        counts: Counter[TrackClass] = Counter()
        headers = []
        for track_class in track_classes:
            headers.append(self.header_for(track_class, counts[track_class]))
            counts[track_class] += 1
        return headers

    def add_track(self, name: str, optional: OptionalTrack) -> None:
        headed = self.optional[name] = optional.make()
        if self._first is not None:
            headed.track.continue_from(self._first.optional[name].track, self)
        for widget in headed:
            widget.setParent(self)

    def place_across(self, headers: list[PaintedHeader], widths_px: Sequence[int], plugins: Sequence[str]) -> None:
        """Show these tracks of the layout and then these plugins', and no others."""
        self.headers = headers
        self._shown = [HeadedTrack(each, each.track) for each in headers] + [self.optional[name] for name in plugins]
        widths_px = [*widths_px, *(self.optional[name].track.minimumWidth() for name in plugins)]
        left_px = 0
        for (header, track), width_px in zip(self._shown, widths_px, strict=True):
            # A header of the layout takes in the gap on its right, which is where its edge is grasped.
            header.setGeometry(left_px, 0, width_px + (TRACK_GAP_PX if header in headers else 0), header.height())
            track.setGeometry(left_px, track.y(), width_px, track.height())
            left_px += width_px + TRACK_GAP_PX
        for headed in (*(HeadedTrack(each, each.track) for each in self._made.values()), *self.optional.values()):
            for widget in headed:
                widget.setVisible(headed in self._shown)

    def place_down(self, header_px: int) -> None:
        for header, track in self._shown:
            header.resize(header.width(), header_px)
            track.setGeometry(track.x(), header_px, track.width(), max(self.height() - header_px, 1))

    def _adopt(self, key: tuple[TrackClass, int], track: PaintedTrack[Any]) -> None:
        if self._first is not None:
            track.continue_from(self._first.header_for(*key).track, self)
        header = self._made[key] = PaintedHeader(track)
        for widget in (header, track):
            widget.setParent(self)
        self.header_made.emit(header)
