"""`dipline process`: list or change the processing steps of a project's image."""

import argparse
from pathlib import Path

from dipline.cli.options import progress_line, tell
from dipline.cli.step_options import parsed_steps, steps_help
from dipline.errors import DiplineError
from dipline.processing.step_text import step_text
from dipline.project import read_project
from dipline.project.images import image_labelled, project_files
from dipline.session.document import editing_project
from dipline.session.processing import set_image_steps
from dipline.well import WellImage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = steps_help(), argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("--image", metavar="NAME", help="which image, where the project has several")
    add("--add", action="append", default=[], metavar="STEP", help="add a step at the end; may be repeated")
    add("--remove", action="append", default=[], type=int, metavar="N", help="first remove the step listed as N")
    add("--clear", action="store_true", help="first remove every step")


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.add or arguments.remove or arguments.clear):
        project = read_project(arguments.project)
        images = [image_labelled(project, arguments.image)] if arguments.image else project.interpretation.images
        for image in images:
            _print_steps(image)
        return 0
    added = parsed_steps(arguments.add)
    with editing_project(arguments.project) as document:
        image = image_labelled(document.project, arguments.image)
        for number in arguments.remove:
            if not 1 <= number <= len(image.steps):
                raise DiplineError(f"{image.label} has no step {number}: it has {len(image.steps)}.")
        kept = [step for number, step in enumerate(image.steps, 1) if number not in arguments.remove]
        set_image_steps(document, image, added if arguments.clear else (*kept, *added))
        project = document.project
    image = project.frames[image.id]
    with progress_line(f"Processing {image.label}") as progress:
        files = project_files(arguments.project, project)
        tell(files.open(image, files.file_of(image), progress).notes)
    _print_steps(image)
    return 0


def _print_steps(image: WellImage) -> None:
    lines = [f"  {number}. {step_text(step)}" for number, step in enumerate(image.steps, 1)]
    for line in (image.label, *(lines or ["  no steps"])):
        print("".join(filter(str.isprintable, line)))
