"""The well strip and the log, which may be wrapped into columns as the text of a newspaper is."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QFontMetricsF, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from dipline.geometry.arrays import Floats
from dipline.plotting.shown_layout import edits_picks
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.curve import CurvePainter
from dipline.plotting.tracks.depth import DepthPainter, TvdPainter
from dipline.plotting.tracks.headings import line_height_px
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.painter import TrackPainter
from dipline.plotting.tracks.tadpoles import TadpolePainter
from dipline.ui.tracks.column import TRACK_GAP_PX, LogColumn, OptionalTrack, TrackClass
from dipline.ui.tracks.depth_axis import DepthTrack
from dipline.ui.tracks.headers import PaintedHeader, TrackHeader
from dipline.ui.tracks.painted import PaintedTrack
from dipline.ui.tracks.pick_track import CleanTrack, PickTrack
from dipline.ui.tracks.strip import WellStrip
from dipline.ui.tracks.tadpoles import TadpoleTrack
from dipline.ui.tracks.widths import ROOMY_IMAGE_PX, TIGHT_IMAGE_PX, WrappedColumn, shared_widths_px
from dipline.ui.view_model import WellViewModel

T = TypeVar("T", bound=PaintedTrack[Any])

MOST_COLUMNS = 5
_SMALL_TEXT_BELOW_PX, _SMALL_TEXT_SHARE = 120, 0.85
_COLUMN_GAP_PX = 6
_BUTTON_PX = 18
_SETTLE_AFTER_MS = 120


class TrackArea(QWidget):
    """It shows the view model's layout. `picks`, in the first column, has the keyboard and the tool in hand."""

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        self.strip, self.strip_header = WellStrip(view_model), TrackHeader(view_model, lambda: "Well")
        self.add_button = QToolButton(autoRaise=True)
        self.add_button.setText("+")
        self.add_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.add_button.setToolTip("Add tracks")
        for widget in (self.strip, self.strip_header, self.add_button):
            widget.setParent(self)
        self.optional: dict[str, OptionalTrack] = {}
        """The plugins' tracks, by the names of their plugins."""
        self.columns: list[LogColumn] = []
        """From left to right. Each is made when first needed, and hidden when not."""
        self.tracks_left_out = 0
        """How many tracks have no room in the wrapped columns."""
        self._header_watchers: list[QObject] = []
        self._numbers: list[int] = []
        self._heading_lines = 2
        self._add_column()
        self.picks = self.columns[0].picks
        self.setFocusProxy(self.picks)
        self._soon = QTimer(self, singleShot=True, interval=_SETTLE_AFTER_MS)
        self._soon.timeout.connect(self.settle)
        for signal in (view_model.changed, view_model.viewport.changed):
            signal.connect(lambda *_: self._soon.start())
        view_model.display_changed.connect(self._arrange)
        self._arrange()

    @property
    def headers(self) -> list[PaintedHeader]:
        """Those of the layout's tracks that are on show in the first column, from left to right."""
        return self.columns[0].headers

    def first_of(self, track_class: type[T]) -> T:
        """The leftmost track of a class. Raises StopIteration if none is on show."""
        return next(header.track for header in self.headers if isinstance(header.track, track_class))

    @property
    def axis(self) -> DepthTrack:
        return self.first_of(DepthTrack)

    @property
    def clean(self) -> CleanTrack:
        return self.first_of(CleanTrack)

    @property
    def tadpoles(self) -> TadpoleTrack:
        return self.first_of(TadpoleTrack)

    @property
    def most_columns(self) -> int:
        """How many columns there is room for."""
        return self._columns_that_fit(TIGHT_IMAGE_PX)

    def shows(self, trace: Floats) -> bool:
        """Whether any part of a trace is on screen, in any column."""
        every_column = replace(self.picks.transform, height_px=self._view_model.viewport.height_px)
        return bool(every_column.shows(trace[None])[0])

    def add_track(self, name: str, optional: OptionalTrack) -> None:
        self.optional[name] = optional
        for column in self.columns:
            column.add_track(name, optional)
        self._arrange()

    def watch_headers(self, watcher: QObject) -> None:
        """Give an event filter the events of every header of the layout's tracks, now and later."""
        self._header_watchers.append(watcher)
        for header in self.findChildren(PaintedHeader):
            header.installEventFilter(watcher)

    def settle(self) -> None:
        """Bring scales, headers and the choice of tracks up to date. That can wait until the view is still."""
        for header in self.headers:
            header.track.settle()
        if (self._filled_numbers(), self._needed_heading_lines()) != (self._numbers, self._heading_lines):
            self._arrange()
        for column in self.columns[: self._view_model.viewport.columns]:
            for header in column.headers:
                header.redraw_if_changed()

    def minimumSizeHint(self) -> QSize:
        return QSize(self.strip.minimumWidth() + 2 * ROOMY_IMAGE_PX, ROOMY_IMAGE_PX)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    @property
    def _left_px(self) -> int:
        """Where the first column starts."""
        return self.strip.minimumWidth() + 2 * TRACK_GAP_PX

    def _columns_that_fit(self, image_px: int) -> int:
        column_px = self.columns[0].axis.least_width_px() + TRACK_GAP_PX + image_px + _COLUMN_GAP_PX
        return min(max((self.width() - self._left_px + _COLUMN_GAP_PX) // column_px, 1), MOST_COLUMNS)

    def _column_count(self) -> int:
        display = self._view_model.display
        if not display.wrapped:
            return 1
        return min(max(display.wrap_columns or self._columns_that_fit(ROOMY_IMAGE_PX), 2), self.most_columns)

    def _add_column(self) -> None:
        column = LogColumn(self._view_model, self.columns[0] if self.columns else None, self)
        if self.columns:
            column.setFont(self.columns[0].font())
        column.header_made.connect(self._watch)
        for header in column.findChildren(PaintedHeader):
            self._watch(header)
        for name, optional in self.optional.items():
            column.add_track(name, optional)
        self.columns.append(column)

    def _watch(self, header: QObject) -> None:
        for watcher in self._header_watchers:
            header.installEventFilter(watcher)

    def _filled_numbers(self) -> list[int]:
        """The tracks for which the well has data. Curves come with the images, so they wait for those."""
        well, painters = self._view_model.snapshot(), self._view_model.layout.painters
        return [
            number
            for number, painter in enumerate(painters)
            if not painter.lacks(well) or (not well.open_images and isinstance(painter, CurvePainter))
        ]

    def _needed_heading_lines(self) -> int:
        return max(header.heading().line_count for header in self.headers)

    def _arrange(self) -> None:
        """Show as many columns as are wanted and fit, and in each the tracks that it has room for."""
        view_model = self._view_model
        well, layout = view_model.snapshot(), view_model.layout
        self._numbers = numbers = self._filled_numbers()
        self._choose_font(len(numbers))
        count = self._column_count()
        while len(self.columns) < count:
            self._add_column()
        pitch_px = (self.width() - self._left_px + _COLUMN_GAP_PX) // count
        column_px = pitch_px - _COLUMN_GAP_PX
        plugins = [name for name, optional in self.optional.items() if optional.shown()]
        self.tracks_left_out = 0
        wrapped = WrappedColumn(layout, self.columns[0].axis.least_width_px(), TRACK_GAP_PX)
        if count > 1:
            wanted_count = len(numbers) + len(plugins)
            plugins_px = {name: self._plugin_width_px(name) for name in plugins}
            numbers, plugins = wrapped.fitting(numbers, plugins_px, column_px)
            self.tracks_left_out = wanted_count - len(numbers) - len(plugins)
        classes = [_track_class(layout.painters[number], well) for number in numbers]
        headers = [column.headers_for(classes) for column in self.columns]
        for of_column in headers:
            for number, header in zip(numbers, of_column, strict=True):
                header.track.host(number, layout.painters[number])

        shared_px = (
            column_px - sum(map(self._plugin_width_px, plugins)) - TRACK_GAP_PX * (len(numbers) + len(plugins) - 1)
        )
        widths_px = (
            wrapped.widths_px(numbers, shared_px) if count > 1 else self._unwrapped_widths_px(headers[0], shared_px)
        )
        for number, column in enumerate(self.columns):
            column.setGeometry(self._left_px + number * pitch_px, 0, column_px, self.height() - 2)
            column.place_across(headers[number], widths_px, plugins)
            column.setVisible(number < count)
        self._place_down()
        view_model.viewport.set_columns(count)

    def _place_down(self) -> None:
        """Give the headers the height that they need at their tracks' widths, and the tracks the rest."""
        self._heading_lines = self._needed_heading_lines()
        needed_px = math.ceil(self._heading_lines * line_height_px(QFontMetricsF(self.font())))
        top_px, strip_px = min(needed_px, max(self.height() // 3, 1)), self.strip.minimumWidth()
        for column in self.columns:
            column.place_down(top_px)
        self.strip_header.setGeometry(TRACK_GAP_PX, 0, strip_px, top_px)
        self.add_button.setGeometry(TRACK_GAP_PX, top_px - _BUTTON_PX, strip_px, _BUTTON_PX)
        self.strip.setGeometry(TRACK_GAP_PX, top_px, strip_px, self.picks.height())
        viewport = self._view_model.viewport
        if self.isVisible() and self.picks.height() != viewport.column_height_px:
            viewport.set_height(self.picks.height())

    def _choose_font(self, track_count: int) -> None:
        """Write smaller where a full layout has little room. Wrapped columns are always short of it."""
        font = self.font()
        is_crowded = (self.width() - self._left_px) / track_count < _SMALL_TEXT_BELOW_PX
        if (is_crowded or self._view_model.display.wrapped) and font.pointSizeF() > 0:
            font.setPointSizeF(_SMALL_TEXT_SHARE * font.pointSizeF())
        for column in self.columns:
            column.setFont(font)

    def _plugin_width_px(self, name: str) -> int:
        return self.columns[0].optional[name].track.minimumWidth()

    def _unwrapped_widths_px(self, headers: Sequence[PaintedHeader], shared_px: int) -> list[int]:
        """A track's margin is no part of its share, so that images of one width in the layout match on screen."""
        tracks, specs = [header.track for header in headers], self._view_model.layout.template.tracks
        shared_px -= sum(track.margin_px for track in tracks)
        widths_mm = [specs[track.number].width_mm for track in tracks]
        widths_px = shared_widths_px(shared_px, widths_mm, [track.least_width_px() for track in tracks])
        return [width_px + track.margin_px for width_px, track in zip(widths_px, tracks, strict=True)]


def _track_class(painter: TrackPainter, well: WellSnapshot) -> TrackClass:
    """The widget for a painter. Any that the mouse does nothing special on is simply painted."""
    if isinstance(painter, ImagePainter):
        return PickTrack if edits_picks(painter, well) else CleanTrack
    if isinstance(painter, TadpolePainter):
        return TadpoleTrack
    return DepthTrack if isinstance(painter, DepthPainter | TvdPainter) else PaintedTrack
