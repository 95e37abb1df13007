"""The report's section on structure: fracture sets, dip zones, stress direction, stereonets and roses."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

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
from dipline.plotting.figures.stress_figure import axis_text, rank_sentences
from dipline.plotting.report.pages import BODY, MM, NOTE, SMALL, SUBHEADING
from dipline.plotting.report.summary import Summary
from dipline.plotting.snapshot import WellSnapshot
from dipline.structure import fisher, set_members, set_statistics, stress_summary
from dipline.structure.statistics import BLIND_DEG
from dipline.structure.zones import OUTDATED_ZONE_DEG, outdated_zones, structural_beds

_NET_MM = 76
_GROUP_TITLES = {"bedding": "Bedding", "fracture": "Fractures", "": "Other planes"}


def write_structure(summary: Summary, well: WellSnapshot) -> None:
    _write_sets(summary, well)
    _write_bedding(summary, well)
    _write_stress(summary, well)
    _write_stereonets(summary, well)


def _write_sets(summary: Summary, well: WellSnapshot) -> None:
    sets = well.interpretation.sets
    if not sets or not well.shows_true_dips:
        return
    summary.heading(f"Fracture sets, {_north(well)}", SUBHEADING)
    rows = [
        [
            statistics.fracture_set.name,
            f"{statistics.count:,}",
            plane_text(statistics.dip_deg, statistics.azimuth_deg),
            f"{statistics.kappa:,.0f}" if np.isfinite(statistics.kappa) else "–",
            f"{statistics.cone_deg:.1f}°" if np.isfinite(statistics.cone_deg) else "–",
            well.length_text(statistics.spacing_m),
        ]
        for statistics in set_statistics(well.interpreted, sets, well.counted_m, well.geometry.orientation)
    ]
    titles = ["Set", "Fractures", "Mean plane", "Fisher κ", "95 % cone", "True spacing"]
    summary.table(titles, [3, 1, 1.2, 1, 1, 1.2], rows)


def _write_bedding(summary: Summary, well: WellSnapshot) -> None:
    beds, zones = structural_beds(well.interpreted, well.classes), well.interpretation.zones
    if not len(beds):
        return
    summary.heading(f"Structural dip, {_north(well)}", SUBHEADING)
    mean = fisher(*beds.angles("true"))
    rows = [["All beds, without cross-beds", f"{len(beds):,}", plane_text(mean.dip_deg, mean.azimuth_deg)]]
    outdated = outdated_zones(beds, zones)
    for zone in zones:
        name = f"Zone {well.span_text(zone.top_m, zone.bottom_m)}"
        if zone in outdated:
            name += f", given a dip over {OUTDATED_ZONE_DEG:.0f}° off its beds' mean"
        count = np.count_nonzero((beds.depth_m >= zone.top_m) & (beds.depth_m <= zone.bottom_m))
        rows.append([name, f"{count:,}", plane_text(zone.dip_deg, zone.azimuth_deg)])
    summary.table(["Depths", "Beds", "Plane"], [6.2, 1, 1.2], rows)


def _write_stress(summary: Summary, well: WellSnapshot) -> None:
    if not well.wall_features:
        return
    summary.heading("Stress direction", SUBHEADING, keep_mm=5)
    stress = stress_summary(well.wall_features, well.geometry.orientation, well.geometry.unoriented_m)
    text = stress.problem
    if (axis := stress.shmax) is not None:
        text = (
            f"The greatest horizontal stress trends {axis_text(axis)} from {_north(well)} (length-weighted mean and "
            f"standard deviation). Marks: {axis.count:,}, over {well.length_text(axis.length_m)}."
        )
    text = " ".join([text, *rank_sentences(stress, well.length_text)])
    for reason, count in stress.left_out.items():
        text += f" Left out, {reason}: {count:,}."
    summary.text(text)


def _write_stereonets(summary: Summary, well: WellSnapshot) -> None:
    picks, sets = well.interpreted, well.interpretation.sets
    angles: Angles = "true" if well.shows_true_dips else "apparent"
    by_group = {group: class_series(picks.where(picks.group == group), well.classes, angles) for group in _GROUP_TITLES}
    if sets and angles == "true":
        by_group["fracture"] = set_series(picks, sets, set_members(picks, sets))
    if not any(by_group.values()):
        return
    summary.heading("Stereonets and roses", keep_mm=_NET_MM + 35)
    summary.text(
        "Poles of the interpretation, on the lower hemisphere in equal area, with density contours. A cross and a "
        "great circle mark a mean plane. The ringed dot is the hole; planes in the tinted band lie within "
        f"{BLIND_DEG:.0f}° of it and are seldom met. The area of a petal shows its count.",
        NOTE,
    )
    dips = f"true dips, {_north(well)}" if angles == "true" else "apparent dips"
    for group, series in by_group.items():
        if series:
            _write_plots(summary, f"{_GROUP_TITLES[group]}, {dips}", well, series, angles)


def _write_plots(
    summary: Summary, title: str, well: WellSnapshot, series: Sequence[PlaneSeries], angles: Angles
) -> None:
    """Add a stereonet with two roses to its right, over their legend."""
    pages, painter, geometry = summary.pages, summary.pages.painter, well.geometry
    net_px, gap_px = _NET_MM * MM, 2 * MM
    hole = HOLE_AMONG_APPARENT
    if angles == "true":
        hole = hole_axes(geometry.orientation, geometry.top_m, geometry.bottom_m)

    def draw(box: QRectF) -> None:
        pages.use(SMALL)
        net = Stereonet(series, angles, contours=series_contours(series), hole=hole)
        draw_stereonet(painter, QRectF(box.left(), box.top(), net_px, net_px), net)
        rose_px = (box.width() - net_px - 2 * gap_px) / 2
        rose = QRectF(box.right() - 2 * rose_px, box.top() + 8 * MM, rose_px, rose_px + 2 * line_height(painter))
        draw_rose(painter, rose, series, "dip azimuth", angles)
        draw_rose(painter, rose.translated(rose_px, 0), series, "strike", angles)
        draw_legend(painter, box.adjusted(0, net_px + gap_px, 0, 0), series)

    pages.use(SMALL)
    height_px = net_px + gap_px + legend_height(painter, BODY.width(), series)
    summary.heading(title, SUBHEADING, keep_mm=height_px / MM)
    summary.drawing(height_px, draw)


def _north(well: WellSnapshot) -> str:
    return north_name(well.geometry.orientation.true_azimuth_north)
