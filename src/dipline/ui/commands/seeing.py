"""Where the view is, and how the image looks."""

from dipline.errors import DiplineError
from dipline.ui.desk import Desk
from dipline.ui.dialogs.contrast import ContrastDialog
from dipline.ui.dialogs.form import Form
from dipline.ui.tracks.curve_track import curves_of, shown_curve
from dipline.ui.widgets import accepted
from dipline.units import parse_length_m

_ZOOM_STEP = 1.5
_PAGE_SHARE = 0.85
_SEAM_STEP_DEG = 45


def go_to_depth(desk: Desk) -> None:
    bench, geometry = desk.bench, desk.session.geometry
    form = Form(desk, "Go to depth", f"The log runs from {bench.span_text(geometry.top_m, geometry.bottom_m)}.")
    field = form.text_field(f"Depth, {geometry.depth_unit}", bench.depth_text(bench.viewport.centre_m, 2).split()[0])

    def depth_m() -> float:
        wanted_m = parse_length_m(field.text(), geometry.depth_unit)
        if not geometry.top_m - 0.01 <= wanted_m <= geometry.bottom_m + 0.01:
            raise DiplineError("That depth is outside the log.")
        return wanted_m

    if (wanted_m := form.run("Go", depth_m)) is not None:
        bench.viewport.centre_on(wanted_m)


def page(desk: Desk, by: int) -> None:
    desk.bench.viewport.scroll_by(by * _PAGE_SHARE * desk.bench.viewport.height_px)


def go_to_end(desk: Desk, bottom: bool) -> None:
    geometry, viewport = desk.session.geometry, desk.bench.viewport
    viewport.glide_to(geometry.bottom_m - viewport.length_m if bottom else geometry.top_m)


def zoom(desk: Desk, by: int) -> None:
    desk.bench.viewport.zoom_to(desk.bench.viewport.m_per_px / _ZOOM_STEP**by)


def show_whole_log(desk: Desk) -> None:
    geometry, viewport = desk.session.geometry, desk.bench.viewport
    viewport.zoom_to(geometry.rows * geometry.step_m / viewport.height_px)
    viewport.jump_to(geometry.top_m)


def turn_seam(desk: Desk, by: int) -> None:
    desk.bench.change_display(seam_deg=(desk.bench.display.seam_deg + by * _SEAM_STEP_DEG) % 360)


def toggle_dynamic(desk: Desk) -> None:
    desk.bench.change_look("picks", dynamic=not desk.bench.display.looks["picks"].dynamic)


def toggle_gap_filling(desk: Desk) -> None:
    desk.bench.change_look("clean", "picks", fill_gaps=not desk.bench.display.looks["picks"].fill_gaps)


def toggle_curve(desk: Desk) -> None:
    if not (names := list(curves_of(desk.bench))):
        raise DiplineError("This log has no curves beside its image.")
    gamma_ray = next((name for name in names if name.upper().startswith("GR")), names[0])
    desk.bench.change_display(curve=None if shown_curve(desk.bench) else gamma_ray)


def toggle(desk: Desk, name: str) -> None:
    desk.bench.change_display(**{name: not getattr(desk.bench.display, name)})


def toggle_panel(desk: Desk, title: str) -> None:
    desk.docks[title].setVisible(desk.docks[title].isHidden())


def set_contrast(desk: Desk) -> None:
    if desk.bench.image_in("picks") is not None:
        accepted(ContrastDialog(desk, desk.bench, "picks"))
