"""Undoing, selecting and deleting."""

from dipline.geometry import intervals
from dipline.session.session import Session
from dipline.ui.dialogs.form import Form
from dipline.ui.tracks.select_tool import SelectTool
from dipline.ui.view_model import WellViewModel
from dipline.ui.well_view import WellView
from dipline.units import parse_length_m
from dipline.well import Edit, PixelPicks


def undo(well_view: WellView) -> None:
    """Take back the last step of a pick that is being drawn, or else the last edit."""
    if not take_back_point(well_view):
        _show_change(well_view.view_model, well_view.session.undo(), "undone")


def redo(view_model: WellViewModel) -> None:
    _show_change(view_model, view_model.session.redo(), "redone")


def _show_change(view_model: WellViewModel, change: Edit | None, verb: str) -> None:
    """Say what was undone or redone, and scroll to it if it is a change of picks or of reviewed depths off screen."""
    if change is None:
        view_model.say(f"Nothing to be {verb}.")
        return
    view_model.say(f"{verb.capitalize()}: {change.label.lower()}.")
    if change.after.keys() <= {"reviewed", "poor"} and "reviewed" in change.after:
        _show_marked_depths(view_model, change)
    if change.after:
        return
    viewport = view_model.viewport
    nearest_m = min(_changed_depths_m(view_model.session, change), key=lambda each: abs(each - viewport.centre_m))
    if not viewport.top_m < nearest_m < viewport.bottom_m:
        viewport.centre_on(nearest_m)


def _show_marked_depths(view_model: WellViewModel, change: Edit) -> None:
    """Go back to a page whose acceptance was undone. Otherwise the next E would take the page after it."""
    frames, viewport = view_model.session.placed.frames, view_model.viewport
    before_m, after_m = frames.depths_m(change.before["reviewed"]), frames.depths_m(change.after["reviewed"])
    changed_m = intervals.union(intervals.subtract(before_m, after_m), intervals.subtract(after_m, before_m))
    on_screen_m = intervals.intersect(changed_m, intervals.union([viewport.top_m, viewport.bottom_m]))
    if len(changed_m) and intervals.length_m(on_screen_m) < min(intervals.length_m(changed_m), viewport.length_m) / 2:
        viewport.glide_to(float(changed_m[0, 0]))
        view_model.session.select()


def _changed_depths_m(session: Session, change: Edit) -> list[float]:
    frames = session.placed.frames
    picks = frames.place(PixelPicks.join([change.removed, change.added]))
    features = [frames.place_feature(each) for each in (*change.features_removed, *change.features_added)]
    return [*picks.depth_m.tolist(), *(float(feature.top_m) for feature in features)]


def take_back_point(well_view: WellView) -> bool:
    """Drop the last step of what the tool is drawing. Returns whether there was one."""
    taken = well_view.tool.take_back()
    if taken:
        well_view.view_model.tool_moved.emit()
    return taken


def delete(well_view: WellView) -> None:
    if not take_back_point(well_view):
        well_view.view_model.review.delete()


def escape(well_view: WellView) -> None:
    """Leave the first of these that there is: a drag, a field, an unfinished pick, the tool, the selection."""
    track = well_view.tracks.picks
    if well_view.header_mouse.abandon():
        return
    if not track.hasFocus():
        well_view.take_keys()
    elif track.tool.abandon():
        well_view.view_model.tool_moved.emit()
    elif not isinstance(track.tool, SelectTool):
        track.take_tool(SelectTool)
    else:
        well_view.session.select()


def select_whole_log(view_model: WellViewModel) -> None:
    session = view_model.session
    half_step_m = session.geometry.step_m / 2
    session.select_span(session.geometry.top_m - half_step_m, session.geometry.bottom_m + half_step_m)


def select_range(well_view: WellView) -> None:
    session = well_view.session
    unit = session.geometry.depth_unit
    top_m, bottom_m = well_view.view_model.working_span_m
    form = Form(well_view, "Select a depth range")
    fields = form.length_field("From", round(top_m, 3), unit), form.length_field("To", round(bottom_m, 3), unit)
    if span_m := form.run("Select", lambda: sorted(parse_length_m(field.text(), unit) for field in fields)):
        session.select_span(*span_m)


def choose_columns(well_view: WellView) -> None:
    """Show the pick table, and over it the menu of its columns."""
    well_view.docks["Picks"].show()
    well_view.docks["Picks"].raise_()
    grid = well_view.pick_panel.grid
    grid.columns_menu().popup(grid.mapToGlobal(grid.rect().topLeft()))
