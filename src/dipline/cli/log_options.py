"""The options that say what a log lacks or has wrong."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import get_args

from dipline.cli.options import length_m, number
from dipline.cli.table_options import add_survey_options, given_survey
from dipline.geometry.log_geometry import DepthUnit
from dipline.geometry.orientation import NorthRule, OrientedTo
from dipline.geometry.survey import North
from dipline.image_log import HighIs, LogOptions
from dipline.image_log.options import NegativeDepths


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
    path.add_argument("--inclination", dest="inclination_deg", type=number, metavar="DEG", help="of a straight hole")
    add("--hole-azimuth", dest="hole_azimuth_deg", type=number, metavar="DEG", help="of a straight hole")
    add("--null-value", type=number, metavar="NUMBER", help="a value that stands for a gap")
    add("--negative-depths", choices=get_args(NegativeDepths), help="whether they lie below or above the datum")
    add_survey_options(parser)


def log_options(arguments: argparse.Namespace) -> LogOptions:
    given = {field.name: getattr(arguments, field.name) for field in fields(LogOptions)}
    if arguments.survey is not None:
        given["survey"] = given_survey(arguments)
    return LogOptions(**given)
