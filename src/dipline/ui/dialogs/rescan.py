"""Scanning a log's file again in the background, when an option that says how to parse it has changed."""

from collections.abc import Callable
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, scan_log
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.ui.tasks import Tasks


class Rescan:
    """Calls `done` or `failed` for the latest scan only. The file has already been scanned with `options`."""

    def __init__(
        self,
        tasks: Tasks,
        path: Path,
        options: LogOptions,
        done: Callable[[LogFile], object],
        failed: Callable[[], object],
    ) -> None:
        self._tasks, self._path, self._done, self._failed = tasks, path, done, failed
        self._scanned_with = self._scanning_with = _parsing_options(options)
        self._error: DiplineError | None = None

    @property
    def is_behind(self) -> bool:
        """Whether the last good scan had other options than the latest."""
        return self._scanned_with != self._scanning_with

    def error_with(self, options: LogOptions) -> DiplineError | None:
        """Why the file could not be scanned with these options, if that was the latest try."""
        return self._error if _parsing_options(options) == self._scanning_with else None

    def start_if_needed(self, options: LogOptions) -> None:
        wanted = _parsing_options(options)
        if wanted == self._scanning_with:
            return
        self._scanning_with, self._error = wanted, None

        def take(file: LogFile) -> None:
            if wanted == self._scanning_with:
                self._scanned_with = wanted
                self._done(file)

        def fail(error: DiplineError) -> None:
            if wanted == self._scanning_with:
                self._error = error
                self._failed()

        path = self._path
        self._tasks.start(f"Reading {path.name}", lambda progress: scan_log(path, progress, options), take, fail)


def _parsing_options(options: LogOptions) -> tuple[object, ...]:
    return tuple(getattr(options, name) for name, described in LOG_OPTIONS.items() if described.for_parsing)
