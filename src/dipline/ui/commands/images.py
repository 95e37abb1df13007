"""Adding a project's images, correcting their geometry and finding their files again."""

from dataclasses import fields
from functools import partial
from typing import Any

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, log_suffixes, scan_log
from dipline.image_log import LogOptions
from dipline.ui.dialogs.import_dialog import ImportDialog
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted, ask, choose_file, file_filter
from dipline.well import Edit, WellImage, image_edits
from dipline.well.growing import Growth
from dipline.well.image_edits import HOLE_OPTIONS


def correct_geometry(well_view: WellView) -> None:
    """Correct the image that the picks are shown on."""
    session, image = well_view.session, well_view.session.image
    first, *others = session.interpretation.images
    session.document.check_log_is_read()
    if (file := well_view.loader.files.get(image.fingerprint)) is None:
        raise DiplineError("Correcting the geometry needs the log. Locate it first.")
    explanation = (
        "Your picks stay where they are on the image, and their dips are worked out again. A reference keeps its dips."
    )
    options = image.options
    fixed = () if image is first else HOLE_OPTIONS
    if image is not first:
        explanation += (
            f" This changes {image.label} alone. The hole's diameter and direction are those of {first.label}."
        )
        options = image_edits.with_hole_options_of(first, options)
    elif others:
        explanation += f" This changes {image.label} alone, but the hole's diameter and direction hold for every image."
    dialog = ImportDialog(well_view, file, [file.image(image.name)], options, "Apply", explanation, fixed)
    if accepted(dialog):
        _correct_in_background(well_view, image.id, file, dialog.options)


def _correct_in_background(well_view: WellView, image_id: int, file: LogFile, options: LogOptions) -> None:
    """Work out the correction, which runs through the image's processing steps, and then make it."""
    session, file_of = well_view.session, well_view.loader.file_of
    project = session.document.project
    image = next((each for each in project.interpretation.images if each.id == image_id), None)
    if image is None:  # undo has taken it away
        return

    def make(edit: Edit) -> None:
        if session.interpretation is project.interpretation:
            session.do(edit)
        else:  # the edit would put back what the user has changed meanwhile
            _correct_in_background(well_view, image_id, file, options)

    well_view.view_model.tasks.start(
        "Correcting the geometry", lambda _: image_edits.correcting_image(project, image, file, options, file_of), make
    )


def add_image(well_view: WellView, from_another_file: bool) -> None:
    first = well_view.session.interpretation.images[0]

    def choose(file: LogFile) -> None:
        known = well_view.session.interpretation.images
        added_names = {image.name for image in known if image.fingerprint == file.fingerprint}
        images = [image for image in file.images if image.name not in added_names]
        if not images:
            raise DiplineError(f"{file.path.name} has no other image.")
        options = image_edits.starting_options(first, file, LogOptions(image=images[0].name))
        explanation = f"The hole's diameter and direction are those of {first.label}. Check how this image is oriented."
        dialog = ImportDialog(well_view, file, images, options, "Add", explanation, HOLE_OPTIONS)
        if accepted(dialog):
            _show_added_image(well_view, file, dialog.options)

    if from_another_file:
        if path := choose_file(well_view, "Add an image of the same well", file_filter("Image logs", log_suffixes())):
            well_view.view_model.tasks.start(f"Reading {path.name}", partial(scan_log, path), choose)
    elif (file := well_view.loader.files.get(first.fingerprint)) is not None:
        choose(file)


def locate_log(well_view: WellView) -> None:
    """Find a log that is lost or could not be read to its end, or take another copy of it."""
    session, loader = well_view.session, well_view.loader
    lost = next((each for each in session.interpretation.images if each.fingerprint in loader.lost or each.part), None)
    if lost is None:
        raise DiplineError("No log is missing.")

    def take(file: LogFile) -> None:
        if lost.part is not None:
            _finish_with_copy(well_view, file)
            return
        if any(image.fingerprint == file.fingerprint for image in session.interpretation.images):
            loader.take(file)
            loader.load()
            return
        edit = image_edits.relinking(session.document.project, lost.fingerprint, file)
        question = (
            f"{file.path.name} is not the file that was picked, but its depths, diameter and orientation are the same. "
            "Use it only if it is the same log."
        )
        if ask(well_view, question, "Use it"):
            loader.take(file)
            session.do(edit)

    if path := choose_file(well_view, "Locate the log", file_filter("Image logs", log_suffixes())):
        well_view.view_model.tasks.start(
            f"Reading {path.name}", lambda progress: scan_log(path, progress, lost.options), take
        )


def _finish_with_copy(well_view: WellView, file: LogFile) -> None:
    image = well_view.session.interpretation.images[0]
    if image.part is None:  # its own file has been read meanwhile
        return
    if file.fingerprint != image.fingerprint:
        Growth.of(image, file, image.options).check_same_log(file.path.name)
        question = f"{file.path.name} is not the file that was picked, but it has its depths and orientation."
        if not ask(well_view, f"{question} Use it only if it is the same log.", "Use it"):
            return
    well_view.reading.use_copy(file)


def read_geometry_again(well_view: WellView) -> None:
    """Take the frame of an image from its file, where the project holds an older reading of it."""
    session, loader = well_view.session, well_view.loader
    image = next((image for image in session.interpretation.images if image.id in loader.outdated), None)
    if image is not None:
        session.do(image_edits.rereading_image(session.document.project, image, loader.file_of(image), loader.file_of))


def apply_options(well_view: WellView, given: LogOptions) -> None:
    """Apply a command's or script's options to an existing project. They correct an image, or add the one named."""
    session = well_view.session
    first = session.interpretation.images[0]
    wanted = (given.image or first.name).casefold()
    image = next((each for each in session.interpretation.images if each.name.casefold() == wanted), None)
    values = {each.name: value for each in fields(given) if (value := getattr(given, each.name)) is not None}
    values.pop("image", None)
    if image is not first:
        _correct(well_view, first, {name: values.pop(name) for name in HOLE_OPTIONS if name in values})
    if image is not None:
        _correct(well_view, session.placed.frames[image.id], values)
    elif (file := well_view.loader.files.get(first.fingerprint)) is not None:
        first = session.interpretation.images[0]
        image = _show_added_image(well_view, file, image_edits.starting_options(first, file, given))
    if given.image and image is not None:
        well_view.view_model.show_image("picks", image.id)


def _correct(well_view: WellView, image: WellImage, values: dict[str, Any]) -> None:
    session, file = well_view.session, well_view.loader.files.get(image.fingerprint)
    if file is None:
        return
    options = image.options.corrected(**values)
    if edit := image_edits.correcting_image(session.document.project, image, file, options, well_view.loader.file_of):
        session.do(edit)
        well_view.notice("corrected", "The geometry was corrected as given, and the dips with it. Ctrl+Z undoes that.")


def _show_added_image(well_view: WellView, file: LogFile, options: LogOptions) -> WellImage:
    view_model, session = well_view.view_model, well_view.session
    edit = image_edits.adding_image(session.document.project, file, options)
    well_view.loader.take(file)
    session.do(edit)
    added = session.interpretation.images[-1]
    view_model.show_image("clean", added.id)
    return added
