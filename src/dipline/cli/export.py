"""`dipline export`: a project's interpretation as a table, or one of its images as processed."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from dipline.cli.options import add_overwrite_option, progress_line, tell
from dipline.cli.step_options import add_step_option, parsed_steps
from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.tables import write_picks, write_wall_features
from dipline.geometry.log_geometry import DepthUnit
from dipline.option_names import option
from dipline.plugins.registry import plugins
from dipline.project import read_project
from dipline.project.log_paths import project_inputs
from dipline.well import PlacedProject, Project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    where = "the table, a workbook if it ends in .xlsx; or an image, as .las, .dlis or .png"
    add("-o", "--output", required=True, type=Path, metavar="OUT", help=where)
    layouts = list(dict.fromkeys(exporter.name for exporter in plugins("exporters")))
    add("--layout", choices=layouts, default="dipline", help="whose columns to write (default: dipline)")
    add(
        "--depth-unit",
        choices=get_args(DepthUnit),
        help="for an image or another program's layout (default: the log's)",
    )
    add("--only-true-dips", action="store_true", help="leave out, and count, the picks that have no true dip")
    add_overwrite_option(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--include-proposed", action="store_true", help="add the proposals that have no verdict")
    what.add_argument("--marks", action="store_true", help="write the breakouts and induced fractures instead")
    what.add_argument("--image", metavar="NAME", help="write this image as processed instead")
    add_step_option(parser, "one more step for the exported image alone")


def run(arguments: argparse.Namespace) -> int:
    project, output = read_project(arguments.project), arguments.output
    check_writable(output, project_inputs(arguments.project, project.record))
    # A table can be LAS too, so only the other two endings can do without the image's name.
    if arguments.image is not None or arguments.process or output.suffix.lower() in (".dlis", ".png"):
        _export_image(arguments, project)
        return 0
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


def _export_image(arguments: argparse.Namespace, project: Project) -> None:
    from dipline.formats.image_export import check_image_output, write_image
    from dipline.project.images import image_labelled, project_files
    from dipline.well.step_edits import changing_steps

    for keyword in ("marks", "include_proposed", "only_true_dips", "layout"):
        if getattr(arguments, keyword) not in (False, "dipline"):
            raise DiplineError(f"{option(keyword)} is for a table, not for an image.")
    check_image_output(arguments.output, (), arguments.overwrite)
    image, files = image_labelled(project, arguments.image), project_files(arguments.project, project)
    if edit := changing_steps(project, image, (*image.steps, *parsed_steps(arguments.process)), files.file_of):
        project = replace(project, interpretation=project.interpretation.after(edit))
        image, files = project.frames[image.id], project_files(arguments.project, project)
    with progress_line(f"Processing {image.label}") as progress:
        log = files.open(image, files.file_of(image), progress)
    geometry = replace(log.geometry, depth_unit=arguments.depth_unit or log.geometry.depth_unit)
    log = replace(log, name=image.label, well=project.well_name, geometry=geometry)
    log = replace(log, stated_header=project.interpretation.header)
    with progress_line(f"Writing {arguments.output.name}") as progress:
        notes = write_image(log, arguments.output, arguments.overwrite, progress)
    tell([f"{image.label}, {geometry.rows:,} rows × {log.columns} columns, written to {arguments.output}", *notes])
