"""The open project as one track or panel plugin sees it."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from types import MethodType
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.picks import Origin, Picks
from dipline.picks.placing import traces_of
from dipline.plugins import TrackView, Workspace
from dipline.plugins.checks import placed, require
from dipline.plugins.registry import Plugin, PluginError
from dipline.ui.image_loader import ImageLoader
from dipline.ui.settings import settings
from dipline.ui.tracks.base import TrackWidget
from dipline.ui.tracks.column import HeadedTrack, OptionalTrack
from dipline.ui.tracks.headers import TrackHeader
from dipline.ui.view_model import WellViewModel
from dipline.well import PixelPicks, verdicts
from dipline.well.frames import along_traces

T = TypeVar("T")
_Draw = Callable[[Any, TrackView], object]


class PluginWorkspace(QObject):
    """Implements `dipline.plugins.Workspace`."""

    dropped = Signal()
    """The plugin has been set aside."""
    plugin_notified = Signal()
    """The plugin has heard of a change, so its track may look different."""

    def __init__(self, view_model: WellViewModel, loader: ImageLoader, plugin: Plugin) -> None:
        super().__init__(view_model)
        self.view_model = view_model
        self.plugin = plugin
        self.title = ""
        self._session = view_model.session
        self._loader = loader
        self._closed = False
        # From the event loop, since the plugin may have failed in the middle of painting.
        self._watcher = lambda: QTimer.singleShot(0, self, self.dropped.emit)

    @property
    def dock_key(self) -> str:
        """The name of the plugin's dock. Its title would not do, since another panel may have the same."""
        return f"plugin {self.plugin.name}"

    def make(self, wanted: type[T]) -> T | None:
        """What the plugin makes, or None if it is set aside."""
        with suppress(PluginError), self.plugin.guarded(pass_user_errors=False):
            declared = self.plugin.load()
            self.title = declared.title
            workspace: Workspace = self
            if not isinstance(made := declared.make(workspace), wanted):
                raise TypeError(f"`make` returned a {type(made).__name__}")
            if isinstance(made, QWidget):
                self._guard_painting(made)
            self.plugin.watchers.append(self._watcher)
            return made
        return None

    def close(self) -> None:
        self._closed = True
        self.plugin.watchers.remove(self._watcher)

    def attempt(self, call: Callable[..., object], *arguments: object) -> None:
        """Call the plugin's code, unless it has been set aside. A failure sets it aside."""
        if self.plugin.problem is None and not self._closed:
            with suppress(PluginError), self.plugin.guarded(pass_user_errors=False):
                call(*arguments)

    @property
    def geometry(self) -> LogGeometry:
        return self._session.geometry

    @property
    def log(self) -> ImageLog | None:
        return image.log if (image := self.view_model.image_in("picks")) else None

    @property
    def picks(self) -> Picks:
        rows = self._session.rows
        return rows[np.arange(len(rows))]  # a copy, which the plugin may change

    @property
    def reviewed_m(self) -> Floats:
        return deepcopy(self._session.placed.reviewed_m)

    @property
    def selected(self) -> Ints:
        return deepcopy(self._session.selected)

    def select(self, ids: Iterable[int]) -> None:
        self._session.select(ids)

    def go_to(self, depth_m: float) -> None:
        require(np.isfinite(depth_m), "the depth to go to is not a number")
        self.view_model.viewport.centre_on(float(depth_m))

    def edit(self, label: str, add: Picks | None = None, remove: Iterable[int] = ()) -> None:
        if self.plugin.problem is not None:
            raise self.plugin.refusal
        require(not self._closed, "this workspace's project has been closed")
        session, geometry, ids = self._session, self.geometry, np.fromiter(remove, np.int64)
        require(np.isin(ids, session.rows.id).all(), "there is no such pick to remove")
        span_m = geometry.top_m - geometry.step_m, geometry.bottom_m + geometry.step_m
        new = placed(Picks.of() if add is None else add, geometry, *span_m)
        curves = along_traces(new, traces_of(new), session.image).changed(origin=Origin.DRAWN, confidence=np.nan)
        removal = verdicts.delete(session.placed.in_pixels(np.unique(ids)))
        with session.document.autosave.together():
            curves = curves.changed(id=session.document.new_ids(len(new)))
            session.do(replace(removal, label=str(label), added=PixelPicks.join([removal.added, curves])))

    def on_change(self, call: Callable[[], object]) -> None:
        # Later, and once for several changes: the call may itself make an edit.
        timer = QTimer(self, singleShot=True)
        timer.timeout.connect(lambda: self.attempt(call))
        timer.timeout.connect(self.plugin_notified)
        for signal in (self.view_model.changed, self._loader.loaded):
            signal.connect(lambda *_: timer.start())

    def drawn_track(self, draw: _Draw, width_px: int = 80, scale: Sequence[str] = ()) -> OptionalTrack:
        key = f"tracks/{self.plugin.name}"
        # Here, a plugin's bad arguments set it aside. `make` runs later, outside its guard.
        width_px, labels = int(width_px), [str(text) for text in scale]

        def make() -> HeadedTrack:
            track = _DrawnTrack(self, draw, width_px)
            return HeadedTrack(_ScaleHeader(track, self.title, labels), track)

        def shown() -> bool:
            return self.plugin.problem is None and bool(settings().value(key, True, bool))

        def toggle() -> None:
            settings().setValue(key, not shown())
            self.view_model.display_changed.emit()

        return OptionalTrack(make, shown, toggle)

    def _guard_painting(self, panel: QWidget) -> None:
        """Set the plugin aside if painting fails. It would fail again with each frame, unheard in a host program."""
        for widget in (panel, *panel.findChildren(QWidget)):
            if isinstance(widget.paintEvent, MethodType):
                widget.paintEvent = partial(self.attempt, widget.paintEvent)  # type: ignore[method-assign]


class _DrawnTrack(TrackWidget):
    def __init__(self, workspace: PluginWorkspace, draw: _Draw, width_px: int) -> None:
        super().__init__(workspace.view_model)
        self._workspace, self._draw = workspace, draw
        self.setFixedWidth(min(max(width_px, 16), 400))
        for signal in (self.view_model.changed, workspace.plugin_notified):
            signal.connect(self.redraw)

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.palette().base())
        view = TrackView(self.top_m, self.bottom_m, self.width(), self.height())
        self._workspace.attempt(self._draw, painter, view)


class _ScaleHeader(TrackHeader):
    def __init__(self, track: TrackWidget, title: str, scale: Sequence[str]) -> None:
        super().__init__(track.view_model, lambda: title)
        self._scale = scale

    def marks(self) -> list[tuple[float, str]]:
        return list(zip(np.linspace(0, self.width() - 1, len(self._scale)).tolist(), self._scale, strict=True))
