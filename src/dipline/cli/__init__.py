"""The `dipline` command.

Each command is a module with `add_arguments(parser)` and `run(arguments) -> int`, imported only when it is used.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from dipline.cli.streams import drop_unwritable_output, is_closed_pipe, prepare_streams
from dipline.cli.wildcards import expand_wildcards
from dipline.errors import DiplineError
from dipline.option_names import for_command_line
from dipline.stop_signals import StopSignal, raising_stop_signals

COMMANDS = {
    "info": "list the images in a log, and what is missing to open each",
    "pick": "run the model on logs and write its predictions",
    "score": "match picks against a reference under a tolerance",
    "process": "list or change the steps that clean a project's image",
    "ties": "suggest depth ties for a project's image, from a curve or another image",
    "aperture": "measure the widths of a project's fractures, as seen or electrically",
    "header": "list or change a project's header: client, site, collar, dates and logo",
    "describe": "list or add to a project's lithology, tops, comments, crushed zones and attribute lists",
    "export": "write a project's or a campaign's picks as a table or AGS, or an image as processed",
    "report": "write a project's report as a PDF",
    "gate": "check a model against wells with reference picks, under a tolerance",
    "train": "train the model on simulation, or on the reviewed depths of projects",
    "simulate": "write a synthetic well and its true picks",
    "doctor": "list versions, providers and plugins, and run a short self-test",
}
_BAD_INPUT = 2
_INTERRUPTED = 130
_SIGNALLED = 128  # plus the signal's number, as shells report it
_NEGATIVE_NUMBER = re.compile(r"-\.?\d")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        self.file_arguments: list[str] = []
        super().__init__(**keywords)

    def add_argument(self, *names: str, **keywords: Any) -> argparse.Action:
        action = super().add_argument(*names, **keywords)
        if action.type is Path and not action.option_strings:
            self.file_arguments.append(action.dest)
        return action

    def error(self, message: str) -> NoReturn:
        raise DiplineError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    if given == ["--child"]:
        from dipline.child import serve

        serve()
    prepare_streams()
    words = _join_negative_values(given)
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = _Parser(prog=f"dipline {name}", description=COMMANDS[name])
    else:
        name = "window"
        listing = "\n".join(f"  dipline {command:<9} {purpose}" for command, purpose in COMMANDS.items())
        parser = _Parser(
            prog="dipline",
            description="Open the window on a borehole image log or a project.",
            epilog=f"commands:\n{listing}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"dipline {version('dipline')}")
    try:
        # Python cannot act on a signal while Qt waits for events. The window has saved every edit, and may just end.
        with nullcontext() if name == "window" else raising_stop_signals():
            command = import_module(f"dipline.cli.{name}")
            command.add_arguments(parser)
            arguments = parser.parse_args(words)
            expand_wildcards(arguments, parser.file_arguments)
            status: int = command.run(arguments)
            sys.stdout.flush()
            return status
    except DiplineError as error:
        return _report(for_command_line(str(error)), _BAD_INPUT)
    except OSError as error:
        if is_closed_pipe(error):
            return _INTERRUPTED
        return _report(f"{error.filename or 'The system reports'}: {error.strerror or error}", _BAD_INPUT)
    except StopSignal as stop:
        return _report("stopped", _SIGNALLED + stop.number)
    except KeyboardInterrupt:
        return _report("interrupted", _INTERRUPTED)
    finally:
        drop_unwritable_output()


def _report(message: str, status: int) -> int:
    with suppress(OSError):  # the terminal has gone, or the disk is full
        print(f"dipline: {message}", file=sys.stderr)
    return status


def _join_negative_values(words: Sequence[str]) -> list[str]:
    """Turn `--top -3m` into `--top=-3m`: argparse would take the length for an option."""
    joined: list[str] = []
    for word in words:
        if joined and _NEGATIVE_NUMBER.match(word) and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
