"""The dialog that says how picks are exported, and the writing that follows it. One hole and a campaign share them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from dipline.errors import DiplineError, MissingInformationError
from dipline.files import Inputs, check_outputs
from dipline.formats.tables.export import write_holes
from dipline.formats.tables.export_files import export_outputs, holds_several_holes
from dipline.formats.tables.export_summary import ExportSummary
from dipline.formats.tables.layouts import LAYOUTS
from dipline.formats.tables.layouts.layout_input import ExportOptions, LayoutInput
from dipline.plugins.registry import plugins
from dipline.progress import Progress
from dipline.ui.dialogs.form import Form, typed_length_m
from dipline.ui.panels.pick_columns import chosen_beta_from
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import DropDown, ask, choose_output, file_filter, label

WITHOUT_THEM = "Export without them"
# The longest label is hidden at first, when the dialog takes its width.
_BESIDE_HINT_PX = 140
_HINTS = {
    "dipline": "Everything that is known of each pick.",
    "ags4": "True dips, with the hole, crushed zones, spacings and lithology.",
    "dips": "True dips, with the collar and the survey on sheets of their own.",
    "leapfrog": "True dips, with a collar file and a survey file beside them.",
}


class ExportForm(Form):
    def __init__(self, parent: QWidget, title: str, explanation: str, depth_unit: str, several: bool = False) -> None:
        super().__init__(parent, title, explanation)
        self._several = several
        self._exporters = {plugin.name: exporter for plugin in plugins("exporters") if (exporter := plugin.try_load())}
        titles = ((exporter.title, name) for name, exporter in self._exporters.items())
        self.layout_choice = DropDown(titles, focus=True)
        self.problem.setText(" ".join(f"{plugin.refusal}." for plugin in plugins("exporters") if plugin.problem))
        self._hint = label(quiet=True)
        self._hint.setMinimumWidth(max(map(self.fontMetrics().horizontalAdvance, _HINTS.values())))
        self.setMinimumWidth(self._hint.minimumWidth() + _BESIDE_HINT_PX)
        self._unit = DropDown([("metres", "m"), ("feet", "ft")], focus=True)
        self._unit.value = depth_unit
        self._beta_from = DropDown([("the bottom of the hole", "bottom"), ("the top of the hole", "top")], focus=True)
        self._beta_from.value = chosen_beta_from()
        self.proposed = QCheckBox("Also the proposals that have no verdict")
        self.rows.addRow("Layout", self.layout_choice)
        self.rows.addRow("", self._hint)
        self.rows.addRow("Depths in", self._unit)
        self._interval = self.length_field("Spacings every", ExportOptions.interval_m, "m")
        self.rows.addRow("Beta from", self._beta_from)
        self.rows.addRow("", self.proposed)
        self.layout_choice.currentIndexChanged.connect(self._follow_layout)
        self._follow_layout()

    def options(self) -> ExportOptions:
        options = ExportOptions(self.layout_choice.value, beta_from=self._beta_from.value)
        if options.layout != "ags4":
            return replace(options, depth_unit=self._unit.value)
        interval_m = typed_length_m(self._interval, "m")
        return options if interval_m is None else replace(options, interval_m=interval_m)

    def choose_path(self, parent: QWidget, title: str, stem: Path) -> Path | None:
        """Ask for a file in the chosen layout, suggesting this path with the layout's ending."""
        suffixes = self._exporters[self.layout_choice.value].suffixes
        return choose_output(parent, title, stem.with_name(stem.name + suffixes[0]), file_filter("Tables", suffixes))

    def _follow_layout(self) -> None:
        name = self.layout_choice.value
        one_each = self._several and not holds_several_holes(name)
        self._hint.setText("A file for each hole, in a folder that you choose." if one_each else _HINTS.get(name, ""))
        self.rows.setRowVisible(self._unit, name != "ags4")
        self._beta_from.setEnabled(name in LAYOUTS and LAYOUTS[name].has_attributes)
        self.rows.setRowVisible(self._interval, name == "ags4")


def without_unknown_dips(holes: Sequence[LayoutInput]) -> list[LayoutInput]:
    return [replace(hole, options=replace(hole.options, only_true_dips=True)) for hole in holes]


def write_asking(
    parent: QWidget,
    tasks: Tasks,
    holes: Sequence[LayoutInput],
    path: Path,
    inputs: Callable[[], Inputs],
    done: Callable[[ExportSummary], object],
    replace_others: bool = False,
) -> None:
    """Write in the background, and ask what comes up. `inputs` gives the files that may never be replaced.

    The user has agreed to replace `path`, but not yet any file beside it.
    """

    def write(progress: Progress) -> ExportSummary:
        # Finding a campaign's inputs reads every project, and only a file that exists can be one.
        protected = inputs() if path.exists() else ()
        outputs = export_outputs(holes, path, protected)
        if not protected and any(output.exists() for output in outputs):
            protected = inputs()
        outputs.pop(path, None)
        check_outputs(outputs, protected, overwrite=replace_others)
        return write_holes(holes, path, protected, overwrite=True, progress=progress)

    def failed(error: DiplineError) -> None:
        if not isinstance(error, MissingInformationError):
            raise error
        if "overwrite" in error.options:
            if ask(parent, error.problem, "Replace", risky=True):
                write_asking(parent, tasks, holes, path, inputs, done, replace_others=True)
        elif ask(parent, error.problem, WITHOUT_THEM):
            write_asking(parent, tasks, without_unknown_dips(holes), path, inputs, done, replace_others)

    tasks.start(f"Writing {path.name}", write, done, failed)
