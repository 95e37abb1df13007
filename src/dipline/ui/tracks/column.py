"""One column of the log: its tracks side by side, each under its header."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.depth_axis import DepthTrack
from dipline.ui.tracks.headers import ImageHeader, TrackHeader
from dipline.ui.tracks.pick_track import CleanTrack, PickTrack
from dipline.ui.view_model import WellViewModel

TRACK_GAP_PX = 4
# In a wrapped log, other tracks are left out before the image with the picks gets narrower than this.
_ROOMY_IMAGE_PX = 200


class HeadedTrack(QWidget):
    """A track under its header."""

    def __init__(self, header: TrackHeader, track: TrackWidget) -> None:
        super().__init__()
        self.header, self.track = header, track
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addWidget(track, 1)


@dataclass(frozen=True)
class OptionalTrack:
    """A track that the user can turn off. `make` is called once for each column of the log.

    Only a plugin's needs `toggle`: our own have actions.
    """

    make: Callable[[], HeadedTrack]
    shown: Callable[[], bool]
    toggle: Callable[[], object] = lambda: None
    before_image: bool = False


class LogColumn(QWidget):
    """`first` is the leftmost column, whose tracks this one's continue. It is None for that column itself."""

    def __init__(self, view_model: WellViewModel, first: "LogColumn | None") -> None:
        super().__init__()
        self._view_model, self._first = view_model, first
        self.axis, self.picks = DepthTrack(view_model), PickTrack(view_model)
        if first is not None:
            self.axis.continue_from(first.axis, self)
            self.picks.continue_from(first.picks, self)
        self.clean = CleanTrack(self.picks.first)
        if first is not None:
            self.clean.continue_from(first.clean, self)
        self.optional: dict[str, HeadedTrack] = {}
        self._headed_clean = HeadedTrack(ImageHeader(self.clean), self.clean)
        axis_header = TrackHeader(view_model, lambda: f"MD, {view_model.session.geometry.depth_unit}")
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(TRACK_GAP_PX)
        self._row.addWidget(HeadedTrack(axis_header, self.axis))
        self._row.addWidget(self._headed_clean, 10)
        self._row.addWidget(HeadedTrack(ImageHeader(self.picks), self.picks), 14)

    @property
    def least_width_px(self) -> int:
        """The width of the two tracks that are always shown, at their narrowest."""
        return self.axis.minimumWidth() + TRACK_GAP_PX + self.picks.minimumWidth()

    def add_track(self, name: str, optional: OptionalTrack) -> None:
        headed = self.optional[name] = optional.make()
        if self._first is not None:
            headed.track.continue_from(self._first.optional[name].track, self)
        self._row.insertWidget(self._row.indexOf(self._headed_clean) if optional.before_image else -1, headed)

    def show_tracks(self, optional: Mapping[str, OptionalTrack], width_px: float) -> int:
        """Show the tracks that are turned on, as far as they fit in a width. Returns how many of them do not."""
        wanted = [(self.optional[name], each.shown()) for name, each in optional.items()]
        wanted.append((self._headed_clean, self._view_model.display.clean_track))
        room_px = width_px - self.axis.minimumWidth() - TRACK_GAP_PX - _ROOMY_IMAGE_PX
        left_out = 0
        for headed, turned_on in wanted:
            needed_px = headed.track.minimumWidth() + TRACK_GAP_PX
            fits = needed_px <= room_px
            headed.setVisible(turned_on and fits)
            if turned_on and fits:
                room_px -= needed_px
            elif turned_on:
                left_out += 1
        return left_out
