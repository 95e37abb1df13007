"""Exporting the figures by interval, of one well or of a campaign."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from dipline.campaign.exported_wells import campaign_wells
from dipline.formats.tables.export_intervals import IntervalChoice, write_interval_table
from dipline.progress import Progress
from dipline.structure.interval_figures import USUAL_LENGTH_M
from dipline.ui.commands.files import inputs_of
from dipline.ui.dialogs.interval_export import ask_interval_table
from dipline.ui.structure.figures_panel import interval_choice
from dipline.ui.tasks import Tasks
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted


def export_intervals(well_view: WellView) -> None:
    """Write the table for the classes and the set that the Figures panel counts."""
    view_model, has_sets = well_view.view_model, bool(well_view.session.interpretation.sets)
    if (asked := ask_interval_table(well_view, interval_choice(view_model), view_model.project_path, has_sets)) is None:
        return
    choice, path = asked
    well, inputs = view_model.snapshot(), inputs_of(well_view)
    view_model.tasks.start(
        f"Writing {path.name}",
        lambda _: write_interval_table([well.interpreted_well], path, choice, inputs=inputs, overwrite=True),
        lambda summary: well_view.notice("export", " ".join([f"Exported the figures to {path.name}.", *summary.notes])),
    )


def export_campaign_intervals(parent: QWidget, tasks: Tasks, folder: Path) -> None:
    """Write one table for all the holes in a folder."""
    offered = IntervalChoice(USUAL_LENGTH_M["m"])
    if (asked := ask_interval_table(parent, offered, folder / folder.name, has_sets=True)) is None:
        return
    choice, path = asked

    def write(progress: Progress) -> list[str]:
        read = campaign_wells(folder, progress=progress)
        summary = write_interval_table(read.wells, path, choice, inputs=read.inputs, overwrite=True)
        return [*read.left_out, *summary.notes]

    def announce(notes: list[str]) -> None:
        text = "\n\n".join([f"Exported the figures to {path.name}.", *notes])
        box = QMessageBox(QMessageBox.Icon.Information, "Dipline", text, parent=parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        accepted(box)

    tasks.start(f"Writing {path.name}", write, announce)
