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
from dipline.ui.desk import Desk
from dipline.ui.dialogs.classes import ClassesDialog
from dipline.ui.dialogs.form import Form
from dipline.ui.tracks.tools import SelectTool
from dipline.ui.widgets import ask
from dipline.units import parse_length_m
from dipline.well import PixelPicks
from dipline.well.interval_edits import IntervalState

_NUDGE_AZIMUTH_DEG = 2.0
_NUDGE_DIP_DEG = 0.5
_SCROLL_PX = 40
_SHORTEST_THINNING_M = 0.01


def _shown_first(desk: Desk) -> bool:
    """Bring the selected pick on screen if it is not, and say so: no key changes a pick that cannot be seen."""
    row, wall = desk.session.current_row, desk.tracks.picks.wall
    away = row is not None and not desk.bench.viewport.gliding and not wall.shows(desk.session.traces[[row]])[0]
    if away:
        desk.bench.centre_selection()
    return away


def judge(desk: Desk, verdict: Verdict) -> None:
    """Judge the selection and go on."""
    bench, session = desk.bench, desk.session
    if _shown_first(desk):
        return
    several = len(session.selected) > 1
    bench.review.judge(verdict, session.selection)
    if several:
        bench.said.emit(f"{len(session.selected):,} picks {verdict}ed.")
    elif bench.review.to_next_proposal(bench.viewport.top_m):
        bench.centre_selection()
    else:
        bench.said.emit("Every proposal has a verdict. R marks the depths in view as reviewed; Ctrl+E exports.")


def accept_in_view(desk: Desk) -> None:
    session, viewport = desk.session, desk.bench.viewport
    rows = session.rows_between(viewport.top_m, viewport.bottom_m) & (session.rows.status == Status.PROPOSED)
    desk.bench.review.judge("accept", session.rows[rows], in_bulk=True)
    desk.bench.said.emit(f"{rows.sum():,} proposals accepted.")


def step(desk: Desk, by: Literal[1, -1]) -> None:
    bench = desk.bench
    if bench.review.step(by, bench.drawn, bench.viewport.top_m if by > 0 else bench.viewport.bottom_m):
        bench.centre_selection()
    else:
        bench.said.emit("That is the last pick." if by > 0 else "That is the first pick.")


def toggle_order(desk: Desk) -> None:
    review = desk.bench.review
    review.order = "least certain" if review.order == "depth" else "depth"
    desk.session.select()
    review.to_next_proposal(desk.bench.viewport.top_m)
    desk.bench.centre_selection()


def set_class(desk: Desk, key: str) -> None:
    bench = desk.bench
    if (pick_class := next((known for known in desk.session.interpretation.classes if known.key == key), None)) is None:
        bench.said.emit(f"No class has the key {key}. Add one under Picks ▸ Classes.")
    elif desk.tracks.picks.tool.unfinished:
        bench.review.pen = pick_class
        bench.tool_moved.emit()
    elif not _shown_first(desk):
        bench.review.reclassify(pick_class)
        bench.said.emit(f"Class: {desk.session.image.class_name(pick_class.name)}.")


def nudge_depth(desk: Desk, by: int) -> None:
    """A pixel at a time, so zooming in makes it finer. With nothing selected, scroll."""
    if len(desk.session.selected) or desk.session.selected_feature:
        _nudge(desk, depth_m=by * desk.bench.viewport.m_per_px)
    else:
        desk.bench.viewport.scroll_by(by * _SCROLL_PX)


def nudge_azimuth(desk: Desk, by: int) -> None:
    _nudge(desk, azimuth_deg=by * _NUDGE_AZIMUTH_DEG)


def nudge_dip(desk: Desk, by: int) -> None:
    _nudge(desk, dip_deg=by * _NUDGE_DIP_DEG)


def _nudge(desk: Desk, **by: float) -> None:
    if desk.tracks.picks.hasFocus() and _may_move(desk):
        desk.bench.review.nudge(**by)
        if len(desk.session.selected):
            desk.bench.said.emit("Nudged. Ctrl+Z undoes it; J and K go to other picks.")


def _may_move(desk: Desk) -> bool:
    if not desk.session.standing[desk.session.selected_rows].all():
        desk.bench.said.emit("A pick that is rejected or thinned out cannot be moved. A takes it back.")
        return False
    return not _shown_first(desk)


def snap_selection(desk: Desk) -> None:
    bench, session, image = desk.bench, desk.session, desk.bench.image_in("picks")
    rows = np.flatnonzero(session.selected_rows)
    if image is None or not len(rows):
        bench.said.emit("Select a pick on the image first.")
        return
    if not _may_move(desk):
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
            bench.said.emit("The picks changed while snapping, so nothing was moved. Press S again.")
            return
        traces = np.array([np.full(3, np.nan) if trace is None else trace for trace in snapped])
        found = np.isfinite(traces[:, 0])
        free = found & ~bench.review.would_double(picks, traces)
        bench.review.reshape(picks[free], traces[free], "Snap")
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
        bench.said.emit(" ".join(parts))

    bench.tasks.start("Snapping" * (len(rows) > 1), work, place)


def make_whole(desk: Desk) -> None:
    picks = desk.session.selection
    desk.bench.review.set_arcs(picks[picks.arcs.astype(bool)], ())


def delete(desk: Desk) -> None:
    if desk.tracks.picks.tool.take_back():
        desk.bench.tool_moved.emit()
    else:
        desk.bench.review.delete()


def take_back_point(desk: Desk) -> None:
    desk.tracks.picks.tool.take_back()
    desk.bench.tool_moved.emit()


def undo(desk: Desk, again: bool = False) -> None:
    """Undo, or with `again` redo, and show where it happened."""
    if not again and desk.tracks.picks.tool.take_back():
        desk.bench.tool_moved.emit()
        return
    change, verb = (desk.session.redo(), "Redone") if again else (desk.session.undo(), "Undone")
    desk.bench.said.emit(f"{verb}: {change.label.lower()}." if change is not None else f"Nothing to be {verb.lower()}.")
    if change is not None and not change.after:
        frames, changed = desk.session.placed.frames, PixelPicks.join([change.removed, change.added])
        depths_m = frames.place(changed).depth_m.tolist()
        depths_m += [frames.place_feature(each).top_m for each in (*change.features_removed, *change.features_added)]
        viewport = desk.bench.viewport
        nearest_m = min(depths_m, key=lambda depth_m: abs(depth_m - viewport.centre_m))
        if not viewport.top_m < nearest_m < viewport.bottom_m:
            viewport.centre_on(float(nearest_m))


def escape(desk: Desk) -> None:
    """One thing at a time: the field being typed in, unfinished work, the tool, the selection."""
    track = desk.tracks.picks
    if not track.hasFocus():
        desk.take_keys()
    elif track.tool.abandon():
        desk.bench.tool_moved.emit()
    elif not isinstance(track.tool, SelectTool):
        track.take_tool(SelectTool)
    else:
        desk.session.select()


def mark_interval(desk: Desk, state: IntervalState) -> None:
    bench, span_m = desk.bench, desk.bench.working_span_m
    the_rest: Verdict = "reject"
    if state == "reviewed":
        bench.review.check_not_blind(*span_m)
    if state == "reviewed" and (waiting := len(bench.review.undecided_between(*span_m))):
        question = f"From {bench.span_text(*span_m)}, proposals still without a verdict: {waiting:,}."
        if (answer := ask(desk, question, "Reject them", "Accept them", risky=True)) is None:
            return
        the_rest = "reject" if answer == "Reject them" else "accept"
    bench.review.mark_interval(*span_m, state, the_rest)
    desk.session.select()
    bench.said.emit(f"{bench.span_text(*span_m)} marked as {state}.")


def select_whole_log(desk: Desk) -> None:
    geometry = desk.session.geometry
    desk.session.select_span(geometry.top_m - geometry.step_m / 2, geometry.bottom_m + geometry.step_m / 2)


def select_range(desk: Desk) -> None:
    form, unit = Form(desk, "Select a depth range"), desk.session.geometry.depth_unit
    ends = [
        form.length_field(title, round(end_m, 3), unit)
        for title, end_m in zip(("From", "To"), desk.bench.working_span_m, strict=True)
    ]
    if span_m := form.run("Select", lambda: sorted(parse_length_m(end.text(), unit) for end in ends)):
        desk.session.select_span(*span_m)


def thin_bedding(desk: Desk) -> None:
    bench, geometry = desk.bench, desk.session.geometry
    span_m = desk.session.selected_span_m or (geometry.top_m, geometry.bottom_m)
    form = Form(
        desk,
        "Thin out bedding",
        f"From {bench.span_text(*span_m)}, keep the bed nearest the mean dip in each length. The others count "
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
        bench.said.emit(f"{bench.review.thin(*span_m, every_m, spare.isChecked()):,} beds thinned out.")
        desk.session.select()


def edit_classes(desk: Desk) -> None:
    dialog = ClassesDialog(desk, desk.session.interpretation)
    if (edit := dialog.run("Keep", dialog.edit)) and edit.after != edit.before:
        desk.session.do(edit)
