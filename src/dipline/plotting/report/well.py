"""The well, the geometry behind its dips, and how much was picked."""

from collections import Counter

import numpy as np

from dipline.formats.tables.columns import counted
from dipline.geometry import intervals
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_name
from dipline.picks import Status
from dipline.plotting.report.agreement import headline
from dipline.plotting.report.paper import CAUTION, NOTE, SUBHEADING, TITLE, Paper
from dipline.plotting.report.subject import Subject
from dipline.units import format_length, in_unit

_KEPT = (Status.ACCEPTED, Status.EDITED, Status.MANUAL)


def write_header(paper: Paper, subject: Subject) -> None:
    geometry, image = subject.geometry, subject.image
    paper.text(subject.well, TITLE)
    paper.text("Borehole image interpretation", SUBHEADING)
    if subject.synthetic:
        paper.text(
            "This well is synthetic: its image was simulated, and every figure here describes the simulation.", CAUTION
        )
    paper.text(_in_brief(subject))
    paper.text(headline(subject))
    paper.heading("Well and log")
    shown = "The log was not found, so this report has no image."
    if image is not None:
        kind = "" if image.log.kind == "other" else f"{image.log.kind}, "
        shown = f"{image.log.name}: {kind}{image.log.columns} columns, high values {image.log.high_is}"
        if others := [each.label for each in subject.project.interpretation.images if each.id != subject.image_id]:
            shown += f". Picks made on {', '.join(others)} are drawn on it as the same planes."
    ends_m = geometry.top_m, geometry.bottom_m
    tvd_m = geometry.orientation.tvd_m(np.linspace(*ends_m, 2001))
    tvd_m = tvd_m[np.isfinite(tvd_m)]
    no_tvd = "Not known: it needs a vertical hole, or a survey that starts at the surface or is tied in."
    paper.facts(
        [
            ("Image", shown),
            ("Measured depth", f"{subject.span_text(*ends_m)}, a row every {geometry.step_m * 1000:.4g} mm"),
            ("True vertical depth", subject.span_text(tvd_m.min(), tvd_m.max()) if len(tvd_m) else no_tvd),
            ("Diameter", _diameter_text(geometry)),
            ("Image azimuth", _azimuth_text(geometry)),
            ("Hole direction", _direction_text(geometry)),
            ("Dips", _dips_text(subject)),
        ]
    )


def write_counts(paper: Paper, subject: Subject) -> None:
    session, picks, density = subject.session, subject.interpretation, subject.density
    paper.heading("Interpretation")
    rows = []
    for known in session.classes:
        if len(status := picks.status[picks.class_name == known.name]):
            counts = [f"{(status == kept).sum():,}" for kept in _KEPT]
            rows.append([known.name, known.group or "–", *counts, f"{len(status):,}"])
    rows.append(["All classes", "", *(f"{(picks.status == kept).sum():,}" for kept in _KEPT), f"{len(picks):,}"])
    paper.table(["Class", "Group", "Accepted", "Edited", "By hand", "Total"], [3, 1.4, 1, 1, 1, 1], rows, words=2)
    rejected, thinned = ((session.placed.picks.status == status).sum() for status in (Status.REJECTED, Status.THINNED))
    left_out = f"{rejected:,} rejected, {thinned:,} thinned out, {len(subject.undecided):,} proposals with no verdict"
    facts = [("Left out", left_out), ("Poor image", subject.length_text(intervals.length_m(session.placed.poor_m)))]
    if hidden_m := intervals.length_m(subject.session.placed.hidden_m):
        facts.append(("Blind, not finished", f"{subject.length_text(hidden_m)}, whose proposals stay hidden"))
    if session.wall_features:
        breakouts = sum(mark.kind == "breakout" for mark in session.wall_features)
        facts.append(
            (
                "Drilling damage",
                f"Breakouts: {breakouts:,}. Induced fractures: {len(session.wall_features) - breakouts:,}.",
            )
        )
    mean = "Not known: no interval is reviewed."
    if length := in_unit(intervals.length_m(density.spans_m), unit := subject.geometry.depth_unit):
        mean = (
            f"{len(density.depth_m) / length:.2f} per {unit} as counted (P10), "
            f"{density.weights.sum() / length:.2f} per {unit} Terzaghi-corrected, "
            f"from {len(density.depth_m):,} in {length:.2f} {unit} reviewed"
        )
    paper.facts([*facts, ("Fracture density", mean)])
    if flags := Counter(picks.flag[picks.flag != ""]):
        listed = "; ".join(f"{count:,} “{flag}”" for flag, count in flags.items())
        paper.text(f"Flagged picks: {listed}.", NOTE)


def _in_brief(subject: Subject) -> str:
    geometry, picks = subject.geometry, subject.interpretation
    logged_m, reviewed_m = geometry.rows * geometry.step_m, intervals.length_m(subject.density.spans_m)
    beds, fractures = (int((picks.group == group).sum()) for group in ("bedding", "fracture"))
    return (
        f"Of {subject.length_text(logged_m, 1)} of image, {subject.length_text(reviewed_m, 1)} "
        f"({np.floor(100 * reviewed_m / logged_m + 0.05):.0f} %) has been reviewed. The interpretation holds "
        f"{counted(len(picks), 'plane')}, among them {counted(beds, 'bed')} and {counted(fractures, 'fracture')}."
    )


def _diameter_text(geometry: LogGeometry) -> str:
    hole = geometry.hole
    size, reach, imaged = (
        f"{format_length(length_m, 'mm', 1)} ({format_length(length_m, 'in', 2)})"
        for length_m in (hole.diameter_m, hole.investigation_m, hole.imaged_diameter_m)
    )
    deeper = f", depth of investigation {reach}, imaged {imaged}" if hole.investigation_m else ", imaged at the wall"
    sentences = [f"Hole {size}{deeper}."]
    if hole.bit_sizes is not None:
        largest_m = float(np.nanmax(hole.bit_sizes.diameter_m))
        sentences.append(f"The bit size changes with depth, up to {format_length(largest_m, 'in', 2)}.")
    if hole.caliper is not None:
        sentences.append("Each pick takes its own from the caliper.")
    return " ".join(sentences)


def _azimuth_text(geometry: LogGeometry) -> str:
    orientation = geometry.orientation
    zero = {
        "north": north_name(orientation.north),
        "high-side": "high side",
        None: "a direction that was not given",
    }
    parts = [f"From {zero[orientation.oriented_to]}"]
    if orientation.oriented_to == "north":
        parts += [f"north {orientation.north_rule} across the hole"] * (orientation.north_rule is not None)
        parts += [] if orientation.declination_deg is None else [f"declination {orientation.declination_deg:+g}°"]
    parts += [f"offset {geometry.azimuth_offset_deg:g}°"] * bool(geometry.azimuth_offset_deg)
    return ", ".join([*parts, f"columns stored {'anti' * geometry.anticlockwise}clockwise"])


def _direction_text(geometry: LogGeometry) -> str:
    orientation = geometry.orientation
    if orientation.vertical or orientation.survey is None:
        return "Stated to be vertical" if orientation.vertical else "Not given"
    inclination_deg, azimuth_deg = orientation.hole_direction(np.linspace(geometry.top_m, geometry.bottom_m, 2001))
    if not (known := np.isfinite(inclination_deg)).any():
        return "The survey does not reach the image"
    spread = " to ".join(dict.fromkeys(f"{end:.1f}°" for end in np.percentile(inclination_deg[known], [0, 100])))
    heading = " at the top to ".join(
        dict.fromkeys(f"{end % 360:03.0f}°" for end in azimuth_deg[known][[0, -1]].round())
    )
    toward = f", toward {heading}" if inclination_deg[known].max() >= 1 else ""
    text = f"{'Straight' if orientation.survey.is_straight else 'Surveyed'}: {spread} from vertical{toward}"
    return text if known.all() else f"{text}. The survey covers only part of the image."


def _dips_text(subject: Subject) -> str:
    if lacks := subject.geometry.orientation.lacks:
        return f"Apparent, measured from the hole. True dips need {lacks}."
    if not subject.true_dips:
        return "Apparent, measured from the hole: no pick has a true dip."
    unknown = np.isnan(subject.interpretation.true_dip_deg).sum()
    text = f"True, as dip/dip azimuth from {north_name(subject.geometry.orientation.true_azimuth_north)}."
    return f"{text} Picks with no true dip, left out of the plots: {unknown:,}." if unknown else text
