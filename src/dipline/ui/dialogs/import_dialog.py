"""Choosing an image in a file, and seeing and correcting each value of its geometry."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QVBoxLayout,
)

from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import ImageChannel, LogFile, resolve_options
from dipline.formats.logs.header_values import GIVEN
from dipline.formats.logs.resolving import ResolvedOptions
from dipline.formats.tables import TABLE_SUFFIXES, read_survey
from dipline.formats.tables.questions import without_advice
from dipline.geometry.orientation import north_name
from dipline.geometry.survey import PROJECTION_M
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.ui.dialogs.image_list import ImageList
from dipline.ui.dialogs.option_fields import parse_value
from dipline.ui.dialogs.option_grid import STRAIGHT_HOLE_HINTS, OptionGrid
from dipline.ui.dialogs.rescan import Rescan
from dipline.ui.table_reading import read_asking
from dipline.ui.tasks import Tasks
from dipline.ui.widgets import choose_file, dialog_buttons, file_filter, label, row, warn
from dipline.ui.wording import for_window
from dipline.units import format_length
from dipline.wording import counted

# The list of images and the choice of hole direction stand for the first two. A table's own dialog asks for columns.
_WITHOUT_A_ROW = ("image", "vertical", "columns")
_ONLY_THE_START = (
    "The rest of this large file is read while you work. "
    "Read it all first to choose a later image in it, or another first depth or step."
)


class ImportDialog(QDialog):
    """`options` holds only what the user has said. `shared` names the fields that another image decides.

    With `may_rescan`, it also offers the options that say how to parse the file, and `file` is the latest scan.
    If that is only the file's start, it can also be closed by a user who `wants_whole_file`.
    """

    def __init__(
        self,
        parent: Any,
        file: LogFile,
        images: Sequence[ImageChannel],
        options: LogOptions,
        accept_text: str = "Open",
        explanation: str = "",
        shared: Collection[str] = (),
        may_rescan: bool = False,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(" · ".join(part for part in (file.path.name, file.well) if part))
        self.file, self._images, self.options = file, images, options
        self._accept_after_scan = False
        self._straight = options.inclination_deg is not None or options.hole_azimuth_deg is not None
        self._tasks = Tasks(self)
        self._tasks.failed.connect(lambda message: warn(self, message))
        self._rescan = Rescan(self._tasks, file.path, options, self._take_scan, self._on_failed_scan)
        self._survey_source = "given"
        self._survey_notes: list[str] = []
        self._unreadable: dict[str, str] = {}
        self.wants_whole_file = False
        if file.first_bytes is not None:
            shared = (*shared, "top_m", "step_m")
            explanation = _ONLY_THE_START
        self.list = ImageList()
        names = [
            name
            for name, described in LOG_OPTIONS.items()
            if name not in (*_WITHOUT_A_ROW, *shared) and (may_rescan or not described.for_parsing)
        ]
        self._grid = OptionGrid(names, self._choose, self._type, self._refresh)
        self.editors, self.sources = self._grid.editors, self._grid.sources
        self.notes, self.problem = label(wrap=True, quiet=True), label(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self._buttons = dialog_buttons(self, accept_text)
        if file.first_bytes is not None:
            read_all = self._buttons.addButton("Read it all first", QDialogButtonBox.ButtonRole.ActionRole)
            read_all.setAutoDefault(False)
            read_all.clicked.connect(self._ask_for_whole_file)
        self._lay_out(explanation)
        self.list.currentRowChanged.connect(self._choose_image)
        self._fill_list()
        needed = [self.editors[name] for name in self._resolved().missing if name in self.editors]
        (needed[0] if needed else self.list).setFocus()

    @property
    def chosen_image(self) -> ImageChannel:
        return self._images[self.list.currentRow()]

    def accept(self) -> None:
        """Waits for the file to be read again, if an option calls for that."""
        self._refresh()
        self._accept_after_scan = self._rescan.is_behind
        if not self._accept_after_scan and not self.problem.text():
            super().accept()

    def done(self, result: int) -> None:
        self._tasks.cancel_all()
        super().done(result)

    def _ask_for_whole_file(self) -> None:
        self.wants_whole_file = True
        self.reject()

    def _fill_list(self) -> None:
        """Show the images, and choose the one that the options name or else the first that is not doubtful."""
        names = [image.name.casefold() for image in self._images]
        wanted = (self.options.image or "").casefold()
        likeliest = min(range(len(names)), key=lambda index: self._images[index].doubtful)
        with QSignalBlocker(self.list):
            self.list.show_images(self._images)
            self.list.setCurrentRow(names.index(wanted) if wanted in names else likeliest)
        self._choose_image()

    def _lay_out(self, explanation: str) -> None:
        right = QVBoxLayout()
        right.addLayout(self._grid)
        right.addWidget(self.notes)
        right.addStretch(1)
        layout = QVBoxLayout(self)
        if explanation:
            layout.addWidget(label(explanation, wrap=True))
        layout.addLayout(row(self.list, right, grow=1), 1)
        layout.addLayout(row(self.problem, self._buttons, grow=0))
        self.resize(980, 500)

    def _choose_image(self) -> None:
        self._set(image=self.chosen_image.name)

    def _choose(self, name: str, value: Any) -> None:
        if name == "survey":
            self._choose_hole_direction(value)
        else:
            self._set(**{name: value})

    def _choose_hole_direction(self, how: str) -> None:
        no_direction: dict[str, Any] = dict.fromkeys(("survey", "vertical", *STRAIGHT_HOLE_HINTS))
        if how == "survey":
            if path := choose_file(self, "Open a survey", file_filter("Tables", TABLE_SUFFIXES)):

                def take(result: Any) -> None:
                    survey, notes = result
                    self._survey_source = f"{path.name}, {counted(len(survey.depth_m), 'station')}"
                    self._survey_notes = [without_advice(note) for note in notes]
                    self._straight = False
                    self._set(**no_direction | {"survey": survey})

                well = self.options.well or self.file.well
                read_asking(self, self._tasks, path, "survey", read_survey, take, {"well": well} if well else {})
        elif how != self._hole_direction:
            self._straight = how == "straight"
            self._set(**no_direction)
            if how == "vertical":
                self._set(vertical=True)
        self._refresh()
        if how == "straight":
            self.editors["inclination_deg"].setFocus()

    @property
    def _hole_direction(self) -> str:
        """The kind of hole direction that the options amount to."""
        if self._straight:
            return "straight"
        if self.options.vertical:
            return "vertical"
        return "file" if self.options.survey is None else "survey"

    def _type(self, name: str, text: str) -> None:
        self._unreadable.pop(name, None)
        # A depth may leave out the unit that stands just above it. Diameters come in too many units for that.
        unit = self._resolved().values["depth_unit"].value if name == "top_m" else None
        try:
            value = parse_value(LOG_OPTIONS[name], text, unit)
        except DiplineError as error:
            self._unreadable[name] = str(error)
            value = None
        self._set(typing=name, **{name: value})

    def _set(self, typing: str = "", **values: Any) -> None:
        self.options = replace(self.options, **values)
        self._refresh(typing)

    def _resolved(self) -> ResolvedOptions:
        return ResolvedOptions(self.chosen_image, self.options)

    def _refresh(self, typing: str = "") -> None:
        """Show the options as they stand. The field named by `typing` keeps its text."""
        if not typing:
            self._rescan.start_if_needed(self.options)
        resolved = self._resolved()
        if not self._straight:
            for name in STRAIGHT_HOLE_HINTS:
                self._unreadable.pop(name, None)
        self._grid.show_values(resolved, keep_text=(typing, *self._unreadable))
        self._grid.show_hole_direction(self._hole_direction, self._survey_source)
        # A unit that the file states is not overruled by choosing another; a wrong one is put right by top and step.
        unit_stated = resolve_options(self.chosen_image, LogOptions(depth_unit="m"))["depth_unit"].source != GIVEN
        self.editors["depth_unit"].setEnabled(not unit_stated)
        notes = [
            self._true_dips_text(resolved),
            self._survey_shortfall(resolved),
            *(self._survey_notes if self.options.survey else ()),
            *self.file.notes,
            *self.chosen_image.notes,
        ]
        self.notes.setText(for_window(" ".join(dict.fromkeys(filter(None, notes)))))
        problem = self._problem(resolved)
        self.problem.setText(for_window(problem))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not problem)

    def _take_scan(self, file: LogFile) -> None:
        self.file, self._images = file, file.images
        self._fill_list()
        if self._accept_after_scan:
            self.accept()

    def _on_failed_scan(self) -> None:
        self._accept_after_scan = False
        self._refresh()

    def _true_dips_text(self, resolved: ResolvedOptions) -> str:
        if "oriented_to" not in self.editors:
            return ""
        if need := resolved.true_dips_need:
            if self._straight and self.options.hole_north is None and "declination" in need:
                need += ", or say that the hole's azimuth is magnetic too"
            return f"Dips will be apparent only. For true dips, give {need}."
        return f"True azimuths will count from {north_name(resolved.orientation.true_azimuth_north)}."

    def _survey_shortfall(self, resolved: ResolvedOptions) -> str:
        survey, top_m, bottom_m = self.options.survey, resolved.values["top_m"].value, resolved.bottom_m
        if survey is None or bottom_m is None or np.isfinite(survey.at(np.array([top_m, bottom_m]))).all():
            return ""
        unit = resolved.values["depth_unit"].value or "m"
        ends = " to ".join(format_length(end_m, unit, 1) for end_m in survey.depth_m[[0, -1]])
        return (
            f"The survey runs from {ends}, and picks over {format_length(PROJECTION_M, unit, 0)} beyond that get no "
            "true dip. Check its depth unit."
        )

    def _problem(self, resolved: ResolvedOptions) -> str:
        if self._unreadable:
            return next(iter(self._unreadable.values()))
        if scan_error := self._rescan.error_with(self.options):
            return _without_advice(scan_error)
        try:
            resolved.check()
        except DiplineError as error:
            return _without_advice(error)
        missing = resolved.missing
        if self._straight and self.options.inclination_deg is None:
            missing += ("inclination_deg", "hole_azimuth_deg")
        return f"Still needed: {', '.join(LOG_OPTIONS[name].title.lower() for name in missing)}." if missing else ""


def _without_advice(error: DiplineError) -> str:
    return error.problem if isinstance(error, MissingInformationError) else str(error)
