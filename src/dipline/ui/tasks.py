"""Slow work on other threads, with progress and a way to stop it."""

import sys
import threading
import time
from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from dipline.errors import Cancelled, DiplineError
from dipline.progress import Progress

T = TypeVar("T")
_REPORT_EVERY_S = 0.05
# Long enough for an edit to be saved, scored and painted on a slow machine.
_GIVE_WAY_S = 0.1


class Task:
    def __init__(self, title: str) -> None:
        self.title = title
        self.share = 0.0
        self.cancelled = False

    def cancel(self) -> None:
        """Its result, if it still gives one, is dropped."""
        self.cancelled = True


class Tasks(QObject):
    """Callbacks run on the UI thread. A task with no title is not shown to the user."""

    changed = Signal()
    failed = Signal(str)
    _call = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads: dict[Task, threading.Thread] = {}
        self._giving_way_until = 0.0
        self._call.connect(self._run_call, Qt.ConnectionType.QueuedConnection)
        # A thread that is still at work while Python ends can crash it.
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def shown(self) -> list[Task]:
        return [task for task in self.running if task.title]

    @property
    def running(self) -> list[Task]:
        return [task for task in self._threads if not task.cancelled]

    @property
    def idle(self) -> bool:
        return not self._threads

    def holds(self, task: Task) -> bool:
        """Whether a task's thread is still at work, even if it has been cancelled."""
        return task in self._threads

    def on_ui_thread(self, call: Callable[[], object]) -> None:
        self._call.emit(call)

    def start(
        self,
        title: str,
        job: Callable[[Progress], T],
        done: Callable[[T], object],
        failed: Callable[[DiplineError], object] | None = None,
        dropped: Callable[[T], object] | None = None,
    ) -> Task:
        """Run `job` on a thread of its own, and give its result to `done`, or its DiplineError to `failed`.

        `dropped` receives a result that came after the task was cancelled, if that needs closing.
        """
        task = Task(title)
        reported_at = 0.0

        def progress(share: float) -> None:
            nonlocal reported_at
            if task.cancelled:
                raise Cancelled
            task.share = share
            if title and time.monotonic() - reported_at > _REPORT_EVERY_S:
                reported_at = time.monotonic()
                self.on_ui_thread(self.changed.emit)

        def finish(result: Any, error: Exception | None) -> None:
            del self._threads[task]
            self.changed.emit()
            if error is None:
                if not task.cancelled:
                    done(result)
                elif dropped is not None:
                    dropped(result)
            elif not isinstance(error, DiplineError | Cancelled):
                raise error
            elif isinstance(error, DiplineError) and not task.cancelled:
                if failed is None:
                    self.failed.emit(str(error))
                else:
                    failed(error)

        def run() -> None:
            result, error = None, None
            try:
                result = job(progress)
            except Exception as raised:
                error = raised
            self.on_ui_thread(lambda: finish(result, error))

        self._threads[task] = threading.Thread(target=run, name=title or "background", daemon=True)
        self._threads[task].start()
        self.changed.emit()
        return task

    def start_in_pauses(self, job: Callable[[Progress], T], done: Callable[[T], object]) -> Task:
        """Start an unseen job that stands still for a moment after each `give_way`.

        Python runs one thread at a time, so a busy one makes a key take several times as long. A job may report its
        progress too seldom to stop for a key, so this one is checked at each call that it makes.
        """

        def wait_for_pause(_frame: object, _event: str, _argument: object) -> None:
            while (left_s := self._giving_way_until - time.monotonic()) > 0:
                time.sleep(left_s)

        def run(progress: Progress) -> T:
            sys.setprofile(wait_for_pause)  # for this thread alone
            try:
                return job(progress)
            finally:
                sys.setprofile(None)

        return self.start("", run, done)

    def give_way(self) -> None:
        """Hold up the jobs of `start_in_pauses`, since the user is waiting for the window."""
        self._giving_way_until = time.monotonic() + _GIVE_WAY_S

    def start_in_steps(self, title: str, steps: Generator[None, None, T], done: Callable[[T], object]) -> None:
        """Run on the UI thread what only it may do, letting the window answer at each `yield`."""

        def step(_: None) -> None:
            try:
                next(steps)
            except StopIteration as end:
                done(end.value)
            else:
                self.start_in_steps(title, steps, done)

        self.start(title, lambda _: None, step, dropped=lambda _: steps.close())

    def cancel_all(self) -> None:
        for task in self._threads:
            task.cancel()
        self.changed.emit()

    def stop(self) -> None:
        """Cancel every task, and wait until its thread has ended."""
        self.cancel_all()
        self.join()

    def join(self) -> None:
        for thread in list(self._threads.values()):
            thread.join()

    def _run_call(self, call: Callable[[], object]) -> None:
        try:
            call()
        except DiplineError as error:
            self.failed.emit(str(error))
