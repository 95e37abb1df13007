"""The list of a campaign's holes, with the totals and the chosen hole's details under it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dipline.campaign.folder import natural_order
from dipline.campaign.holes import AttentionKind, HoleSummary
from dipline.campaign.scores import COMPARISONS, CampaignScore, HoleScore, ScoreKind
from dipline.scoring.table import CHANCE, F1, counts_phrase, f1_phrase
from dipline.text_table import UNDEFINED
from dipline.ui.widgets import label, tooltip
from dipline.ui.wording import for_window
from dipline.wording import counted

TITLES = (
    "Hole",
    "Depths\nm",
    "Diameter\nmm",
    "Logged\nm",
    "Reviewed\nm",
    "Picks",
    "Proposals\nwaiting",
    "Blind F1\n(chance)",
    "Assisted F1\n(chance)",
    "State",
    "Needs attention",
)
_PADDING_PX = 16
_NUMBERS = range(1, 9)
_STATE = TITLES.index("State")
_ATTENTION = len(TITLES) - 1
_KIND_LABELS: dict[AttentionKind, str] = {"differs": "settings differ"}
_PUT_RIGHT_IN: dict[AttentionKind, str] = {
    "no survey": "the hole's File ▸ Geometry",
    "no collar": "the hole's File ▸ The well's header",
    "no true dips": "the hole's File ▸ Geometry",
    "unknown north": "the hole's File ▸ Geometry",
    "differs": "Campaign ▸ Apply the campaign's settings",
}


class _Cell(NamedTuple):
    text: str
    order: Any
    tip: str = ""


class HoleRow(QTreeWidgetItem):
    """Sorts by the values behind its texts."""

    def __init__(self, hole: HoleSummary, cells: Sequence[_Cell]) -> None:
        super().__init__([cell.text for cell in cells])
        self.hole, self._cells = hole, cells
        for column, cell in enumerate(cells):
            self.setToolTip(column, tooltip(cell.tip))
        for column in _NUMBERS:
            self.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setTextAlignment(_STATE, Qt.AlignmentFlag.AlignCenter)

    def __lt__(self, other: QTreeWidgetItem) -> bool:
        column = self.treeWidget().sortColumn()
        return isinstance(other, HoleRow) and self._cells[column].order < other._cells[column].order


class HoleList(QWidget):
    hole_chosen = Signal(object)
    """The HoleSummary of a row that was double-clicked or entered."""

    def __init__(self) -> None:
        super().__init__()
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setAlternatingRowColors(True)
        self.table.setHeaderLabels(TITLES)
        self.table.setAllColumnsShowFocus(True)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.table.header().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.table.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.table.itemActivated.connect(lambda item: self.hole_chosen.emit(item.hole))
        self.table.currentItemChanged.connect(self._show_details)
        self.totals, self.scores = label(wrap=True, bold=True), label(wrap=True)
        self.details = label(wrap=True)
        self.details.setForegroundRole(QPalette.ColorRole.BrightText)
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column = QVBoxLayout(self)
        for part in (self.table, self.details, self.totals, self.scores):
            column.addWidget(part, int(part is self.table))
        self.setFocusProxy(self.table)
        self._wanted: Path | None = None

    @property
    def rows(self) -> list[HoleRow]:
        """In the order on screen."""
        items = map(self.table.topLevelItem, range(self.table.topLevelItemCount()))
        return [item for item in items if isinstance(item, HoleRow)]

    @property
    def current(self) -> HoleSummary | None:
        item = self.table.currentItem()
        return item.hole if isinstance(item, HoleRow) else None

    def show_holes(self, holes: Sequence[HoleSummary], score: CampaignScore | None) -> None:
        """List these holes, keeping the order, the place and the chosen row."""
        current, scrolled = self.current, self.table.verticalScrollBar().value()
        scores = {each.path: each for each in score.holes} if score else {}
        rows = [HoleRow(hole, _cells(hole, scores.get(hole.path))) for hole in holes]
        for each in rows:
            each.setForeground(_ATTENTION, self.palette().brightText())
        self.table.setSortingEnabled(False)
        self.table.clear()
        self.table.addTopLevelItems(rows)
        self.table.setSortingEnabled(True)
        for column in range(_ATTENTION):
            self.table.resizeColumnToContents(column)
            self.table.setColumnWidth(column, self.table.columnWidth(column) + _PADDING_PX)
        self.choose(current.path if current else self._wanted)
        self.table.verticalScrollBar().setValue(scrolled)
        self.totals.setText(_totals(holes))
        self.scores.setText(_pooled(score) if score and holes else "")

    def choose(self, path: Path | None) -> None:
        """Put the cursor on this project's row, or else on the first."""
        self._wanted = path
        if rows := self.rows:
            self.table.setCurrentItem(next((each for each in rows if each.hole.path == path), rows[0]))
        self._show_details()

    def _show_details(self) -> None:
        hole = self.current
        text = f"{hole.name}: {_attention_text(hole)}" if hole and hole.attention else ""
        self.details.setText(text)
        self.details.setVisible(bool(text))


def _cells(hole: HoleSummary, score: HoleScore | None) -> list[_Cell]:
    name = _Cell(hole.name, natural_order(hole.name), hole.path.name)
    kinds = ", ".join(dict.fromkeys(_KIND_LABELS.get(each.kind, each.kind) for each in hole.attention))
    attention = _Cell(kinds, kinds, _attention_text(hole))
    state = _state(hole)
    if hole.problem:
        return [name, *(_Cell(UNDEFINED, -1) for _ in _NUMBERS), _Cell(state, state), attention]
    waiting = f"{counted(hole.waiting_planes, 'plane')} and {counted(hole.waiting_features, 'wall feature')}"
    return [
        name,
        _Cell(f"{hole.top_m:.1f} – {hole.bottom_m:.1f}", hole.top_m),
        _Cell(f"{hole.diameter_m * 1000:.0f}", hole.diameter_m),
        _Cell(f"{hole.logged_m:,.1f}", hole.logged_m),
        _Cell(f"{hole.reviewed_m:,.1f}", hole.reviewed_m, f"{hole.unreviewed_m:,.1f} m are still to be reviewed"),
        _Cell(f"{hole.picks:,}", hole.picks),
        _Cell(f"{hole.waiting:,}", hole.waiting, waiting),
        *(_score_cell(score, kind) for kind in COMPARISONS),
        _Cell(state, state),
        attention,
    ]


def _state(hole: HoleSummary) -> str:
    if hole.problem:
        is_waiting = any(each.kind == "unfinished import" for each in hole.attention)
        return "not imported yet" if is_waiting else "cannot be opened"
    if not hole.has_work:
        return "finished"
    if hole.picks or hole.reviewed_m:
        return "in review"
    return "to review" if hole.model_share else "model not run"


def _score_cell(score: HoleScore | None, kind: ScoreKind) -> _Cell:
    if score is None or (metrics := score.scores.get(kind)) is None:
        return _Cell(UNDEFINED, -1)
    tip = "; ".join([f1_phrase(metrics), counts_phrase(metrics), *score.remarks])
    return _Cell(f"{F1.text(metrics)} ({CHANCE.text(metrics)})", metrics.counts.f1, tip)


def _attention_text(hole: HoleSummary) -> str:
    places = dict.fromkeys(_PUT_RIGHT_IN[each.kind] for each in hole.attention if each.kind in _PUT_RIGHT_IN)
    advice = [f"See {' and '.join(places)}."] if places else []
    return for_window(" ".join([*(each.text for each in hole.attention), *advice]), "m")


def _totals(holes: Sequence[HoleSummary]) -> str:
    if not holes:
        return "No holes yet. Drop logs here, or a folder of them, with one collar table and one survey table."
    holes = [hole for hole in holes if not hole.problem]
    finished = sum(not hole.has_work for hole in holes)
    return (
        f"{counted(len(holes), 'hole')}, {finished:,} finished. "
        f"{sum(hole.reviewed_m for hole in holes):,.1f} of {sum(hole.logged_m for hole in holes):,.1f} m reviewed, "
        f"{counted(sum(hole.picks for hole in holes), 'pick')}, "
        f"{counted(sum(hole.waiting for hole in holes), 'proposal')} waiting."
    )


def _pooled(score: CampaignScore) -> str:
    totals = {kind: score.pooled(kind) for kind in COMPARISONS}
    figures = [f"{kind.capitalize()}: {f1_phrase(each) if each else 'none yet'}." for kind, each in totals.items()]
    rule = f"Model against interpreter in all holes, at {score.tolerance.label} ({score.standing})."
    return " ".join([rule, *figures, *score.notes])
