"""Parse a file in a process of its own, for a reader that is isolated.

dlisio holds the interpreter's lock while it indexes a file, which would freeze the window for seconds,
and a damaged file can crash or hang it. The child reports in lines of JSON.
"""

import faulthandler
import json
import subprocess
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs.cache import Manifest
from dipline.formats.logs.questions import ParseOptions, ScanAnswer, ScanQuestion
from dipline.formats.logs.store import parse
from dipline.plugins.registry import Plugin, PluginError, plugins
from dipline.program import own_command
from dipline.progress import Progress

_OPTIONS_FILE = "options.json"
_POLL_S = 0.2
_PATIENCE_S = 20
_SLOWEST_BYTES_PER_S = 500_000


def parse_in_child(reader: Plugin, path: Path, folder: Path, options: ParseOptions, progress: Progress) -> Manifest:
    """As `parse`, in a child process."""
    (folder / _OPTIONS_FILE).write_text(json.dumps(asdict(options)), encoding="ascii")
    with subprocess.Popen(
        own_command("--parse-log", reader.name, str(path), str(folder)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        try:
            share = 0.0
            for report in _reports(child.stdout or ()):
                match report:
                    case ["progress", done]:
                        share = done
                    case ["manifest", manifest]:
                        return manifest
                    case ["question", problem, asked, advice, answers]:
                        raise ScanQuestion(problem, asked, advice, [ScanAnswer(*answer) for answer in answers])
                    case ["missing", problem, asked, advice]:
                        raise MissingInformationError(problem, asked, advice)
                    case ["refusal", message]:
                        raise DiplineError(message)
                    case ["set aside", problem]:
                        reader.problem = problem
                        raise reader.refusal
                    case ["disk", number, message]:
                        raise OSError(number, message)
                progress(share)
        finally:
            child.kill()
    raise DiplineError(f"The {reader.load().title} reader crashed or stopped answering. The file is probably damaged.")


def _reports(lines: Iterable[bytes]) -> Iterator[Any]:
    """Each report of the child, and None at intervals while it is silent, so that it can be cancelled then too."""
    queue: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(ValueError):  # the pipe was closed
            for line in lines:
                queue.put(line)
        queue.put(b"")

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            line = queue.get(timeout=_POLL_S)
        except Empty:
            yield None
            continue
        if not line:
            return
        if line.startswith(b"[") and line.endswith(b"\n"):
            yield json.loads(line)


def work_as_child(name: str, path: Path, folder: Path) -> None:
    """What `dipline --parse-log` does."""
    reader = next(reader for reader in plugins("readers") if reader.name == name)
    patience_s = _PATIENCE_S + path.stat().st_size / _SLOWEST_BYTES_PER_S

    def tell(*report: Any) -> None:
        # This watchdog runs outside the interpreter's lock, so it also ends a library that is stuck.
        faulthandler.dump_traceback_later(patience_s, exit=True)
        print(json.dumps(report), flush=True)

    tell("progress", 0.0)
    try:
        options = ParseOptions(**json.loads((folder / _OPTIONS_FILE).read_bytes()))
        tell("manifest", parse(reader, path, folder, options, lambda share: tell("progress", share)))
    except PluginError:
        tell("set aside", reader.problem)
    except ScanQuestion as question:
        tell("question", question.problem, question.options, question.advice, question.answers)
    except MissingInformationError as error:
        tell("missing", error.problem, error.options, error.advice)
    except DiplineError as error:
        tell("refusal", str(error))
    except OSError as error:
        tell("disk", error.errno, error.strerror)
