"""Choosing, saving and arranging the log's layout."""

from dipline.files import check_writable
from dipline.layout import LogTemplate
from dipline.layout.files import TEMPLATE_SUFFIX, read_template, shipped_template, write_template
from dipline.plotting.shown_layout import review_template
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.kinds import check_template
from dipline.ui.commands.files import inputs_of
from dipline.ui.layout import editing
from dipline.ui.layout.arrange_dialog import ArrangeDialog
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted, choose_file, choose_output, file_filter

_TEMPLATE_FILES = file_filter("Layout templates", [TEMPLATE_SUFFIX])


def use_shipped(well_view: WellView, name: str) -> None:
    well = well_view.view_model.snapshot()
    _use(well_view, review_template(well) if name == "review" else shipped_template(name))


def open_template(well_view: WellView) -> None:
    if path := choose_file(well_view, "Open a template", _TEMPLATE_FILES):
        _use(well_view, read_template(path))


def _use(well_view: WellView, template: LogTemplate) -> None:
    view_model = well_view.view_model
    view_model.edit_layout("Choose a layout", check_template(template))
    view_model.say(f"The layout is now {template.name}. Ctrl+Z brings back the one before.")
    well_view.tell_of_layout()


def save_template(well_view: WellView) -> None:
    """Write the layout for other wells. A contrast suits only the image that it was set on, so it is left out."""
    view_model, layout = well_view.view_model, well_view.view_model.layout
    suggestion = view_model.project_path.with_name(f"{view_model.project_path.stem}-layout{TEMPLATE_SUFFIX}")
    if path := choose_output(well_view, "Save as a template", suggestion, _TEMPLATE_FILES):
        check_writable(path, inputs_of(well_view))
        template = layout.with_settings(layout.of_class(ImagePainter), contrast=None)
        write_template(path, LogTemplate(path.stem, template.tracks, template.report))
        view_model.say(f"Saved the layout as {path}.")


def arrange(well_view: WellView) -> None:
    accepted(ArrangeDialog(well_view, well_view.view_model, well_view.tracks))


def toggle_palette(well_view: WellView) -> None:
    well_view.track_palette.setVisible(well_view.track_palette.isHidden())


def has_no_panels(well_view: WellView) -> bool:
    return all(dock.isHidden() for dock in well_view.docks.values())


def toggle_panels(well_view: WellView) -> None:
    """Give the log the whole window, or bring the panels back as they were."""
    if not has_no_panels(well_view):
        well_view.panels_put_away = well_view.saveState()
        for dock in well_view.docks.values():
            dock.hide()
    elif well_view.panels_put_away is None or not well_view.restoreState(well_view.panels_put_away):
        for dock in well_view.docks.values():
            dock.show()
    well_view.style_tabs()


def shown_of_kind(view_model: WellViewModel, kind: str) -> list[int]:
    """The numbers of the tracks of a kind that the well fills. Of the images, only those without picks count."""
    layout, well = view_model.layout, view_model.snapshot()
    return [
        number
        for number, (spec, painter) in enumerate(zip(layout.template.tracks, layout.painters, strict=True))
        if spec.kind == kind
        and not painter.lacks(well)
        and not (isinstance(painter, ImagePainter) and painter.with_picks)
    ]


def toggle_tracks(view_model: WellViewModel, kind: str) -> None:
    """Remove the tracks of a kind or, if there are none, add one where it usually stands."""
    if numbers := shown_of_kind(view_model, kind):
        editing.remove_tracks(view_model, numbers)
        return
    layout, spec = view_model.layout, editing.new_track(view_model, kind)
    places = {
        "curves": min(layout.of_class(ImagePainter)),
        "image": layout.picks_number,
        "tadpoles": layout.picks_number + 1,
    }
    editing.add_track(view_model, spec, places.get(kind))
