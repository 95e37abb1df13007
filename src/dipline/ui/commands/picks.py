"""Correcting the selected picks, and giving them classes."""

from dipline.geometry.arrays import Floats
from dipline.picks import Picks
from dipline.picks.classes import PickClass
from dipline.session.session import Session
from dipline.session.snapping import SnapCounts, find_snapped_traces, move_to_snapped_traces
from dipline.ui.dialogs.classes import ClassesDialog
from dipline.ui.tracks.one_click_tool import OneClickTool
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView

_NUDGE_AZIMUTH_DEG = 2.0
_NUDGE_DIP_DEG = 0.5
_SCROLL_PX = 40


def set_class(well_view: WellView, key: str) -> None:
    """Give the class that has this key."""
    view_model, session = well_view.view_model, well_view.session
    pick_class = next((each for each in session.interpretation.classes if each.key == key), None)
    if pick_class is None:
        view_model.say(f"No class has the key {key}. Add one under Picks ▸ Classes.")
    else:
        give_class(well_view, pick_class)


def give_class(well_view: WellView, pick_class: PickClass) -> None:
    """Give a class to the pick being drawn, or else to the selection, or else to the next new pick."""
    view_model, session = well_view.view_model, well_view.session
    name = session.image.class_name(pick_class.name)
    if well_view.tool.unfinished or not len(session.selected):
        view_model.review.pen = pick_class
        view_model.say(f"Class of the next new pick: {name}.")
        view_model.tool_moved.emit()
    elif not well_view.reveal_selected_pick():
        view_model.review.reclassify(pick_class)
        view_model.say(f"Class: {name}.")


def next_plane(well_view: WellView) -> None:
    if isinstance(tool := well_view.tool, OneClickTool):
        tool.next_plane()
    else:
        well_view.view_model.say("Press O first, and point at a feature.")


def edit_classes(well_view: WellView) -> None:
    session = well_view.session
    dialog = ClassesDialog(well_view, session.interpretation, session.image)
    edit = dialog.run("Keep", dialog.edit)
    if edit is None:
        return
    if edit.after != edit.before:
        session.do(edit)
    well_view.acknowledge_ungrouped(pick_class.name for pick_class in session.interpretation.classes)


def nudge_depth(well_view: WellView, by: int) -> None:
    """Move the selection by one screen pixel, so zooming in makes it finer. With nothing selected, scroll."""
    session, viewport = well_view.session, well_view.view_model.viewport
    if len(session.selected) or session.selected_feature:
        _nudge(well_view, depth_m=by * viewport.m_per_px)
    else:
        viewport.scroll_by(by * _SCROLL_PX)


def nudge_azimuth(well_view: WellView, by: int) -> None:
    _nudge(well_view, azimuth_deg=by * _NUDGE_AZIMUTH_DEG)


def nudge_dip(well_view: WellView, by: int) -> None:
    _nudge(well_view, dip_deg=by * _NUDGE_DIP_DEG)


def _nudge(well_view: WellView, **by: float) -> None:
    view_model = well_view.view_model
    if well_view.tracks.picks.hasFocus() and _may_move(well_view):
        view_model.review.nudge(**by)
        if len(view_model.session.selected):
            view_model.say("Nudged. Ctrl+Z undoes it; J and K go to other picks.")


def _may_move(well_view: WellView) -> bool:
    session = well_view.session
    if not session.standing[session.selected_rows].all():
        well_view.view_model.say("A pick that is rejected or thinned out cannot be moved. A takes it back.")
        return False
    return not well_view.reveal_selected_pick()


def snap_selection(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    image, picks = view_model.image_in("picks"), session.selection
    if image is None or not len(picks):
        view_model.say("Select a pick on the image first.")
        return
    if not _may_move(well_view):
        return
    began_with = session.interpretation, session.image

    def move(traces: Floats) -> None:
        if (session.interpretation, session.image) != began_with:
            view_model.say("The picks changed while snapping, so nothing was moved. Press S again.")
            return
        counts = move_to_snapped_traces(view_model.review, picks, traces)
        view_model.say(_snap_message(session, picks, counts))

    # One pick is too quick to need a progress bar, which a task without a title does not get.
    title = "Snapping" if len(picks) > 1 else ""
    view_model.tasks.start(title, lambda progress: find_snapped_traces(image.log, picks, progress), move)


def _snap_message(session: Session, before: Picks, counts: SnapCounts) -> str:
    if len(before) == 1 and counts.moved:
        old = before[0]
        new = session.rows[session.rows.id == old.id][0]
        moved_mm = 1000 * (new.depth_m - old.depth_m)
        return f"Snapped: depth {moved_mm:+.0f} mm, dip {old.apparent_dip_deg:.1f}° to {new.apparent_dip_deg:.1f}°."
    sentences = []
    if counts.moved:
        sentences.append(f"Snapped {counts.moved:,}.")
    if counts.not_found:
        sentences.append(f"Not moved, with no clear edge or line near: {counts.not_found:,}.")
    if counts.already_picked:
        sentences.append(f"Not moved, since the nearest feature has a pick: {counts.already_picked:,}.")
    return " ".join(sentences)


def make_whole(view_model: WellViewModel) -> None:
    """Remove the arcs of the selected picks, so that they are seen all round the hole."""
    picks = view_model.session.selection
    has_arcs = picks.arcs.astype(bool)
    view_model.review.set_arcs(picks[has_arcs], ())
