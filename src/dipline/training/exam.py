"""A model's score on fixed simulated patches, which shows what it can do, or has forgotten, on other rock."""

import torch
from torch import Tensor

from dipline.picker import Model
from dipline.picks.classes import GROUPS
from dipline.training.curves import ROWS, separation_px
from dipline.training.losses import HIT_PX, assign, on_excused, take
from dipline.training.simulator import simulate

PATCHES = 96

_AT_A_TIME = 2
_FIRST_SEED = 1000


def patch_scores(models: list[Model]) -> list[dict[str, tuple[float, float]]]:
    """For each model at its own threshold, each group's F1 and chance level, of curves centred in the middle half.

    A hit lies within HIT_PX of its label all along. Chance scores each patch's curves against another's labels.
    A curve on a plane that is too faint to be labelled, but may yet be seen, counts neither way.
    """
    tallies = torch.zeros(len(models), 2, len(GROUPS), 4)
    for seed in range(_FIRST_SEED, _FIRST_SEED + PATCHES // _AT_A_TIME):
        batch = simulate(_AT_A_TIME, seed)
        for tally, model in zip(tallies, models, strict=True):
            answers = [model.run(image.numpy()) for image in batch.image.split(1)]
            curves, probability = (
                torch.stack([torch.tensor(each[part]).float() for each in answers]) for part in (0, 1)
            )
            excused = on_excused(separation_px(curves, batch.curves), batch, HIT_PX)
            counted = (probability.sum(-1) >= model.threshold) & ~excused
            for group, is_bed in enumerate((True, False)):
                given = counted & ((probability.argmax(-1) == 0) == is_bed)
                wanted = batch.labelled & (batch.kinds[..., 0] == is_bed)
                for slid in (0, 1):
                    tally[slid, group] += _tally(curves.roll(slid, 0), given.roll(slid, 0), batch.curves, wanted)
    precision, recall = (tallies[..., part] / tallies[..., part + 1].clamp(min=1) for part in (0, 2))
    f1 = (2 * precision * recall / (precision + recall).clamp(min=1e-9)).transpose(1, 2).tolist()
    return [{group: (score, chance) for group, (score, chance) in zip(GROUPS, own, strict=True)} for own in f1]


def _tally(curves: Tensor, given: Tensor, labels: Tensor, wanted: Tensor) -> Tensor:
    """Right and given curves, then found and wanted labels. A pair may straddle the edge of the middle half."""
    apart_px = separation_px(curves, labels)
    allowed = given[..., None] & (apart_px < HIT_PX)
    owned = assign(apart_px.where(allowed, 1e3), allowed, wanted)
    given, wanted = (
        each & ((place[..., 0] - ROWS / 2).abs() < ROWS / 4) for each, place in ((given, curves), (wanted, labels))
    )
    return torch.stack(
        [each.sum() for each in ((owned >= 0) & given, given, (owned >= 0) & take(wanted, owned), wanted)]
    )
