"""The pick table with its filters, in step with the image."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from dipline.evaluation.live import Outcome
from dipline.picks import Status
from dipline.session.session import Change
from dipline.ui.live_suggestions import SuggestionKeeper
from dipline.ui.panels.inspector import Inspector
from dipline.ui.panels.pick_grid import PickGrid
from dipline.ui.panels.suggestion_line import SuggestionLine
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import DropDown, button, row

_FOLLOW_AFTER_MS = 120
_WIDTH_IN_DIGITS = 54
# Each value is tagged with its kind, because a status and an outcome are both integers and may compare equal.
_FILTERS: list[tuple[str, object]] = [
    ("Any status", None),
    *((status.label.capitalize(), ("status", status)) for status in Status),
    ("Hits", ("outcome", Outcome.HIT)),
    ("False picks", ("outcome", Outcome.FALSE)),
    ("Misses", ("outcome", Outcome.MISS)),
]


class PickPanel(QWidget):
    typed = Signal()

    def __init__(self, view_model: WellViewModel, suggestions: SuggestionKeeper) -> None:
        super().__init__()
        self._view_model = view_model
        self.grid = PickGrid(view_model)
        self.inspector = Inspector(view_model)
        self.suggestion = SuggestionLine(suggestions)
        for part in (self.grid, self.inspector):
            part.typed.connect(self.typed)
        self.classes = DropDown(chosen=lambda _: self._filter()).narrow(6)
        self.only = DropDown(_FILTERS, lambda _: self._filter()).narrow(7)
        self.search = QLineEdit(placeholderText="Notes")
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.typed)
        select = button("Select", self.select_listed)
        select.setToolTip("Select every pick that is listed (Ctrl+A)")
        select.setFixedWidth(self.fontMetrics().horizontalAdvance("Select") + 16)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 2)
        layout.setSpacing(4)
        layout.addLayout(row(self.classes, self.only, self.search, select, grow=2))
        layout.addWidget(self.grid, 1)
        layout.addWidget(self.suggestion)
        layout.addWidget(self.inspector)
        self._list_classes()
        view_model.changed.connect(self._follow)
        view_model.score.changed.connect(self.grid.relist)
        view_model.display_changed.connect(self._list_classes)
        at_rest = QTimer(self, singleShot=True, interval=_FOLLOW_AFTER_MS)
        at_rest.timeout.connect(self.grid.follow_view)
        view_model.viewport.changed.connect(at_rest.start)

    def sizeHint(self) -> QSize:
        """Wide enough for the table's usual columns."""
        return QSize(self.fontMetrics().horizontalAdvance("0" * _WIDTH_IN_DIGITS), super().sizeHint().height())

    def refresh(self) -> None:
        """Follow a change in how the user wants picks shown."""
        self.grid.relist()
        self.inspector.refresh()

    def list_outcome(self, outcome: Outcome) -> None:
        """List only the picks with this outcome or, if that is so already, everything again."""
        self.only.value = None if self.only.value == ("outcome", outcome) else ("outcome", outcome)
        self._filter()

    def list_ids(self, title: str, ids: Iterable[int]) -> None:
        chosen = "ids", frozenset(ids)
        self.only.set_items([*_FILTERS, (title, chosen)])
        self.only.value, self.classes.value = chosen, None
        self._filter()

    def select_listed(self) -> None:
        session = self._view_model.session
        session.select(session.rows.id[self.grid.listing.rows])

    def _filter(self) -> None:
        listing = self.grid.listing
        listing.class_name, listing.text = self.classes.value, self.search.text().strip()
        listing.only = None
        if self.only.value is not None:
            _kind, listing.only = self.only.value
        self.grid.relist()

    def _list_classes(self) -> None:
        names = [pick_class.name for pick_class in self._view_model.session.classes]
        self.classes.set_items([("Any class", None), *((name, name) for name in names)])
        self._filter()

    def _follow(self, change: Change) -> None:
        if Change.SETUP in change:
            self.grid.arrange_columns()
            self._list_classes()
        self.grid.show_selection()
