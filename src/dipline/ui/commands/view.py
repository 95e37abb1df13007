"""Where the view is, and how the image looks."""

from dipline.errors import DiplineError
from dipline.ui.dialogs.form import Form
from dipline.ui.layout.settings_dialog import adjust_contrast
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.units import parse_length_m

_ZOOM_STEP = 1.5
_SEAM_STEP_DEG = 45


def go_to_depth(well_view: WellView) -> None:
    view_model, geometry = well_view.view_model, well_view.session.geometry
    form = Form(
        well_view, "Go to depth", f"The log runs from {view_model.span_text(geometry.top_m, geometry.bottom_m)}."
    )
    field = form.text_field(f"Depth, {geometry.depth_unit}", view_model.depth_number(view_model.viewport.centre_m, 2))

    def depth_m() -> float:
        wanted_m = parse_length_m(field.text(), geometry.depth_unit)
        if not geometry.top_m - 0.01 <= wanted_m <= geometry.bottom_m + 0.01:
            raise DiplineError("That depth is outside the log.")
        return wanted_m

    if (wanted_m := form.run("Go", depth_m)) is not None:
        view_model.viewport.centre_on(wanted_m)


def page(view_model: WellViewModel, by: int) -> None:
    view_model.viewport.turn_page(by)


def go_to_end(view_model: WellViewModel, bottom: bool) -> None:
    geometry, viewport = view_model.session.geometry, view_model.viewport
    viewport.glide_to(geometry.bottom_m - viewport.length_m if bottom else geometry.top_m)


def zoom(view_model: WellViewModel, by: int) -> None:
    view_model.viewport.zoom_to(view_model.viewport.m_per_px / _ZOOM_STEP**by)


def show_whole_log(view_model: WellViewModel) -> None:
    geometry, viewport = view_model.session.geometry, view_model.viewport
    viewport.zoom_to(geometry.rows * geometry.step_m / viewport.height_px)
    viewport.jump_to(geometry.top_m)


def toggle_wrapping(well_view: WellView) -> None:
    _wrap(well_view, wrapped=not well_view.view_model.display.wrapped)


def step_column_count(well_view: WellView) -> None:
    """Wrap the log into one more column or, from the most that fit, into two."""
    columns = well_view.view_model.viewport.columns
    _wrap(well_view, wrapped=True, wrap_columns=columns + 1 if columns < well_view.tracks.most_columns else 2)


def _wrap(well_view: WellView, **display: object) -> None:
    """Change the columns. A selected pick that was on screen stays there."""
    view_model, viewport = well_view.view_model, well_view.view_model.viewport
    selected_m = view_model.session.selection.depth_m
    on_screen_m = selected_m[(selected_m >= viewport.top_m) & (selected_m <= viewport.bottom_m)]
    view_model.change_display(**display)
    if len(on_screen_m) and on_screen_m.min() > viewport.bottom_m:
        viewport.jump_to(viewport.top_centring(float(on_screen_m.min())))
    if not view_model.display.wrapped:
        view_model.say("")
    elif viewport.columns == 1:
        view_model.say("There is no room for a second column. Widen the window, or hide the panels.")
    elif well_view.tracks.tracks_left_out:
        view_model.say(f"{viewport.columns} columns, with no room for some tracks. Shift+W changes their number.")
    else:
        view_model.say(f"{viewport.columns} columns. Shift+W changes their number.")


def turn_seam(view_model: WellViewModel, by: int) -> None:
    view_model.change_display(seam_deg=(view_model.display.seam_deg + by * _SEAM_STEP_DEG) % 360)


def toggle_dynamic(view_model: WellViewModel) -> None:
    view_model.change_style(dynamic=not view_model.image_style.dynamic)


def toggle_gap_filling(view_model: WellViewModel) -> None:
    view_model.change_every_style(fill_gaps=not view_model.image_style.fill_gaps)


def toggle(view_model: WellViewModel, name: str) -> None:
    """Turn one of the display's switches on or off."""
    view_model.change_display(**{name: not getattr(view_model.display, name)})


def toggle_panel(well_view: WellView, title: str) -> None:
    dock = well_view.docks[title]
    dock.setVisible(dock.isHidden())


def set_contrast(well_view: WellView) -> None:
    adjust_contrast(well_view, well_view.view_model, well_view.view_model.layout.picks_number)
