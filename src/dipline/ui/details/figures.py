"""The tables of figures: the reading overall and by group, and the signed history."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from dipline.scoring import Metrics, Offsets
from dipline.ui.details.findings import Findings, Question
from dipline.ui.widgets import label, tooltip

BY_LUCK = "no better than chance"
_BY_DEPTH = "From pairs made by depth alone: under a joint rule the angles would be good by construction."
_COUNT_COLUMNS = {
    "TP": "Hits",
    "FP": "False picks",
    "FN": "Misses",
    "Precision": "The share of picks that are hits",
    "Recall": "The share of the other side's picks that were found",
    "F1": "Precision and recall in one figure",
    "95 %": "The interval of F1, by block bootstrap over depth. It needs picks in 8 blocks of at least 1 m.",
    "Chance": "The F1 of the same picks slid along the hole. It needs 3 m.",
}
_ERROR_COLUMNS = {
    "Depth MAE": "Mean absolute error of the hits",
    "Dip MAE": _BY_DEPTH,
    "Azimuth MAE": _BY_DEPTH,
    "Pole angle": f"Mean angle between the two planes. {_BY_DEPTH}",
    "Dip ≤ 3°": _BY_DEPTH,
    "Azimuth ≤ 15°": _BY_DEPTH,
}
_F1 = list(_COUNT_COLUMNS).index("F1")


def warning(text: str = "") -> QLabel:
    made = label(text, wrap=True)
    made.setForegroundRole(QPalette.ColorRole.BrightText)
    return made


class Figures(QFrame):
    """`lines` holds a row of labels for all picks, then one for each group."""

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(16)
        columns = _COUNT_COLUMNS | _ERROR_COLUMNS
        _add_titles(grid, columns)
        # Spare width parts the names from the counts, and the counts from the errors.
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1 + len(_COUNT_COLUMNS), 1)
        self.lines: list[list[QLabel]] = []
        for line, name in enumerate(("All", "Bedding", "Fractures"), 1):
            grid.addWidget(label(name, bold=line == 1), line, 0)
            self.lines.append([_number(bold=line == 1) for _ in columns])
            for column, cell in enumerate(self.lines[-1], 1):
                grid.addWidget(cell, line, column)
        self.offsets, self.suggestions = label(wrap=True, quiet=True), warning()
        layout = QVBoxLayout(self)
        layout.setSpacing(4)
        layout.addLayout(grid)
        layout.addWidget(self.offsets)
        layout.addWidget(self.suggestions)

    def show_findings(self, findings: Findings) -> None:
        readings = findings.reading, *findings.reading.by_group.values()
        for cells, reading in zip(self.lines, readings, strict=True):
            texts = [*_count_texts(reading), *_error_texts(reading)]
            for cell, text in zip(cells, texts, strict=True):
                cell.setText("–" if reading.counts.f1 is None else text)
            role = QPalette.ColorRole.BrightText if reading.no_better_than_chance else QPalette.ColorRole.Text
            cells[_F1].setForegroundRole(role)
        self.offsets.setText(_offsets_text(findings.offsets))
        self.suggestions.setText(" ".join(findings.offsets.sentences))
        self.suggestions.setVisible(bool(findings.offsets.sentences))


class History(QScrollArea):
    """Every entry of the agreement, with the signed score under its tolerance."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)

    def show_findings(self, question: Question, findings: Findings) -> None:
        if (agreement := question.agreement) is None:
            return
        page = QWidget()
        grid = QGridLayout(page)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label("A signed score counts your picks in reviewed depths only.", quiet=True), 0, 0)
        _add_titles(grid, _COUNT_COLUMNS)
        for place, (entry, sentence) in enumerate(zip(agreement.entries, agreement.describe(), strict=True)):
            line, in_force, reading = 2 * place + 1, entry is agreement.entries[-1], findings.signed[entry.tolerance]
            grid.addWidget(label(question.rule_text(entry.tolerance) + ", in force" * in_force, bold=True), line, 0)
            grid.addWidget(label(sentence, wrap=True), line + 1, 0, Qt.AlignmentFlag.AlignTop)
            grid.setRowMinimumHeight(line + 1, self.fontMetrics().height() + 12)
            for column, text in enumerate([] if isinstance(reading, str) else _count_texts(reading), 1):
                grid.addWidget(_number(text, bold=in_force), line, column)
            caution = reading if isinstance(reading, str) else BY_LUCK * reading.no_better_than_chance
            grid.addWidget(
                warning(caution), line + 1, 1, 1, -1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop
            )
        grid.setRowStretch(grid.rowCount(), 1)
        self.setWidget(page)


def _add_titles(grid: QGridLayout, columns: dict[str, str]) -> None:
    for column, (title, meaning) in enumerate(columns.items(), 1):
        cell = _number(title, quiet=True)
        cell.setToolTip(tooltip(meaning))
        grid.addWidget(cell, 0, column)


def _number(text: str = "", **style: bool) -> QLabel:
    made = label(text, **style)
    made.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return made


def _count_texts(reading: Metrics) -> list[str]:
    counts = reading.counts
    return [
        *(f"{tally:,}" for tally in (counts.tp, counts.fp, counts.fn)),
        *(_text("{:.2f}", ratio) for ratio in (counts.precision, counts.recall, counts.f1)),
        _text("{0[0]:.2f}–{0[1]:.2f}", reading.f1_interval),
        _text("{:.2f}", reading.chance_f1),
    ]


def _error_texts(reading: Metrics) -> list[str]:
    return [
        _text("{:.2f} cm", reading.depth_mae_m and reading.depth_mae_m * 100),
        *(_text("{:.1f}°", error) for error in (reading.dip_mae_deg, reading.azimuth_mae_deg, reading.pole_mae_deg)),
        *(_text("{:.0%}", share) for share in (reading.dip_within_3_deg, reading.azimuth_within_15_deg)),
    ]


def _offsets_text(offsets: Offsets) -> str:
    if offsets.depth_m is None:
        return "Systematic offsets: unknown, since no shift lines up more picks than luck would."
    parts = (
        f"depth {offsets.depth_m * 100:+z.1f} cm",
        f"azimuth {_text('{:+z.1f}°', offsets.azimuth_deg)}",
        f"trace height {_text('×{:.2f}', offsets.height_ratio)}",
    )
    return f"Systematic offsets: {', '.join(parts)}." + " None is significant." * (not offsets.sentences)


def _text(layout: str, value: object) -> str:
    return "–" if value is None else layout.format(value)
