"""The report's part on breakouts, induced fractures and the direction of stress."""

from dipline.plotting.figures.stress_figure import axis_text, rank_sentences, stress_figure
from dipline.plotting.report.figures import figure_scope, write_figure
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.geology import north_of
from dipline.plotting.report.geometry_text import image_zero_text
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import TableColumn, azimuth_cells, number_cells
from dipline.plotting.report.text import SMALL, SUBHEADING
from dipline.structure import StressSummary, stress_summary
from dipline.units import in_unit

_HEADING = "Breakouts and stress"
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
    if stress.marks:
        write_figure(flow, _HEADING, stress_figure(figure_scope(scope)), _FIGURE_MM)
    else:
        flow.heading(_HEADING, keep_mm=40)
        flow.text(" ".join([stress.problem, *_left_out(stress)]), SMALL)
    _write_marks(flow, scope)


def _write_marks(flow: Flow, scope: ReportScope) -> None:
    features, unit = scope.wall_features, scope.well.geometry.depth_unit
    per_m = in_unit(1.0, unit)
    cells: dict[TableColumn, list[str]] = {
        TableColumn(f"Top ({unit})", True): number_cells([each.top_m * per_m for each in features], 2),
        TableColumn(f"Bottom ({unit})", True): number_cells([each.bottom_m * per_m for each in features], 2),
        TableColumn("Kind"): [each.kind for each in features],
        TableColumn("Azimuth (°)", True): azimuth_cells([each.azimuth_deg for each in features]),
        TableColumn("Width (°)", True): number_cells([each.width_deg for each in features], 0),
        TableColumn("Notes", notes=True): [each.note for each in features],
    }
    key = [("Azimuth", f"Of its middle, on the image, from {image_zero_text(scope.well.geometry)}.")]
    flow.keyed_table("Breakouts and induced fractures", key, list(cells.items()), heading_style=SUBHEADING)


def _stress(scope: ReportScope) -> StressSummary:
    geometry = scope.well.geometry
    return stress_summary(scope.wall_features, geometry.orientation, geometry.unoriented_m)


def _left_out(stress: StressSummary) -> list[str]:
    return [f"Left out, {reason}: {count:,}." for reason, count in stress.left_out.items()]
