"""The report's parts on structure: fracture sets, dip zones, stereonets and roses."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from dipline.geometry.orientation import north_name
from dipline.picks import Angles
from dipline.plotting.figures.drawing import draw_legend, legend_height, line_height
from dipline.plotting.figures.figure import plane_text
from dipline.plotting.figures.rose import draw_rose
from dipline.plotting.figures.series import PlaneSeries, class_series, set_series
from dipline.plotting.figures.stereonet import (
    HOLE_AMONG_APPARENT,
    Stereonet,
    draw_stereonet,
    hole_axes,
    series_contours,
)
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.paper import MM
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import table_columns
from dipline.plotting.report.text import NOTE, SMALL, SUBHEADING, TextStyle
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure import fisher, set_members, set_statistics
from dipline.structure.statistics import BLIND_DEG
from dipline.structure.zones import OUTDATED_ZONE_DEG, outdated_zones, structural_beds

_NET_MM, _LEAST_NET_MM = 76, 52
_GROUP_TITLES = {"bedding": "Bedding", "fracture": "Fractures", "": "Other planes"}
_KEY = (
    "Poles, lower hemisphere, equal area, with density contours. Cross and great circle: mean plane, with its 95 % "
    f"cone. Ringed dot: the hole. Tinted band: planes within {BLIND_DEG:.0f}° of the hole, which it seldom meets. "
    "Petals: area by count, with the count at the rim given below."
)
_SETS_KEY = "Planes are dip/dip direction. A higher κ is a tighter set. True spacing is square to the set's planes."


def write_sets(flow: Flow, scope: ReportScope, heading_style: TextStyle = SUBHEADING) -> None:
    well, sets = scope.well, scope.well.interpretation.sets
    if not sets or not well.shows_true_dips:
        return
    flow.heading(f"Fracture sets, {north_of(well)}", heading_style, keep_mm=25)
    flow.text(_SETS_KEY, NOTE)
    rows = [
        [
            statistics.fracture_set.name,
            f"{statistics.count:,}",
            plane_text(statistics.dip_deg, statistics.azimuth_deg),
            f"{statistics.kappa:,.0f}" if np.isfinite(statistics.kappa) else "–",
            f"{statistics.cone_deg:.1f}°" if np.isfinite(statistics.cone_deg) else "–",
            well.length_text(statistics.spacing_m, 3 if statistics.spacing_m < 0.1 else 2),
        ]
        for statistics in set_statistics(scope.picks, sets, scope.within(well.counted_m), well.geometry.orientation)
    ]
    flow.table(table_columns(["Set", "Fractures", "Mean plane", "Fisher κ", "95 % cone", "True spacing"]), rows, SMALL)


def write_bedding(flow: Flow, scope: ReportScope, heading_style: TextStyle = SUBHEADING) -> None:
    well, zones = scope.well, scope.well.interpretation.zones
    beds, all_beds = structural_beds(scope.picks, well.classes), structural_beds(well.interpreted, well.classes)
    if not len(beds):
        return
    flow.heading(f"Structural dip, {north_of(well)}", heading_style, keep_mm=20)
    mean = fisher(*beds.angles("true"))
    rows = [["All beds, without cross-beds", f"{len(beds):,}", plane_text(mean.dip_deg, mean.azimuth_deg)]]
    outdated = outdated_zones(all_beds, zones)
    top_m, bottom_m = scope.span_m
    for zone in zones:
        if zone.bottom_m <= top_m or zone.top_m >= bottom_m:
            continue
        name = f"Zone {well.span_text(zone.top_m, zone.bottom_m)}"
        if zone in outdated:
            name += f", given a dip over {OUTDATED_ZONE_DEG:.0f}° off its beds' mean"
        count = np.count_nonzero((all_beds.depth_m >= zone.top_m) & (all_beds.depth_m <= zone.bottom_m))
        rows.append([name, f"{count:,}", plane_text(zone.dip_deg, zone.azimuth_deg)])
    flow.table(table_columns(["Depths", "Beds", "Plane"]), rows, SMALL)


def write_stereonets(flow: Flow, scope: ReportScope) -> None:
    """Add a net and two roses for the beds, for the fractures and for any other planes."""
    well, picks, sets = scope.well, scope.picks, scope.well.interpretation.sets
    angles: Angles = "true" if well.shows_true_dips else "apparent"
    by_group = {group: class_series(picks.where(picks.group == group), well.classes, angles) for group in _GROUP_TITLES}
    if sets and angles == "true":
        by_group["fracture"] = set_series(picks, sets, set_members(picks, sets))
    if not any(by_group.values()):
        return
    flow.heading("Stereonets and roses", keep_mm=_LEAST_NET_MM + 25)
    flow.text(_KEY, NOTE)
    dips, hole = "apparent dips", HOLE_AMONG_APPARENT
    if angles == "true":
        dips, hole = f"true dips, {north_of(well)}", hole_axes(well.geometry.orientation, *scope.logged_span_m)
    for group, series in by_group.items():
        if series:
            net = Stereonet(series, angles, contours=series_contours(series), hole=hole)
            _write_plots(flow, f"{_GROUP_TITLES[group]}, {dips}", net)


def north_of(well: WellSnapshot) -> str:
    """The north that the well's true azimuths count from."""
    return north_name(well.geometry.orientation.true_azimuth_north)


def _write_plots(flow: Flow, title: str, net: Stereonet) -> None:
    """Add a stereonet with two roses to its right, over their legend. It shrinks a little to stay on the page."""
    legend_px = GAP_PX + _legend_height_px(net.series, flow.width_px)
    flow.heading(title, SUBHEADING, keep_mm=_LEAST_NET_MM + legend_px / MM)
    net_px = max(min(_NET_MM * MM, flow.room_px - legend_px), _LEAST_NET_MM * MM)

    def draw(painter: QPainter, box: QRectF) -> None:
        SMALL.give_to(painter)
        column_px = box.width() / 3.5
        draw_stereonet(painter, QRectF(box.left(), box.top(), 1.5 * column_px, net_px), net)
        rose_px = min(column_px - 4 * MM, 0.72 * net_px) + 2 * line_height(painter)
        rose = QRectF(box.left() + 1.5 * column_px, box.top() + (net_px - rose_px) / 2, column_px, rose_px)
        draw_rose(painter, rose, net.series, "dip azimuth", net.angles)
        draw_rose(painter, rose.translated(column_px, 0), net.series, "strike", net.angles)
        draw_legend(painter, box.adjusted(0, net_px + GAP_PX, 0, 0), net.series)

    flow.drawing(net_px + legend_px, draw)
    flow.space(GAP_PX)


def _legend_height_px(series: Sequence[PlaneSeries], width_px: float) -> float:
    scrap = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(scrap) as painter:
        SMALL.give_to(painter)
        return legend_height(painter, width_px, series)
