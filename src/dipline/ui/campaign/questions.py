"""Asks one question of an import, once for all the files that are alike."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QScrollArea, QWidget

from dipline.campaign.importing import ImportQuestion
from dipline.errors import DiplineError
from dipline.formats.logs.questions import ImageQuestion, ScanQuestion
from dipline.formats.tables import TABLE_SUFFIXES
from dipline.formats.tables.questions import TableQuestion
from dipline.image_log.option_table import LOG_OPTIONS, LogOption
from dipline.ui.dialogs.form import Form
from dipline.ui.dialogs.option_fields import option_choice, parse_value
from dipline.ui.dialogs.scan_question import scan_answer
from dipline.ui.widgets import DropDown, button, choose_file, file_filter, label, menu_text, row
from dipline.ui.wording import for_window
from dipline.wording import counted, first_few

Answers = dict[Path, dict[str, Any]]
"""The keywords for each of a question's files."""

_MOST_NAMED = 4
_MOST_LIST_HEIGHT_PX = 180
_PUT_OFF = "Import later"
_HINTS = {
    "investigation_m": "How far behind the wall the tool sees. It is 0 for a televiewer.",
    "declination_deg": "Degrees by which magnetic north lies east of true north, or of grid north if the survey states "
    "grid. West is negative.",
    "north_rule": "How the logging program placed north on the wall of an inclined hole: its maker can say. "
    "The two differ by up to 19° at 60° from the vertical.",
}


def is_about_columns(question: ImportQuestion) -> bool:
    """Whether it takes the dialog that shows a table's columns."""
    return question.about != "logs" and not isinstance(question.error, TableQuestion)


def ask_import_question(parent: QWidget, question: ImportQuestion) -> Answers | None:
    """The answer for each file, or None if the user leaves it for later."""
    if isinstance(question.error, ScanQuestion) and question.error.answers:
        keywords = scan_answer(parent, question.error, _applies_to(question))
        return None if keywords is None else dict.fromkeys(question.files, keywords)
    form = QuestionForm(parent, question)
    return form.run("Continue", form.answers, cancel_text=_PUT_OFF)


class QuestionForm(Form):
    """Nothing is filled in at first, so that Enter cannot guess. `fields` has the widget for each keyword.

    Files that look alike may still differ, so each has one of the `ticks`. Those left out are asked about next.
    """

    def __init__(self, parent: QWidget, question: ImportQuestion) -> None:
        super().__init__(parent, "A question about the files")
        self.setMinimumWidth(560)
        self._question = question
        self.fields: dict[str, QWidget] = {}
        self.per_file: dict[tuple[Path, str], QLineEdit] = {}
        self._values: dict[str, Callable[[], Any]] = {}
        self.ticks: dict[Path, QCheckBox] = {}
        self._table_answer: DropDown | None = None
        self.heading = label(_file_names(question), wrap=True, bold=True, size=1.15)
        self.rows.addRow(self.heading)
        self.rows.addRow(label(for_window(question.error.problem), wrap=True))
        if len(question.files) > 1:
            self._add_files()
        if isinstance(question.error, TableQuestion):
            self._table_answer = self.fields["answer"] = _unchosen(DropDown(question.error.answers.items(), focus=True))
            self.rows.addRow(question.error.topic, self._table_answer)
            return
        for keyword in question.options:
            if keyword not in question.per_file:
                self._add_field(keyword)
        if optional := [keyword for keyword in question.optional if keyword not in question.options]:
            self.rows.addRow(label("For true dips. Leave what you do not know: it can be given later.", quiet=True))
            for keyword in optional:
                self._add_field(keyword)
        if "north" in optional and "oriented_to" in optional:
            self._offer_declination()

    def answers(self) -> Answers:
        """Raises DiplineError for a value that cannot be right, or if nothing that was asked for is given."""
        files = [path for path in self._question.files if path not in self.ticks or self.ticks[path].isChecked()]
        if not files:
            raise DiplineError("Tick the files that the answer is for.")
        if self._table_answer is not None:
            if self._table_answer.value is None:
                raise DiplineError("Choose an answer.")
            return {path: dict(self._table_answer.value) for path in files}
        shared = {keyword: given for keyword, value in self._values.items() if (given := value()) is not None}
        answers = {path: dict(shared) for path in files}
        for (path, keyword), field in self.per_file.items():
            if path in files and (typed := _typed(LOG_OPTIONS[keyword], field)) is not None:
                answers[path][keyword] = typed
        needed = set(self._question.options)
        if needed and not any(needed & keywords.keys() for keywords in answers.values()):
            raise DiplineError(f"Fill in what is asked for, or choose {_PUT_OFF}.")
        return answers

    def _add_field(self, keyword: str) -> None:
        described, error = LOG_OPTIONS.get(keyword), self._question.error
        choices = error.names if isinstance(error, ImageQuestion) else self._question.choices
        title = described.title if described else keyword.capitalize()
        field: QWidget
        if choices and keyword in self._question.options:
            field = listed = _unchosen(DropDown([(each, each) for each in choices], focus=True))
            self._values[keyword] = lambda: listed.value
        elif described is None or described.kind == "survey":
            field = self._table_field(keyword)
        elif described.kind == "choice":
            field = chosen = _unchosen(option_choice(described))
            self._values[keyword] = lambda: chosen.value
        elif described.kind == "switch":
            field = box = QCheckBox(described.help)
            self._values[keyword] = lambda: box.isChecked() or None
        else:
            field = line = _line(described)
            self._values[keyword] = partial(_typed, described, line)
        self.fields[keyword] = field
        self.rows.addRow(title, field)
        if keyword in _HINTS:
            self.rows.addRow("", label(_HINTS[keyword], wrap=True, quiet=True))

    def _offer_declination(self) -> None:
        """Add its field, which counts only for an image that is oriented to magnetic north."""
        self._add_field("declination_deg")
        field, typed = self.fields["declination_deg"], self._values["declination_deg"]
        assert isinstance(field, QLineEdit)
        self._values["declination_deg"] = lambda: typed() if field.isEnabled() else None

        def enable() -> None:
            field.setEnabled(self._values["oriented_to"]() == "north" and self._values["north"]() == "magnetic")
            field.setPlaceholderText("" if field.isEnabled() else "only for an image to magnetic north")

        for listed in self.findChildren(DropDown):
            listed.currentIndexChanged.connect(enable)
        enable()

    def _table_field(self, keyword: str) -> QWidget:
        line = QLineEdit(placeholderText=f"a {keyword.removesuffix('s')} table")

        def browse() -> None:
            if path := choose_file(self, "Choose the table", file_filter("Tables", TABLE_SUFFIXES)):
                line.setText(str(path))

        def value() -> str | None:
            if line.text() and not Path(line.text()).is_file():
                raise DiplineError(f"There is no file {line.text()}.")
            return line.text() or None

        self._values[keyword] = value
        field, layout = QWidget(), row(line, button("Browse…", browse, focus=True), grow=0)
        layout.setContentsMargins(0, 0, 0, 0)
        field.setLayout(layout)
        return field

    def _add_files(self) -> None:
        """List the files, each with a field for every value that no two are likely to share."""
        listed = QWidget()
        grid = QGridLayout(listed)
        for column, keyword in enumerate(self._question.per_file, 1):
            grid.addWidget(label(LOG_OPTIONS[keyword].title), 0, column)
        for line, path in enumerate(self._question.files, 1):
            tick = self.ticks[path] = QCheckBox(menu_text(path.name))
            tick.setChecked(True)
            grid.addWidget(tick, line, 0)
            for column, keyword in enumerate(self._question.per_file, 1):
                field = self.per_file[path, keyword] = _line(LOG_OPTIONS[keyword])
                tick.toggled.connect(field.setEnabled)
                grid.addWidget(field, line, column)
        scrolling = QScrollArea(widgetResizable=True)
        scrolling.setWidget(listed)
        scrolling.setFixedHeight(min(listed.sizeHint().height() + 4, _MOST_LIST_HEIGHT_PX))
        advice = f"These {len(self.ticks):,} files look alike. Untick any that need another answer: they come next."
        self.rows.addRow(label(advice, wrap=True))
        self.rows.addRow(scrolling)


def _file_names(question: ImportQuestion) -> str:
    return first_few([path.name for path in question.files], _MOST_NAMED)


def _applies_to(question: ImportQuestion) -> str:
    if len(question.files) == 1:
        return f"The answer is for {_file_names(question)}."
    return f"The answer is for {counted(len(question.files), 'file')} that are alike: {_file_names(question)}."


def _unchosen(listed: DropDown) -> DropDown:
    listed.setPlaceholderText("Choose…")
    listed.setCurrentIndex(-1)
    return listed


def _line(described: LogOption) -> QLineEdit:
    return QLineEdit(placeholderText=f"such as {described.example}" if described.example else "")


def _typed(described: LogOption, field: QLineEdit) -> Any:
    if (value := parse_value(described, field.text())) is not None:
        described.check(value, "given")
    return value
