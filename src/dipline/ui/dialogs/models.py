"""The list of models: the shipped one, the user's ONNX files and the plugins' pickers, each with its card."""

import json
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QListWidget, QPlainTextEdit, QVBoxLayout, QWidget

from dipline.plugins import Picker
from dipline.plugins.registry import plugins
from dipline.session.pickers import PLUGIN_CHOICE, ChosenPicker
from dipline.ui.model_run import chosen_device, chosen_picker
from dipline.ui.settings import settings
from dipline.ui.tasks import Task, Tasks
from dipline.ui.widgets import button, choose_file, file_filter, row

_DEVICES = {"auto": "The faster device", "cpu": "The CPU", "gpu": "The GPU"}


class ModelsDialog(QDialog):
    """Chooses the model that picks, and its device. They can be chosen only once the model has loaded there."""

    def __init__(self, parent: QWidget, tasks: Tasks) -> None:
        super().__init__(parent)
        self.setWindowTitle("Models")
        self.resize(900, 520)
        self._tasks = tasks
        self._task: Task | None = None
        self._files: list[str] = json.loads(str(settings().value("models", "[]")))
        self._choices: list[str] = []
        self.listing, self.card = QListWidget(), QPlainTextEdit(readOnly=True)
        self.listing.setFixedWidth(260)
        self.listing.currentRowChanged.connect(self._load)
        self.remove = button("Remove", self._remove, focus=True)
        self.remove.setToolTip("Take it off this list. The file stays.")
        self.use = button("Use this model", self._use, focus=True)
        self.use.setDefault(True)
        self.device = QComboBox()
        self.device.setAccessibleName("Device")
        for device, title in _DEVICES.items():
            self.device.addItem(title, device)
        self.device.setCurrentIndex(self.device.findData(chosen_device()))
        self.device.currentIndexChanged.connect(lambda _: self._load(self.listing.currentRow()))
        add, close = button("Add…", self._add, focus=True), button("Close", self.reject, focus=True)
        column = QVBoxLayout(self)
        column.addLayout(row(self.listing, self.card, grow=1))
        column.addLayout(row(add, self.remove, None, QLabel("Pick on"), self.device, self.use, close))
        self.finished.connect(self._stop_loading)
        self._list(chosen_picker())

    @property
    def _choice(self) -> str:
        return self._choices[self.listing.currentRow()]

    def _list(self, current: str) -> None:
        """List the models and select `current`. An unlisted file, such as a newly trained model, is added."""
        if current and not current.startswith(PLUGIN_CHOICE) and current not in self._files:
            self._files.append(current)
        settings().setValue("models", json.dumps(self._files))
        titles = {"": "The shipped model", **{file: Path(file).name for file in self._files}}
        titles |= {PLUGIN_CHOICE + each.name: f"{each.name} (plugin)" for each in plugins("pickers") if not each.own}
        self.listing.clear()
        self._choices = list(titles)
        for choice, title in titles.items():
            self.listing.addItem(f"{title}, in use" if choice == chosen_picker() else title)
        self.listing.setCurrentRow(self._choices.index(current) if current in titles else 0)

    def _load(self, index: int) -> None:
        self._stop_loading()
        self.use.setEnabled(False)
        if index >= 0:
            choice, device = self._choice, self.device.currentData()
            self.device.setEnabled(not choice.startswith(PLUGIN_CHOICE))
            self.remove.setEnabled(choice in self._files)
            self.card.setPlainText("Loading…")
            self._task = self._tasks.start(
                "",
                lambda _: ChosenPicker(choice, device).picker,
                self._show,
                lambda error: self.card.setPlainText(str(error)),
            )

    def _show(self, picker: Picker) -> None:
        runs = f"Threshold {picker.threshold:g}."
        if picker.device:
            runs += f" Runs on {picker.device}."
        self.card.setPlainText("\n".join([f"{picker.name} {picker.version}", runs, *picker.notes, "", picker.card]))
        self.use.setEnabled(True)

    def _stop_loading(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def _add(self) -> None:
        if path := choose_file(self, "Add a model", file_filter("ONNX models", [".onnx"])):
            self._list(str(path.resolve()))

    def _remove(self) -> None:
        if self._choice == chosen_picker():
            settings().remove("model")
        self._files.remove(self._choice)
        self._list(chosen_picker())

    def _use(self) -> None:
        settings().setValue("model", self._choice)
        settings().setValue("device", self.device.currentData())
        self.accept()
