"""Saving on a thread of its own, so that a slow disk never holds up a key."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from dipline.errors import DiplineError
from dipline.project.store import ProjectFile, Write

_LOOK_AGAIN_S = 3.0


@dataclass(frozen=True)
class _Move:
    """A change of file, at its place among the writes. `open_new` is given the old file."""

    open_new: Callable[[ProjectFile], ProjectFile]
    outcome: Future[None] = field(default_factory=Future)


class Autosave:
    """Writes reach the disk in order. Those that fail stay queued, and are tried again until they succeed.

    With nothing to write it still looks at the file every few seconds, in case another program has replaced it.
    """

    def __init__(self, file: ProjectFile) -> None:
        self.file = file
        self.failure: str | None = None
        self.on_change: Callable[[], None] = lambda: None
        """Called on the saving thread after each attempt to write, and when `failure` changes."""
        self._pending: list[Write | _Move] = []
        self._wanted = False
        self._busy = False
        self._closing = False
        self._state = threading.Condition()
        self._thread = threading.Thread(target=self._save_for_ever, name="autosave", daemon=True)
        self._thread.start()

    @property
    def saved(self) -> bool:
        return not self._pending and self.failure is None

    def submit(self, *writes: Write) -> None:
        """Queue writes, which go to disk together. With none, try again what has failed."""
        with self._state:
            self._pending += writes
            if self._closing:
                self.failure = f"Cannot save to {self.file.path}: it has been closed."
            else:
                self._wanted = True
                self._state.notify_all()

    def move(self, open_new: Callable[[ProjectFile], ProjectFile]) -> Future[None]:
        """Queue a change to another file, which must hold all that has been submitted so far. Later writes go there.

        If `open_new` raises, so does the result, and saving goes on in the old file.
        """
        move = _Move(open_new)
        with self._state:
            if self._closing:
                raise DiplineError(f"{self.file.path.name} has been closed.")
            self._pending.append(move)
            self.submit()
        return move.outcome

    def together(self) -> AbstractContextManager[object]:
        """All that is submitted within this block is one transaction."""
        return self._state

    def wait(self) -> bool:
        """Block until all that is queued has been tried, and say whether it is on disk."""
        with self._state:
            self._state.wait_for(lambda: not (self._wanted or self._busy))
            return self.saved

    def close(self) -> None:
        with self._state:
            if self._closing:
                return
            self.submit()
            self.wait()
            self._closing = True
            self._state.notify_all()
        self._thread.join()
        self.file.close()

    def _save_for_ever(self) -> None:
        while True:
            with self._state:
                self._state.wait_for(lambda: self._wanted or self._closing, _LOOK_AGAIN_S)
                if self._closing:
                    return
                batch, move = self._next_batch()
                self._wanted, self._busy = len(self._pending) > len(batch) + 1, True
            failure = self._attempt(batch)
            if move is not None and self._attempt_move(move):
                failure = None
            with self._state:
                if move is not None:
                    del self._pending[len(batch)]
                if failure is None:
                    del self._pending[: len(batch)]
                is_news = bool(batch or move) or failure != self.failure
                self.failure, self._busy = failure, False
                self._state.notify_all()
            try:
                if is_news:
                    self.on_change()
            except Exception:  # saving must outlive a listener's fault
                logging.getLogger(__name__).exception("Reporting a save failed")

    def _next_batch(self) -> tuple[list[Write], _Move | None]:
        """The pending writes up to the first move, and that move."""
        batch: list[Write] = []
        for pending in self._pending:
            if isinstance(pending, _Move):
                return batch, pending
            batch.append(pending)
        return batch, None

    def _attempt_move(self, move: _Move) -> bool:
        old = self.file
        try:
            self.file = move.open_new(old)
        except Exception as error:
            move.outcome.set_exception(error)
            return False
        if old.path != self.file.path:
            old.close()
        move.outcome.set_result(None)
        return True

    def _attempt(self, batch: list[Write]) -> str | None:
        try:
            self.file.write(batch)
        except DiplineError as error:
            return str(error)
        except Exception as error:  # whatever it is, the user must hear that the work is not on disk
            logging.getLogger(__name__).exception("Saving failed")
            return f"Cannot save to {self.file.path}: {error}."
        return None
