"""The legend of a composite log: what each track's colours, lines and symbols mean."""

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
_SAMPLE_PX, _GAP_PX, _GROUP_GAP_PX = 7 * MM, 2.5 * MM, 4 * MM


class _Placed(NamedTuple):
    """One of a line's entries by its number, or its title if that is None."""

    left_px: float
    line: LegendLine
    number: int | None


def legend_rows(lines: Sequence[LegendLine], width_px: float) -> list[Draw]:
    """What draws each row of the legend, which is LEGEND_LINE_PX high. Short lines share a row, and long ones wrap."""
    metrics = FINE.metrics()
    rows: list[list[_Placed]] = []
    left_px = width_px
    for line in lines:
        title_px = metrics.horizontalAdvance(one_line(line.title)) + _GAP_PX
        entries_px = [_SAMPLE_PX + MM + metrics.horizontalAdvance(one_line(name)) for name, _ in line.entries]
        if left_px + title_px + sum(entries_px) + _GAP_PX * (len(entries_px) - 1) > width_px:
            rows.append([])
            left_px = 0
        rows[-1].append(_Placed(left_px, line, None))
        left_px += title_px
        for number, entry_px in enumerate(entries_px):
            if left_px + entry_px > width_px:
                rows.append([])
                left_px = min(title_px, width_px / 4)
            rows[-1].append(_Placed(left_px, line, number))
            left_px += entry_px + _GAP_PX
        left_px += _GROUP_GAP_PX
    return [partial(_draw_row, row) for row in rows]


def write_legend(flow: Flow, rows: Sequence[Draw]) -> None:
    for draw in rows:
        flow.drawing(LEGEND_LINE_PX, draw)


def _draw_row(row: Sequence[_Placed], painter: QPainter, box: QRectF) -> None:
    for left_px, line, number in row:
        rest = box.adjusted(left_px, 0, 1, 0)
        if number is None:
            draw_label(painter, rest, line.title, _TITLE)
        else:
            line.draw_sample(painter, QRectF(rest.left(), rest.center().y() - 1.4 * MM, _SAMPLE_PX, 2.8 * MM), number)
            draw_label(painter, rest.adjusted(_SAMPLE_PX + MM, 0, 0, 0), line.entries[number][0], FINE)
