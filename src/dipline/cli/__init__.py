"""The `dipline` command.

Each command is a module with `add_arguments(parser)` and `run(arguments) -> int`, imported only when it is used.
"""

import argparse
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from typing import NoReturn

from dipline.errors import DiplineError
from dipline.option_names import for_command_line

COMMANDS = {
    "info": "list the images in a log, and what is missing to open each",
    "pick": "run the model on logs and write its predictions",
    "score": "match picks against a reference under a tolerance",
    "export": "write a project's interpretation as a table",
    "report": "write a project's report as a PDF",
    "gate": "check a model against wells with reference picks, under a tolerance",
    "train": "train the model on simulation, or on the reviewed depths of projects",
    "simulate": "write a synthetic well and its true picks",
    "doctor": "list versions, providers and plugins, and run a short self-test",
}
_BAD_INPUT = 2
_INTERRUPTED = 130
_NEGATIVE_NUMBER = re.compile(r"-\.?\d")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DiplineError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if argv is None else argv)
    if given == ["--child"]:
        from dipline.child import serve

        serve()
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
        command = import_module(f"dipline.cli.{name}")
        command.add_arguments(parser)
        return command.run(parser.parse_args(words))
    except DiplineError as error:
        print(f"dipline: {for_command_line(str(error))}", file=sys.stderr)
        return _BAD_INPUT
    except BrokenPipeError:  # whoever was reading the output has stopped
        return _INTERRUPTED
    except OSError as error:
        print(f"dipline: {error.filename or 'The system reports'}: {error.strerror or error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("dipline: interrupted", file=sys.stderr)
        return _INTERRUPTED


def _join_negative_values(words: Sequence[str]) -> list[str]:
    """Turn `--top -3m` into `--top=-3m`: argparse would take the length for an option."""
    joined: list[str] = []
    for word in words:
        if joined and _NEGATIVE_NUMBER.match(word) and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined
