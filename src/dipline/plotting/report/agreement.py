"""How well model and interpreter agree, under whose tolerance, and which model it was."""

from collections.abc import Sequence
from dataclasses import replace

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, available, what_counts
from dipline.evaluation.live import DEPTH_RULES, STARTING_TOLERANCE
from dipline.geometry import intervals
from dipline.plotting.report.flow import Flow
from dipline.plotting.report.tables import table_columns
from dipline.plotting.report.text import CAUTION, NOTE, SMALL, SUBHEADING
from dipline.plotting.snapshot import WellSnapshot
from dipline.progress import Progress, stage
from dipline.scoring import Agreement, Tolerance
from dipline.scoring.table import FN, FP, RATIO_COLUMNS, TP, ScoreTable, bulk_phrase, f1_phrase

SCORE_KEY = (
    "A hit rule says how far apart two picks of one feature may be: in depth, then in apparent dip and azimuth. "
    "F1 runs from 0, no agreement, to 1. Chance is the F1 of the same picks slid along the hole."
)
_COLUMNS = (replace(TP, title="Hits"), replace(FP, title="False"), replace(FN, title="Missed"), *RATIO_COLUMNS)
_BELOW_FLOOR = "below the sensor floor"
SCORE_TITLES = {
    Comparison.BLIND: (
        "Blind score",
        "The model against picks that the interpreter finished before seeing any proposal. This is the fair test.",
    ),
    Comparison.ASSISTED: (
        "Assisted score",
        "The model against the reviewed interpretation. An accepted proposal matches by construction, so this score "
        "flatters the model.",
    ),
    Comparison.MODEL_REFERENCE: ("Model against the reference", "The model's predictions against {}."),
    Comparison.ME_REFERENCE: ("Interpretation against the reference", "The reviewed interpretation against {}."),
}
_WHY_NONE = {
    Comparison.BLIND: "the model has run on no finished blind interval",
    Comparison.ASSISTED: "the model has run on no other reviewed interval",
}


def headline(well: WellSnapshot) -> str:
    """The blind and the assisted score under the signed tolerance, for the first page, or "" if none is signed."""
    agreement, _ = well.read_agreement()
    if agreement is None:
        return ""
    rule = agreement.tolerance
    figures = {}
    for comparison in (Comparison.BLIND, Comparison.ASSISTED):
        metrics = what_counts(well.placed, comparison).metrics(rule)
        figures[comparison] = "not measured" if metrics.counts.f1 is None else f1_phrase(metrics)
    tolerance = rule.label
    if changes := dict.fromkeys(entry.change for entry in agreement.entries if entry.change):
        tolerance += f" ({' and '.join(changes)} since it was first signed)"
    if rule.is_below(well.geometry.floor_m):
        tolerance += f" ({_BELOW_FLOOR})"
    return (
        f"Model against interpreter, at the signed tolerance of {tolerance}: blind, {figures[Comparison.BLIND]}; "
        f"assisted, which flatters the model, {figures[Comparison.ASSISTED]}."
    )


def write_agreement(flow: Flow, well: WellSnapshot, progress: Progress, title: str = "Agreement") -> None:
    agreement, problem = well.read_agreement()
    flow.heading(title, keep_mm=40)
    floor = f"{well.geometry.floor_m * 100:.3g} cm, the finest depth difference that this log can show"
    if agreement is None:
        flow.text(problem or "No tolerance has been signed, so the scores below bind nobody.", CAUTION)
        flow.facts([("Sensor floor", floor)])
    else:
        last = agreement.entries[-1]
        flow.facts([("Tolerance in force", last.tolerance.label), ("Signed by", last.name), ("Sensor floor", floor)])
        for number, sentence in enumerate(agreement.describe(), 1):
            flow.text(f"{number}. {sentence}")
    flow.text(SCORE_KEY, NOTE)
    rules = _rules(agreement)
    for done, comparison in enumerate(SCORE_TITLES):
        if comparison in (Comparison.BLIND, *available(well.placed, well.reference)):
            share = stage(progress, done / len(SCORE_TITLES), (done + 1) / len(SCORE_TITLES))
            _write_score(flow, well, comparison, rules, share)


def write_models(flow: Flow, well: WellSnapshot) -> None:
    flow.heading("Model")
    runs = well.placed.proposals.runs
    if not runs:
        flow.text("No model has been run on this log.")
    if len(runs) > 1:
        flow.text("Newest first. At each depth, the scores are those of the newest run that reached it.", NOTE)
    for run in reversed(runs):
        frames = well.placed.frames
        over = well.length_text(intervals.length_m(frames.depths_m({run.image_id: run.rows})), 1)
        started = run.started[:16].replace("T", " ")
        how = f"{started} UTC, over {over} of {frames[run.image_id].label}, threshold {run.threshold:g}"
        flow.facts([("Name", run.model_name), ("SHA-256", run.model_sha256), ("Run", how)])


def write_score_table(flow: Flow, name_title: str, table: ScoreTable) -> None:
    rows = [[row.name, "; ".join(row.remarks), *row.cells] for row in table.rows]
    flow.table(table_columns([name_title, "", *table.titles], text_columns=2), rows, SMALL)


def _rules(agreement: Agreement | None) -> Sequence[tuple[Tolerance, str]]:
    """The rules to score under, each with its standing.

    Every tolerance that was ever signed is among them, so that an amendment cannot hide what it did to the score.
    """
    rules = []
    if agreement is None:
        rules.append((STARTING_TOLERANCE, "not signed"))
    else:
        for number, entry in enumerate(agreement.entries, 1):
            standing = f"{number}. {entry.change or 'signed'}"
            rules.append((entry.tolerance, f"{standing}, in force" if entry is agreement.entries[-1] else standing))
    return [*rules, *((rule, "depth only") for rule in DEPTH_RULES)]


def _write_score(
    flow: Flow,
    well: WellSnapshot,
    comparison: Comparison,
    rules: Sequence[tuple[Tolerance, str]],
    progress: Progress,
) -> None:
    title, meaning = SCORE_TITLES[comparison]
    scored = what_counts(well.placed, comparison, well.reference)
    scored_m = intervals.length_m(scored.spans_m)
    flow.heading(title, SUBHEADING, keep_mm=20 + 5 * min(len(rules), 8) if scored_m else 5)
    if not scored_m:
        why = _WHY_NONE.get(comparison, "the two share no finished depths")
        if comparison is Comparison.ME_REFERENCE and len(well.placed.adopted_m):
            why = "the interpretation was adopted from a reference, and is not scored against it"
        flow.text(f"None: {why}.")
        return
    reference = well.reference_in_use
    named = reference.name if reference else ""
    if reference and (reference.shift_m or reference.turn_deg):
        named += f", shifted down by {reference.shift_m * 100:g} cm and turned by {reference.turn_deg:g}°"
    over = well.length_text(scored_m, 1)
    if comparison is Comparison.ASSISTED:
        over += f", with {bulk_phrase(scored.accepted_in_bulk or 0)}"
    flow.text(f"{meaning.format(named)} Scored over {over}.")
    table, problems = ScoreTable(_COLUMNS, remarks_on_bulk=False), []
    for done, (rule, standing) in enumerate(rules):
        share = stage(progress, done / len(rules), (done + 1) / len(rules))
        remarks = [standing, _BELOW_FLOOR] if rule.is_below(well.geometry.floor_m) else [standing]
        try:
            table.add(rule.label, scored.metrics(rule, share), remarks)
        except DiplineError as error:
            problems.append(f"Not scored at {rule.label}. {error}")
    write_score_table(flow, "Hit rule", table)
    for problem in problems:
        flow.text(problem, CAUTION)
