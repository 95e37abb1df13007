"""What comes into an open project and what goes out of it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QCheckBox

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import PROJECT_SUFFIX, check_writable
from dipline.formats.tables import (
    TABLE_SUFFIXES,
    read_wall_features,
    write_picks,
    write_wall_features,
)
from dipline.formats.tables.export import ExportSummary, picks_for_layout
from dipline.picks import Picks, WallFeature
from dipline.plugins.registry import plugins
from dipline.ui.dialogs.form import Form
from dipline.ui.table_reading import read_asking
from dipline.ui.well_view import WellView
from dipline.ui.widgets import DropDown, ask, choose_file, choose_output, file_filter

TABLE_FILES = file_filter("Tables", TABLE_SUFFIXES)


def inputs_of(well_view: WellView) -> list[Path]:
    """The logs and tables that have been read, which no output may replace."""
    return [*(file.path for file in well_view.loader.files.values()), *well_view.imported]


def import_wall_features(well_view: WellView) -> None:
    view_model = well_view.view_model

    def add(table: tuple[tuple[WallFeature, ...], tuple[str, ...]]) -> None:
        features, notes = table
        added = view_model.review.add_features(features)
        summary = f"{added:,} of {len(features):,} wall features were new and have been added."
        well_view.notice("notes", " ".join([summary, *notes]))

    if path := choose_file(well_view, "Import breakouts and induced fractures", TABLE_FILES):
        well_view.imported.append(path)
        read_asking(well_view, view_model.tasks, path, "marks", read_wall_features, add)


def export_picks(well_view: WellView) -> None:
    session = well_view.session
    document = session.document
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
        picks = session.placed.picks_for_export(proposed.isChecked(), "tick the box to include them")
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
    geometry, well = document.project.geometry_by_image, document.project.well_name
    layout_name, depth_unit = layout.value, unit.value

    def write(path: Path) -> None:
        write_picks(
            picks,
            path,
            geometry,
            layout=layout_name,
            depth_unit=depth_unit,
            well=well,
            overwrite=True,
            source="interpretation",
        )

    notes = ExportSummary.of(picks, geometry, left_out).notes
    export(well_view, f"{len(picks):,} picks", suggestion, file_filter("Tables", suffixes), write, notes)


def export_wall_features(well_view: WellView) -> None:
    session = well_view.session
    features, project_path = session.wall_features, session.document.path
    if not features:
        raise DiplineError("There are no breakouts or induced fractures to export. B and I mark them.")
    suggestion = project_path.with_name(f"{project_path.stem}-marks.csv")
    write = partial(write_wall_features, features, geometry=session.geometry, overwrite=True)
    export(well_view, f"{len(features):,} wall features", suggestion, file_filter("Tables", [".csv", ".xlsx"]), write)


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
    view_model = well_view.view_model

    def announce(_: object) -> None:
        view_model.say(f"Exported {what} to {path}.")
        well_view.notice("export", " ".join([f"Exported {what} to {path.name}.", *notes]) if notes else "")

    view_model.tasks.start(f"Writing {path.name}", lambda _: write(path), announce)


def save_as(well_view: WellView) -> None:
    view_model, document = well_view.view_model, well_view.session.document
    suggestion = document.path.with_name(f"{document.path.stem}-copy{PROJECT_SUFFIX}")
    kinds = file_filter("Projects", [PROJECT_SUFFIX])
    if (path := choose_output(well_view, "Save As", suggestion, kinds, may_replace=False)) is None:
        return
    if path.suffix.lower() != PROJECT_SUFFIX:
        path = path.with_name(path.name + PROJECT_SUFFIX)
    old_path, moved = document.path, document.start_save_as(path)

    def announce(_: None) -> None:
        document.reroute_from(old_path)
        view_model.say(f"From now on your work is saved in {document.path}.")

    # It has no title, and so no Cancel: the status bar says "saving…".
    view_model.tasks.start("", lambda _: moved.result(), announce)
    view_model.saving_changed.emit()
