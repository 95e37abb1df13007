"""Describing structures from the attribute lists, and logging intervals and crushed zones."""

from dataclasses import replace
from typing import cast

from dipline.formats.attribute_lists import geotechnical_lists
from dipline.formats.tables.logged_intervals import IntervalTable, read_interval_table
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import LoggedInterval
from dipline.session.session import Session
from dipline.ui.commands.files import TABLE_FILES
from dipline.ui.dialogs.attribute_lists import AttributeListsDialog
from dipline.ui.dialogs.logged_interval import IntervalDialog
from dipline.ui.panels import pick_columns
from dipline.ui.panels.interval_panel import IntervalPanel
from dipline.ui.table_reading import read_asking
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, choose_file
from dipline.well import Edit
from dipline.well.attribute_lists import add_attribute_lists
from dipline.well.interval_edits import set_crushed
from dipline.well.logged_intervals import (
    CRUSHED,
    ListedInterval,
    change_intervals,
    of_same_kinds,
    outside_note,
    type_interval,
)


def toggle_describing(well_view: WellView) -> None:
    """Start or stop describing. A project that has no lists is given the geotechnical ones."""
    bar = well_view.describing_bar
    if not bar.isHidden():
        bar.stop()
        return
    if not well_view.session.interpretation.attribute_lists:
        add_geotechnical_lists(well_view)
    well_view.docks["Picks"].raise_()
    well_view.take_keys()
    bar.start()


def add_geotechnical_lists(well_view: WellView) -> None:
    session = well_view.session
    session.do(add_attribute_lists(session.interpretation, geotechnical_lists()))
    well_view.view_model.say("Added the geotechnical lists. Picks ▸ Attribute lists changes them.")


def edit_lists(well_view: WellView) -> None:
    session = well_view.session
    dialog = AttributeListsDialog(well_view, session.interpretation, session.document.path)
    if (edit := dialog.run("Keep", dialog.edit)) is not None:
        session.do(edit)


def toggle_beta_line(well_view: WellView) -> None:
    pick_columns.choose_beta_from("bottom" if pick_columns.chosen_beta_from() == "top" else "top")
    well_view.pick_panel.refresh()


def mark_crushed(well_view: WellView) -> None:
    """Mark the selected range as a crushed zone, or with none selected ask for its depths."""
    view_model, session = well_view.view_model, well_view.session
    if session.selected_span_m is None:
        add_interval(well_view, CRUSHED)
        return
    span_m = view_model.working_span_m
    session.do(_change(session, ListedInterval(*span_m, CRUSHED)))
    session.select()
    view_model.say(f"{view_model.span_text(*span_m)} marked as a crushed zone. The Intervals panel changes its depths.")


def clear_crushed(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    span_m = view_model.working_span_m
    edit = set_crushed(session.document.project, session.image, intervals.union(), intervals.union(span_m))
    session.do(edit)
    view_model.say(f"{view_model.span_text(*span_m)} has no crushed zone{' now' if edit else ''}.")


def add_interval(well_view: WellView, kind: str = "lithology") -> None:
    """Ask for a new interval, which starts as the selected range, or else at the depth where one is likely."""
    view_model, session = well_view.view_model, well_view.session
    if session.selected_span_m is not None:
        first = ListedInterval(*view_model.working_span_m, kind)
    else:
        depth_m = _likely_top_m(well_view, kind)
        first = ListedInterval(depth_m, depth_m, kind)
    if _ask_and_change(well_view, first, is_new=True):
        session.select()


def edit_interval(well_view: WellView) -> None:
    if len(chosen := _panel(well_view).chosen) == 1:
        _ask_and_change(well_view, chosen[0], is_new=False)


def remove_intervals(well_view: WellView) -> None:
    """Remove those that are selected in the panel, as one step of undo."""
    session, chosen = well_view.session, _panel(well_view).chosen
    parts = change_intervals(session.interpretation, removed=[each.logged for each in chosen if each.logged]).after
    crushed_m = intervals.union([(each.top_m, each.bottom_m) for each in chosen if not each.logged])
    crushed = set_crushed(session.document.project, session.image, intervals.union(), crushed_m).after
    session.do(session.interpretation.changing("Remove intervals", **parts, **crushed))
    session.select()


def import_intervals(well_view: WellView) -> None:
    session = well_view.session
    path = choose_file(well_view, "Import lithology, tops or comments", TABLE_FILES)
    if path is None:
        return

    def add(table: IntervalTable) -> None:
        well_view.imported.append(path)
        replaced = _to_replace(well_view, table)
        if replaced is None:
            return
        session.do(change_intervals(session.interpretation, table.intervals, replaced))
        notes = [f"{path.name}: {table.summary}.", *table.notes, outside_note(table.intervals, session.geometry)]
        well_view.notice("notes", " ".join(notes).strip())
        _show_panel(well_view)

    given = {"well": name} if (name := session.document.project.well_name) else {}
    read_asking(well_view, well_view.view_model.tasks, path, "intervals", read_interval_table, add, given)


def _to_replace(well_view: WellView, table: IntervalTable) -> list[LoggedInterval] | None:
    """The project's intervals that the table's take the place of. None if the user cancels."""
    own = of_same_kinds(well_view.session.interpretation, table.intervals)
    if set(own) <= set(table.intervals):
        return []
    question = (
        f"The table has {table.summary}, and the project has {len(own):,} of the same kinds already. "
        "If they are added, the table's lithology takes the depths that both have."
    )
    answer = ask(well_view, question, "Add them", "Replace the project's")
    if answer is None:
        return None
    return [] if answer == "Add them" else own


def _ask_and_change(well_view: WellView, first: ListedInterval, is_new: bool) -> bool:
    session = well_view.session
    dialog = IntervalDialog(well_view, first, session.interpretation.intervals, session.geometry.depth_unit, is_new)
    edit = dialog.run("Add" if is_new else "Keep", lambda: _change(session, dialog.value(), None if is_new else first))
    if edit is not None:
        session.do(edit)
        _show_panel(well_view)
    return edit is not None


def _change(session: Session, new: ListedInterval, old: ListedInterval | None = None) -> Edit:
    if new.logged is None:
        return set_crushed(session.document.project, session.image, _span_m(new), _span_m(old))
    replaced = old.logged if old else None
    image_id = replaced.image_id if replaced else session.image.id
    return type_interval(session.interpretation, replace(new.logged, image_id=image_id), replaced)


def _span_m(listed: ListedInterval | None) -> Floats:
    return intervals.union() if listed is None else intervals.union([listed.top_m, listed.bottom_m])


def _likely_top_m(well_view: WellView, kind: str) -> float:
    """The selected pick's depth, or where the lithology logged so far ends in view, or else the top of the view."""
    session = well_view.session
    if session.current_row is not None:
        return float(session.rows.depth_m[session.current_row])
    top_m, bottom_m = well_view.view_model.working_span_m
    ends_m = [each.bottom_m for each in session.interpretation.intervals if each.kind == kind]
    return max((end_m for end_m in ends_m if top_m <= end_m <= bottom_m), default=top_m)


def _panel(well_view: WellView) -> IntervalPanel:
    return cast(IntervalPanel, well_view.docks["Intervals"].widget())


def _show_panel(well_view: WellView) -> None:
    well_view.docks["Intervals"].show()
    well_view.docks["Intervals"].raise_()
    is_drawn = any(spec.kind == "intervals" for spec in well_view.view_model.layout.template.tracks)
    if well_view.session.interpretation.intervals and not is_drawn:
        well_view.view_model.say("To see them beside the image, add the Intervals track from the Layout menu.")
