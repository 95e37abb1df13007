"""Importing, adjusting and adopting a reference."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError
from dipline.formats.tables import PickTable
from dipline.geometry import intervals
from dipline.geometry.orientation import Orientation
from dipline.picks import Picks
from dipline.session import references
from dipline.session.session import Session
from dipline.ui.commands.files import TABLE_FILES
from dipline.ui.dialogs.classes import ask_groups
from dipline.ui.dialogs.form import Form, typed_angle_deg, typed_length_m
from dipline.ui.table_reading import read_asking, read_stated_picks
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, choose_file
from dipline.well import Reference
from dipline.well.adoption import classes_needing_group
from dipline.well.references import covered_range_m


def import_reference(well_view: WellView, path: Path | None = None, **keywords: Any) -> None:
    """Read a table and compare with it. `keywords` are the table options that were given on the command line."""
    path = path or choose_file(well_view, "Import reference picks", TABLE_FILES)
    if path is None:
        return
    view_model, session = well_view.view_model, well_view.session
    orientation, lists = session.geometry.orientation, session.interpretation.attribute_lists

    def read(source: Path, **answers: Any) -> PickTable:
        table = read_stated_picks(source, attribute_lists=lists, **answers)
        if not len(table.picks):
            raise DiplineError(" ".join([f"{source.name} holds no planes.", *table.notes]))
        return replace(table, picks=table.picks_on(orientation))

    def add(table: PickTable) -> None:
        well_view.imported.append(path)
        picks = _with_consistent_dips(well_view, path.name, table.picks, session.geometry.orientation)
        if picks is not None:
            covered_m = intervals.union(covered_range_m(picks))
            well_view.blind_offer.before_reference(covered_m, partial(compare, table, picks, session.image.id))

    def compare(table: PickTable, picks: Picks, image_id: int) -> None:
        if (session.image.id, session.geometry.orientation) != (image_id, orientation):
            # Its angles were worked out for the image as it was before the offer of blind intervals.
            import_reference(well_view, path, **keywords)
            return
        session.add_reference(path.name, picks)
        view_model.change_display(reference=True)
        view_model.score.compare_with_reference()
        well_view.notice("notes", " ".join(_import_notes(session, path.name, table)))

    read_asking(well_view, view_model.tasks, path, "picks", read, add, keywords)


def _with_consistent_dips(parent: QWidget, name: str, picks: Picks, orientation: Orientation) -> Picks | None:
    """The picks, with only the kind of dip that the user chooses if the two disagree. None if the user cancels."""
    disagreement_deg = references.dip_disagreement_deg(picks, orientation)
    if disagreement_deg is None:
        return picks
    question = (
        f"On this log, the apparent dips of {name} give planes about {disagreement_deg:.0f}° from its true "
        "dips. Either it was picked on an image that is oriented in another way, so its true dips hold; or one of the "
        "two surveys or declinations is wrong, and its apparent dips hold."
    )
    answer = ask(parent, question, "Use its true dips", "Use its apparent dips")
    if answer is None:
        return None
    return references.keeping_only(picks, "true" if answer == "Use its true dips" else "apparent")


def _import_notes(session: Session, name: str, table: PickTable) -> list[str]:
    geometry = session.geometry
    notes = [f"{name}: {len(table.picks):,} reference picks.", *table.notes]
    outside = np.count_nonzero(~intervals.contains(geometry.logged_m, table.picks.depth_m))
    if outside:
        notes.append(f"{outside:,} lie outside the image: check the table's depth unit.")
    undrawn = np.count_nonzero(np.isnan(session.reference_rows.apparent_dip_deg))
    if undrawn:
        lacks = geometry.orientation.lacks or "a survey that reaches them"
        notes.append(f"{undrawn:,} have only true dips, and cannot be drawn without {lacks} (File ▸ Geometry).")
    return notes


def adjust_reference(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    table, reference = session.reference, session.reference_in_use
    if table is None or reference is None:
        raise DiplineError("There is no reference. Import one from the File menu.")
    unit = session.geometry.depth_unit
    explanation = "The table is kept as it came. Each change is shown and can be undone."
    form = Form(well_view, f"Adjust {reference.name}", explanation)
    shift = form.length_field("Shift down by", reference.shift_m, unit)
    turn = form.text_field("Turn clockwise by, °", f"{reference.turn_deg:g}")
    top, bottom = form.text_field("Score from"), form.text_field("Score to")
    for field, end_m in zip((top, bottom), covered_range_m(table.picks), strict=True):
        field.setPlaceholderText(f"{view_model.depth_text(end_m, 2)}, as far as it goes")
    if reference.range_m is not None:
        top.setText(view_model.depth_text(reference.range_m[0], 4))
        bottom.setText(view_model.depth_text(reference.range_m[1], 4))

    def read() -> Reference:
        shift_m = typed_length_m(shift, unit) or 0.0
        turn_deg = typed_angle_deg(turn, "turn", -360, 360) if turn.text() else 0.0
        top_m, bottom_m = typed_length_m(top, unit), typed_length_m(bottom, unit)
        return references.adjusted_reference(session, shift_m, turn_deg, top_m, bottom_m)

    if (adjusted := form.run("Apply", read)) is not None:
        references.replace_reference(session, adjusted)


def adopt_reference(well_view: WellView) -> None:
    view_model, session = well_view.view_model, well_view.session
    spans_m = references.adoptable_spans_m(session, view_model.working_span_m)
    if well_view.model_run.running:
        raise DiplineError("Stop the model before adopting a reference.")
    table, reference = session.reference, session.reference_in_use
    assert table is not None and reference is not None
    choices = {view_model.span_text(*span_m): span_m for span_m in spans_m}
    question = (
        f"Adopt {reference.name} as your interpretation of which depths?\n\nIts picks become yours, except where "
        "you have picked the same feature. The other proposals that still wait there are rejected, and the "
        "depths are marked reviewed, so that the model can learn from them. Poor image is left out."
    )
    answer = ask(well_view, question, *choices)
    if answer is None:
        return
    span_m = choices[answer]
    groups = ask_groups(well_view, classes_needing_group(session.placed, table, session.image, intervals.union(span_m)))
    if groups is None:
        return
    count_before = len(session.placed.interpreted)
    ungrouped_before = set(well_view.ungrouped.names)
    view_model.review.adopt_reference(*span_m, groups)
    # Any class that came without a group did so because the user or the table chose that.
    well_view.acknowledge_ungrouped(set(well_view.ungrouped.names) - ungrouped_before)
    count = len(session.placed.interpreted) - count_before
    view_model.say(f"{count:,} picks adopted from {answer}. Ctrl+Z takes them back.")
