"""The table of figures by interval."""

from typing import NamedTuple

import numpy as np

from dipline.layout.report_options import ReportOptions
from dipline.plotting.depth_scale import round_step
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import FilledColumn, TableColumn, number_cells
from dipline.plotting.report.text import SMALL
from dipline.progress import Progress
from dipline.structure.interval_figures import IntervalFigures, interval_edges_m
from dipline.structure.statistics import TERZAGHI_CAP_DEG
from dipline.units import in_unit

_HEADING = "Figures by interval"
_USUAL_ROWS = 50


class _Figure(NamedTuple):
    """A column of `IntervalFigures`. `power` is that of length in its unit, and `{unit}` in `title` is the log's."""

    name: str
    title: str
    decimals: int
    power: int = 0


_DEPTHS = (
    _Figure("top_m", "Top ({unit})", 2, 1),
    _Figure("bottom_m", "Bottom ({unit})", 2, 1),
    _Figure("reviewed_m", "Reviewed ({unit})", 2, 1),
)
_GROUPS = {
    "rqd": (
        _Figure("rqd_percent", "RQD (%)", 0),
        _Figure("open_fractures", "Open fractures", 0),
        _Figure("frequency_per_m", "Frequency (per\u00a0{unit})", 1, -1),
        _Figure("least_spacing_m", "Least spacing ({unit})", 2, 1),
        _Figure("mean_spacing_m", "Mean spacing ({unit})", 2, 1),
        _Figure("modal_spacing_m", "Modal spacing ({unit})", 2, 1),
        _Figure("greatest_spacing_m", "Greatest spacing ({unit})", 2, 1),
        _Figure("crushed_m", "Crushed ({unit})", 2, 1),
    ),
    "intensity": (
        _Figure("fractures", "All fractures", 0),
        _Figure("p10_per_m", "P10 (per\u00a0{unit})", 2, -1),
        _Figure("p10_corrected_per_m", "P10c (per\u00a0{unit})", 2, -1),
        _Figure("p21_per_m", "P21 (per\u00a0{unit})", 2, -1),
        _Figure("p32_per_m", "P32 (per\u00a0{unit})", 2, -1),
    ),
    "thickness": (_Figure("tst_m", "TST ({unit})", 2, 1),),
}
_KEYS = {
    "rqd": (
        "RQD",
        "Televiewer RQD, usually above that of core; healed fractures excluded. Spacings are along the hole; "
        "the modal one is the mean of the commonest spacing class.",
    ),
    "intensity": (
        "P10, P21, P32",
        "Count per length (P10c: Terzaghi-corrected), trace per area, area per volume. "
        f"Apparent dips are capped at {TERZAGHI_CAP_DEG:.0f}°, so fractures along the hole count for too little.",
    ),
    "thickness": ("TST", "True stratigraphic thickness; negative where the hole cuts up section."),
}


def write_intervals(flow: Flow, scope: ReportScope, options: ReportOptions, progress: Progress) -> None:
    """Add a row for each interval that reaches into the report's depths and has been reviewed, in whole or part."""
    well, (top_m, bottom_m) = scope.well, scope.logged_span_m
    per_m = in_unit(1.0, well.geometry.depth_unit)
    length_m = options.intervals_m or round_step(max(bottom_m - top_m, _USUAL_ROWS) * per_m / _USUAL_ROWS) / per_m
    figures = IntervalFigures(well.interpreted_well, interval_edges_m(top_m, bottom_m, length_m))
    reviewed = figures.reviewed_m > 0
    if not reviewed.any():
        flow.heading(_HEADING, keep_mm=5)
        flow.text("None: they are given for reviewed depths only.", SMALL)
        return

    def column(figure: _Figure) -> FilledColumn:
        values = getattr(figures, figure.name)[reviewed] * per_m**figure.power
        title = figure.title.format(unit=well.geometry.depth_unit)
        return TableColumn(title, True), number_cells(values, figure.decimals)

    has_crushed = bool(np.nansum(figures.crushed_m))
    columns, key = [column(figure) for figure in _DEPTHS], []
    for group in (name for name in _GROUPS if name in options.figures):
        own = [column(figure) for figure in _GROUPS[group] if figure.name != "crushed_m" or has_crushed]
        if any(any(cells) for _, cells in own):
            columns += own
            key.append(_KEYS[group])
    if has_crushed and key:
        key.append(("Crushed", "Its RQD is 0. Counts and rates leave out its length and its fractures."))
    if not np.all(reviewed):
        key.append(("Reviewed", "Figures are of reviewed depths. An interval with none is left out."))
    flow.keyed_table(_HEADING, key, columns, progress)
