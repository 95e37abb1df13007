"""Parse a file in a process of its own, for a reader that is isolated.

dlisio holds the interpreter's lock while it indexes a file, which would freeze the window for seconds,
and a damaged file can crash or hang it.
"""

import faulthandler
from pathlib import Path

from dipline.child import ChildError, call_in_child
from dipline.errors import DiplineError
from dipline.formats.logs.cache import Manifest
from dipline.formats.logs.questions import ParseOptions
from dipline.formats.logs.store import parse
from dipline.plugins.registry import Plugin, PluginError, plugins
from dipline.progress import Progress

_PATIENCE_S = 20
_SLOWEST_BYTES_PER_S = 500_000


def parse_in_child(reader: Plugin, path: Path, folder: Path, options: ParseOptions, progress: Progress) -> Manifest:
    """As `parse`, in a child process."""
    try:
        return call_in_child(_parse_watched, reader.name, path, folder, options, progress=progress)
    except PluginError as error:
        reader.problem = str(error)
        raise reader.refusal from None
    except ChildError as error:
        raise DiplineError(
            f"The {reader.load().title} reader crashed or stopped answering. The file is probably damaged."
        ) from error


def _parse_watched(reader_name: str, path: Path, folder: Path, options: ParseOptions, progress: Progress) -> Manifest:
    """What the child does. It ends itself if the reader reports no progress for too long."""
    reader = next(reader for reader in plugins("readers") if reader.name == reader_name)
    patience_s = _PATIENCE_S + path.stat().st_size / _SLOWEST_BYTES_PER_S

    def report(share: float) -> None:
        # This watchdog runs outside the interpreter's lock, so it ends a stuck library even if the parent has gone.
        faulthandler.dump_traceback_later(patience_s, exit=True)
        progress(share)

    report(0.0)
    try:
        return parse(reader, path, folder, options, report)
    except PluginError:
        raise PluginError(reader.problem) from None
