"""Verdicts, corrections and moving through the queue."""

from typing import Literal

import numpy as np
from PySide6.QtWidgets import QCheckBox

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.picker import snap
from dipline.picks import Status
from dipline.progress import Progress
from dipline.session.review import Verdict
from dipline.ui.dialogs.classes import ClassesDialog
from dipline.ui.dialogs.form import Form
from dipline.ui.tracks.tools import SelectTool
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask
from dipline.units import parse_length_m
from dipline.well import PixelPicks
from dipline.well.interval_edits import IntervalState

_NUDGE_AZIMUTH_DEG = 2.0
_NUDGE_DIP_DEG = 0.5
_SCROLL_PX = 40
_SHORTEST_THINNING_M = 0.01


def _shown_first(well_view: WellView) -> bool:
    """Bring the selected pick on screen if it is not, and say so: no key changes a pick that cannot be seen."""
    row, wall = well_view.session.current_row, well_view.tracks.picks.wall
    away = (
        row is not None
        and not well_view.view_model.viewport.gliding
        and not wall.shows(well_view.session.traces[[row]])[0]
    )
    if away:
        well_view.view_model.centre_selection()
    return away


def judge(well_view: WellView, verdict: Verdict) -> None:
    """Judge the selection and go on."""
    view_model, session = well_view.view_model, well_view.session
    if _shown_first(well_view):
        return
    several = len(session.selected) > 1
    view_model.review.judge(verdict, session.selection)
    if several:
        view_model.say(f"{len(session.selected):,} picks {verdict}ed.")
    elif view_model.review.to_next_proposal(view_model.viewport.top_m):
        view_model.centre_selection()
    else:
        view_model.say("Every proposal has a verdict. R marks the depths in view as reviewed; Ctrl+E exports.")


def accept_in_view(well_view: WellView) -> None:
    session, viewport = well_view.session, well_view.view_model.viewport
    rows = session.rows_between(viewport.top_m, viewport.bottom_m) & (session.rows.status == Status.PROPOSED)
    well_view.view_model.review.judge("accept", session.rows[rows], in_bulk=True)
    well_view.view_model.say(f"{rows.sum():,} proposals accepted.")


def step(well_view: WellView, by: Literal[1, -1]) -> None:
    view_model = well_view.view_model
    if view_model.review.step(
        by, view_model.drawn, view_model.viewport.top_m if by > 0 else view_model.viewport.bottom_m
    ):
        view_model.centre_selection()
    else:
        view_model.say("That is the last pick." if by > 0 else "That is the first pick.")


def toggle_order(well_view: WellView) -> None:
    review = well_view.view_model.review
    review.order = "least certain" if review.order == "depth" else "depth"
    well_view.session.select()
    review.to_next_proposal(well_view.view_model.viewport.top_m)
    well_view.view_model.centre_selection()


def set_class(well_view: WellView, key: str) -> None:
    view_model = well_view.view_model
    if (
        pick_class := next((known for known in well_view.session.interpretation.classes if known.key == key), None)
    ) is None:
        view_model.say(f"No class has the key {key}. Add one under Picks ▸ Classes.")
    elif well_view.tracks.picks.tool.unfinished:
        view_model.review.pen = pick_class
        view_model.tool_moved.emit()
    elif not _shown_first(well_view):
        view_model.review.reclassify(pick_class)
        view_model.say(f"Class: {well_view.session.image.class_name(pick_class.name)}.")


def nudge_depth(well_view: WellView, by: int) -> None:
    """A pixel at a time, so zooming in makes it finer. With nothing selected, scroll."""
    if len(well_view.session.selected) or well_view.session.selected_feature:
        _nudge(well_view, depth_m=by * well_view.view_model.viewport.m_per_px)
    else:
        well_view.view_model.viewport.scroll_by(by * _SCROLL_PX)


def nudge_azimuth(well_view: WellView, by: int) -> None:
    _nudge(well_view, azimuth_deg=by * _NUDGE_AZIMUTH_DEG)


def nudge_dip(well_view: WellView, by: int) -> None:
    _nudge(well_view, dip_deg=by * _NUDGE_DIP_DEG)


def _nudge(well_view: WellView, **by: float) -> None:
    if well_view.tracks.picks.hasFocus() and _may_move(well_view):
        well_view.view_model.review.nudge(**by)
        if len(well_view.session.selected):
            well_view.view_model.say("Nudged. Ctrl+Z undoes it; J and K go to other picks.")


def _may_move(well_view: WellView) -> bool:
    if not well_view.session.standing[well_view.session.selected_rows].all():
        well_view.view_model.say("A pick that is rejected or thinned out cannot be moved. A takes it back.")
        return False
    return not _shown_first(well_view)


def snap_selection(well_view: WellView) -> None:
    view_model, session, image = well_view.view_model, well_view.session, well_view.view_model.image_in("picks")
    rows = np.flatnonzero(session.selected_rows)
    if image is None or not len(rows):
        view_model.say("Select a pick on the image first.")
        return
    if not _may_move(well_view):
        return
    picks, rough = session.rows[rows], session.traces[rows]
    began_with = session.interpretation, session.image

    def work(progress: Progress) -> list[Floats | None]:
        snapped = []
        for done, (trace, seen) in enumerate(zip(rough, picks.arcs, strict=True)):
            progress(done / len(rough))
            snapped.append(snap(image.log, trace, seen))
        return snapped

    def place(snapped: list[Floats | None]) -> None:
        if (session.interpretation, session.image) != began_with:
            view_model.say("The picks changed while snapping, so nothing was moved. Press S again.")
            return
        traces = np.array([np.full(3, np.nan) if trace is None else trace for trace in snapped])
        found = np.isfinite(traces[:, 0])
        free = found & ~view_model.review.would_double(picks, traces)
        view_model.review.reshape(picks[free], traces[free], "Snap")
        parts = [f"Snapped {free.sum():,}."] * bool(free.any())
        if len(picks) == 1 and free[0]:
            now = session.rows[session.rows.id == picks.id[0]]
            moved_mm, dips_deg = (
                1000 * (now.depth_m[0] - picks.depth_m[0]),
                (picks.apparent_dip_deg[0], now.apparent_dip_deg[0]),
            )
            parts = [f"Snapped: depth {moved_mm:+.0f} mm, dip {dips_deg[0]:.1f}° to {dips_deg[1]:.1f}°."]
        parts += [f"Not moved, with no clear edge or line near: {(~found).sum():,}."] * (not found.all())
        parts += [f"Not moved, since the nearest feature has a pick: {(found & ~free).sum():,}."] * bool(
            (found & ~free).any()
        )
        view_model.say(" ".join(parts))

    view_model.tasks.start("Snapping" * (len(rows) > 1), work, place)


def make_whole(well_view: WellView) -> None:
    picks = well_view.session.selection
    well_view.view_model.review.set_arcs(picks[picks.arcs.astype(bool)], ())


def delete(well_view: WellView) -> None:
    if well_view.tracks.picks.tool.take_back():
        well_view.view_model.tool_moved.emit()
    else:
        well_view.view_model.review.delete()


def take_back_point(well_view: WellView) -> None:
    well_view.tracks.picks.tool.take_back()
    well_view.view_model.tool_moved.emit()


def undo(well_view: WellView, again: bool = False) -> None:
    """Undo, or with `again` redo, and show where it happened."""
    if not again and well_view.tracks.picks.tool.take_back():
        well_view.view_model.tool_moved.emit()
        return
    change, verb = (well_view.session.redo(), "Redone") if again else (well_view.session.undo(), "Undone")
    well_view.view_model.say(
        f"{verb}: {change.label.lower()}." if change is not None else f"Nothing to be {verb.lower()}."
    )
    if change is not None and not change.after:
        frames, changed = well_view.session.placed.frames, PixelPicks.join([change.removed, change.added])
        depths_m = frames.place(changed).depth_m.tolist()
        depths_m += [frames.place_feature(each).top_m for each in (*change.features_removed, *change.features_added)]
        viewport = well_view.view_model.viewport
        nearest_m = min(depths_m, key=lambda depth_m: abs(depth_m - viewport.centre_m))
        if not viewport.top_m < nearest_m < viewport.bottom_m:
            viewport.centre_on(float(nearest_m))


def escape(well_view: WellView) -> None:
    """One thing at a time: the field being typed in, unfinished work, the tool, the selection."""
    track = well_view.tracks.picks
    if not track.hasFocus():
        well_view.take_keys()
    elif track.tool.abandon():
        well_view.view_model.tool_moved.emit()
    elif not isinstance(track.tool, SelectTool):
        track.take_tool(SelectTool)
    else:
        well_view.session.select()


def mark_interval(well_view: WellView, state: IntervalState) -> None:
    view_model, span_m = well_view.view_model, well_view.view_model.working_span_m
    the_rest: Verdict = "reject"
    if state == "reviewed":
        view_model.review.check_not_blind(*span_m)
    if state == "reviewed" and (waiting := len(view_model.review.undecided_between(*span_m))):
        question = f"From {view_model.span_text(*span_m)}, proposals still without a verdict: {waiting:,}."
        if (answer := ask(well_view, question, "Reject them", "Accept them", risky=True)) is None:
            return
        the_rest = "reject" if answer == "Reject them" else "accept"
    view_model.review.mark_interval(*span_m, state, the_rest)
    well_view.session.select()
    view_model.say(f"{view_model.span_text(*span_m)} marked as {state}.")


def select_whole_log(well_view: WellView) -> None:
    geometry = well_view.session.geometry
    well_view.session.select_span(geometry.top_m - geometry.step_m / 2, geometry.bottom_m + geometry.step_m / 2)


def select_range(well_view: WellView) -> None:
    form, unit = Form(well_view, "Select a depth range"), well_view.session.geometry.depth_unit
    ends = [
        form.length_field(title, round(end_m, 3), unit)
        for title, end_m in zip(("From", "To"), well_view.view_model.working_span_m, strict=True)
    ]
    if span_m := form.run("Select", lambda: sorted(parse_length_m(end.text(), unit) for end in ends)):
        well_view.session.select_span(*span_m)


def thin_bedding(well_view: WellView) -> None:
    view_model, geometry = well_view.view_model, well_view.session.geometry
    span_m = well_view.session.selected_span_m or (geometry.top_m, geometry.bottom_m)
    form = Form(
        well_view,
        "Thin out bedding",
        f"From {view_model.span_text(*span_m)}, keep the bed nearest the mean dip in each length. The others count "
        "neither for nor against the model. The table lists them as thinned, and A brings one back.",
    )
    field = form.text_field("One bed per", "1 ft" if geometry.depth_unit == "ft" else "0.25 m")
    spare = QCheckBox("Keep every bed that I drew or corrected")
    spare.setChecked(True)
    form.rows.addRow("", spare)

    def length_m() -> float:
        if (value_m := parse_length_m(field.text())) < _SHORTEST_THINNING_M:
            raise DiplineError("The length must be at least 1 cm.")
        return value_m

    if (every_m := form.run("Thin out", length_m)) is not None:
        view_model.say(f"{view_model.review.thin(*span_m, every_m, spare.isChecked()):,} beds thinned out.")
        well_view.session.select()


def edit_classes(well_view: WellView) -> None:
    session = well_view.session
    dialog = ClassesDialog(well_view, session.interpretation)
    edit = dialog.run("Keep", dialog.edit)
    if edit is None:
        return
    if edit.after != edit.before:
        session.do(edit)
    well_view.acknowledge_ungrouped(pick_class.name for pick_class in session.interpretation.classes)
