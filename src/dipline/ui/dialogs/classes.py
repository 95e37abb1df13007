"""The list of classes: name, group, colour and key."""

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QGridLayout, QLineEdit, QScrollArea, QWidget

from dipline.errors import DiplineError
from dipline.picks.classes import GROUPS, STANDARD_CLASSES, PickClass
from dipline.ui.dialogs.form import Form
from dipline.ui.widgets import DropDown, button, label, row, sign_icon
from dipline.well import Edit, Interpretation
from dipline.well.classes import set_classes

_NEW_COLOURS = ("#e69f00", "#a6d854", "#b39ddb", "#80deea", "#ffab91", "#bdbdbd")
_KEYS = "123456789"
_EXPLANATION = (
    "A class's group decides where its picks count: fractures in fracture density and sets, and bedding in "
    "structural dip. Its key gives the class to the selected picks, and to those you draw next."
)


class _ClassRow:
    """One class's widgets. `old_name` is empty for a class that is being added, whose group is not chosen yet."""

    def __init__(self, pick_class: PickClass, grid: QGridLayout) -> None:
        self.old_name = pick_class.name
        self.colour = pick_class.colour
        self.removed = False
        self.name = QLineEdit(pick_class.name, maxLength=60)
        self.group = DropDown([*((group, group) for group in GROUPS), ("neither", "")], focus=True)
        self.group.setPlaceholderText("choose…")
        self.key = DropDown([("none", ""), *((key, key) for key in _KEYS)], focus=True)
        self.group.value = pick_class.group if self.old_name else None
        self.key.value = pick_class.key
        self._swatch = button("", self._choose_colour, focus=True)
        self._swatch.setIcon(sign_icon("■", QColor(self.colour)))
        remove = button("Remove", self._remove, focus=True)
        self._widgets = self.name, self.group, self._swatch, self.key, remove
        if any(pick_class.name == standard.name for standard in STANDARD_CLASSES):
            for widget in (self.name, self.group, remove):
                widget.setEnabled(False)
        line = grid.rowCount()
        for column, part in enumerate(self._widgets):
            grid.addWidget(part, line, column)

    @property
    def value(self) -> PickClass:
        name = " ".join(self.name.text().split())
        if name and self.group.value is None:
            self.group.setFocus()
            raise DiplineError(f"Choose a group for '{name}': bedding, fracture or neither.")
        return PickClass(name, self.group.value or "", self.colour, self.key.value)

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self.colour), self._swatch)).isValid():
            self.colour = colour.name()
            self._swatch.setIcon(sign_icon("■", colour))

    def _remove(self) -> None:
        self.removed = True
        for widget in self._widgets:
            widget.hide()


class ClassesDialog(Form):
    def __init__(self, parent: QWidget, interpretation: Interpretation) -> None:
        super().__init__(parent, "Classes", _EXPLANATION)
        self._interpretation = interpretation
        table = QWidget()
        self._grid = QGridLayout(table)
        for column, title in enumerate(("Name", "Group", "Colour", "Key")):
            self._grid.addWidget(label(title, bold=True), 0, column)
        self.lines = [_ClassRow(pick_class, self._grid) for pick_class in interpretation.classes]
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
        self.lines.append(_ClassRow(PickClass("", "", colour, key), self._grid))
        self.lines[-1].name.setFocus()
