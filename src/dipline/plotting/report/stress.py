"""The report's part on breakouts, induced fractures and the direction of stress."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.figures.figure import StructureFigure
from dipline.plotting.figures.scope import FigureScope, Switches
from dipline.plotting.figures.stress_figure import axis_text, rank_sentences, stress_figure
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.geology import north_of
from dipline.plotting.report.geometry_text import image_zero_text
from dipline.plotting.report.paper import MM
from dipline.plotting.report.rows import TableColumn, azimuth_cells, number_cells
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.text import FINE, NOTE, SMALL, SUBHEADING
from dipline.structure import StressSummary, stress_summary
from dipline.units import in_unit

_FIGURE_MM = 78


def write_stress_in_words(flow: Flow, scope: ReportScope) -> None:
    if not scope.wall_features:
        return
    well, stress = scope.well, _stress(scope)
    flow.heading("Stress direction", SUBHEADING, keep_mm=5)
    text = stress.problem
    if (axis := stress.shmax) is not None:
        text = (
            f"The greatest horizontal stress trends {axis_text(axis)} from {north_of(well)} (length-weighted mean and "
            f"standard deviation). Marks: {axis.count:,}, over {well.length_text(axis.length_m)}."
        )
    flow.text(" ".join([text, *rank_sentences(stress, well.length_text), *_left_out(stress)]))


def write_stress(flow: Flow, scope: ReportScope) -> None:
    """Add the figure of stress direction if the marks give one, and the table of the marks."""
    if not scope.wall_features:
        return
    stress = _stress(scope)
    flow.heading("Breakouts and stress", keep_mm=_FIGURE_MM if stress.marks else 25)
    if stress.marks:
        is_part = scope.from_m is not None or scope.to_m is not None
        write_figure(
            flow, stress_figure(FigureScope(scope.well, Switches(in_view=is_part), scope.logged_span_m, False))
        )
    else:
        flow.text(" ".join([stress.problem, *_left_out(stress)]), SMALL)
    _write_marks(flow, scope)


def write_figure(flow: Flow, figure: StructureFigure, height_mm: float = _FIGURE_MM) -> None:
    """Add a figure of the structure panel, across the page."""

    def draw(painter: QPainter, box: QRectF) -> None:
        SMALL.give_to(painter)
        figure.draw(painter, box, PAPER)

    flow.drawing(height_mm * MM, draw)
    flow.space(GAP_PX)


def _write_marks(flow: Flow, scope: ReportScope) -> None:
    features, unit = scope.wall_features, scope.well.geometry.depth_unit
    per_m = in_unit(1.0, unit)
    cells: dict[TableColumn, list[str]] = {
        TableColumn(f"Top ({unit})", True): number_cells([each.top_m * per_m for each in features], 2),
        TableColumn(f"Bottom ({unit})", True): number_cells([each.bottom_m * per_m for each in features], 2),
        TableColumn("Kind"): [each.kind for each in features],
        TableColumn("Azimuth (°)", True): azimuth_cells([each.azimuth_deg for each in features]),
        TableColumn("Width (°)", True): number_cells([each.width_deg for each in features], 0),
        TableColumn("Notes"): [each.note for each in features],
    }
    flow.keep(30 * MM)
    flow.text(f"Azimuths are those on the image, from {image_zero_text(scope.well.geometry)}.", NOTE)
    flow.table_by_columns(list(cells.items()), FINE)


def _stress(scope: ReportScope) -> StressSummary:
    geometry = scope.well.geometry
    return stress_summary(scope.wall_features, geometry.orientation, geometry.unoriented_m)


def _left_out(stress: StressSummary) -> list[str]:
    return [f"Left out, {reason}: {count:,}." for reason, count in stress.left_out.items()]
