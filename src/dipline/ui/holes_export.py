"""Exporting all the holes of a campaign from the window."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from dipline.campaign.exported_wells import campaign_wells
from dipline.formats.tables.export import check_has_picks, holes_of
from dipline.formats.tables.export_files import holds_several_holes
from dipline.formats.tables.export_summary import ExportSummary
from dipline.formats.tables.layouts.layout_input import LayoutInput
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress
from dipline.ui.dialogs.export import ExportForm, write_asking
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import accepted, choose_folder

WellLoader = Callable[[bool, Progress], Sequence[InterpretedWell]]
"""As `Campaign.wells`: it takes whether to include the proposals, and runs in the background."""


def export_wells(parent: QWidget, tasks: Tasks, load_wells: WellLoader, folder: Path) -> None:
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

    def load(progress: Progress) -> list[LayoutInput]:
        wells = load_wells(include_proposed, progress)
        check_has_picks(wells, "tick the box to include them")
        return holes_of(wells, options)

    def announce(summary: ExportSummary) -> None:
        text = "\n\n".join([f"{summary.sentence}.", *summary.notes])
        box = QMessageBox(QMessageBox.Icon.Information, "Dipline", text, parent=parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        accepted(box)

    def write(holes: list[LayoutInput]) -> None:
        write_asking(parent, tasks, holes, path, lambda: campaign_wells(folder).inputs, announce)

    tasks.start("Reading the holes", load, write)
