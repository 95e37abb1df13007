"""The options that say how to read a survey or a pick table."""

import argparse
import re
from pathlib import Path
from typing import Any

from dipline.cli.options import number, tell
from dipline.geometry.survey import Survey

# A comma starts a new pair only before a role, so a column's name may hold commas.
_BETWEEN_PAIRS = re.compile(r",(?=\s*[\w-]+\s*=)")
_PAIR = re.compile(r"\s*([\w-]+)\s*=(.*)", re.DOTALL)
_FILE_ARGUMENTS = ("file", "log", "picks", "reference", "survey")


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """The options of every command that reads a table."""
    add = parser.add_argument
    add("--well", metavar="NAME", help="names the well, and takes its rows from a table of several")
    add("--columns", type=column_roles, action=_AddRoles, metavar="ROLE=NAME,...", help="gives columns their roles")


def add_survey_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    add = parser.add_argument
    add("--down-is", choices=("negative", "positive"), help="sign of a downward hole, if dip is from the horizontal")
    add("--max-dogleg", dest="max_dogleg_deg", type=number, metavar="DEG", help="sharpest turn to believe in 30 m (30)")


def add_pick_table_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--angles", choices=("true", "apparent"), help="what a pick table's dips are, where it does not say")
    add("--beta-from", choices=("top", "bottom"), help="the side of the hole that a table's beta counts from")
    add("--strike-rule", choices=("right-hand", "left-hand"), help="right-hand: dip direction is strike + 90°")


def add_written_beta_option(parser: argparse.ArgumentParser) -> None:
    purpose = "the side of the hole that the written beta counts from (default: bottom)"
    parser.add_argument("--beta-from", choices=("top", "bottom"), help=purpose)


def column_roles(text: str) -> dict[str, str]:
    """Column names by role.

    >>> column_roles("depth=Depth, m,true-dip=DIP,tvd=")
    {'depth': 'Depth, m', 'true_dip': 'DIP', 'tvd': ''}
    """
    roles = {}
    for pair in _BETWEEN_PAIRS.split(text):
        found = _PAIR.fullmatch(pair)
        if not found:
            raise argparse.ArgumentTypeError(f"'{pair}' is not ROLE=NAME. Write pairs as in depth=AT,azimuth=AZ.")
        role = found[1].lower().replace("-", "_")
        if role in roles:
            raise argparse.ArgumentTypeError(f"The role '{role}' is given twice.")
        roles[role] = found[2].strip()
    return roles


def given_survey(arguments: argparse.Namespace) -> Survey:
    """The survey in the file that `--survey` names."""
    from dipline.formats.tables import read_given_survey

    survey, notes = read_given_survey(arguments.survey, vars(arguments), _input_files(arguments))
    tell(notes)
    return survey


def pick_table_keywords(path: Path, arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_pick_table` for one of the command's files."""
    from dipline.formats.tables import keywords_for

    return keywords_for(path, "picks", vars(arguments), _input_files(arguments))


def keywords_for_wall_features(path: Path, arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_wall_features` for one of the command's files."""
    from dipline.formats.tables import keywords_for

    return keywords_for(path, "marks", vars(arguments), _input_files(arguments))


def _input_files(arguments: argparse.Namespace) -> list[Path | None]:
    return [*(getattr(arguments, name, None) for name in _FILE_ARGUMENTS), *getattr(arguments, "logs", ())]


class _AddRoles(argparse.Action):
    """A second --columns adds to the first, so that the answer to each question can simply be appended."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None) -> None:
        namespace.columns = (namespace.columns or {}) | values
