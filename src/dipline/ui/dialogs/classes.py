"""The list of classes: name, group, colour and key."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFormLayout, QFrame, QGridLayout, QLineEdit, QScrollArea, QWidget

from dipline.errors import DiplineError
from dipline.picks.classes import GROUPS, STANDARD_CLASSES, PickClass
from dipline.ui.dialogs.form import Form
from dipline.ui.widgets import DropDown, button, label, row, sign_icon
from dipline.well import Edit, Interpretation, WellImage
from dipline.well.classes import set_classes, with_name

_NEW_COLOURS = ("#e69f00", "#a6d854", "#b39ddb", "#80deea", "#ffab91", "#bdbdbd")
_KEYS = "123456789"
_MOST_ROWS_IN_VIEW = 8
_WHAT_GROUPS_DO = (
    "A class's group decides where its picks count: fractures in fracture density and sets, and bedding in "
    "structural dip."
)
_EXPLANATION = f"{_WHAT_GROUPS_DO} Its key gives the class to the selected picks, and to those you draw next."


def ask_groups(parent: QWidget, class_names: Sequence[str]) -> dict[str, str] | None:
    """The group that the user chooses for each class, with "" for neither. None if the user cancels."""
    if not class_names:
        return {}
    form = Form(parent, "Groups of the new classes", f"Is each new class bedding or a fracture? {_WHAT_GROUPS_DO}")
    drop_downs = {name: _group_drop_down(None) for name in class_names}
    table = QWidget()
    rows = QFormLayout(table)
    for name, drop_down in drop_downs.items():
        rows.addRow(label(name), drop_down)
    scroll = QScrollArea(widgetResizable=True)
    scroll.setFrameShape(QFrame.Shape.NoFrame)
    scroll.setWidget(table)
    share_in_view = min(_MOST_ROWS_IN_VIEW / len(class_names), 1)
    scroll.setFixedHeight(round(share_in_view * table.sizeHint().height()))
    form.rows.addRow(scroll)
    return form.run("Adopt", lambda: {name: _chosen_group(name, each) for name, each in drop_downs.items()})


def _group_drop_down(group: str | None) -> DropDown:
    """A list of the groups. With None, nothing is chosen yet."""
    drop_down = DropDown([*((each, each) for each in GROUPS), ("neither", "")], focus=True)
    drop_down.setPlaceholderText("choose…")
    drop_down.value = group
    return drop_down


def _chosen_group(class_name: str, drop_down: DropDown) -> str:
    if drop_down.value is None:
        drop_down.setFocus()
        raise DiplineError(f"Choose a group for '{class_name}': bedding, fracture or neither.")
    return str(drop_down.value)


class _ClassRow:
    """One class's widgets. `old_name` is empty for a class that is being added, whose group is not chosen yet."""

    def __init__(self, pick_class: PickClass, shown_name: str, grid: QGridLayout) -> None:
        self._old = pick_class
        self.old_name = pick_class.name
        self.colour = pick_class.colour
        self.removed = False
        self.name = QLineEdit(shown_name, maxLength=60)
        self.group = _group_drop_down(pick_class.group if self.old_name else None)
        self.key = DropDown([("none", ""), *((key, key) for key in _KEYS)], focus=True)
        self.key.value = pick_class.key
        self._swatch = button("", self._choose_colour, focus=True)
        self._swatch.setIcon(sign_icon("■", QColor(self.colour)))
        remove = button("Remove", self._remove, focus=True)
        self._widgets = self.name, self.group, self._swatch, self.key, remove
        if any(pick_class.standard_name == standard.name for standard in STANDARD_CLASSES):
            self.name.setPlaceholderText(pick_class.standard_name)
            self.name.setToolTip(f"The standard class “{pick_class.standard_name}”. Empty the field to get that back.")
            for widget in (self.group, remove):
                widget.setEnabled(False)
        line = grid.rowCount()
        for column, part in enumerate(self._widgets):
            grid.addWidget(part, line, column)

    @property
    def value(self) -> PickClass:
        name = " ".join(self.name.text().split()) or self.name.placeholderText()
        group = _chosen_group(name, self.group) if name else ""
        return replace(with_name(self._old, name), group=group, colour=self.colour, key=self.key.value)

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self.colour), self._swatch)).isValid():
            self.colour = colour.name()
            self._swatch.setIcon(sign_icon("■", colour))

    def _remove(self) -> None:
        self.removed = True
        for widget in self._widgets:
            widget.hide()


class ClassesDialog(Form):
    def __init__(self, parent: QWidget, interpretation: Interpretation, image: WellImage) -> None:
        super().__init__(parent, "Classes", _EXPLANATION)
        self._interpretation = interpretation
        table = QWidget()
        self._grid = QGridLayout(table)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        for column, title in enumerate(("Name", "Group", "Colour", "Key")):
            self._grid.addWidget(label(title, bold=True), 0, column)
        self.lines = [_ClassRow(each, image.class_name(each.name), self._grid) for each in interpretation.classes]
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(table)
        self._scroll.setMinimumSize(560, 300)
        self.rows.addRow(self._scroll)
        self._scroll.verticalScrollBar().rangeChanged.connect(self._show_new_class)
        self.add = button("Add a class", self._add, focus=True)
        self.rows.addRow(row(self.add, None))

    def edit(self) -> Edit:
        kept = [line for line in self.lines if not line.removed]
        renamed = {line.old_name: line.value.name for line in kept if line.old_name}
        return set_classes(self._interpretation, tuple(line.value for line in kept), renamed)

    def _show_new_class(self) -> None:
        if not self.lines[-1].old_name:
            self._scroll.ensureWidgetVisible(self.lines[-1].name)

    def _add(self) -> None:
        taken = {line.key.value for line in self.lines if not line.removed}
        key = next((key for key in _KEYS if key not in taken), "")
        colour = _NEW_COLOURS[(len(self.lines) - len(STANDARD_CLASSES)) % len(_NEW_COLOURS)]
        self.lines.append(_ClassRow(PickClass("", "", colour, key), "", self._grid))
        self.lines[-1].name.setFocus()
