"""Figures of the window's structure panel, on a page."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.figures.figure import StructureFigure
from dipline.plotting.figures.scope import FigureScope, Switches
from dipline.plotting.figures.section_figure import has_section, section_figure
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.paper import MM
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.text import SMALL

_SECTION_MM = 95
_LEAST_SHARE = 0.72
_MESSAGE_MM = 22


def figure_scope(scope: ReportScope) -> FigureScope:
    """The interpretation at the report's depths, as it lies."""
    is_part = scope.from_m is not None or scope.to_m is not None
    return FigureScope(scope.well, Switches(in_view=is_part), scope.logged_span_m, remove_dip=False)


def write_figure(flow: Flow, heading: str, figure: StructureFigure, height_mm: float) -> None:
    """Add a figure across the page. It shrinks a little rather than leave the rest of a page empty."""
    if isinstance(figure.plot, str):
        height_mm = _MESSAGE_MM
    least_mm = _LEAST_SHARE * height_mm
    flow.heading(heading, keep_mm=least_mm)

    def draw(painter: QPainter, box: QRectF) -> None:
        SMALL.give_to(painter)
        figure.draw(painter, box, PAPER)

    flow.drawing(max(min(height_mm * MM, flow.room_px), least_mm * MM), draw)
    flow.space(GAP_PX)


def write_section(flow: Flow, scope: ReportScope) -> None:
    """Add the section along the hole, if it leans far enough to have one."""
    if has_section(scope.well):
        write_figure(flow, "Section", section_figure(figure_scope(scope)), _SECTION_MM)
