"""`dipline aperture`: measure the fractures of a project's interpretation."""

import argparse
from dataclasses import fields
from pathlib import Path

from dipline.aperture.electrical import COEFFICIENT, EXPONENT, ElectricalConstants
from dipline.cli.options import number, progress_line, tell
from dipline.errors import MissingInformationError
from dipline.option_names import option
from dipline.project.images import image_labelled, project_files
from dipline.session.apertures import electrical_widths, fractures_on, visible_widths
from dipline.session.document import editing_project
from dipline.well import PlacedProject


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", type=Path, metavar="PROJECT")
    add("--image", metavar="NAME", help="the image whose fractures to measure, where the project has several")
    add = parser.add_argument_group("electrical aperture, in place of the visible width").add_argument
    add("--rm-ohmm", type=number, metavar="RM", help="the mud's resistivity at downhole temperature")
    add("--rxo-ohmm", type=number, metavar="RXO", help="the flushed zone's resistivity (default: from the image)")
    add("--coefficient", type=number, metavar="C", help=f"the tool's constant c (default: {COEFFICIENT:g})")
    add("--exponent", type=number, metavar="B", help=f"the exponent b (default: {EXPONENT:g})")


def run(arguments: argparse.Namespace) -> int:
    constants = _constants(arguments)
    with editing_project(arguments.project) as document:
        placed, image = PlacedProject(document.project), image_labelled(document.project, arguments.image)
        picks = fractures_on(placed, image)
        stored, files = placed.in_pixels(picks.id), project_files(arguments.project, document.project)
        with progress_line("Measuring") as progress:
            log = files.open(image, files.file_of(image), progress)
            if constants is None:
                measurement = visible_widths(log, image, picks, stored, progress)
            else:
                measurement = electrical_widths(log, image, picks, stored, constants, progress)
        if measurement.edit:
            document.do(measurement.edit)
    tell([measurement.summary])
    return 0


def _constants(arguments: argparse.Namespace) -> ElectricalConstants | None:
    values = {field.name: getattr(arguments, field.name) for field in fields(ElectricalConstants)}
    given = {name: value for name, value in values.items() if value is not None}
    if given and "rm_ohmm" not in given:
        problem = "Electrical aperture needs the mud's resistivity."
        raise MissingInformationError(problem, ["rm_ohmm"], f"Give it with {option('rm_ohmm')}.")
    return ElectricalConstants(**given) if given else None
