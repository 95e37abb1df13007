"""Asking what an interval table is to be of, and where it is to go."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from dipline.formats.tables.export_intervals import IntervalChoice
from dipline.structure.interval_figures import check_interval_length
from dipline.ui.dialogs.form import Form, typed_length_m
from dipline.ui.widgets import DropDown, choose_output, depth_unit_of, file_filter

_TITLE = "Export figures by interval"


def ask_interval_table(
    parent: QWidget, offered: IntervalChoice, named_after: Path, has_sets: bool
) -> tuple[IntervalChoice, Path] | None:
    """The choice, and a file that is new or that the user has agreed to replace. None if the user cancels."""
    counted = ", ".join(offered.classes) or "all natural fractures"
    if offered.set_name:
        counted += f", in the set {offered.set_name}"
    form = Form(parent, _TITLE, f"RQD, spacing, intensities and thickness at reviewed depths, counting {counted}.")
    unit = depth_unit_of(parent)
    length = form.length_field("Interval", offered.length_m, unit)
    splits = [("One for each interval", None), ("One for each interval and class", "class")]
    if has_sets and not offered.set_name:
        splits.append(("One for each interval and set", "set"))
    by, suffix = DropDown(splits, focus=True), DropDown([("CSV", ".csv"), ("Excel workbook", ".xlsx")], focus=True)
    form.rows.addRow("Rows", by)
    form.rows.addRow("Format", suffix)

    def attempt() -> IntervalChoice:
        typed_m = typed_length_m(length, unit)
        length_m = offered.length_m if typed_m is None else typed_m
        check_interval_length(length_m)
        return replace(offered, length_m=length_m, by=by.value)

    if (choice := form.run("Export…", attempt)) is None:
        return None
    suggestion = named_after.with_name(f"{named_after.stem}-intervals{suffix.value}")
    path = choose_output(parent, _TITLE, suggestion, file_filter("Tables", [suggestion.suffix]))
    return None if path is None else (choice, path)
