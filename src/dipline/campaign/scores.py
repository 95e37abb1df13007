"""Model against interpreter over a campaign: by hole and pooled, with blind and assisted scores kept apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dipline.campaign.folder import Campaign
from dipline.errors import DiplineError
from dipline.evaluation import Comparison, what_counts
from dipline.progress import Progress, no_progress, stage
from dipline.project import read_project
from dipline.project.store import project_stamp
from dipline.scoring import DEFAULT_RULES, Agreement, Metrics, Tolerance
from dipline.scoring.pooling import pooled
from dipline.scoring.table import COUNT_COLUMNS, DISPLAY, TERMINAL, NumberStyle, ScoreTable
from dipline.well import PlacedProject, Project

ScoreKind = Literal["blind", "assisted"]
COMPARISONS: Mapping[ScoreKind, Comparison] = {"blind": Comparison.BLIND, "assisted": Comparison.ASSISTED}
_EXPLANATIONS = {
    "blind": "Blind: picked before any proposal was shown.",
    "assisted": "Assisted: picked with proposals on show, which flatters the model.",
}


@dataclass(frozen=True)
class HoleScore:
    """`scores` lacks a kind for which the hole has nothing to count. `remarks` say what a reader must know beside them.

    `models` names each model whose predictions are scored.
    """

    path: Path
    name: str
    scores: Mapping[ScoreKind, Metrics]
    remarks: tuple[str, ...] = ()
    models: tuple[str, ...] = ()


@dataclass(frozen=True)
class CampaignScore:
    """Every hole's score under one hit rule. `standing` says whose rule it is, such as "signed" or "not signed"."""

    tolerance: Tolerance
    standing: str
    holes: tuple[HoleScore, ...]
    unreadable: tuple[str, ...] = ()
    """Why each project that is left out could not be read."""

    def pooled(self, kind: ScoreKind) -> Metrics | None:
        """The holes' scores of one kind as one, or None if no hole has such a score."""
        scores = [hole.scores[kind] for hole in self.holes if kind in hole.scores]
        return pooled(scores) if scores else None

    @property
    def notes(self) -> list[str]:
        """Sentences on what would make the pooled figures mislead."""
        notes = [f"Left out: {problem}" for problem in self.unreadable]
        models = dict.fromkeys(model for hole in self.holes if hole.scores for model in hole.models)
        if len(models) > 1:
            notes.append(f"The pooled scores mix {len(models)} models: {', '.join(models)}.")
        return notes

    def table(self, kind: ScoreKind, style: NumberStyle = DISPLAY) -> ScoreTable:
        """A row for each hole that has a score of this kind, and then the pooled score with its groups."""
        table = ScoreTable(COUNT_COLUMNS, style)
        for hole in self.holes:
            if kind in hole.scores:
                table.add(hole.name, hole.scores[kind], hole.remarks)
        if (total := self.pooled(kind)) is not None:
            table.add_with_groups("All holes", total)
        return table

    def as_dict(self) -> dict[str, Any]:
        """What `dipline score FOLDER --json` prints for one hit rule."""
        holes = [
            {"well": hole.name, "project": hole.path.name, "remarks": list(hole.remarks), **_as_dicts(hole.scores)}
            for hole in self.holes
        ]
        totals = {kind: total for kind in COMPARISONS if (total := self.pooled(kind)) is not None}
        rule = {"tolerance": vars(self.tolerance), "standing": self.standing}
        return rule | {"holes": holes, "pooled": _as_dicts(totals), "notes": self.notes}

    def __repr__(self) -> str:
        paragraphs = [f"Hit rule: {self.tolerance.label} ({self.standing})"]
        for kind in COMPARISONS:
            table = self.table(kind, TERMINAL)
            figures = table.as_text("Hole") if table.rows else "No hole has such a score yet."
            paragraphs.append(f"{_EXPLANATIONS[kind]}\n{figures}")
        return "\n\n".join([*paragraphs, *self.notes])


def campaign_rules(agreement: Agreement | None) -> dict[Tolerance, str]:
    """The hit rules that a campaign is scored under, each with its standing. The one in force is the first.

    Every tolerance that was ever signed is among them, so that an amendment cannot hide what it did to the score.
    """
    if agreement is None:
        return {DEFAULT_RULES[-1]: "not signed"}
    return {rule: "signed" if rule == agreement.tolerance else "signed earlier" for rule in agreement.tolerances}


class CampaignScorer:
    """Scores a campaign's holes, with one project in memory at a time. One that has not changed is not scored again."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._known: dict[Path, tuple[str, dict[Tolerance, HoleScore]]] = {}

    def scores(
        self, rules: Mapping[Tolerance, str] | None = None, progress: Progress = no_progress
    ) -> list[CampaignScore]:
        """The score under each rule, or else under those of the campaign."""
        rules = rules or campaign_rules(self._campaign.shared.agreement)
        paths = self._campaign.project_paths
        by_hole, unreadable = [], []
        for done, path in enumerate(paths):
            try:
                by_hole.append(self._of(path, list(rules), stage(progress, done / len(paths), (done + 1) / len(paths))))
            except DiplineError as error:
                unreadable.append(str(error))
        return [
            CampaignScore(rule, standing, tuple(hole[rule] for hole in by_hole), tuple(unreadable))
            for rule, standing in rules.items()
        ]

    def score_in_force(self, progress: Progress = no_progress) -> CampaignScore:
        """The score under the campaign's signed tolerance, or else the default one."""
        rule, standing = next(iter(campaign_rules(self._campaign.shared.agreement).items()))
        return self.scores({rule: standing}, progress)[0]

    def _of(self, path: Path, rules: Sequence[Tolerance], progress: Progress) -> dict[Tolerance, HoleScore]:
        progress(0)
        stamp = project_stamp(path)
        known_stamp, scores = self._known.get(path, ("", {}))
        if known_stamp != stamp or not scores.keys() >= set(rules):
            scores = score_hole(path, read_project(path), rules, progress)
            self._known[path] = stamp, scores
        return scores


def score_hole(
    path: Path, project: Project, rules: Sequence[Tolerance], progress: Progress = no_progress
) -> dict[Tolerance, HoleScore]:
    """One hole's scores under each rule, over its reviewed depths and its finished blind intervals."""
    placed = PlacedProject(project)
    counted = {kind: what_counts(placed, comparison) for kind, comparison in COMPARISONS.items()}
    counted = {kind: each for kind, each in counted.items() if len(each.candidates.picks) or len(each.truth.picks)}
    models = tuple(dict.fromkeys(f"{run.model_name} ({run.model_sha256[:8]})" for run in project.runs_in_use))
    scores = {}
    for done, rule in enumerate(rules):
        part = stage(progress, done / len(rules), (done + 1) / len(rules))
        by_kind = {kind: each.metrics(rule, part) for kind, each in counted.items()}
        scores[rule] = HoleScore(path, project.well_name or path.stem, by_kind, _remarks(project, rule), models)
    return scores


def _remarks(project: Project, rule: Tolerance) -> tuple[str, ...]:
    remarks = ["below the floor"] if rule.is_below(project.picked_image.frame.floor_m) else []
    try:
        own = Agreement.from_text(project.record.agreement) if project.record.agreement else None
    except DiplineError:
        return (*remarks, "its signed tolerance is damaged")
    if own is not None and rule not in own.tolerances:
        remarks.append(f"signed at {own.tolerance.label}")
    return tuple(remarks)


def _as_dicts(scores: Mapping[ScoreKind, Metrics]) -> dict[str, Any]:
    return {kind: scores[kind].as_dict() if kind in scores else None for kind in COMPARISONS}
