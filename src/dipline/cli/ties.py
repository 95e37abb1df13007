"""`dipline ties`: suggest depth ties for a project's image, and perhaps apply them."""

import argparse
from dataclasses import replace
from pathlib import Path

from dipline.cli.options import length_m, progress_line, tell
from dipline.cli.table_options import column_roles
from dipline.errors import DiplineError
from dipline.formats.tables.curves import read_curve
from dipline.image_log import Curve
from dipline.processing.depth_matching import MatchDepths
from dipline.processing.lazy_image import LazyImage
from dipline.processing.step_text import step_text
from dipline.processing.suggested_ties import NO_TIES, SEARCH_M, SuggestedTie, suggest_ties
from dipline.project import read_project
from dipline.project.images import image_labelled, project_files
from dipline.session.document import editing_project
from dipline.session.processing import set_image_steps
from dipline.text_table import aligned
from dipline.units import in_unit
from dipline.well.step_places import place_of_ties

_NONE_FOUND = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("--image", metavar="NAME", help="the image to move, where the project has several")
    add("--curve", metavar="NAME", help="compare this curve of the image's run, and not the image itself")
    add("--to-image", metavar="NAME", help="the reference: another of the project's images")
    add("--to-curve", metavar="NAME", help="the reference: a curve of --to-file, of --to-image, or of the image's file")
    add("--to-file", type=Path, metavar="FILE", help="a LAS file or a table that holds --to-curve")
    add("--depth-unit", choices=("m", "ft"), help="the unit of the depths in --to-file, if it does not say")
    add("--columns", type=column_roles, metavar="depth=NAME", help="the column of depths in --to-file")
    add("--well", metavar="NAME", help="the hole to take from a --to-file of several")
    add("--search", type=length_m, default=SEARCH_M, metavar="LENGTH", help="the most that depths are off (default 5m)")
    add("--apply", action="store_true", help="make these the image's ties, in place of any that it has")


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.to_image or arguments.to_curve):
        raise DiplineError("Name the reference with --to-image or --to-curve.")
    if arguments.to_file and (arguments.to_image or not arguments.to_curve):
        raise DiplineError("--to-file goes with --to-curve, and without --to-image.")
    project = read_project(arguments.project)
    image, files = image_labelled(project, arguments.image), project_files(arguments.project, project)
    place = place_of_ties(image.steps)
    own = files.lazy(replace(image, steps=place.before))
    in_own_file = not (arguments.to_file or arguments.to_image)

    reference: LazyImage | Curve
    if arguments.to_file:
        keywords = {name: getattr(arguments, name) for name in ("depth_unit", "columns", "well")}
        reference = read_curve(arguments.to_file, arguments.to_curve, **keywords)
    else:
        other = own if in_own_file else files.lazy(image_labelled(project, arguments.to_image))
        reference = other.curve(arguments.to_curve) if arguments.to_curve else other
    with progress_line("Comparing") as progress:
        ties = suggest_ties(
            own.curve(arguments.curve) if arguments.curve else own, reference, arguments.search, progress
        )
    if not ties:
        tell([NO_TIES])
        return _NONE_FOUND

    step = MatchDepths(ties=tuple((tie.from_m, tie.to_m) for tie in ties), image_only=in_own_file)
    print(_table(ties, image.frame.depth_unit))
    print(step_text(step))
    if arguments.apply:
        with editing_project(arguments.project) as document:
            set_image_steps(document, document.project.frames[image.id], place.filled(step))
        tell([f"Applied to {image.label}. Undo in the window takes that back."])
    return 0


def _table(ties: tuple[SuggestedTie, ...], unit: str) -> str:
    rows = [[f"from_{unit}", f"to_{unit}", f"shift_{unit}", "correlation", "rival", "sureness"]]
    for tie in ties:
        from_depth, to_depth = in_unit(tie.from_m, unit), in_unit(tie.to_m, unit)
        depths = f"{from_depth:.3f}", f"{to_depth:.3f}", f"{to_depth - from_depth:+.3f}"
        rows.append([*depths, f"{tie.correlation:.2f}", f"{tie.rival:.2f}", tie.sureness])
    return aligned(rows)
