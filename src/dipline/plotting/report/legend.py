"""The legend of a composite log: a few lines for each track that has colours to explain."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.page import Draw
from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import FINE, TextStyle, draw_label, one_line
from dipline.plotting.tracks.painter import LegendLine

LEGEND_LINE_PX = 3.7 * MM
_TITLE = TextStyle(FINE.points, colour=PAPER.quiet)
_SAMPLE_PX, _GAP_PX = 7 * MM, 3 * MM


class _LegendRow(NamedTuple):
    """Some of a line's entries: where each starts, by its number in the line. Only its first row has the title."""

    line: LegendLine
    title: str
    lefts_px: dict[int, float]


def legend_rows(lines: Sequence[LegendLine], width_px: float) -> list[Draw]:
    """What draws each row of the legend, which is LEGEND_LINE_PX high. Entries that do not fit go on the next row."""
    metrics = FINE.metrics()
    titles_px = max((metrics.horizontalAdvance(one_line(line.title)) for line in lines), default=0)
    indent_px = min(titles_px + _GAP_PX, 0.4 * width_px)
    rows = []
    for line in lines:
        rows.append(_LegendRow(line, line.title, {}))
        left_px = indent_px
        for number, (name, _) in enumerate(line.entries):
            entry_px = _SAMPLE_PX + MM + metrics.horizontalAdvance(one_line(name))
            if left_px + entry_px > width_px and left_px > indent_px:
                rows.append(_LegendRow(line, "", {}))
                left_px = indent_px
            rows[-1].lefts_px[number] = left_px
            left_px += entry_px + _GAP_PX
    return [partial(_draw_row, row, indent_px) for row in rows]


def write_legend(flow: Flow, rows: Sequence[Draw]) -> None:
    for draw in rows:
        flow.drawing(LEGEND_LINE_PX, draw)


def _draw_row(row: _LegendRow, indent_px: float, painter: QPainter, box: QRectF) -> None:
    draw_label(painter, QRectF(box.left(), box.top(), indent_px - MM, box.height()), row.title, _TITLE)
    for number, left_px in row.lefts_px.items():
        sample = QRectF(box.left() + left_px, box.center().y() - 1.4 * MM, _SAMPLE_PX, 2.8 * MM)
        row.line.draw_sample(painter, sample, number)
        draw_label(painter, box.adjusted(left_px + _SAMPLE_PX + MM, 0, 1, 0), row.line.entries[number][0], FINE)
