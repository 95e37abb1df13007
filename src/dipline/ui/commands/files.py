"""What comes into an open project and what goes out of it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import PROJECT_SUFFIX, check_writable
from dipline.formats.tables import (
    TABLE_SUFFIXES,
    PickTable,
    read_marks,
    write_marks,
    write_picks,
)
from dipline.formats.tables.export import ExportSummary, picks_for_layout
from dipline.geometry import intervals
from dipline.geometry.planes import pole, pole_angle_deg
from dipline.picks import Picks, WallFeature
from dipline.plugins.registry import plugins
from dipline.ui.dialogs.form import Form
from dipline.ui.table_reading import read_asking, read_stated_picks
from dipline.ui.well_view import WellView
from dipline.ui.widgets import DropDown, ask, choose_file, choose_output, file_filter
from dipline.units import parse_length_m
from dipline.well.references import covered_range_m

_SAME_ORIENTATION_DEG = 3.0
_TABLE_FILES = file_filter("Tables", TABLE_SUFFIXES)


def inputs_of(well_view: WellView) -> list[Path]:
    return [*(file.path for file in well_view.loader.files.values()), *well_view.imported]


def import_reference(well_view: WellView, path: Path | None = None, **said: Any) -> None:
    """`said` holds what the command line gave for what the table may not say."""
    path = path or choose_file(well_view, "Import reference picks", _TABLE_FILES)
    if path is None:
        return

    orientation = well_view.session.geometry.orientation

    def read(source: Path, **answers: Any) -> PickTable:
        table = read_stated_picks(source, **answers)
        if not len(table.picks):
            raise DiplineError(" ".join([f"{source.name} holds no planes.", *table.notes]))
        return replace(table, picks=table.picks_on(orientation))

    def take(table: PickTable) -> None:
        session, geometry = well_view.session, well_view.session.geometry
        well_view.imported.append(path)
        if (picks := _one_kind_if_they_differ(well_view, path, table.picks)) is None:
            return
        session.add_reference(path.name, picks)
        well_view.view_model.change_display(reference=True)
        well_view.view_model.score.compare_with_reference()
        notes = [f"{path.name}: {len(table.picks):,} reference picks.", *table.notes]
        if outside := int((~intervals.contains(geometry.logged_m, table.picks.depth_m)).sum()):
            notes.append(f"{outside:,} lie outside the image: check the table's depth unit.")
        if session.reference and (undrawn := int(np.isnan(session.reference_rows.apparent_dip_deg).sum())):
            lacks = geometry.orientation.lacks or "a survey that reaches them"
            notes.append(f"{undrawn:,} have only true dips, and cannot be drawn without {lacks} (File ▸ Geometry).")
        well_view.notice("notes", " ".join(notes))

    read_asking(well_view, well_view.view_model.tasks, path, "picks", read, take, said)


def _one_kind_if_they_differ(well_view: WellView, path: Path, picks: Picks) -> Picks | None:
    """A table that was picked on an image oriented in another way has apparent azimuths from another zero."""
    ours = well_view.session.geometry.orientation.to_true(picks.depth_m, *picks.angles("apparent"))
    apart_deg = pole_angle_deg(pole(*ours), pole(*picks.angles("true")))
    if not len(apart_deg := apart_deg[np.isfinite(apart_deg)]) or np.median(apart_deg) < _SAME_ORIENTATION_DEG:
        return picks
    question = (
        f"On this log, the apparent dips of {path.name} give planes about {np.median(apart_deg):.0f}° from its true "
        "dips. Either it was picked on an image that is oriented in another way, so its true dips hold; or one of the "
        "two surveys or declinations is wrong, and its apparent dips hold."
    )
    if (answer := ask(well_view, question, "Use its true dips", "Use its apparent dips")) is None:
        return None
    if answer == "Use its true dips":
        return picks.changed(apparent_dip_deg=np.nan, apparent_azimuth_deg=np.nan, arcs=())
    return picks.changed(true_dip_deg=np.nan, true_azimuth_deg=np.nan)


def adjust_reference(well_view: WellView) -> None:
    session, unit = well_view.session, well_view.session.geometry.depth_unit
    reference, use = session.reference, session.reference_in_use
    if reference is None or use is None:
        raise DiplineError("There is no reference. Import one from the File menu.")
    form = Form(
        well_view, f"Adjust {use.name}", "The table is kept as it came. Each change is shown and can be undone."
    )
    shift = form.length_field("Shift down by", use.shift_m, unit)
    turn = form.text_field("Turn clockwise by, °", f"{use.turn_deg:g}")
    ends = [form.text_field(title) for title in ("Score from", "Score to")]
    for field, own_m, given_m in zip(ends, covered_range_m(reference.picks), use.range_m or (None, None), strict=True):
        field.setPlaceholderText(f"{well_view.view_model.depth_text(own_m, 2)}, as far as it goes")
        field.setText("" if given_m is None else well_view.view_model.depth_text(given_m, 4))

    def adjusted() -> Any:
        try:
            turn_deg = float(turn.text().replace(",", ".").removesuffix("°") or 0)
        except ValueError:
            turn_deg = math.nan
        if not abs(turn_deg) <= 360:
            raise DiplineError("The turn is an angle from −360 to 360.")
        shift_m = parse_length_m(shift.text() or "0", unit)
        if abs(shift_m - use.shift_m) > 1e-6 and len(session.placed.hidden_m):
            raise DiplineError("Finish the blind intervals first: a shift would bring their picks into view.")
        own_m = np.add(covered_range_m(reference.picks), shift_m - use.shift_m).tolist()
        top_m, bottom_m = (
            parse_length_m(end.text(), unit) if end.text() else m for end, m in zip(ends, own_m, strict=True)
        )
        if top_m >= bottom_m:
            raise DiplineError("The range must run downward.")
        range_m = (top_m, bottom_m) if any(end.text() for end in ends) else None
        return replace(use, shift_m=shift_m, turn_deg=turn_deg, range_m=range_m)

    if (changed := form.run("Apply", adjusted)) not in (None, use):
        references = tuple(changed if other == use else other for other in session.interpretation.references)
        session.do(session.interpretation.changing("Adjust the reference", references=references))


def remove_reference(well_view: WellView) -> None:
    session = well_view.session
    if session.reference is not None:
        kept = tuple(other for other in session.interpretation.references if other != session.reference_in_use)
        session.do(session.interpretation.changing("Remove the reference", references=kept))


def import_marks(well_view: WellView) -> None:
    def take(read: tuple[tuple[WallFeature, ...], tuple[str, ...]]) -> None:
        marks, notes = read
        added = well_view.view_model.review.add_features(marks)
        well_view.notice(
            "notes", " ".join([f"{added:,} of {len(marks):,} marks were new and have been added.", *notes])
        )

    if path := choose_file(well_view, "Import breakouts and induced fractures", _TABLE_FILES):
        well_view.imported.append(path)
        read_asking(well_view, well_view.view_model.tasks, path, "marks", read_marks, take)


def export_picks(well_view: WellView) -> None:
    session, document = well_view.session, well_view.session.document
    form = Form(
        well_view,
        "Export picks",
        f"The interpretation: {session.rows.interpreted.sum():,} accepted, edited and manual picks.",
    )
    exporters = {plugin.name: exporter for plugin in plugins("exporters") if (exporter := plugin.try_load())}
    layout = DropDown(((exporter.title, name) for name, exporter in exporters.items()), focus=True)
    form.problem.setText(" ".join(f"{plugin.refusal}." for plugin in plugins("exporters") if plugin.problem))
    unit = DropDown([("metres", "m"), ("feet", "ft")], focus=True)
    unit.value = session.geometry.depth_unit
    proposed = QCheckBox("Also the proposals that have no verdict")
    form.rows.addRow("Layout", layout)
    form.rows.addRow("Depths in", unit)
    form.rows.addRow("", proposed)

    def chosen() -> tuple[Picks, int]:
        """The picks to write, and how many are left out."""
        picks = session.placed.exported(proposed.isChecked(), "tick the box to include them")
        try:
            picks_for_layout(layout.value, picks, session.geometry, only_true_dips=False)
        except MissingInformationError as error:
            if not ask(form, error.problem, "Export without them"):
                raise DiplineError(f"{error.problem} The Dipline layout takes them all.") from error
            return picks[np.isfinite(picks.true_dip_deg)], int(np.isnan(picks.true_dip_deg).sum())
        return picks, 0

    if (answer := form.run("Export…", chosen)) is None:
        return
    picks, left_out = answer
    suffixes = exporters[layout.value].suffixes
    suggestion = document.path.with_name(f"{document.path.stem}-interpretation{suffixes[0]}")
    geometry, well, name, depth_unit = (
        document.project.geometry_by_image,
        document.project.well_name,
        layout.value,
        unit.value,
    )

    def write(path: Path) -> None:
        write_picks(
            picks,
            path,
            geometry,
            layout=name,
            depth_unit=depth_unit,
            well=well,
            overwrite=True,
            source="interpretation",
        )

    notes = ExportSummary.of(picks, geometry, left_out).notes
    export(well_view, f"{len(picks):,} picks", suggestion, file_filter("Tables", suffixes), write, notes)


def export_marks(well_view: WellView) -> None:
    marks, project = well_view.session.wall_features, well_view.session.document.path
    if not marks:
        raise DiplineError("There are no breakouts or induced fractures to export. B and I mark them.")
    suggestion, kinds = project.with_name(f"{project.stem}-marks.csv"), file_filter("Tables", [".csv", ".xlsx"])
    write = partial(write_marks, marks, geometry=well_view.session.geometry, overwrite=True)
    export(well_view, f"{len(marks):,} marks", suggestion, kinds, write)


def export(
    well_view: WellView,
    what: str,
    suggestion: Path,
    kinds: str,
    write: Callable[[Path], object],
    notes: Sequence[str] = (),
) -> None:
    """Ask where, and write in the background. `notes` on the table stay on screen until they are dismissed."""
    if (path := choose_output(well_view, f"Export {what}", suggestion, kinds)) is None:
        return
    check_writable(path, inputs_of(well_view))

    def announce(_: object) -> None:
        well_view.view_model.say(f"Exported {what} to {path}.")
        well_view.notice("export", " ".join([f"Exported {what} to {path.name}.", *notes]) if notes else "")

    well_view.view_model.tasks.start(f"Writing {path.name}", lambda _: write(path), announce)


def save_as(well_view: WellView) -> None:
    document = well_view.session.document
    suggestion = document.path.with_name(f"{document.path.stem}-copy{PROJECT_SUFFIX}")
    if path := choose_output(well_view, "Save As", suggestion, file_filter("Projects", [PROJECT_SUFFIX])):
        document.save_as(path if path.suffix.lower() == PROJECT_SUFFIX else path.with_name(path.name + PROJECT_SUFFIX))
        well_view.view_model.saving_changed.emit()
        well_view.view_model.say(f"From now on your work is saved in {document.path}.")
