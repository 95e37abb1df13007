"""`dipline export`: a project's interpretation as a table."""

import argparse
from pathlib import Path
from typing import get_args

from dipline.cli.options import add_overwrite_option, tell
from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.tables import write_marks, write_picks
from dipline.geometry.log_geometry import DepthUnit
from dipline.plugins.registry import plugins
from dipline.project import read_project
from dipline.project.places import log_candidates
from dipline.session.proposals import Proposals
from dipline.session.stored import exported


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="the table; a workbook if it ends in .xlsx")
    layouts = list(dict.fromkeys(exporter.name for exporter in plugins("exporters")))
    add("--layout", choices=layouts, default="dipline", help="whose columns to write (default: dipline)")
    add("--depth-unit", choices=get_args(DepthUnit), help="for another program's layout (default: the log's)")
    add("--only-true-dips", action="store_true", help="leave out, and count, the picks that have no true dip")
    add_overwrite_option(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--include-proposed", action="store_true", help="add the proposals that have no verdict")
    what.add_argument("--marks", action="store_true", help="write the breakouts and induced fractures instead")


def run(arguments: argparse.Namespace) -> int:
    project, output = arguments.project, arguments.output
    contents = read_project(project)
    work, records = contents.work, contents.records
    check_writable(output, [project, *(log for key in records.paths for log in log_candidates(project, records, key))])
    if arguments.marks:
        if not work.marks:
            raise DiplineError(f"{project.name} has no breakouts or induced fractures.")
        write_marks(work.marks, output, work.geometry, overwrite=arguments.overwrite)
        tell([f"{len(work.marks)} marks written to {output}"])
        return 0
    summary = write_picks(
        exported(work, Proposals(contents), arguments.include_proposed, "add --include-proposed"),
        output,
        work.geometry,
        layout=arguments.layout,
        depth_unit=arguments.depth_unit or work.geometry.depth_unit,
        well=records.well,
        only_true_dips=arguments.only_true_dips,
        overwrite=arguments.overwrite,
        source="interpretation",
    )
    tell([f"{summary.written} picks written to {output}", *summary.notes])
    return 0
