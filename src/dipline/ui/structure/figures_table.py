"""The figures by interval as a table's model, in the log's depth unit."""

from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from dipline.geometry.arrays import Floats
from dipline.structure.statistics import TERZAGHI_CAP_DEG
from dipline.text_table import number_cell
from dipline.units import in_unit

_Index = QModelIndex | QPersistentModelIndex
_CAP = f"Apparent dips are capped at {TERZAGHI_CAP_DEG:.0f}°."


class _Heading(NamedTuple):
    """`power` is that of length in the figure: 1 for a length, -1 for a rate, and 0 for neither."""

    column: str
    title: str
    power: int
    decimals: int
    meaning: str


_HEADINGS = (
    _Heading("reviewed_m", "Reviewed", 1, 2, "The reviewed length, which all the other figures are of"),
    _Heading("rqd_percent", "RQD\n%", 0, 0, "Televiewer RQD: the share in pieces of 0.1 m or more"),
    _Heading("open_fractures", "Open\ncount", 0, 0, "Open fractures outside crushed zones. Healed ones are left out."),
    _Heading("frequency_per_m", "Freq", -1, 2, "The frequency of open fractures"),
    _Heading("mean_spacing_m", "Spacing", 1, 2, "The mean distance along the hole between open fractures"),
    _Heading("fractures", "All\ncount", 0, 0, "All fractures outside crushed zones, healed ones included"),
    _Heading("p10_per_m", "P10", -1, 2, "The frequency of all the fractures"),
    _Heading("p10_corrected_per_m", "P10c", -1, 2, f"P10, Terzaghi-corrected. {_CAP}"),
    _Heading("p21_per_m", "P21", -1, 2, f"Length of trace per area of wall. {_CAP}"),
    _Heading("p32_per_m", "P32", -1, 2, f"Area of fracture per volume of rock. {_CAP}"),
    _Heading("tst_m", "TST", 1, 2, "True stratigraphic thickness, negative where the hole cuts up section"),
    _Heading("least_spacing_m", "Least", 1, 2, "The least spacing"),
    _Heading("modal_spacing_m", "Modal", 1, 2, "The mean of the spacings in the commonest class"),
    _Heading("greatest_spacing_m", "Most", 1, 2, "The greatest spacing"),
    _Heading("crushed_m", "Crushed", 1, 2, "The length of crushed zones, whose RQD is 0"),
)


class FiguresModel(QAbstractTableModel):
    """The depths are the rows' headings, so they stay in view when the table is scrolled sideways."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._columns: dict[str, Floats] = {}
        self._unit = "m"

    def show_columns(self, columns: dict[str, Floats], unit: str) -> None:
        """Take `IntervalFigures.columns`. The table stays where it was scrolled to, if the intervals are the same."""
        same_rows = bool(self._columns) and self._columns["top_m"].tobytes() == columns["top_m"].tobytes()
        if same_rows and unit == self._unit:
            self._columns = columns
            self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, len(_HEADINGS) - 1))
        else:
            self.beginResetModel()
            self._columns, self._unit = columns, unit
            self.endResetModel()

    def span_m(self, row: int) -> tuple[float, float]:
        return float(self._columns["top_m"][row]), float(self._columns["bottom_m"][row])

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._columns.get("top_m", ()))

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role != Qt.ItemDataRole.DisplayRole:
                return None
            return "–".join(f"{round(in_unit(end_m, self._unit), 2):.7g}" for end_m in self.span_m(section))
        heading = _HEADINGS[section]
        unit = {1: f"\n{self._unit}", -1: f"\n/{self._unit}", 0: ""}[heading.power]
        texts: dict[int, str] = {
            Qt.ItemDataRole.DisplayRole: heading.title + unit,
            Qt.ItemDataRole.ToolTipRole: heading.meaning,
        }
        return texts.get(role)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        heading = _HEADINGS[index.column()]
        value = self._columns[heading.column][index.row()] * in_unit(1.0, self._unit) ** heading.power
        return number_cell(f"{{:z.{heading.decimals}f}}", value)
