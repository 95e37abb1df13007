"""What comes into an open project and what goes out of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import PROJECT_SUFFIX, check_writable
from dipline.formats.tables import (
    TABLE_SUFFIXES,
    read_wall_features,
    write_wall_features,
)
from dipline.formats.tables.export import holes_of, with_picks_for_layout
from dipline.formats.tables.export_summary import ExportSummary
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.picks import WallFeature
from dipline.project.log_paths import project_inputs
from dipline.ui.dialogs.export import WITHOUT_THEM, ExportForm, without_unknown_dips, write_asking
from dipline.ui.table_reading import read_asking
from dipline.ui.well_view import WellView
from dipline.ui.widgets import ask, choose_file, choose_output, file_filter

TABLE_FILES = file_filter("Tables", TABLE_SUFFIXES)
_HOW_TO_INCLUDE = "tick the box to include them"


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
        read = partial(read_wall_features, onto=well_view.session.geometry.orientation)
        read_asking(well_view, view_model.tasks, path, "marks", read, add)


def export_picks(well_view: WellView) -> None:
    session, view_model = well_view.session, well_view.view_model
    project_path = session.document.path
    explanation = f"The interpretation: {session.rows.interpreted.sum():,} accepted, edited and manual picks."
    form = ExportForm(well_view, "Export picks", explanation, session.geometry.depth_unit)

    def chosen() -> list[LayoutInput]:
        well = session.placed.well_for_export(project_path.stem, form.proposed.isChecked(), _HOW_TO_INCLUDE)
        holes = holes_of([well], form.options())
        try:
            with_picks_for_layout(holes)
        except MissingInformationError as error:
            if not ask(form, error.problem, WITHOUT_THEM):
                raise DiplineError(f"{error.problem} The Dipline layout takes them all.") from error
            return without_unknown_dips(holes)
        return holes

    def announce(summary: ExportSummary) -> None:
        what, (first, *others) = f"Exported {summary.written:,} picks to", summary.paths
        view_model.say(f"{what} {first}.")
        names = ", ".join(path.name for path in summary.paths)
        well_view.notice("export", " ".join([f"{what} {names}.", *summary.notes]) if summary.notes or others else "")

    if (holes := form.run("Export…", chosen)) is None:
        return
    if path := form.choose_path(
        well_view, "Export picks", project_path.with_name(f"{project_path.stem}-interpretation")
    ):
        opened, record = inputs_of(well_view), session.document.record
        write_asking(
            well_view, view_model.tasks, holes, path, lambda: [*opened, *project_inputs(project_path, record)], announce
        )


def export_wall_features(well_view: WellView) -> None:
    session = well_view.session
    features, project_path = session.wall_features, session.document.path
    if not features:
        raise DiplineError("There are no breakouts or induced fractures to export. B and I mark them.")
    suggestion = project_path.with_name(f"{project_path.stem}-marks.csv")
    header = session.interpretation.header
    write = partial(write_wall_features, features, geometry=session.geometry, header=header, overwrite=True)
    export(well_view, f"{len(features):,} wall features", suggestion, file_filter("Tables", [".csv", ".xlsx"]), write)


def export(well_view: WellView, what: str, suggestion: Path, kinds: str, write: Callable[[Path], object]) -> None:
    """Ask where, and write in the background."""
    if (path := choose_output(well_view, f"Export {what}", suggestion, kinds)) is None:
        return
    check_writable(path, inputs_of(well_view))
    view_model = well_view.view_model

    def announce(_: object) -> None:
        view_model.say(f"Exported {what} to {path}.")
        well_view.notice("export", "")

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
