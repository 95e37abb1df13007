"""A model's F1 on fixed simulated patches, which shows whether it has forgotten other rock."""

from typing import NamedTuple

import torch
from torch import Tensor

from dipline.picker import Model
from dipline.picks.classes import GROUPS
from dipline.training.batch import Batch
from dipline.training.curves import ROWS, separation_px
from dipline.training.losses import HIT_PX, assign, on_excused, take
from dipline.training.simulator import simulate

PATCHES = 96

_BATCH_SIZE = 2
_FIRST_SEED = 1000
_FORBIDDEN_COST = 1e3


class PatchScore(NamedTuple):
    """`chance_f1` scores each patch's curves against another patch's labels."""

    f1: float
    chance_f1: float


def patch_scores(models: list[Model]) -> list[dict[str, PatchScore]]:
    """Each model's score for beds and for fractures, at its own threshold.

    Only curves centred in the middle half of a patch count. A hit lies within HIT_PX of its label, by root mean
    square. A curve on a plane that is visible, but too faint to be labelled, counts neither way.
    """
    seeds = range(_FIRST_SEED, _FIRST_SEED + PATCHES // _BATCH_SIZE)
    batches = [simulate(_BATCH_SIZE, seed) for seed in seeds]
    return [_scores(model, batches) for model in models]


def _scores(model: Model, batches: list[Batch]) -> dict[str, PatchScore]:
    counts = {group: torch.zeros(4) for group in GROUPS}
    chance_counts = {group: torch.zeros(4) for group in GROUPS}
    for batch in batches:
        answers = [model.run(image.numpy()) for image in batch.image.split(1)]
        curves = torch.stack([torch.tensor(answer.curves).float() for answer in answers])
        probability = torch.stack([torch.tensor(answer.probability).float() for answer in answers])
        excused = on_excused(separation_px(curves, batch.curves), batch, HIT_PX)
        counted = (probability.sum(-1) >= model.threshold) & ~excused
        predicted_as_bed = probability.argmax(-1) == 0
        for group in GROUPS:
            is_bed = group == "bedding"
            predicted = counted & (predicted_as_bed == is_bed)
            wanted = batch.labelled & (batch.kinds[..., 0] == is_bed)
            counts[group] += _count(curves, predicted, batch.curves, wanted)
            chance_counts[group] += _count(curves.roll(1, 0), predicted.roll(1, 0), batch.curves, wanted)
    return {group: PatchScore(_f1(counts[group]), _f1(chance_counts[group])) for group in GROUPS}


def _count(curves: Tensor, predicted: Tensor, labels: Tensor, wanted: Tensor) -> Tensor:
    """The numbers of right predictions, of predictions, of labels found, and of labels.

    The first and third can differ, since a pair may straddle the edge of the middle half.
    """
    apart_px = separation_px(curves, labels)
    allowed = predicted[..., None] & (apart_px < HIT_PX)
    label_of_curve = assign(apart_px.where(allowed, _FORBIDDEN_COST), allowed, wanted)
    paired = label_of_curve >= 0
    predicted = predicted & _in_middle_half(curves)
    wanted = wanted & _in_middle_half(labels)
    found = paired & take(wanted, label_of_curve)
    return torch.stack([(paired & predicted).sum(), predicted.sum(), found.sum(), wanted.sum()])


def _in_middle_half(curves: Tensor) -> Tensor:
    return (curves[..., 0] - ROWS / 2).abs() < ROWS / 4


def _f1(counts: Tensor) -> float:
    right, predicted, found, wanted = counts.tolist()
    precision = right / max(predicted, 1)
    recall = found / max(wanted, 1)
    return 2 * precision * recall / max(precision + recall, 1e-9)
