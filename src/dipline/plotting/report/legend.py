"""The legend of a composite log: a few lines for each track that has colours to explain."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.page import Draw
from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import FINE, TextStyle, draw_label, one_line
from dipline.plotting.tracks.painter import LegendLine

LEGEND_LINE_PX = 3.7 * MM
_TITLE = TextStyle(FINE.points, colour=PAPER.quiet)
_SWATCH_PX, _GAP_PX = 6 * MM, 3.5 * MM

LegendEntry = tuple[str, QColor]


def legend_rows(lines: Sequence[LegendLine], width_px: float) -> list[Draw]:
    """What draws each row of the legend, which is LEGEND_LINE_PX high. Entries that do not fit go on the next row."""
    metrics = FINE.metrics()
    titles_px = max((metrics.horizontalAdvance(one_line(line.title)) for line in lines), default=0)
    indent_px = min(titles_px + _GAP_PX, 0.4 * width_px)
    rows: list[tuple[str, list[tuple[float, LegendEntry]]]] = []
    for line in lines:
        rows.append((line.title, []))
        left_px = indent_px
        for entry in line.entries:
            entry_px = _SWATCH_PX + metrics.horizontalAdvance(one_line(entry[0]))
            if left_px + entry_px > width_px and left_px > indent_px:
                rows.append(("", []))
                left_px = indent_px
            rows[-1][1].append((left_px, entry))
            left_px += entry_px + _GAP_PX
    return [partial(_draw_row, title, indent_px, entries) for title, entries in rows]


def write_legend(flow: Flow, rows: Sequence[Draw]) -> None:
    for draw in rows:
        flow.drawing(LEGEND_LINE_PX, draw)


def _draw_row(
    title: str, indent_px: float, entries: Sequence[tuple[float, LegendEntry]], painter: QPainter, box: QRectF
) -> None:
    draw_label(painter, QRectF(box.left(), box.top(), indent_px - MM, box.height()), title, _TITLE)
    for left_px, entry in entries:
        _draw_swatch(painter, QRectF(box.left() + left_px, box.center().y() - 1.2 * MM, 5 * MM, 2.4 * MM), entry)
        draw_label(painter, box.adjusted(left_px + _SWATCH_PX, 0, 1, 0), entry[0], FINE)


def _draw_swatch(painter: QPainter, box: QRectF, entry: LegendEntry) -> None:
    painter.fillRect(box, entry[1])
