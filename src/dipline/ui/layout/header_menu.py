"""The menu of a track's header: the settings that are changed most often, and then what can be done with any track."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from dipline.errors import DiplineError
from dipline.layout import edits
from dipline.layout.settings import settings_of
from dipline.plotting.shown_layout import curve_track
from dipline.plotting.tracks.curve_sources import curve_names
from dipline.plotting.tracks.density import DensityPainter
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.image_names import image_name
from dipline.plotting.tracks.kinds import TRACK_KINDS
from dipline.ui.layout import editing
from dipline.ui.layout.settings_dialog import adjust_contrast, edit_track
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import menu_text, warn
from dipline.units import format_length, parse_length_m

_DENSITY_WINDOWS = {"m": ("0.25", "0.5", "1", "2", "5", "10"), "ft": ("1", "2", "5", "10", "20", "50")}


class HeaderChoice(NamedTuple):
    """An item of a header's menu. `ticked` is None if it cannot be ticked."""

    text: str
    ticked: bool | None
    run: Callable[[], object]


def header_menu(parent: QWidget, view_model: WellViewModel, number: int) -> QMenu:
    """The menu of the layout's track `number`. It is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    kind = view_model.layout.template.tracks[number].kind
    if kind == "curves":
        _fill(menu.addMenu("Show only"), parent, _curve_choices(view_model, number))
    elif kind == "image":
        _fill(menu, parent, _image_choices(view_model, number))
        contrast = HeaderChoice("Contrast…", None, partial(adjust_contrast, parent, view_model, number))
        _fill(menu, parent, [*_switches(view_model, number), contrast])
    elif kind == "density":
        _fill(menu, parent, _density_choices(view_model, number))
    if kind != "image":
        _fill(menu, parent, _switches(view_model, number))
    _fill(menu, parent, [HeaderChoice("Settings…", None, partial(edit_track, parent, view_model, number))])
    additions = [
        HeaderChoice(each.title, None, partial(_add_after, view_model, name, number))
        for name, each in TRACK_KINDS.items()
    ]
    _fill(menu.addMenu("Add a track on its right"), parent, additions)
    remove = menu.addAction("Remove")
    remove.setEnabled(editing.can_remove(view_model, [number]))
    remove.triggered.connect(lambda: editing.remove_tracks(view_model, [number]))
    return menu


def show_header_menu(parent: QWidget, view_model: WellViewModel, number: int, at: QPoint) -> None:
    header_menu(parent, view_model, number).popup(at)


def or_warn(parent: QWidget, run: Callable[[], object]) -> None:
    """Do something, and show the user the reason if it is refused."""
    try:
        run()
    except DiplineError as error:
        warn(parent, str(error))


def _fill(menu: QMenu, parent: QWidget, choices: list[HeaderChoice]) -> None:
    for choice in choices:
        action = menu.addAction(menu_text(choice.text))
        action.setCheckable(choice.ticked is not None)
        action.setChecked(bool(choice.ticked))
        action.triggered.connect(lambda _=False, run=choice.run: or_warn(parent, run))
    menu.addSeparator()


def _add_after(view_model: WellViewModel, kind: str, number: int) -> None:
    editing.add_track(view_model, editing.new_track(view_model, kind), number + 1)


def _switches(view_model: WellViewModel, number: int) -> list[HeaderChoice]:
    """The track's settings that are on or off. The picks stay on the one track where they can be edited."""
    painter, choices = view_model.layout.painters[number], []
    painter_class: type = type(painter)
    for described in settings_of(painter_class):
        is_fixed = described.name == "with_picks" and not editing.can_remove(view_model, [number])
        if described.annotation is bool and described.in_dialog and not is_fixed:
            is_on = getattr(painter, described.name)
            switch = partial(view_model.change_tracks, [number], **{described.name: not is_on})
            choices.append(HeaderChoice(described.title, is_on, switch))
    return choices


def _image_choices(view_model: WellViewModel, number: int) -> list[HeaderChoice]:
    """On the track where picks are edited, the image that is chosen is picked from then on."""
    well, layout = view_model.snapshot(), view_model.layout
    painter = layout.of_class(ImagePainter)[number]
    shown_id, choices = painter.image_of(well).id, []
    for image_id in view_model.images:
        show = partial(view_model.change_tracks, [number], image=image_name(well, image_id), contrast=None)
        if number == layout.picks_number:
            show = partial(view_model.show_image, "picks", image_id)
        choices.append(HeaderChoice(well.placed.frames[image_id].label, image_id == shown_id, show))
    if shown_id != well.image.id and shown_id in view_model.images:
        choices.append(HeaderChoice("Pick on this image", None, partial(view_model.show_image, "picks", shown_id)))
    return choices


def _curve_choices(view_model: WellViewModel, number: int) -> list[HeaderChoice]:
    template, choices = view_model.layout.template, []
    for name in curve_names(view_model.snapshot()):
        spec = curve_track(name, template.tracks[number].width_mm)
        show = partial(view_model.edit_layout, "Change a track", edits.with_track_replaced(template, number, spec))
        choices.append(HeaderChoice(name, spec == template.tracks[number], show))
    return choices


def _density_choices(view_model: WellViewModel, number: int) -> list[HeaderChoice]:
    unit = view_model.session.geometry.depth_unit
    chosen_m = view_model.layout.of_class(DensityPainter)[number].window_m
    choices = []
    for window_m in sorted({parse_length_m(text, unit) for text in _DENSITY_WINDOWS[unit]} | {chosen_m}):
        length = format_length(window_m, unit, 2).replace(".00", "")
        choose = partial(view_model.change_tracks, [number], window_m=window_m)
        choices.append(HeaderChoice(f"Count over {length}", window_m == chosen_m, choose))
    return choices
