"""What a training run found, in words: for the terminal, the window and the model card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picker import Model
from dipline.scoring.table import counts_phrase, f1_phrase
from dipline.training import patch_evaluation
from dipline.training.config import TrainingConfig
from dipline.training.evaluation import ModelComparison, ModelScore
from dipline.training.holdout import Split
from dipline.training.losses import HIT_PX

_FEW_PICKS = 100
_BASES = {
    "blind": "The comparison is blind: the test picks were made before any proposal was shown there.",
    "adopted reference": "The comparison is on an adopted reference, unchanged since it was imported.",
    "assisted": "The comparison is assisted: picks made with proposals on show flatter the model that proposed them.",
}


@dataclass(frozen=True, eq=False)
class TrainingOutcome:
    """`old` is None for a model trained from scratch, and `comparison` for one that had no projects to learn from."""

    old: Model | None
    new: Model
    config: TrainingConfig
    device: str
    losses: Sequence[float]
    share_kept: float
    """How much of the change in the weights was kept."""
    splits: Sequence[Split]
    comparison: ModelComparison | None
    patch_scores: Sequence[dict[str, patch_evaluation.PatchScore]]
    """The old model's, if there is one, and then the new one's."""
    agreement: float

    @property
    def recommended(self) -> bool:
        return self.comparison is not None and self.comparison.new_wins

    def summary(self) -> list[str]:
        """Paragraphs of plain text."""
        if self.comparison is None:
            return [self._on_patches(), "No projects were given, so nothing shows how it does on real logs."]
        comparison, counts = self.comparison, self.comparison.new.reading.counts
        tested = [each for each in self.splits if len(each.test_m)]
        length_m, picks = sum(intervals.length_m(each.test_m) for each in tested), counts.tp + counts.fn
        rule = "the signed tolerance" if comparison.signed else "the default tolerance, since none is signed"
        verdict = (
            "The new model wins, and is recommended."
            if self.recommended
            else "The new model does not beat both the old one and chance. Keep the old one."
        )
        if picks < _FEW_PICKS:
            verdict += f" With only {picks} test picks, a small difference may be luck."
        wells = " and ".join(_named(each) for each in tested)
        return [
            f"Tested on {picks:,} picks in {length_m:.1f} m of {wells}, which neither model learned from, "
            f"at {comparison.tolerance.label}: {rule}. {_BASES[comparison.basis]}",
            "\n".join(f"- {_line(entry)}" for entry in (comparison.old, comparison.retuned, comparison.new)),
            self._on_patches(),
            verdict,
        ]

    def as_dict(self) -> dict[str, Any]:
        """What `dipline train --json` prints."""
        comparison = self.comparison and {
            "basis": self.comparison.basis,
            "signed": self.comparison.signed,
            **{
                name: {"threshold": entry.threshold, **entry.reading.as_dict()}
                for name, entry in (
                    ("old", self.comparison.old),
                    ("retuned", self.comparison.retuned),
                    ("new", self.comparison.new),
                )
            },
        }
        patches = dict(zip(("new", "old"), reversed(self.patch_scores), strict=False))
        return {
            "recommended": self.recommended,
            "threshold": self.new.threshold,
            "test": comparison,
            "simulated_patches": {
                name: {group: score._asdict() for group, score in scores.items()} for name, scores in patches.items()
            },
            "summary": self.summary(),
        }

    def card(self) -> str:
        """Markdown."""
        chosen = "chosen on the threshold depths above" if self.comparison else "not tuned in this run"
        parts = [
            f"# Model card: {_quoted(self.new.name)} {self.new.version}",
            f"SHA-256 of the model: `{self.new.sha256}`",
            "## Data",
            *self._data(),
            "## Recipe",
            self._settings(),
            "## Threshold",
            f"{self.new.threshold:g}, {chosen}, with a weighing of {self.new.description.weighing:g}.",
            "## Scores",
            *self.summary(),
            "## Limits",
            "- It learned one way of picking, in the rock and with the tools listed above. Check it before using it "
            "on others.\n"
            "- A score on the depths that it learned from, or that chose its threshold, means nothing. They are "
            "recorded in the model.\n"
            "- It proposes bedding and dark and bright fractures only. Review every proposal.\n"
            "- The model file holds the names and depths of the wells that it was trained on.",
        ]
        return "\n\n".join(parts) + "\n"

    def _data(self) -> list[str]:
        old = self.old
        start = f"{_quoted(old.name)} {_quoted(old.version)} (`{old.sha256}`)" if old else "random weights"
        seen = "simulated patches and these depths" if self.splits else "simulated patches"
        parts = [f"It started from {start}, and saw {seen}."]
        if self.splits:
            rows = [
                f"| {_named(each)} | {_quoted(each.well.log.name)} | "
                + " | ".join(_part(each, spans_m) for spans_m in (each.train_m, each.tune_m, each.test_m))
                + " |"
                for each in self.splits
            ]
            parts.append("\n".join(["| Well | Image | Training | Threshold | Test |", "| --- " * 5 + "|", *rows]))
        if old and old.trained_on:
            earlier = dict.fromkeys(_quoted(each.well or each.image) for each in old.trained_on)
            parts.append(f"The starting model had already learned from {', '.join(earlier)}.")
        return parts

    def _settings(self) -> str:
        config, tenth = self.config, max(1, len(self.losses) // 10)
        simulated = config.simulated_patches_beside_reviewed if self.splits else "all"
        device = "GPU" if self.device == "cuda" else "CPU"
        kept = f"The model keeps {self.share_kept:.0%} of the change in the weights. " if self.splits else ""
        return (
            f"{config.steps:,} steps of {config.batch_size} patches, {simulated} of them simulated, on the {device}. "
            f"AdamW at a rate of up to {config.learning_rate:g}, with seed "
            f"{config.seed}. The mean loss was {np.mean(self.losses[:tenth]):.2f} in the first tenth of the steps and "
            f"{np.mean(self.losses[-tenth:]):.2f} in the last. {kept}The ONNX file gave torch's answer for "
            f"{self.agreement:.1%} of the curves that were checked."
        )

    def _on_patches(self) -> str:
        groups = []
        for group, newest in self.patch_scores[-1].items():
            f1 = " → ".join(f"{scores[group].f1:.2f}" for scores in self.patch_scores)
            groups.append(f"{group} {f1} (chance {newest.chance_f1:.2f})")
        order = ", old → new" if self.old else ""
        return (
            f"F1 on {patch_evaluation.PATCHES} simulated patches{order}, with the whole curve within "
            f"{HIT_PX:g} pixels: {', '.join(groups)}."
        )


def _line(entry: ModelScore) -> str:
    return f"{entry.title} ({entry.threshold:g}): {f1_phrase(entry.reading)}; {counts_phrase(entry.reading)}"


def _part(split: Split, spans_m: Floats) -> str:
    return f"{intervals.length_m(spans_m):.1f} m, {split.well.count_in(spans_m):,} picks" if len(spans_m) else "–"


def _named(split: Split) -> str:
    return _quoted(split.well.title)


def _quoted(text: str) -> str:
    """Users' text as code, in which Markdown finds no links, pictures or tables."""
    return f"`{' '.join(text.replace('`', ' ').replace('|', ' ').split()) or '?'}`"
