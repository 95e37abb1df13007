"""`dipline export --intervals`: RQD and the other figures by interval, for a project or a campaign."""

import argparse

from dipline.campaign.exported_wells import ExportedWells
from dipline.cli.options import length_m, tell
from dipline.errors import DiplineError
from dipline.formats.tables.export_intervals import IntervalChoice, write_interval_table
from dipline.formats.tables.writing import check_table_name
from dipline.option_names import option

_FOR_OTHER_EXPORTS = ("include_proposed", "marks", "image", "process", "only_true_dips", "beta_from")


def add_interval_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("figures by interval, for reviewed depths").add_argument
    purpose = "write RQD, frequency, spacing, intensities and thickness instead, as in 1m or 5ft"
    add("--intervals", dest="intervals_m", type=length_m, metavar="LENGTH", help=purpose)
    add("--classes", metavar="NAME,...", help="the classes that count (default: all natural fractures)")
    add("--set", dest="set_name", metavar="NAME", help="count only this fracture set")
    add("--by", choices=("class", "set"), help="give each class or set its own rows")


def wants_interval_table(arguments: argparse.Namespace) -> bool:
    """An AGS file holds its own figures by interval, so there the option only gives their length."""
    return arguments.intervals_m is not None and arguments.layout != "ags4"


def check_interval_options(arguments: argparse.Namespace) -> None:
    """Refuse the options of the interval table without its length, and those of other exports with it."""
    if not wants_interval_table(arguments):
        advice = "AGS counts all open fractures." if arguments.layout == "ags4" else f"Add {option('intervals_m', 1)}."
        for keyword, value in {"classes": arguments.classes, "set": arguments.set_name, "by": arguments.by}.items():
            if value is not None:
                raise DiplineError(f"{option(keyword)} is for figures by interval. {advice}")
        return
    given = [keyword for keyword in _FOR_OTHER_EXPORTS if getattr(arguments, keyword)]
    if arguments.layout not in (None, "dipline"):
        given.append("layout")
    if given:
        raise DiplineError(f"{option(given[0])} does not go with {option('intervals_m')}.")
    check_table_name(arguments.output, (".csv", ".xlsx"))


def export_intervals(arguments: argparse.Namespace, read: ExportedWells) -> None:
    classes = tuple(name.strip() for name in (arguments.classes or "").split(",") if name.strip())
    choice = IntervalChoice(arguments.intervals_m, classes, arguments.set_name or "", arguments.by)
    summary = write_interval_table(
        read.wells,
        arguments.output,
        choice,
        depth_unit=arguments.depth_unit,
        inputs=read.inputs,
        overwrite=arguments.overwrite,
    )
    tell([f"{summary.written:,} intervals written to {arguments.output}", *summary.notes])
