"""Exporting all the holes of a campaign from the window."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from dipline.campaign.exported_wells import ExportedWells, campaign_wells
from dipline.formats.tables.export import check_has_picks, holes_of
from dipline.formats.tables.export_files import holds_several_holes
from dipline.formats.tables.export_summary import ExportSummary
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.progress import Progress
from dipline.ui.dialogs.export import ExportForm, write_asking
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import accepted, choose_folder


def export_wells(parent: QWidget, tasks: Tasks, folder: Path) -> None:
    """Ask how and where, write the picks of the campaign in `folder`, and say what was written."""
    explanation = "The interpretation of every hole: its accepted, edited and manual picks."
    form = ExportForm(parent, "Export the campaign", explanation, "m", several=True)
    if (options := form.run("Export…", form.options)) is None:
        return
    include_proposed = form.proposed.isChecked()
    if holds_several_holes(options.layout):
        path = form.choose_path(parent, "Export the campaign", folder / f"{folder.name}-interpretation")
    else:
        path = choose_folder(parent, "A folder for the holes' files", folder)
    if path is None:
        return

    def load(progress: Progress) -> tuple[ExportedWells, list[LayoutInput]]:
        read = campaign_wells(folder, include_proposed, progress)
        check_has_picks(read.wells, "tick the box to include them")
        return read, holes_of(read.wells, options)

    def write(loaded: tuple[ExportedWells, list[LayoutInput]]) -> None:
        read, holes = loaded

        def announce(summary: ExportSummary) -> None:
            text = "\n\n".join([f"{summary.sentence}.", *read.left_out, *summary.notes])
            box = QMessageBox(QMessageBox.Icon.Information, "Dipline", text, parent=parent)
            box.setTextFormat(Qt.TextFormat.PlainText)
            accepted(box)

        write_asking(parent, tasks, holes, path, lambda: read.inputs, announce)

    tasks.start("Reading the holes", load, write)
