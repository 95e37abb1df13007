"""Stereonets and roses, with the fracture sets, dip zones and stress direction."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from dipline.geometry.orientation import north_name
from dipline.picks import Angles
from dipline.plotting.figures import (
    PlaneSeries,
    Stereonet,
    class_series,
    draw_legend,
    draw_rose,
    draw_stereonet,
    hole_axes,
    series_contours,
    set_series,
)
from dipline.plotting.figures.drawing import legend_places
from dipline.plotting.figures.figure import plane_text
from dipline.plotting.figures.stereonet import BLIND_DEG
from dipline.plotting.report.paper import MM, NOTE, SMALL, SUBHEADING, Paper
from dipline.plotting.report.subject import Subject
from dipline.structure import fisher, set_members, set_statistics, stress_summary
from dipline.structure.zones import OUTDATED_ZONE_DEG, outdated_zones, structural_beds

_NET_MM = 76
_HOLE_ALONG_AXIS = np.array([[0.0, 0.0, 1.0]])


def write_structure(paper: Paper, subject: Subject) -> None:
    _write_sets(paper, subject)
    _write_bedding(paper, subject)
    _write_stress(paper, subject)
    work, picks = subject.project.interpretation, subject.interpretation
    angles: Angles = "true" if subject.true_dips else "apparent"
    plotted = {
        title: class_series(picks[picks.group == group], subject.session.classes, angles)
        for title, group in (("Bedding", "bedding"), ("Fractures", "fracture"), ("Other planes", ""))
    }
    if work.sets and subject.true_dips:
        plotted["Fractures"] = set_series(picks, work.sets, set_members(picks, work.sets))
    if not any(plotted.values()):
        return
    paper.heading("Stereonets and roses", keep_mm=_NET_MM + 35)
    paper.text(
        "Poles of the interpretation, on the lower hemisphere in equal area, with density contours. A cross and a "
        "great circle mark a mean plane. The ringed dot is the hole; planes in the tinted band lie within "
        f"{BLIND_DEG:.0f}° of it and are seldom met. The area of a petal shows its count.",
        NOTE,
    )
    dips = f"true dips, {_north(subject)}" if subject.true_dips else "apparent dips"
    for title, series in plotted.items():
        if series:
            paper.heading(f"{title}, {dips}", SUBHEADING, keep_mm=_NET_MM + 5)
            _draw_plots(paper, subject, series, angles)


def _north(subject: Subject) -> str:
    return north_name(subject.geometry.orientation.true_azimuth_north)


def _draw_plots(paper: Paper, subject: Subject, series: Sequence[PlaneSeries], angles: Angles) -> None:
    geometry, box = subject.geometry, paper.block(_NET_MM * MM)
    hole = hole_axes(geometry.orientation, geometry.top_m, geometry.bottom_m) if angles == "true" else _HOLE_ALONG_AXIS
    line_px = paper.use(SMALL).height()
    net = Stereonet(series, angles, contours=series_contours(series), hole=hole)
    draw_stereonet(paper.painter, QRectF(box.left(), box.top(), box.height(), box.height()), net)
    width_px = (box.width() - box.height() - 4 * MM) / 2
    rose = QRectF(box.right() - 2 * width_px, box.top() + 8 * MM, width_px, width_px + 2 * line_px)
    draw_rose(paper.painter, rose, series, "dip azimuth", angles)
    draw_rose(paper.painter, rose.translated(width_px, 0), series, "strike", angles)
    legend = paper.block(legend_places(paper.painter, box.width(), series)[-1][1] + line_px)
    paper.use(SMALL)
    draw_legend(paper.painter, legend, series)


def _write_sets(paper: Paper, subject: Subject) -> None:
    sets = subject.project.interpretation.sets
    if not sets or not subject.true_dips:
        return
    paper.heading(f"Fracture sets, {_north(subject)}", SUBHEADING)
    rows = [
        [
            found.fracture_set.name,
            f"{found.count:,}",
            plane_text(found.dip_deg, found.azimuth_deg),
            _number_text(found.kappa, "{:,.0f}"),
            _number_text(found.cone_deg, "{:.1f}°"),
            subject.length_text(found.spacing_m),
        ]
        for found in set_statistics(subject.interpretation, sets, subject.density.spans_m, subject.geometry.orientation)
    ]
    paper.table(
        ["Set", "Fractures", "Mean plane", "Fisher κ", "95 % cone", "True spacing"], [3, 1, 1.2, 1, 1, 1.2], rows
    )


def _write_bedding(paper: Paper, subject: Subject) -> None:
    beds, zones = structural_beds(subject.interpretation), subject.project.interpretation.zones
    if not len(beds):
        return
    paper.heading(f"Structural dip, {_north(subject)}", SUBHEADING)
    mean = fisher(*beds.angles("true"))
    rows = [["All beds, without cross-beds", f"{len(beds):,}", plane_text(mean.dip_deg, mean.azimuth_deg)]]
    adrift = outdated_zones(beds, zones)
    for zone in zones:
        count = ((beds.depth_m >= zone.top_m) & (beds.depth_m <= zone.bottom_m)).sum()
        plane = plane_text(zone.dip_deg, zone.azimuth_deg)
        caution = f", given a dip over {OUTDATED_ZONE_DEG:.0f}° off its beds' mean" * (zone in adrift)
        rows.append([f"Zone {subject.span_text(zone.top_m, zone.bottom_m)}{caution}", f"{count:,}", plane])
    paper.table(["Depths", "Beds", "Plane"], [6.2, 1, 1.2], rows)


def _write_stress(paper: Paper, subject: Subject) -> None:
    if not (marks := subject.session.wall_features):
        return
    paper.heading("Stress direction", SUBHEADING, keep_mm=5)
    stress = stress_summary(marks, subject.geometry.orientation)
    text = stress.problem
    if (axis := stress.shmax) is not None:
        text = (
            f"The greatest horizontal stress trends {round(axis.azimuth_deg) % 180:03d}° ± {axis.spread_deg:.0f}° "
            f"from {_north(subject)} (length-weighted mean and standard deviation). "
            f"Marks: {axis.count:,}, over {subject.length_text(axis.length_m)}."
        )
    paper.text(" ".join([text, *(f"Left out, {reason}: {count:,}." for reason, count in stress.left_out.items())]))


def _number_text(value: float, layout: str) -> str:
    return layout.format(value) if np.isfinite(value) else "–"
