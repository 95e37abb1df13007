"""The report's first page: the well, the geometry behind its dips, and how much was picked."""

from collections import Counter

import numpy as np

from dipline.formats.tables.columns import counted
from dipline.geometry import intervals
from dipline.geometry.arrays import Bools
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import north_name
from dipline.picks import Origin, Picks, Status
from dipline.plotting.report.agreement import headline
from dipline.plotting.report.pages import CAUTION, NOTE, SUBHEADING, TITLE
from dipline.plotting.report.summary import Summary
from dipline.plotting.snapshot import WellSnapshot
from dipline.units import format_length, in_unit

_SURVEY_SAMPLES = 2001
_KIND_NOTES = {
    "In bulk": "In bulk: proposals accepted a page, a trend or a selection at a time.",
    "Model aided": "Model aided: placed by the interpreter, on a plane that the model gave.",
    "Adopted": "Adopted: taken from a reference.",
}


def write_header(summary: Summary, well: WellSnapshot) -> None:
    geometry = well.geometry
    summary.text(well.name, TITLE)
    summary.text("Borehole image interpretation", SUBHEADING)
    if well.image.synthetic:
        summary.text(
            "This well is synthetic: its image was simulated, and every figure here describes the simulation.", CAUTION
        )
    summary.text(_in_brief(well))
    if scores := headline(well):
        summary.text(scores)
    summary.heading("Well and log")
    depths = well.span_text(geometry.top_m, geometry.bottom_m)
    summary.facts(
        [
            ("Image", _image_text(well)),
            ("Measured depth", f"{depths}, a row every {geometry.step_m * 1000:.4g} mm"),
            ("True vertical depth", _tvd_text(well)),
            ("Diameter", _diameter_text(geometry)),
            ("Image azimuth", _azimuth_text(geometry)),
            ("Hole direction", _direction_text(geometry)),
            ("Dips", _dips_text(well)),
        ]
    )


def write_counts(summary: Summary, well: WellSnapshot) -> None:
    picks, placed = well.interpreted, well.placed
    summary.heading("Interpretation")
    kinds, rows = _kinds(picks), []
    for pick_class in well.classes:
        of_class = picks.class_name == pick_class.name
        if of_class.any():
            rows.append([pick_class.name, pick_class.group or "–", *_count_cells(kinds, of_class)])
    rows.append(["All classes", "", *_count_cells(kinds, np.ones(len(picks), bool))])
    titles = ["Class", "Group", *(title for title, _ in kinds), "Total"]
    summary.table(titles, [2.6, 1.2, *[1.3] * len(kinds), 0.9], rows, text_columns=2)
    if notes := [_KIND_NOTES[title] for title, _ in kinds if title in _KIND_NOTES]:
        summary.text(" ".join(notes), NOTE)

    rejected = np.count_nonzero(placed.picks.status == Status.REJECTED)
    thinned = np.count_nonzero(placed.picks.status == Status.THINNED)
    left_out = f"{rejected:,} rejected, {thinned:,} thinned out, {len(placed.undecided):,} proposals with no verdict"
    facts = [("Left out", left_out), ("Poor image", well.length_text(intervals.length_m(placed.poor_m)))]
    if hidden_m := intervals.length_m(placed.unfinished_blind_m):
        facts.append(("Blind, not finished", f"{well.length_text(hidden_m)}, whose proposals stay hidden"))
    if well.wall_features:
        breakouts = sum(feature.kind == "breakout" for feature in well.wall_features)
        induced = len(well.wall_features) - breakouts
        facts.append(("Drilling damage", f"Breakouts: {breakouts:,}. Induced fractures: {induced:,}."))
    facts.append(("Fracture density", _density_text(well)))
    summary.facts(facts)
    if flags := Counter(picks.flag[picks.flag != ""]):
        listed = "; ".join(f"{count:,} “{flag}”" for flag, count in flags.items())
        summary.text(f"Flagged picks: {listed}.", NOTE)


def _kinds(picks: Picks) -> list[tuple[str, Bools]]:
    """The title and the rows of each way that picks came to be. The rarer ways are left out if no pick came so."""
    accepted, manual = picks.status == Status.ACCEPTED, picks.status == Status.MANUAL
    in_bulk = accepted & (picks.origin == Origin.ACCEPTED_IN_BULK)
    aided = manual & (picks.origin == Origin.MODEL_AIDED)
    adopted = manual & (picks.origin == Origin.ADOPTED)
    kinds = [
        ("Accepted", accepted & ~in_bulk),
        ("In bulk", in_bulk),
        ("Edited", picks.status == Status.EDITED),
        ("Model aided", aided),
        ("By hand", manual & ~aided & ~adopted),
        ("Adopted", adopted),
    ]
    return [(title, rows) for title, rows in kinds if title not in _KIND_NOTES or rows.any()]


def _count_cells(kinds: list[tuple[str, Bools]], among: Bools) -> list[str]:
    """How many of some rows are of each kind, and the total."""
    counts = [np.count_nonzero(rows & among) for _, rows in kinds]
    return [f"{count:,}" for count in (*counts, np.count_nonzero(among))]


def _in_brief(well: WellSnapshot) -> str:
    picks = well.interpreted
    logged_m = well.geometry.rows * well.geometry.step_m
    reviewed_m = intervals.length_m(well.reviewed_m)
    # Rounded down, so that 100 % means all of it, give or take the half rows at the ends.
    percent = np.floor(100 * reviewed_m / logged_m + 0.05)
    beds = counted(int(np.count_nonzero(picks.group == "bedding")), "bed")
    fractures = counted(int(np.count_nonzero(picks.group == "fracture")), "fracture")
    return (
        f"Of {well.length_text(logged_m, 1)} of image, {well.length_text(reviewed_m, 1)} ({percent:.0f} %) has been "
        f"reviewed. The interpretation holds {counted(len(picks), 'plane')}, among them {beds} and {fractures}."
    )


def _image_text(well: WellSnapshot) -> str:
    if well.image.id not in well.open_images:
        return "The log was not found, so this report has no image."
    log = well.open_images[well.image.id].log
    kind = "" if log.kind == "other" else f"{log.kind}, "
    text = f"{log.name}: {kind}{log.columns} columns, high values {log.high_is}"
    if well.image.steps:
        text += f". Processing: {'; '.join(step.title.lower() for step in well.image.steps)}"
    if others := [image.label for image in well.interpretation.images if image.id != well.image.id]:
        text += f". Picks made on {', '.join(others)} are drawn on it as the same planes."
    return text


def _tvd_text(well: WellSnapshot) -> str:
    geometry = well.geometry
    tvd_m = geometry.orientation.tvd_m(np.linspace(geometry.top_m, geometry.bottom_m, _SURVEY_SAMPLES))
    if not np.isfinite(tvd_m).any():
        return "Not known: it needs a vertical hole, or a survey that starts at the surface or is tied in."
    return well.span_text(np.nanmin(tvd_m), np.nanmax(tvd_m))


def _density_text(well: WellSnapshot) -> str:
    density, unit = well.density, well.geometry.depth_unit
    length = in_unit(intervals.length_m(density.spans_m), unit)
    if not length:
        return "Not known: no interval is reviewed."
    count = len(density.depth_m)
    return (
        f"{count / length:.2f} per {unit} as counted (P10), {density.weights.sum() / length:.2f} per {unit} "
        f"Terzaghi-corrected, from {count:,} in {length:.2f} {unit} reviewed"
    )


def _diameter_text(geometry: LogGeometry) -> str:
    hole = geometry.hole
    text = f"Hole {_mm_and_inches(hole.diameter_m)}, "
    if hole.investigation_m:
        investigation, imaged = _mm_and_inches(hole.investigation_m), _mm_and_inches(hole.imaged_diameter_m)
        text += f"depth of investigation {investigation}, imaged {imaged}."
    else:
        text += "imaged at the wall."
    if hole.bit_sizes is not None:
        largest_m = float(np.nanmax(hole.bit_sizes.diameter_m))
        text += f" The bit size changes with depth, up to {format_length(largest_m, 'in', 2)}."
    if hole.caliper is not None:
        text += " Each pick takes its own from the caliper."
    return text


def _mm_and_inches(length_m: float) -> str:
    return f"{format_length(length_m, 'mm', 1)} ({format_length(length_m, 'in', 2)})"


def _azimuth_text(geometry: LogGeometry) -> str:
    orientation = geometry.orientation
    zeros = {"north": north_name(orientation.north), "high-side": "high side", None: "a direction that was not given"}
    parts = [f"From {zeros[orientation.oriented_to]}"]
    if orientation.oriented_to == "north" and orientation.north_rule is not None:
        parts.append(f"north {orientation.north_rule} across the hole")
    if orientation.oriented_to == "north" and orientation.declination_deg is not None:
        parts.append(f"declination {orientation.declination_deg:+g}°")
    if geometry.azimuth_offset_deg:
        parts.append(f"offset {geometry.azimuth_offset_deg:g}°")
    parts.append("columns stored anticlockwise" if geometry.anticlockwise else "columns stored clockwise")
    return ", ".join(parts)


def _direction_text(geometry: LogGeometry) -> str:
    orientation = geometry.orientation
    if orientation.vertical:
        return "Stated to be vertical"
    if orientation.survey is None:
        return "Not given"
    depth_m = np.linspace(geometry.top_m, geometry.bottom_m, _SURVEY_SAMPLES)
    inclination_deg, azimuth_deg = orientation.hole_direction(depth_m)
    known = np.isfinite(inclination_deg)
    if not known.any():
        return "The survey does not reach the image"
    least_deg, most_deg = np.nanmin(inclination_deg), np.nanmax(inclination_deg)
    kind = "Straight" if orientation.survey.is_straight else "Surveyed"
    text = f"{kind}: {_range_text(f'{least_deg:.1f}°', 'to', f'{most_deg:.1f}°')} from vertical"
    if most_deg >= 1:
        at_top, at_bottom = (f"{round(end_deg) % 360:03d}°" for end_deg in azimuth_deg[known][[0, -1]])
        text += f", toward {_range_text(at_top, 'at the top to', at_bottom)}"
    return text if known.all() else f"{text}. The survey covers only part of the image."


def _range_text(first: str, joint: str, last: str) -> str:
    """Both ends of a range, or just one if they read the same."""
    return first if first == last else f"{first} {joint} {last}"


def _dips_text(well: WellSnapshot) -> str:
    orientation = well.geometry.orientation
    if orientation.lacks:
        return f"Apparent, measured from the hole. True dips need {orientation.lacks}."
    if not well.shows_true_dips:
        return "Apparent, measured from the hole: no pick has a true dip."
    text = f"True, as dip/dip azimuth from {north_name(orientation.true_azimuth_north)}."
    if unknown := np.isnan(well.interpreted.true_dip_deg).sum():
        text += f" Picks with no true dip, left out of the plots: {unknown:,}."
    return text
