"""One interval of lithology, top, comment or crushed zone, to add or change."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QColorDialog, QCompleter, QLineEdit, QWidget

from dipline.errors import DiplineError
from dipline.picks.logged_intervals import LONGEST_TEXT, LoggedInterval
from dipline.ui.dialogs.form import Form
from dipline.ui.widgets import DropDown, button, row, sign_icon
from dipline.units import format_length, parse_length_m
from dipline.well.logged_intervals import CRUSHED, ListedInterval

_KINDS = (("Lithology", "lithology"), ("Top of a formation", "top"), ("Comment", "comment"), ("Crushed zone", CRUSHED))
_DECIMALS = 3


class IntervalDialog(Form):
    """It starts as `first`. `others` are the project's intervals, whose texts are offered, each with its colour."""

    def __init__(
        self, parent: QWidget, first: ListedInterval, others: Sequence[LoggedInterval], unit: str, is_new: bool
    ) -> None:
        super().__init__(parent, "Add an interval" if is_new else f"Change the {first.kind}")
        self._first, self._others, self._unit = first, others, unit
        self._colour = ""
        """One that the user has chosen here."""
        self.kind = DropDown(_KINDS, focus=True)
        self.kind.value = first.kind
        self.kind.setEnabled(is_new)
        self.rows.addRow("Kind", self.kind)
        self.top = self.text_field("From", format_length(first.top_m, unit, _DECIMALS))
        has_bottom = first.bottom_m > first.top_m
        self.bottom = self.text_field("To", format_length(first.bottom_m, unit, _DECIMALS) if has_bottom else "")
        self.text = QLineEdit(first.text, maxLength=LONGEST_TEXT)
        self._known_texts = QStringListModel(self)
        self.text.setCompleter(QCompleter(self._known_texts, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive))
        self._swatch = button("Colour…", self._choose_colour, focus=True)
        self._text_row = row(self.text, self._swatch, grow=0)
        self.rows.addRow("Text", self._text_row)
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()
        self.text.textChanged.connect(self._show_colour)
        self._show_colour()
        if first.kind == CRUSHED:
            self.top.setFocus()
        else:
            (self.text if has_bottom or first.kind != "lithology" else self.bottom).setFocus()

    def value(self) -> ListedInterval:
        """What has been typed. Raises DiplineError if a depth cannot be read."""
        kind, text = self.kind.value, " ".join(self.text.text().split())
        top_m = bottom_m = self._depth_m(self.top, self._first.top_m)
        if kind != "top" and self.bottom.text().strip():
            bottom_m = self._depth_m(self.bottom, self._first.bottom_m)
        if kind == CRUSHED:
            if bottom_m <= top_m:
                raise DiplineError("A crushed zone needs a top, and a bottom below it.")
            return ListedInterval(top_m, bottom_m, kind)
        return ListedInterval(top_m, bottom_m, kind, text, LoggedInterval(kind, top_m, bottom_m, text, self._colour))

    def _depth_m(self, field: QLineEdit, first_m: float) -> float:
        """A field shows a rounded depth, which must not replace the exact one that an interval has."""
        is_kept = not self.kind.isEnabled() and field.text() == format_length(first_m, self._unit, _DECIMALS)
        return first_m if is_kept else round(parse_length_m(field.text(), self._unit), 6)

    def _follow_kind(self) -> None:
        kind = self.kind.value
        self.bottom.setEnabled(kind != "top")
        self.bottom.setPlaceholderText("leave empty for one depth" if kind == "comment" else "")
        self.text.setEnabled(kind != CRUSHED)
        self._swatch.setEnabled(kind in ("lithology", "top"))
        self._known_texts.setStringList(sorted({other.text for other in self._others if other.kind == kind}))

    def _choose_colour(self) -> None:
        if (colour := QColorDialog.getColor(QColor(self._shown_colour() or "white"), self)).isValid():
            self._colour = colour.name()
            self._show_colour()

    def _shown_colour(self) -> str:
        alike = (
            other.colour for other in self._others if (other.kind, other.text) == (self.kind.value, self.text.text())
        )
        return self._colour or max(alike, default="")

    def _show_colour(self) -> None:
        colour = self._shown_colour()
        self._swatch.setIcon(sign_icon("■", QColor(colour)) if colour else QIcon())
