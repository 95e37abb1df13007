"""Choosing an image in a file, and seeing and correcting each value of its geometry."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QVBoxLayout,
)

from dipline.errors import DiplineError
from dipline.formats.logs import Fact, ImageChannel, LogFile, settle
from dipline.formats.logs.loading import check_facts, missing, orientation_of
from dipline.formats.tables import TABLE_SUFFIXES, read_survey
from dipline.image_log import LogOptions
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.ui import theme
from dipline.ui.table_reading import read_asking
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import Choice, choose_file, dialog_buttons, file_filter, label, row, tooltip, warn
from dipline.units import format_length, in_unit, parse_length_m

_THUMBNAIL = QSize(200, 120)
_TITLES = {
    "depth_unit": "Depth unit",
    "top_m": "Depth of first row",
    "step_m": "Depth step",
    "diameter_m": "Hole diameter",
    "investigation_m": "Depth of investigation",
    "high_is": "High values are",
    "oriented_to": "Azimuth 0 is",
    "survey": "Hole direction",
    "north": "North",
    "declination_deg": "Declination",
    "north_rule": "North in deviated hole",
    "azimuth_offset_deg": "Azimuth of left edge",
    "anticlockwise": "Columns run",
    "resolution_m": "Vertical resolution",
}
_EXAMPLES = {"top_m": "33 m", "step_m": "2.1 mm", "diameter_m": "8.5 in", "investigation_m": "0.4 in"}
_CHOICES: dict[str, list[tuple[str, Any]]] = {
    "depth_unit": [("metres", "m"), ("feet", "ft")],
    "high_is": [("bright (resistivity, amplitude)", "bright"), ("dark (conductivity, travel time)", "dark")],
    "oriented_to": [("not known", None), ("north", "north"), ("high side", "high-side")],
    "north": [("true", "true"), ("grid", "grid"), ("magnetic", "magnetic")],
    "north_rule": [("not known", None), ("north, projected", "projected"), ("high side, turned back", "turned-back")],
    "anticlockwise": [("clockwise", False), ("anticlockwise", True)],
    "survey": [("as in the file", "file"), ("the hole is vertical", "vertical"), ("from a survey file…", "survey")],
}


class ImportDialog(QDialog):
    """`options` holds only what the user has said. `shared` names the fields that another image has settled."""

    def __init__(
        self,
        parent: Any,
        file: LogFile,
        images: Sequence[ImageChannel],
        options: LogOptions,
        accept_text: str = "Open",
        explanation: str = "",
        shared: Collection[str] = (),
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(" · ".join(part for part in (file.path.name, file.well) if part))
        self._file, self._images, self.options = file, images, options
        self._tasks = Tasks(self)
        self._tasks.failed.connect(lambda message: warn(self, message))
        self._survey_source = "given"
        self._unreadable: dict[str, str] = {}
        self.list = self._image_list()
        self.editors = {name: self._editor(name) for name in _TITLES if name not in shared}
        self.sources = {name: label(quiet=True) for name in self.editors}
        self.notes, self.problem = label(wrap=True, quiet=True), label(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self._buttons = dialog_buttons(self, accept_text)
        self._lay_out(explanation)
        self.list.currentRowChanged.connect(self._choose_image)
        named = [
            index for index, image in enumerate(images) if image.name.casefold() == (options.image or "").casefold()
        ]
        self.list.setCurrentRow(
            named[0] if named else min(range(len(images)), key=lambda index: images[index].doubtful)
        )
        needed = [self.editors[name] for name in missing(self._facts()) if name in self.editors]
        (needed[0] if needed else self.list).setFocus()

    @property
    def found(self) -> ImageChannel:
        return self._images[self.list.currentRow()]

    def done(self, result: int) -> None:
        self._tasks.cancel_all()
        super().done(result)

    def _image_list(self) -> QListWidget:
        images = QListWidget()
        images.setViewMode(QListWidget.ViewMode.IconMode)
        images.setIconSize(_THUMBNAIL)
        images.setSpacing(4)
        images.setWordWrap(True)
        images.setMovement(QListWidget.Movement.Static)
        images.setFixedWidth(_THUMBNAIL.width() + 36)
        for image in self._images:
            kind = "may not be a wall image" if image.doubtful else image.unit
            text = f"{image.name}\n{image.rows:,} × {image.columns}  {kind}".rstrip()
            item = QListWidgetItem(_thumbnail(image), text, images)
            item.setToolTip(tooltip(image.description))
        return images

    def _editor(self, name: str) -> QLineEdit | Choice:
        if name == "survey":
            return Choice(_CHOICES[name], self._choose_path, focus=True)
        if name in _CHOICES:
            return Choice(_CHOICES[name], lambda value: self._say(**{name: value}), focus=True)
        editor = QLineEdit(placeholderText=f"such as {_EXAMPLES[name]}" if name in _EXAMPLES else "not known")
        editor.textEdited.connect(lambda text: self._type(name, text))
        editor.editingFinished.connect(self._refresh)
        return editor

    def _lay_out(self, explanation: str) -> None:
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(2, 300)
        for column, title in enumerate(("", "Value", "Where it came from")):
            grid.addWidget(label(title, bold=True), 0, column)
        for line, (name, editor) in enumerate(self.editors.items(), 1):
            self.sources[name].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            for column, widget in enumerate((label(_TITLES[name]), editor, self.sources[name])):
                grid.addWidget(widget, line, column)
        right = QVBoxLayout()
        right.addLayout(grid)
        right.addWidget(self.notes)
        right.addStretch(1)
        layout = QVBoxLayout(self)
        if explanation:
            layout.addWidget(label(explanation, wrap=True))
        layout.addLayout(row(self.list, right, grow=1), 1)
        layout.addLayout(row(self.problem, self._buttons, grow=0))
        self.resize(980, 500)

    def _choose_image(self) -> None:
        self._say(image=self.found.name)

    def _choose_path(self, how: str) -> None:
        if how != "survey":
            self._say(survey=None, vertical=how == "vertical" or None)
        elif path := choose_file(self, "Open a survey", file_filter("Tables", TABLE_SUFFIXES)):

            def take(read: Any) -> None:
                survey, notes = read
                self._survey_source = " ".join([f"{path.name}, {len(survey.depth_m)} stations.", *notes])
                self._say(survey=survey, vertical=None)

            read_asking(self, self._tasks, path, "survey", read_survey, take)
        self._refresh()

    def _type(self, name: str, text: str) -> None:
        self._unreadable.pop(name, None)
        try:
            # A depth may leave out the unit that stands just above it. Diameters come in too many units for that.
            unit = self._facts()["depth_unit"].value if name == "top_m" else None
            value = None if not text.strip() else parse_length_m(text, unit) if name.endswith("_m") else _degrees(text)
        except DiplineError as error:
            self._unreadable[name], value = str(error), None
        self._say(typing=name, **{name: value})

    def _say(self, typing: str = "", **values: Any) -> None:
        self.options = replace(self.options, **values)
        self._refresh(typing)

    def _facts(self) -> dict[str, Fact]:
        return settle(self.found, self.options)

    def _refresh(self, typing: str = "") -> None:
        facts = self._facts()
        for name, editor in self.editors.items():
            fact = facts[name]
            source = self._survey_source if name == "survey" and self.options.survey else fact.source
            needed = fact.required and fact.value is None
            self.sources[name].setText(f"needed: {source}" if needed else source)
            self.sources[name].setToolTip(tooltip(source))
            self.sources[name].setForegroundRole(
                QPalette.ColorRole.BrightText if needed else QPalette.ColorRole.PlaceholderText
            )
            if isinstance(editor, Choice):
                path = "vertical" if self.options.vertical else "survey" if self.options.survey else "file"
                editor.value = path if name == "survey" else fact.value
            elif name != typing and name not in self._unreadable:
                editor.setText(_value_text(name, fact.value, facts["depth_unit"].value or "m"))
        # A unit that the file states is not overruled by choosing another; a wrong one is put right by top and step.
        unit_stated = settle(self.found, LogOptions(depth_unit="m"))["depth_unit"].source != "given"
        self.editors["depth_unit"].setEnabled(not unit_stated)
        lacks = "oriented_to" in self.editors and orientation_of(facts).lacks
        true_dips = [f"Dips will be apparent only. For true dips, give {lacks}."] if lacks else []
        true_dips += self._survey_shortfall(facts)
        self.notes.setText(" ".join(dict.fromkeys([*true_dips, *self._file.notes, *self.found.notes])))
        self.problem.setText(problem := self._problem(facts))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)

    def _survey_shortfall(self, facts: dict[str, Fact]) -> list[str]:
        survey, top_m, step_m = self.options.survey, facts["top_m"].value, facts["step_m"].value
        if survey is None or top_m is None or step_m is None:
            return []
        if survey.depth_m[0] <= top_m and top_m + (self.found.rows - 1) * step_m <= survey.depth_m[-1]:
            return []
        ends = " to ".join(
            format_length(end_m, facts["depth_unit"].value or "m", 1) for end_m in survey.depth_m[[0, -1]]
        )
        return [f"The survey runs from {ends}, and picks beyond that get no true dip. Check its depth unit."]

    def _problem(self, facts: dict[str, Fact]) -> str:
        if self._unreadable:
            return next(iter(self._unreadable.values()))
        try:
            check_facts(facts)
        except DiplineError as error:
            return str(error)
        needed = [_TITLES[name].lower() for name in missing(facts)]
        return f"Still needed: {', '.join(needed)}." if needed else ""


def _degrees(text: str) -> float:
    try:
        return float(text.strip().removesuffix("°").replace(",", "."))
    except ValueError as error:
        raise DiplineError(f"'{text}' is not an angle in degrees.") from error


def _value_text(name: str, value: float | None, depth_unit: str) -> str:
    if value is None:
        return ""
    if name.endswith("_deg"):
        return f"{value:g}°"
    if name == "top_m":
        return format_length(value, depth_unit)
    # Bits and tools come in round inches or round millimetres, whatever the depths are in.
    texts = [f"{in_unit(value, unit):.6g} {unit}" for unit in (("in", "mm") if depth_unit == "ft" else ("mm", "in"))]
    return min(texts, key=len)


def _thumbnail(image: ImageChannel) -> QIcon:
    values = image.thumbnail()
    if values.ndim == 2:
        measured = np.isfinite(values)
        levels = np.percentile(values[measured], np.linspace(0, 100, 256)) if measured.any() else np.zeros(256)
        shades = np.searchsorted(levels, values).clip(0, 255)
        values = COLOUR_MAPS[DEFAULT_COLOUR_MAP][255 - shades if image.tool.high_is == "dark" else shades]
        values[~measured] = theme.GAP.red(), theme.GAP.green(), theme.GAP.blue()
    pixels = np.ascontiguousarray(values, np.uint8)
    picture = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB888)
    smooth = Qt.TransformationMode.SmoothTransformation
    pixmap = QPixmap.fromImage(picture.scaled(_THUMBNAIL, Qt.AspectRatioMode.IgnoreAspectRatio, smooth).copy())
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
