"""The options that say what a log lacks or has wrong."""

import argparse
from pathlib import Path
from typing import Any

from dipline.cli.options import length_m, number
from dipline.cli.table_options import add_survey_options, given_survey
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS, LogOption

# `add_survey_options` adds these, since commands that read only tables take them too.
_SHARED_WITH_TABLES = ("well", "columns")
_ARGUMENTS_BY_KIND: dict[str, dict[str, Any]] = {
    "text": {"metavar": "NAME"},
    "length": {"type": length_m, "metavar": "LENGTH"},
    "angle": {"type": number, "metavar": "DEG"},
    "number": {"type": number, "metavar": "NUMBER"},
    "switch": {"action": "store_true", "default": None},
    "survey": {"type": Path, "metavar": "FILE"},
}


def add_log_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what the log lacks or has wrong; a length carries its unit, as in 8.5in")
    hole_direction = group.add_mutually_exclusive_group()
    for keyword, described in LOG_OPTIONS.items():
        if keyword not in _SHARED_WITH_TABLES:
            home = hole_direction if keyword in ("survey", "vertical", "inclination_deg") else group
            home.add_argument(described.flag, dest=keyword, help=described.help, **_arguments(described))
    add_survey_options(parser)


def log_options(arguments: argparse.Namespace) -> LogOptions:
    given = {keyword: getattr(arguments, keyword) for keyword in LOG_OPTIONS}
    if arguments.survey is not None:
        given["survey"] = given_survey(arguments)
    return LogOptions(**given)


def _arguments(described: LogOption) -> dict[str, Any]:
    return {"choices": list(described.choices)} if described.kind == "choice" else _ARGUMENTS_BY_KIND[described.kind]
