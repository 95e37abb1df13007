"""Keeps the suggestions in step with the verdicts, in the pauses between keys."""

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from dipline.geometry.arrays import Floats
from dipline.picks import Picks, Status
from dipline.session.session import Change
from dipline.session.suggestions import ReviewSnapshot, Suggester, Suggestion, Suggestions
from dipline.ui.model_run import ModelRun
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel

_PAUSE_MS = 150


class SuggestionKeeper(QObject):
    changed = Signal()

    def __init__(self, view_model: WellViewModel, model_run: ModelRun) -> None:
        super().__init__(view_model)
        self._view_model, self._session = view_model, view_model.session
        self._model_run = model_run
        self._interpretation = self._session.interpretation
        self.suggester = Suggester()
        self.latest = Suggestions()
        self._doubt_by_id: Floats = np.empty(0)
        self._held: dict[int, Suggestion] = {}
        self._task: Task | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        view_model.changed.connect(self._follow)
        model_run.changed.connect(self._follow_run)

    @property
    def settled(self) -> bool:
        return self._task is None and not self._pause.isActive()

    @property
    def of_selection(self) -> Suggestion | None:
        """The suggestion for the selected proposal, if there is just one."""
        session = self._session
        if len(session.selected) != 1 or not self.latest.by_id:
            return None
        if session.rows.status[session.current_row] != Status.PROPOSED:
            return None
        key = int(session.selected[0])
        return self._held.get(key) or self.latest.by_id.get(key)

    def doubt(self, rows: Picks) -> Floats:
        """How unsure the suggestion for each row is, from 0 to 1, or NaN where there is none."""
        return values_of(self._doubt_by_id, rows)

    def snapshot(self) -> ReviewSnapshot:
        logs = {image_id: image.log for image_id, image in self._view_model.images.items()}
        return ReviewSnapshot.of(self._session, logs)

    def learn_soon(self) -> None:
        """Learn again once the keys pause. What has been measured on the image so far is kept."""
        self.stop()
        self._pause.start()

    def stop(self) -> None:
        self._pause.stop()
        if self._task is not None:
            self._task.cancel()
            self._task = None

    def _follow(self, change: Change) -> None:
        self._held = {key: held for key, held in self._held.items() if key in self._session.selected}
        if Change.SETUP in change and self.latest.by_id:
            # A class may have been renamed or removed.
            self._publish(Suggestions())
        if Change.PICKS in change:
            is_edit = self._session.interpretation is not self._interpretation
            self._interpretation = self._session.interpretation
            # A run adds proposals several times a second, and learning anew each time would slow it.
            if is_edit or not self._model_run.running:
                self.learn_soon()
        elif self.latest.by_id and self.of_selection is None:
            self.learn_soon()
        self.changed.emit()

    def _follow_run(self) -> None:
        if not self._model_run.running:
            self.learn_soon()

    def _start(self) -> None:
        if not len(self._session.interpretation.picks) and not self.latest.validation.tested:
            return
        snapshot, focus_m = self.snapshot(), self._view_model.viewport.centre_m
        self._task = self._view_model.tasks.start_in_pauses(
            lambda progress: self.suggester.suggest(snapshot, focus_m, progress), self._publish
        )

    def _publish(self, suggestions: Suggestions) -> None:
        # The suggestion that is on show stays, or a key could take one that the user has not read.
        shown = self.of_selection if suggestions.by_id else None
        self._held = {} if shown is None else {int(self._session.selected[0]): shown}
        self.latest, self._task = suggestions, None
        self._doubt_by_id = np.full(self._session.document.record.next_id, np.nan)
        self._doubt_by_id[list(suggestions.by_id)] = [1 - each.share for each in suggestions.by_id.values()]
        self.changed.emit()


def values_of(by_id: Floats, rows: Picks) -> Floats:
    """The value of each row in an array that is indexed by id, with NaN for picks that have come since it was made."""
    return np.append(by_id, np.nan).take(rows.id, mode="clip")
