"""The panel that lists breakouts and induced fractures, with their score and the stress direction."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QVBoxLayout, QWidget

from dipline.evaluation.wall_features import score_detector
from dipline.geometry.orientation import north_name
from dipline.picks import Status, WallFeature
from dipline.plotting.figures.stress_figure import axis_text, rank_sentences
from dipline.scoring.wall_features import WallFeatureScore
from dipline.session import feature_review
from dipline.session.session import Change
from dipline.structure import stress_summary
from dipline.text_table import number_cell
from dipline.ui.view_model import WellViewModel
from dipline.ui.widgets import button, label, row, tooltip

_Index = QModelIndex | QPersistentModelIndex
_SUMMARY_AFTER_MS = 120
_HEADINGS = {
    "Top": "The depth of its top",
    "Kind": "BO is a breakout, and DIF a drilling-induced fracture",
    "Length": "Along the hole",
    "Azi": "The azimuth of its middle, on the image",
    "Width": "The angle that it spans",
    "Tilt": "From the hole's axis; positive where its top lies further clockwise",
    "Status": "The verdict, or the confidence of a proposal",
}


def drawn_features(view_model: WellViewModel) -> tuple[WallFeature, ...]:
    """The session's wall features that are drawn on the image."""
    rows = view_model.session.feature_rows
    return rows if view_model.display.rejected else tuple(each for each in rows if each.status != Status.REJECTED)


def show_feature(view_model: WellViewModel, feature: WallFeature | None) -> None:
    """Bring a feature into view: its middle, or its top if it is longer than the screen."""
    if feature is not None:
        viewport = view_model.viewport
        viewport.follow(min(feature.middle_m, feature.top_m + 0.4 * viewport.column_length_m))


class _FeatureList(QAbstractTableModel):
    def __init__(self, view_model: WellViewModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._view_model = view_model
        self.features: tuple[WallFeature, ...] = ()

    def refresh(self) -> None:
        if self.features is not self._view_model.session.feature_rows:
            self.beginResetModel()
            self.features = self._view_model.session.feature_rows
            self.endResetModel()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.features)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        heading = list(_HEADINGS)[section]
        texts: dict[int, str] = {Qt.ItemDataRole.DisplayRole: heading, Qt.ItemDataRole.ToolTipRole: _HEADINGS[heading]}
        return texts.get(role)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return self._cells(self.features[index.row()])[index.column()] if role == Qt.ItemDataRole.DisplayRole else None

    def _cells(self, feature: WallFeature) -> list[str]:
        view_model, is_proposed = self._view_model, feature.status == Status.PROPOSED
        return [
            view_model.depth_number(feature.top_m, 2),
            "BO" if feature.kind == "breakout" else "DIF",
            view_model.depth_text(feature.length_m, 2),
            f"{round(feature.azimuth_deg) % 360:03d}°",
            f"{feature.width_deg:.0f}°",
            f"{round(feature.tilt_deg)}°",
            f"? {feature.confidence:.2f}" if is_proposed else feature.status.label,
        ]


class WallFeaturePanel(QWidget):
    """`run` runs an action of `dipline.ui.actions` by its name."""

    def __init__(self, view_model: WellViewModel, run: Callable[[str], None]) -> None:
        super().__init__()
        self._view_model, self._run = view_model, run
        self._list = _FeatureList(view_model, self)
        self.table = QTableView()
        self._set_up_table()
        self.stress, self.score = label(wrap=True), label(wrap=True)
        self._accept_all = button("Accept all", lambda: run("accept_wall_features"))
        self._reference = button("", self._toggle_reference)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(4)
        layout.addLayout(row(button("Propose", lambda: run("propose_breakouts")), self._accept_all, self._reference))
        layout.addWidget(self.table, 1)
        layout.addWidget(self.stress)
        layout.addWidget(self.score)
        self._summary = QTimer(self, singleShot=True, interval=_SUMMARY_AFTER_MS)
        self._summary.timeout.connect(self._sum_up)
        view_model.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow(Change.SELECTION)
        self._sum_up()

    def _set_up_table(self) -> None:
        table = self.table
        table.setModel(self._list)
        table.setAccessibleName("Breakouts and induced fractures")
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setShowGrid(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 4)
        header = table.horizontalHeader()
        header.setMinimumSectionSize(20)
        header.setResizeContentsPrecision(0)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(len(_HEADINGS) - 1, QHeaderView.ResizeMode.Stretch)
        header.setHighlightSections(False)
        table.clicked.connect(self._choose)

    def _choose(self, index: QModelIndex) -> None:
        feature = self._list.features[index.row()]
        self._view_model.session.select(feature=feature)
        show_feature(self._view_model, feature)

    def _toggle_reference(self) -> None:
        session = self._view_model.session
        if session.interpretation.feature_reference is None:
            self._run("wall_feature_reference")
        else:
            feature_review.drop_feature_reference(session)

    def _follow(self, change: Change) -> None:
        if not self.isVisible():
            return
        self._list.refresh()
        selected = self._view_model.session.selected_feature
        rows = [place for place, each in enumerate(self._list.features) if selected and each.id == selected.id]
        self.table.clearSelection()
        if rows:
            self.table.selectRow(rows[0])
        if Change.PICKS in change:
            self._summary.start()

    def _sum_up(self) -> None:
        session = self._view_model.session
        reference = session.interpretation.feature_reference
        self._accept_all.setEnabled(any(feature.status == Status.PROPOSED for feature in session.feature_rows))
        self._reference.setText("Score against a table…" if reference is None else "Remove the table")
        self.stress.setText(self._stress_text())
        if not session.document.project.feature_runs_in_use:
            self.score.setText("Ctrl+B proposes breakouts and induced fractures. B and I mark them by hand.")
            return
        score = score_detector(session.placed, against_table=reference is not None)
        self.score.setText(_score_text(score, "your verdicts" if reference is None else reference.name))
        self.score.setToolTip(tooltip(" ".join([score.rule, *score.notes])))

    def _stress_text(self) -> str:
        view_model, geometry = self._view_model, self._view_model.session.geometry
        if not view_model.session.wall_features:
            return ""
        stress = stress_summary(view_model.session.wall_features, geometry.orientation, geometry.unoriented_m)
        first = stress.problem
        if stress.shmax is not None:
            first = f"SHmax {axis_text(stress.shmax)} from {north_name(geometry.orientation.true_azimuth_north)}."
        left_out = [f"{count:,} left out: {reason}." for reason, count in stress.left_out.items()]
        return " ".join([first, *left_out, *rank_sentences(stress, view_model.depth_text)])


def _score_text(score: WallFeatureScore, against: str) -> str:
    lines = []
    for kind, each in score.by_kind.items():
        if each.candidate_m or each.reference_m:
            ratios = (number_cell("{:.2f}", ratio) for ratio in (each.precision, each.recall, each.f1, each.chance_f1))
            lines.append("{}s: precision {}, recall {}, F1 {} (chance {})".format(kind.capitalize(), *ratios))
    heading = f"Proposals against {against}, by length within {score.azimuth_deg:g}°:"
    return "\n".join([heading, *lines]) if lines else f"{heading} nothing to score yet."
