"""The summary's first page: the well, the geometry behind its dips, and how much was picked."""

from collections import Counter

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Bools
from dipline.geometry.orientation import north_name
from dipline.picks import Origin, Picks, Status
from dipline.plotting.report.agreement import headline
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.geometry_text import SURVEY_SAMPLES, azimuth_text, diameter_text, direction_text
from dipline.plotting.report.other_runs import other_run_cautions
from dipline.plotting.report.provenance import origins_text, percent_of
from dipline.plotting.report.scope import ReportScope
from dipline.plotting.report.tables import table_columns
from dipline.plotting.report.text import CAUTION, NOTE, SUBHEADING, TITLE
from dipline.plotting.snapshot import WellSnapshot
from dipline.units import in_unit
from dipline.wording import counted

_KIND_NOTES = {
    "In bulk": "In bulk: proposals accepted a page, a trend or a selection at a time.",
    "Model aided": "Model aided: placed by the interpreter, on a plane that the model gave.",
    "Adopted": "Adopted: taken from a reference.",
}


def write_header(flow: Flow, well: WellSnapshot, include_proposed: bool) -> None:
    geometry = well.geometry
    flow.text(well.name, TITLE)
    flow.text("Borehole image interpretation", SUBHEADING)
    if well.image.synthetic:
        flow.text(
            "This well is synthetic: its image was simulated, and every figure here describes the simulation.", CAUTION
        )
    flow.text(f"{_in_brief(well)} {origins_text(ReportScope(well), include_proposed)}")
    for caution in other_run_cautions(ReportScope(well), [well.image]):
        flow.text(f"{caution} Its picks are counted, but this summary's log leaves those depths out.", CAUTION)
    if scores := headline(well):
        flow.text(scores)
    flow.heading("Well and log")
    depths = well.span_text(geometry.top_m, geometry.bottom_m)
    flow.facts(
        [
            ("Image", _image_text(well)),
            ("Measured depth", f"{depths}, a row every {geometry.step_m * 1000:.4g} mm"),
            ("True vertical depth", _tvd_text(well)),
            ("Diameter", diameter_text(geometry)),
            ("Image azimuth", azimuth_text(geometry)),
            ("Hole direction", direction_text(geometry, geometry.top_m, geometry.bottom_m)),
            ("Dips", _dips_text(well)),
        ]
    )


def write_counts(flow: Flow, well: WellSnapshot) -> None:
    picks, placed = well.interpreted, well.placed
    flow.heading("Interpretation")
    kinds, rows = _kinds(picks), []
    for pick_class in well.classes:
        of_class = picks.class_name == pick_class.name
        if of_class.any():
            rows.append([pick_class.name, pick_class.group or "–", *_count_cells(kinds, of_class)])
    rows.append(["All classes", "", *_count_cells(kinds, np.ones(len(picks), bool))])
    titles = ["Class", "Group", *(title for title, _ in kinds), "Total"]
    flow.table(table_columns(titles, text_columns=2), rows)
    if notes := [_KIND_NOTES[title] for title, _ in kinds if title in _KIND_NOTES]:
        flow.text(" ".join(notes), NOTE)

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
    flow.facts(facts)
    if flags := Counter(picks.flag[picks.flag != ""]):
        listed = "; ".join(f"{count:,} “{flag}”" for flag, count in flags.items())
        flow.text(f"Flagged picks: {listed}.", NOTE)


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
    logged_m = intervals.length_m(ReportScope(well).logged_m)
    reviewed_m = intervals.length_m(well.reviewed_m)
    percent = percent_of(reviewed_m, logged_m)
    beds = counted(int(np.count_nonzero(picks.group == "bedding")), "bed")
    fractures = counted(int(np.count_nonzero(picks.group == "fracture")), "fracture")
    return (
        f"Of {well.length_text(logged_m, 1)} of image, {well.length_text(reviewed_m, 1)} ({percent} %) has been "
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
    tvd_m = geometry.orientation.tvd_m(np.linspace(geometry.top_m, geometry.bottom_m, SURVEY_SAMPLES))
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
