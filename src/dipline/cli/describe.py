"""`dipline describe`: list or add to a project's intervals, crushed zones and attribute lists."""

import argparse
from pathlib import Path

from dipline.cli.options import length_m, tell
from dipline.cli.table_options import add_table_options
from dipline.errors import DiplineError
from dipline.formats.attribute_lists import read_attribute_lists
from dipline.formats.tables.logged_intervals import read_interval_table
from dipline.picks import LoggedInterval
from dipline.project import read_project
from dipline.session.document import editing_project
from dipline.session.logged_parts import add_to_log
from dipline.units import in_unit
from dipline.well import Project
from dipline.well.logged_intervals import listed_intervals, outside_note


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("--lists", metavar="geotechnical|FILE", help="add attribute lists, in place of any of the same name")
    add("--intervals", type=Path, metavar="TABLE", help="add the lithology, tops and comments of a table")
    add("--depth-unit", choices=("m", "ft"), help="the unit of the table's depths, if it does not say")
    add_table_options(parser)
    add("--crushed", action="append", nargs=2, type=length_m, metavar=("TOP", "BOTTOM"), help="may be repeated")
    add("--replace", action="store_true", help="first remove all intervals or crushed zones of the kinds given")


def run(arguments: argparse.Namespace) -> int:
    if arguments.replace and not (arguments.intervals or arguments.crushed):
        raise DiplineError("--replace goes with --intervals or --crushed.")
    if not (arguments.lists or arguments.intervals or arguments.crushed):
        _print_logged(read_project(arguments.project))
        return 0
    lists = read_attribute_lists(arguments.lists) if arguments.lists else ()
    with editing_project(arguments.project) as document:
        logged = _read_intervals(arguments, document.project) if arguments.intervals else ()
        add_to_log(document, lists, None, logged, arguments.crushed, arguments.replace)
    _print_logged(document.project)
    return 0


def _read_intervals(arguments: argparse.Namespace, project: Project) -> tuple[LoggedInterval, ...]:
    well = arguments.well or project.well_name or None
    table = read_interval_table(
        arguments.intervals, depth_unit=arguments.depth_unit, columns=arguments.columns, well=well
    )
    outside = outside_note(table.intervals, project.picked_image.frame)
    tell(filter(None, [f"Read {table.summary}.", *table.notes, outside]))
    return table.intervals


def _print_logged(project: Project) -> None:
    interpretation, unit = project.interpretation, project.picked_image.frame.depth_unit
    lines = [f"{each.name}: {' '.join(value.code for value in each.values)}" for each in interpretation.attribute_lists]
    for row in listed_intervals(interpretation.intervals, project.frames.depths_m(interpretation.crushed)):
        ends = f"{in_unit(row.top_m, unit):9.3f} {in_unit(row.bottom_m, unit):9.3f} {unit}"
        lines.append(f"{ends}  {row.kind:<12} {row.text}".rstrip())
    for line in lines or ["no attribute lists, intervals or crushed zones"]:
        print("".join(filter(str.isprintable, line)))
