"""Opening a gate's wells, and refusing those that cannot give a fair score. Nothing here runs a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from dipline.errors import DiplineError
from dipline.evaluation.external_picks import compare_picks_to_project
from dipline.formats.logs import load_image, scan_log
from dipline.formats.tables import keywords_for, read_given_survey, read_pick_table
from dipline.gate.error_context import naming
from dipline.gate.file import Gate, GateEntry
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker import Model
from dipline.picker.trained import trained_spans_m
from dipline.picks import Picks
from dipline.picks.placing import from_traces
from dipline.progress import Progress, no_progress, stage
from dipline.project import read_project
from dipline.project.images import find_log, open_image, project_files
from dipline.scoring import Agreement, Planes, choose_angles, tolerance_change
from dipline.scoring.planes import check_judgeable
from dipline.scoring.tolerance import ROUNDING
from dipline.well import PlacedProject
from dipline.well.references import PlacedReference

TruthKind = Literal["reference", "blind", "assisted"]


@dataclass(frozen=True, eq=False)
class GateWell:
    """`picks` are the truth within `spans_m`. `thinned` are beds that count neither for nor against a model."""

    entry: GateEntry
    kind: TruthKind
    log: ImageLog
    log_path: Path
    fingerprints: tuple[str, ...]
    spans_m: Floats
    picks: Picks
    thinned: Picks
    notes: tuple[str, ...]


def open_wells(gate: Gate, models: Sequence[Model], progress: Progress = no_progress) -> list[GateWell]:
    """The gate's wells, each with its image and its truth. Raises DiplineError for one that cannot be scored fairly.

    A campaign's holes that a model has learned from are left out.
    """
    wells = []
    for done, entry in enumerate(gate.entries):
        part = stage(progress, done / len(gate.entries), (done + 1) / len(gate.entries))
        with naming(entry.name):
            well = _of_project(entry, gate, part) if entry.reference is None else _of_log(entry, entry.reference, part)
            if entry.of_campaign and any(len(_trained_m(well, model)) for model in models):
                continue
            well = _within_range(well)
            _check_rule(well, gate)
            for model in models:
                _check_unseen(well, model)
        wells.append(well)
    if not wells:
        raise DiplineError("The models have learned from every reviewed hole, so none can judge them. Review another.")
    return wells


def _of_log(entry: GateEntry, reference: Path, progress: Progress) -> GateWell:
    options = entry.options
    given = {**vars(options), **entry.table_keywords}
    files = [entry.source, reference, entry.survey]
    table = read_pick_table(reference, **keywords_for(reference, "picks", given, files))
    notes = list(table.notes)
    if entry.survey is not None:
        survey, survey_notes = read_given_survey(entry.survey, given, files)
        options = replace(options, survey=survey)
        notes += survey_notes
    file = scan_log(entry.source, progress, options)
    log = load_image(file.image(options.image), options)
    truth = PlacedReference.of_table(table.picks_on(log.geometry.orientation), intervals.EVERYWHERE)
    notes += log.notes
    return GateWell(
        entry, "reference", log, file.path, (file.fingerprint,), truth.spans_m, truth.picks, truth.thinned, tuple(notes)
    )


def _of_project(entry: GateEntry, gate: Gate, progress: Progress) -> GateWell:
    project = read_project(entry.source)
    scored, notes = compare_picks_to_project(
        Picks.of(), PlacedProject(project), entry.blind, "a well with blind = true"
    )
    if project.record.agreement:
        signed = Agreement.from_text(project.record.agreement).tolerance
        if tolerance_change(signed, gate.tolerance):
            notes.append(f"Not the signed tolerance of this project, which is {signed.label}.")
    image = project.picked_image
    if (file := find_log(entry.source, project.record, image, progress)) is None:
        raise DiplineError(
            "The project's log has moved or changed. Put it beside the project, or locate it in the window."
        )
    kind: TruthKind = "blind" if entry.blind else "assisted"
    fingerprints = tuple(each.fingerprint for each in project.interpretation.images)
    return GateWell(
        entry=entry,
        kind=kind,
        log=open_image(image, file, project_files(entry.source, project, progress)),
        log_path=file.path,
        fingerprints=fingerprints,
        spans_m=scored.allowed_m,
        picks=scored.truth.picks,
        thinned=scored.thinned.picks,
        notes=tuple(notes),
    )


def _within_range(well: GateWell) -> GateWell:
    """The well, cut to its entry's `from` and `to` and to the depths of its log."""
    entry, geometry = well.entry, well.log.geometry
    top_m = -np.inf if entry.from_m is None else entry.from_m
    bottom_m = np.inf if entry.to_m is None else entry.to_m
    wanted_m = intervals.intersect(well.spans_m, intervals.union([top_m, bottom_m]))
    spans_m = intervals.intersect(wanted_m, geometry.logged_m)
    kept = _inside(spans_m, well.picks)
    logged = f"the log, which runs from {geometry.top_m:.2f} to {geometry.bottom_m:.2f} m"
    if not len(kept):
        raise DiplineError(f"There are no reference picks in the scored depths of {logged}.")
    notes = well.notes
    if left_out := len(_inside(wanted_m, well.picks)) - len(kept):
        notes += (f"Left out {left_out} reference picks outside {logged}.",)
    return replace(well, spans_m=spans_m, picks=kept, thinned=_inside(spans_m, well.thinned), notes=notes)


def _inside(spans_m: Floats, picks: Picks) -> Picks:
    return picks[intervals.contains(intervals.widened(spans_m, ROUNDING), picks.depth_m)]


def _check_rule(well: GateWell, gate: Gate) -> None:
    """Refuse a tolerance that the log cannot resolve, or that tests angles which the reference lacks."""
    geometry = well.log.geometry
    gate.tolerance.check_above(geometry.floor_m)
    # These stand in for the predictions, which will have the same kinds of angle.
    traces = np.column_stack([well.picks.depth_m, np.full((len(well.picks), 2), geometry.hole.imaged_diameter_m / 4)])
    angles = choose_angles(from_traces(traces, geometry), well.picks, gate.rules, well.entry.angles)
    references = Planes.of(Picks.join([well.picks, well.thinned]), angles)
    for rule in gate.rules:
        check_judgeable(references[:0], references, rule)


def _trained_m(well: GateWell, model: Model) -> Floats:
    return trained_spans_m(model.trained_on, well.log.well, well.fingerprints, well.log)


def _check_unseen(well: GateWell, model: Model) -> None:
    """Refuse depths that the model has learned from."""
    shared_m = intervals.intersect(_trained_m(well, model), well.spans_m)
    shared_m = shared_m[shared_m[:, 1] - shared_m[:, 0] > intervals.SLIVER_M]
    if len(shared_m):
        raise DiplineError(
            f"{model.name} {model.version} was trained on {intervals.length_m(shared_m):.2f} m of the scored depths, "
            f"between {shared_m[0, 0]:.3f} and {shared_m[-1, 1]:.3f} m. Score other depths with from and to, "
            "or another well."
        )
