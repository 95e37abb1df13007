"""A child process that outlives the files that crash it."""

from collections.abc import Callable
from typing import Any, TypeVar

from dipline.child import ChildError, ChildProcess
from dipline.errors import DiplineError
from dipline.progress import Progress

_Result = TypeVar("_Result")


class ImportWorker:
    """It starts on its first call, and again after a crash. Whatever goes wrong in it comes out as a DiplineError."""

    def __init__(self) -> None:
        self._child: ChildProcess | None = None

    def call(self, function: Callable[..., _Result], *arguments: Any, progress: Progress) -> _Result:
        """As `ChildProcess.call`."""
        progress(0.0)
        try:
            if self._child is None or not self._child.close.alive:
                self._child = ChildProcess()
            return self._child.call(function, *arguments, progress=progress)
        except ChildError as error:
            self.close()
            raise DiplineError(f"The work stopped unexpectedly: {error}.") from error
        except OSError as error:
            raise DiplineError(f"Cannot use {error.filename}: {error.strerror}.") from error

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
