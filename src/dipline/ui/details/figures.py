"""The tables of figures: the score overall and by group, and the signed history."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from dipline.scoring import Offsets
from dipline.scoring.table import COUNT_COLUMNS, ERROR_COLUMNS, F1, NO_BETTER_THAN_CHANCE, ScoreColumn
from dipline.text_table import number_cell
from dipline.ui.details.computing import DetailsRequest, ScoreDetails
from dipline.ui.widgets import label, tooltip

_COLUMNS = (*COUNT_COLUMNS, *ERROR_COLUMNS)


def warning(text: str = "") -> QLabel:
    made = label(text, wrap=True)
    made.setForegroundRole(QPalette.ColorRole.BrightText)
    return made


class FiguresTable(QFrame):
    """`lines` holds a row of labels for all picks, then one for each group."""

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(16)
        _add_titles(grid, _COLUMNS)
        # Spare width parts the names from the counts, and the counts from the errors.
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1 + len(COUNT_COLUMNS), 1)
        self.lines: list[list[QLabel]] = []
        for line, name in enumerate(("All", "Bedding", "Fractures"), 1):
            grid.addWidget(label(name, bold=line == 1), line, 0)
            self.lines.append([_number(bold=line == 1) for _ in _COLUMNS])
            for column, cell in enumerate(self.lines[-1], 1):
                grid.addWidget(cell, line, column)
        self.offsets, self.suggestions = label(wrap=True, quiet=True), warning()
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.addLayout(grid)
        layout.addWidget(self.offsets)
        layout.addWidget(self.suggestions)

    def show_details(self, details: ScoreDetails) -> None:
        scores = details.metrics, *details.metrics.by_group.values()
        for cells, metrics in zip(self.lines, scores, strict=True):
            has_picks = metrics.counts.f1 is not None
            for cell, column in zip(cells, _COLUMNS, strict=True):
                cell.setText(column.text(metrics if has_picks else None))
            role = QPalette.ColorRole.BrightText if metrics.no_better_than_chance else QPalette.ColorRole.Text
            cells[_COLUMNS.index(F1)].setForegroundRole(role)
        self.offsets.setText(_offsets_text(details.offsets))
        self.suggestions.setText(" ".join(details.offsets.sentences))
        self.suggestions.setVisible(bool(details.offsets.sentences))


class SignedHistory(QScrollArea):
    """Every entry of the agreement, with the signed score under its tolerance."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)

    def show_details(self, request: DetailsRequest, details: ScoreDetails) -> None:
        if (agreement := request.agreement) is None:
            return
        page = QWidget()
        grid = QGridLayout(page)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label("A signed score counts your picks in reviewed depths only.", quiet=True), 0, 0)
        _add_titles(grid, COUNT_COLUMNS)
        for index, entry in enumerate(agreement.entries):
            line = 2 * index + 1
            in_force = entry is agreement.entries[-1]
            rule_text = request.rule_text(entry.tolerance)
            grid.addWidget(label(f"{rule_text}, in force" if in_force else rule_text, bold=True), line, 0)
            grid.addWidget(label(entry.describe(), wrap=True), line + 1, 0, Qt.AlignmentFlag.AlignTop)
            grid.setRowMinimumHeight(line + 1, self.fontMetrics().height() + 12)
            score = details.signed[entry.tolerance]
            if isinstance(score, str):
                caution = score
            else:
                caution = NO_BETTER_THAN_CHANCE if score.no_better_than_chance else ""
                for place, column in enumerate(COUNT_COLUMNS, 1):
                    grid.addWidget(_number(column.text(score), bold=in_force), line, place)
            top_right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            grid.addWidget(warning(caution), line + 1, 1, 1, -1, top_right)
        grid.setRowStretch(grid.rowCount(), 1)
        self.setWidget(page)


def _add_titles(grid: QGridLayout, columns: Sequence[ScoreColumn]) -> None:
    for place, column in enumerate(columns, 1):
        cell = _number(column.title, quiet=True)
        cell.setToolTip(tooltip(column.meaning))
        grid.addWidget(cell, 0, place)


def _number(text: str = "", **style: bool) -> QLabel:
    made = label(text, **style)
    made.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return made


def _offsets_text(offsets: Offsets) -> str:
    if offsets.depth_m is None:
        return "Systematic offsets: unknown, since no shift lines up more picks than luck would."
    parts = (
        f"depth {offsets.depth_m * 100:+z.1f} cm",
        f"azimuth {number_cell('{:+z.1f}°', offsets.azimuth_deg)}",
        f"trace height {number_cell('×{:.2f}', offsets.height_ratio)}",
    )
    text = f"Systematic offsets: {', '.join(parts)}."
    return text if offsets.sentences else f"{text} None is significant."
