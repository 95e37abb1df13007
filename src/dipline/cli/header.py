"""`dipline header`: list or change a project's header."""

import argparse
from pathlib import Path

from dipline.cli.options import length_m
from dipline.cli.table_options import column_roles
from dipline.option_names import flag
from dipline.project import read_project
from dipline.session.headers import change_header
from dipline.well_header import DATE_FIELDS, HEADER_LABELS, LENGTH_FIELDS, NUMBER_FIELDS, WellHeader

_COLLAR_KEYWORDS = ("depth_unit", "coordinate_unit", "columns")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'An empty value, as in --client "", clears a field. The window can undo the change.'
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    for field, label in HEADER_LABELS.items():
        if field in LENGTH_FIELDS:
            add(
                flag(field), dest=field, type=_length_or_nothing, metavar="LENGTH", help=f"{label.lower()}, with a unit"
            )
        elif field == "convergence_deg":
            meaning = "how far east of true north the grid's north lies"
            add(flag(field), dest=field, type=_degrees_or_nothing, metavar="DEG", help=meaning)
        else:
            add(flag(field), metavar="DATE" if field in DATE_FIELDS else "TEXT", help=label.lower())
    add("--logo", metavar="FILE", help="a picture for the report's title block")
    add("--collars", type=Path, metavar="TABLE", help="a collar table that has a row for this hole")
    add("--depth-unit", choices=("m", "ft"), help="of the collar table's depths, where it does not say")
    add("--coordinate-unit", choices=("m", "ft", "usft"), help="of its coordinates, where it does not say")
    add("--columns", type=column_roles, metavar="ROLE=NAME,...", help="gives its columns their roles")


def run(arguments: argparse.Namespace) -> int:
    given = {name: getattr(arguments, name) for name in (*HEADER_LABELS, "logo")}
    fields = {name: None if value == "" else value for name, value in given.items() if value is not None}
    if fields or arguments.collars:
        table_keywords = {name: getattr(arguments, name) for name in _COLLAR_KEYWORDS}
        header = change_header(arguments.project, fields, arguments.collars, **table_keywords)
    else:
        header = read_project(arguments.project).interpretation.header
    for label, text in _rows(header):
        print(f"{label:<18}{text}")
    return 0


def _length_or_nothing(text: str) -> float | str:
    return length_m(text) if text else ""


def _degrees_or_nothing(text: str) -> float | str:
    try:
        return float(text) if text else ""
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a number of degrees") from None


def _rows(header: WellHeader) -> list[list[str]]:
    rows = []
    for field, label in HEADER_LABELS.items():
        value = getattr(header, field)
        unit = " m" if field in LENGTH_FIELDS else "°"
        text = f"{value:.3f}{unit}" if field in NUMBER_FIELDS and value is not None else value or ""
        rows.append([label, "".join(filter(str.isprintable, text)) or "–"])
    return [*rows, ["Logo", "yes" if header.logo_png else "–"]]
