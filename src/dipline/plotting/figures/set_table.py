"""The table of fracture sets beside their stereonet."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from dipline.picks import Picks
from dipline.picks.groupings import FractureSet
from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.drawing import draw_symbols, line_height, scaled_pen, use_fill
from dipline.plotting.figures.figure import ClickRegion, box_path, plane_text
from dipline.plotting.figures.series import set_symbol
from dipline.structure import FisherStatistics, SetStatistics, set_members
from dipline.units import in_unit

# Each column's title, and a text as wide as it must be.
COLUMNS = {"n": "00,000", "Dip/azi": "  00°/000°", "κ": "0,000", "α95": "  00.0°", "Spacing": " 0.000 m "}


def draw_set_table(
    painter: QPainter, rect: QRectF, statistics: Sequence[SetStatistics], picks: Picks, unit: str, scheme: ColourScheme
) -> list[ClickRegion]:
    """Draw a row for each set. Returns the rows as regions that select their members among `picks`."""
    rows = [(one.fracture_set, [*fisher_cells(one), _spacing_text(one.spacing_m, unit)]) for one in statistics]
    boxes = draw_set_rows(painter, rect, COLUMNS, rows, scheme)
    members = set_members(picks, [one.fracture_set for one in statistics])
    return [
        ClickRegion(box_path(box), picks.id[members == number], statistics[number].fracture_set)
        for number, box in enumerate(boxes)
    ]


def draw_set_rows(
    painter: QPainter,
    rect: QRectF,
    columns: Mapping[str, str],
    rows: Sequence[tuple[FractureSet, Sequence[str]]],
    scheme: ColourScheme,
    with_symbols: bool = True,
) -> list[QRectF]:
    """Draw the columns' titles, and under them each set's symbol, name and cells. Returns the place of each row."""
    height = line_height(painter)
    row = QRectF(rect.left(), rect.top(), rect.width(), rect.height() / (len(rows) + 1))
    _write_row(painter, row, columns, "Set", list(columns), scheme.quiet)
    painter.setPen(scaled_pen(painter, scheme.grid))
    painter.drawLine(QLineF(row.bottomLeft(), row.bottomRight()))
    boxes = []
    for number, (fracture_set, cells) in enumerate(rows):
        row = row.translated(0, row.height())
        _write_row(painter, row, columns, fracture_set.name, cells, scheme.text)
        if with_symbols:
            use_fill(painter, fracture_set.colour)
            place = np.array([[row.left() + height / 2, row.center().y()]])
            draw_symbols(painter, place, set_symbol(number), height / 4)
        boxes.append(row)
    return boxes


def _write_row(
    painter: QPainter, row: QRectF, columns: Mapping[str, str], name: str, cells: Sequence[str], colour: str
) -> None:
    """Write the cells from the right, and then as much of the name as fits."""
    height, metrics = line_height(painter), painter.fontMetrics()
    middle = Qt.AlignmentFlag.AlignVCenter
    painter.setPen(QColor(colour))
    room = row.adjusted(1.1 * height, 0, -0.2 * height, 0)
    name_right = room.right()
    for widest, cell in zip(reversed(list(columns.values())), reversed(cells), strict=True):
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | middle | Qt.TextFlag.TextDontClip, cell)
        name_right = room.right() - metrics.horizontalAdvance(cell) - 0.4 * height
        room.setRight(room.right() - metrics.horizontalAdvance(widest) - 0.2 * height)
    room.setRight(name_right)
    painter.drawText(room, middle, metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(room.width())))


def fisher_cells(one: FisherStatistics) -> list[str]:
    """The count, the mean plane, κ and α95."""
    cone = "–" if np.isnan(one.cone_deg) else f"{one.cone_deg:.1f}°"
    plane = plane_text(one.dip_deg, one.azimuth_deg)
    return [f"{one.count:,}", plane, _kappa_text(one.kappa), cone]


def _kappa_text(kappa: float) -> str:
    if np.isnan(kappa):
        return "–"
    return ">999" if kappa > 999 else f"{kappa:.0f}"


def _spacing_text(spacing_m: float, unit: str) -> str:
    spacing = in_unit(spacing_m, unit)
    if np.isnan(spacing):
        return "–"
    if spacing < 0.1:
        return f"{spacing:.3f} {unit}"
    return f"{spacing:.2f} {unit}" if spacing < 10 else f"{spacing:.1f} {unit}"
