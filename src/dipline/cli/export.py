"""`dipline export`: a project's interpretation as a table."""

import argparse
from pathlib import Path
from typing import get_args

from dipline.cli.options import add_overwrite_option, tell
from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.tables import write_picks, write_wall_features
from dipline.geometry.log_geometry import DepthUnit
from dipline.option_names import option
from dipline.plugins.registry import plugins
from dipline.project import read_project
from dipline.project.log_paths import project_inputs
from dipline.well import PlacedProject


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
    project, output = read_project(arguments.project), arguments.output
    check_writable(output, project_inputs(arguments.project, project.record))
    placed, image = PlacedProject(project), project.picked_image
    if arguments.marks:
        if not (features := placed.wall_features(image)):
            raise DiplineError(f"{arguments.project.name} has no breakouts or induced fractures.")
        write_wall_features(features, output, image.frame, overwrite=arguments.overwrite)
        tell([f"{len(features)} wall features written to {output}"])
        return 0
    summary = write_picks(
        placed.picks_for_export(arguments.include_proposed, f"add {option('include_proposed', True)}"),
        output,
        project.geometry_by_image,
        layout=arguments.layout,
        depth_unit=arguments.depth_unit or image.frame.depth_unit,
        well=project.well_name,
        only_true_dips=arguments.only_true_dips,
        overwrite=arguments.overwrite,
        source="interpretation",
    )
    tell([f"{summary.written} picks written to {output}", *summary.notes])
    return 0
