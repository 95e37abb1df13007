"""Processing an image, exporting it, and the hole's cross-section."""

from dataclasses import replace

from dipline.errors import DiplineError
from dipline.files import check_writable
from dipline.ui.commands.files import inputs_of
from dipline.ui.dialogs.form import Form
from dipline.ui.well_view import WellView
from dipline.ui.widgets import DropDown, accepted, choose_output, file_filter
from dipline.units import metres_per

_FORMATS = {
    ".dlis": "DLIS: exact values, no colour",
    ".las": "LAS: exact values, no colour, a large file",
    ".png": "PNG: colour, or 65,536 levels of grey",
}


def process_image(well_view: WellView) -> None:
    from dipline.ui.processing.dialog import ProcessingDialog

    view_model, session = well_view.view_model, well_view.session
    files, viewport = well_view.loader.files, view_model.viewport
    accepted(ProcessingDialog(well_view, session, view_model.tasks, files, viewport.centre_m))


def export_image(well_view: WellView) -> None:
    from dipline.formats.image_export import write_image
    from dipline.formats.image_export.description import channel_name

    view_model, session = well_view.view_model, well_view.session
    form = Form(well_view, "Export the image", "The image as processed, with its depths, diameter and orientation.")
    image = DropDown(((each.label, each) for each in session.interpretation.images), focus=True)
    image.value = session.image
    kind = DropDown(((text, suffix) for suffix, text in _FORMATS.items()), focus=True)
    form.rows.addRow("Image", image)
    form.rows.addRow("Format", kind)
    if (chosen := form.run("Export…", lambda: (image.value, kind.value))) is None:
        return
    well_image, suffix = chosen
    if well_image.id not in view_model.images:
        raise DiplineError(f"{well_image.label} is not open. Try again when it is on screen.")
    project = session.document.path
    log = replace(view_model.images[well_image.id].log, name=well_image.label, well=session.document.project.well_name)
    log = replace(log, stated_header=session.document.project.interpretation.header)
    suggestion = project.with_name(f"{channel_name(log).lower()}-processed{suffix}")
    if (path := choose_output(well_view, "Export the image", suggestion, file_filter("Images", [suffix]))) is None:
        return
    check_writable(path, inputs_of(well_view))

    def announce(notes: list[str]) -> None:
        view_model.say(f"Exported {log.name} to {path}.")
        well_view.notice("export", " ".join([f"Exported {log.name} to {path.name}.", *notes]) if notes else "")

    view_model.tasks.start(f"Writing {path.name}", lambda progress: write_image(log, path, True, progress), announce)


def show_cross_section(well_view: WellView) -> None:
    from dipline.ui.processing.cross_section import CrossSectionDialog

    view_model = well_view.view_model
    radii = {image_id: shown.log for image_id, shown in view_model.images.items() if metres_per(shown.log.unit)}
    if not radii:
        raise DiplineError(
            "A cross-section needs an image of radii. Add the travel-time image to the project, and give it the step "
            "“Radius from travel time” under Image ▸ Processing."
        )
    log = radii.get(well_view.session.image.id) or next(iter(radii.values()))
    accepted(CrossSectionDialog(well_view, log, view_model.viewport.centre_m))
