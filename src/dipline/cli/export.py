"""`dipline export`: the interpretation of a project or a campaign as a table, or an image as processed."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from dipline.campaign.exported_wells import ExportedWells, campaign_wells
from dipline.cli.export_intervals import (
    add_interval_options,
    check_interval_options,
    export_intervals,
    wants_interval_table,
)
from dipline.cli.options import add_overwrite_option, progress_line, tell
from dipline.cli.step_options import add_step_option, parsed_steps
from dipline.cli.table_options import add_written_beta_option
from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.formats.tables.export import check_has_picks, usual_layout, write_wells
from dipline.formats.tables.export_wall_features import write_wells_wall_features
from dipline.formats.tables.layouts.layout_input import ExportOptions
from dipline.geometry.log_geometry import DepthUnit
from dipline.option_names import option
from dipline.picks.interpreted_well import InterpretedWell, common_unit
from dipline.plugins.registry import plugins
from dipline.project import read_project
from dipline.project.log_paths import project_inputs
from dipline.structure.structure_table import USUAL_BETA_FROM
from dipline.well import PlacedProject, Project

_HOW_TO_INCLUDE = f"add {option('include_proposed', True)}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT|FOLDER", help="a project, or a campaign's folder")
    where = "a table (.csv, .xlsx, .ags), a folder for a file per hole, or an image as .las, .dlis or .png"
    add("-o", "--output", required=True, type=Path, metavar="OUT", help=where)
    layouts = list(dict.fromkeys(exporter.name for exporter in plugins("exporters")))
    add("--layout", choices=layouts, help="whose columns to write (default: dipline, or ags4 for a name in .ags)")
    add(
        "--depth-unit",
        choices=get_args(DepthUnit),
        help="for an image or another program's layout (default: the log's)",
    )
    add("--only-true-dips", action="store_true", help="leave out, and count, the picks that have no true dip")
    add_written_beta_option(parser)
    add_overwrite_option(parser)
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--include-proposed", action="store_true", help="add the proposals that have no verdict")
    what.add_argument("--marks", action="store_true", help="write the breakouts and induced fractures instead")
    what.add_argument("--image", metavar="NAME", help="write this image as processed instead")
    add_step_option(parser, "one more step for the exported image alone")
    add_interval_options(parser)


def run(arguments: argparse.Namespace) -> int:
    arguments.layout = arguments.layout or usual_layout(arguments.output)
    check_interval_options(arguments)
    source, output = arguments.project, arguments.output
    # A table can be LAS too, so only the other two endings can do without the image's name.
    wants_image = arguments.image is not None or arguments.process or output.suffix.lower() in (".dlis", ".png")
    if source.is_dir():
        if wants_image:
            raise DiplineError(f"An image is exported from one project, and {source} is a folder.")
        with progress_line(f"Reading {source.resolve().name}") as progress:
            read = campaign_wells(source, arguments.include_proposed, progress)
        tell(read.left_out)
    else:
        project = read_project(source)
        inputs = project_inputs(source, project.record)
        if wants_image:
            check_writable(output, inputs)
            _export_image(arguments, project)
            return 0
        read = ExportedWells([_well_of(project, arguments)], list(inputs))
    if wants_interval_table(arguments):
        export_intervals(arguments, read)
    elif arguments.marks:
        _export_wall_features(arguments, read)
    else:
        _export_picks(arguments, read)
    if read.problems:
        raise DiplineError(f"The export lacks {', '.join(path.name for path in read.problems)}.")
    return 0


def _well_of(project: Project, arguments: argparse.Namespace) -> InterpretedWell:
    placed, unnamed = PlacedProject(project), arguments.project.stem
    if arguments.marks or wants_interval_table(arguments):
        return placed.interpreted_well(unnamed)
    return placed.well_for_export(unnamed, arguments.include_proposed, _HOW_TO_INCLUDE)


def _export_picks(arguments: argparse.Namespace, read: ExportedWells) -> None:
    check_has_picks(read.wells, _HOW_TO_INCLUDE)
    output = arguments.output
    layout = arguments.layout
    depth_unit = arguments.depth_unit or ("m" if layout == "ags4" else common_unit(read.wells))
    options = ExportOptions(layout, depth_unit, arguments.only_true_dips, arguments.beta_from or USUAL_BETA_FROM)
    if arguments.intervals_m is not None:
        options = replace(options, interval_m=arguments.intervals_m)
    with progress_line(f"Writing {output.name}") as progress:
        summary = write_wells(
            read.wells, output, options, read.inputs, overwrite=arguments.overwrite, progress=progress
        )
    tell([summary.sentence, *summary.notes])


def _export_wall_features(arguments: argparse.Namespace, read: ExportedWells) -> None:
    count = sum(len(well.wall_features) for well in read.wells)
    if not count:
        raise DiplineError(f"{arguments.project.resolve().name} has no breakouts or induced fractures.")
    notes = write_wells_wall_features(read.wells, arguments.output, read.inputs, overwrite=arguments.overwrite)
    tell([f"{count} wall features written to {arguments.output}", *notes])


def _export_image(arguments: argparse.Namespace, project: Project) -> None:
    from dipline.formats.image_export import check_image_output, write_image
    from dipline.project.images import image_labelled, project_files
    from dipline.well.step_edits import changing_steps

    for keyword in ("marks", "include_proposed", "only_true_dips", "layout", "beta_from"):
        if getattr(arguments, keyword) not in (None, False, "dipline"):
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
