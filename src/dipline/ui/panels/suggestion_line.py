"""The suggested verdict for the selected proposal."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QVBoxLayout

from dipline.session.suggestions import Suggestion
from dipline.ui.live_suggestions import SuggestionKeeper
from dipline.ui.widgets import OneLine

_SURE_SHARE = 0.75


class SuggestionLine(QFrame):
    """It takes no room until there are suggestions."""

    def __init__(self, suggestions: SuggestionKeeper) -> None:
        super().__init__()
        self._suggestions = suggestions
        self.verdict, self.record = OneLine(bold=True), OneLine()
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(0)
        for line in (self.verdict, self.record):
            line.setForegroundRole(QPalette.ColorRole.ToolTipText)
            layout.addWidget(line)
        self.hide()
        suggestions.changed.connect(self._refresh)

    def _refresh(self) -> None:
        latest = self._suggestions.latest
        self.setVisible(bool(latest.by_id))
        if not latest.by_id:
            self.verdict.setText("")
            return
        self.verdict.setText(_wording(self._suggestions.of_selection))
        tested, right, plain_right = latest.validation.tested, latest.validation.right, latest.validation.plain_right
        self.record.setText(f"Right for {right} of {tested} of your verdicts; the model, for {plain_right}")


def _wording(suggestion: Suggestion | None) -> str:
    if suggestion is None:
        return "No suggestion for this selection"
    verdict = "reject" if suggestion.class_name is None else f"accept as {suggestion.class_name}"
    return f"Y: {verdict}" if suggestion.share >= _SURE_SHARE else f"Y: {verdict} (unsure)"
