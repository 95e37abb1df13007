"""Options and terminal output that several commands share."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import get_args

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import DepthUnit
from dipline.geometry.orientation import North, NorthRule, OrientedTo
from dipline.image_log import HighIs, LogOptions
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


def add_log_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what the log lacks or has wrong; a length carries its unit, as in 8.5in")
    add = group.add_argument
    add("--image", metavar="NAME", help="which image, where the file has several")
    for name, purpose in {
        "top": "depth of the first row",
        "step": "depth from one row to the next",
        "diameter": "hole diameter, in place of the file's bit size and caliper",
        "investigation": "the tool's depth of investigation, added twice to the diameter",
        "resolution": "the tool's vertical resolution",
    }.items():
        add(f"--{name}", dest=f"{name}_m", type=length_m, metavar="LENGTH", help=purpose)
    add("--depth-unit", choices=get_args(DepthUnit), help="unit of the file's depths")
    add("--high-is", choices=get_args(HighIs), help="how high values are drawn: dark for conductivity or travel time")
    add("--oriented-to", choices=get_args(OrientedTo), help="what azimuth 0 points to")
    add("--north", choices=get_args(North), help="which north (default: true)")
    add("--north-rule", choices=get_args(NorthRule), help="what north means across a deviated hole")
    add("--declination", dest="declination_deg", type=number, metavar="DEG", help="of the image's north, east positive")
    add("--azimuth-offset", dest="azimuth_offset_deg", type=number, metavar="DEG", help="azimuth of the left edge")
    add("--anticlockwise", action="store_true", default=None, help="columns run anticlockwise, looking down the hole")
    path = group.add_mutually_exclusive_group()
    path.add_argument("--survey", type=Path, metavar="FILE", help="deviation survey, for true dip")
    path.add_argument("--vertical", action="store_true", default=None, help="the hole is vertical, for true dip")


def log_options(arguments: argparse.Namespace) -> LogOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(LogOptions)}
    if arguments.survey is not None:
        from dipline.formats.tables import read_survey

        given["survey"], notes = read_survey(arguments.survey, depth_unit=arguments.depth_unit)
        tell(notes)
    return LogOptions(**given)


def add_range_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--from", dest="from_m", type=length_m, metavar="DEPTH", help="top of the depth range")
    parser.add_argument("--to", dest="to_m", type=length_m, metavar="DEPTH", help="bottom of the depth range")


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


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
