"""Options and terminal output that several commands share."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from dipline.errors import DiplineError
from dipline.option_names import for_command_line
from dipline.progress import Progress, no_progress
from dipline.units import parse_length_m


def length_m(text: str) -> float:
    try:
        return parse_length_m(text)
    except DiplineError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def number(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def add_range_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="from_m", type=length_m, metavar="DEPTH", help="top of the depth range")
    parser.add_argument("--to", dest="to_m", type=length_m, metavar="DEPTH", help="bottom of the depth range")


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    purpose = "replace a file that is not Dipline's earlier output of this kind; never an input or a project"
    parser.add_argument("--overwrite", action="store_true", help=purpose)


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(for_command_line(note), file=sys.stderr)


@contextmanager
def progress_line(label: str) -> Iterator[Progress]:
    """A percentage on standard error that is wiped at the end. Where nobody is watching, it stays out of the log."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    try:
        yield lambda share: print(f"\r{label} {share:4.0%}", end="", file=sys.stderr, flush=True)
    finally:
        print("\r" + " " * (len(label) + 5) + "\r", end="", file=sys.stderr, flush=True)
