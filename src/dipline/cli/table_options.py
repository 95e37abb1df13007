"""The options that say how to read a survey or a pick table."""

import argparse

from dipline.cli.options import tell
from dipline.geometry.survey import Survey


def add_survey_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--well", metavar="NAME", help="names the well, and takes its rows from a table of several")
    parser.add_argument("--columns", type=column_roles, metavar="ROLE=NAME,...", help="gives columns their roles")


def column_roles(text: str) -> dict[str, str]:
    """Column names by role, from text such as "depth=AT,azimuth=AZ"."""
    return dict(pair.split("=", 1) for pair in text.split(","))


def given_survey(arguments: argparse.Namespace) -> Survey:
    """The survey in the file that `--survey` names."""
    from dipline.formats.tables import read_survey

    survey, notes = read_survey(arguments.survey, depth_unit=arguments.depth_unit, columns=arguments.columns)
    tell(notes)
    return survey
