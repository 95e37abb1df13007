"""Offering the geotechnical attribute lists to a project that takes the geotechnical layout."""

from collections.abc import Callable

from dipline.formats.attribute_lists import GEOTECHNICAL
from dipline.ui.view_model import WellViewModel

_OFFER = "This layout can print each fracture's roughness, planarity, infill, weathering and openness."


def offer_lists(view_model: WellViewModel, notice: Callable[..., None], run: Callable[[str], None]) -> None:
    """From now on, show a notice when that layout is chosen while there are no lists. `run` runs an action."""
    session = view_model.session

    def is_wanting() -> bool:
        layout = session.interpretation.layout
        is_geotechnical = layout is not None and layout.name.casefold() == GEOTECHNICAL
        return is_geotechnical and not session.interpretation.attribute_lists

    was_wanting = is_wanting()

    def follow(*_: object) -> None:
        nonlocal was_wanting
        if is_wanting() != was_wanting:
            was_wanting = is_wanting()
            buttons = {"Describe fractures (Shift+F)": lambda: run("describe"), "Close": lambda: notice("lists", "")}
            notice("lists", _OFFER if was_wanting else "", **buttons)

    for signal in (view_model.changed, view_model.display_changed):
        signal.connect(follow)
