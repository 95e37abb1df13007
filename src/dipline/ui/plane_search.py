"""Searching for the planes under the pointer, off the UI thread."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.image_log import ImageLog
from dipline.picker.point_cache import model_on_cpu
from dipline.picker.through_point import prepare
from dipline.progress import Progress
from dipline.session.one_click import FoundPlanes, PlaneRequest, closed_to_model_m, find_planes
from dipline.ui.model_run import chosen_model
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel

_MOST_PREPARED_DEPTHS = 24

_Job = tuple[PlaneRequest, Callable[[FoundPlanes], None]]


class PlaneSearch:
    """Runs one search at a time. Every click is searched, in order, but of the places hovered over only the latest."""

    def __init__(self, view_model: WellViewModel) -> None:
        self._view_model = view_model
        self._clicks: deque[_Job] = deque()
        self._hover: _Job | None = None
        self._searching: Task | None = None
        self._is_searching_click = False
        self._preparing: Task | None = None
        self._prepared_for: object = None

    @property
    def has_click(self) -> bool:
        """Whether a click is still waiting for its planes."""
        is_searching = self._searching is not None and not self._searching.cancelled
        return bool(self._clicks) or (is_searching and self._is_searching_click)

    def hover(self, request: PlaneRequest, done: Callable[[FoundPlanes], None]) -> None:
        self._hover = request, done
        self._start_next()

    def click(self, request: PlaneRequest, done: Callable[[FoundPlanes], None]) -> None:
        self._clicks.append((request, done))
        self._start_next()

    def prepare_view(self, log: ImageLog) -> None:
        """Do the slow part of searching the depths on screen, before the pointer gets to them."""
        view_model, viewport = self._view_model, self._view_model.viewport
        view = log, viewport.top_m, viewport.bottom_m, len(view_model.session.proposals.runs)
        if view == self._prepared_for or viewport.gliding:
            return
        self._prepared_for = view
        if self._preparing is not None:
            self._preparing.cancel()
        geometry, path = log.geometry, chosen_model()
        top_m, bottom_m = np.clip([viewport.top_m, viewport.bottom_m], geometry.top_m, geometry.bottom_m)
        spacing_m = math.pi * geometry.hole.imaged_diameter_m / 2
        depths_m = np.arange(top_m, bottom_m + spacing_m, spacing_m)[:_MOST_PREPARED_DEPTHS].clip(max=bottom_m)
        is_closed = intervals.contains(closed_to_model_m(view_model.session), depths_m)

        def run(progress: Progress) -> None:
            model = model_on_cpu(path)
            for depth_m, closed in zip(depths_m.tolist(), is_closed.tolist(), strict=True):
                progress(0)
                prepare(log, model, depth_m, use_model=not closed)

        self._preparing = view_model.tasks.start("", run, lambda _: None, self._say)

    def _start_next(self) -> None:
        if self._searching is not None and not self._searching.cancelled:
            return
        self._is_searching_click = bool(self._clicks)
        if self._clicks:
            request, done = self._clicks.popleft()
        elif self._hover is not None:
            (request, done), self._hover = self._hover, None
        else:
            return
        path = chosen_model()

        def finish(found: FoundPlanes) -> None:
            self._searching = None
            shown = self._view_model.images.get(request.image.id)
            # After a change of its frame or its processing, the planes would lie on the wrong rock.
            if shown is not None and shown.log is request.log:
                done(found)
            self._start_next()

        def fail(error: DiplineError) -> None:
            self._searching = None
            self._say(error)
            self._start_next()

        tasks = self._view_model.tasks
        title = "Finding the plane" if self._is_searching_click else ""
        self._searching = tasks.start(title, lambda _: find_planes(request, model_on_cpu(path)), finish, fail)

    def _say(self, error: DiplineError) -> None:
        """In the status bar, since a dialog would come back with every move of the pointer."""
        self._view_model.say(str(error))
