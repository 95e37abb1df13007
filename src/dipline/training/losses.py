"""The set-prediction loss: each label is assigned to one query, and the other queries are taught a confidence of 0."""

import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional

from dipline.training.batch import Batch
from dipline.training.curves import (
    FEATURE_ROWS,
    ROWS,
    SECTORS,
    SLOPE_BINS,
    easing,
    row_basis,
    separation_px,
    slope_basis,
    slope_bin,
)
from dipline.training.decoder import Guess
from dipline.training.network import Output

HIT_PX = 4.0

_EVIDENCE_WEIGHT, _FOCAL_WEIGHT, _L1_WEIGHT = 60.0, 5.0, 1.0
_L1_UNIT_PX = 2.0
_CAPTURE_PX = 7.0  # a query this close to a label is taught to fit it
_EXACT_PX = 1.5
_FRACTURE_MARKS_WEIGHT = 2.0  # they are few and faint, and a fracture with no marks gets no query
_FAR_PX = 1e3


def set_loss(output: Output, batch: Batch) -> Tensor:
    loss = _EVIDENCE_WEIGHT * evidence_loss(output.evidence, batch)
    before = output.seeds
    for guess in output.guesses:
        loss = loss + guess_loss(guess, before, batch)
        before = guess.curves.detach()
    return loss


def evidence_loss(evidence: Tensor, batch: Batch) -> Tensor:
    """Cross-entropy of the evidence, which should mark each label at its own slope, in its own group's channels."""
    device = evidence.device
    row = batch.curves @ row_basis(SECTORS).to(device)
    slope = batch.curves @ slope_basis(SECTORS).to(device)
    centres = torch.arange(FEATURE_ROWS, device=device) * 2 + 0.5
    width_px = 1.8 * (1 + slope.square()).sqrt()
    near = _bell((centres - row[..., None]) / width_px[..., None])
    agrees = _bell((torch.arange(SLOPE_BINS, device=device) - slope_bin(slope)[..., None]) / 0.8)

    def marks(as_bed: Tensor, as_fracture: Tensor) -> Tensor:
        channels = [agrees * (batch.visible & chosen[..., None])[..., None] for chosen in (as_bed, as_fracture)]
        return torch.einsum("bnsr,bnsk->bksr", near, torch.cat(channels, -1)).clamp(max=1)

    bed, fracture = batch.kinds[..., 0], batch.kinds[..., 1:].any(-1)
    target = marks(batch.labelled & ~fracture, batch.labelled & ~bed)
    # Nothing is known along an excused curve, nor of which channels a label of no group belongs in.
    doubtful = batch.excused | (batch.labelled & bed & fracture)
    weight = (marks(doubtful, doubtful) < 0.05) & batch.judged_rows[:, None, None, ::2]
    by_group = torch.tensor([1, _FRACTURE_MARKS_WEIGHT], device=device).repeat_interleave(SLOPE_BINS)
    return functional.binary_cross_entropy_with_logits(evidence, target, weight * by_group[:, None, None])


def guess_loss(guess: Guess, before: Tensor, batch: Batch) -> Tensor:
    """The loss of one decoder layer, where `before` holds the curves from which it started."""
    curves = guess.curves.detach()
    apart_px = separation_px(curves, batch.curves)
    cost = (apart_px / HIT_PX - guess.logits[..., :1].sigmoid().detach()).where(apart_px < _CAPTURE_PX, 3.0)
    owned = assign(cost, apart_px < _CAPTURE_PX, batch.labelled)
    is_owner = owned >= 0
    counts = is_owner | _judged(curves, apart_px, batch)
    # An owner earns less confidence the farther off it is, so that a doubtful dip is not proposed as a sure one.
    off_px = apart_px.gather(2, owned.clamp(min=0)[..., None])[..., 0]
    earned = is_owner * ((_CAPTURE_PX + 0.5 - off_px) / (_CAPTURE_PX + 0.5 - _EXACT_PX)).clamp(0, 1)
    loss = _FOCAL_WEIGHT * (_focal(guess.logits[..., 0], earned) * counts).sum()
    loss = loss / batch.labelled.sum().clamp(min=len(curves))

    gap_px, nearest = separation_px(before, batch.curves).where(batch.labelled[:, None], _FAR_PX).min(-1)
    taught = is_owner | (counts & (gap_px < _CAPTURE_PX))
    label = owned.where(is_owner, nearest)
    truth, kinds, visible = (take(each, label) for each in (batch.curves, batch.kinds, batch.visible))
    misplaced = _L1_WEIGHT * (guess.curves - truth).abs().sum(-1) / easing(truth) / _L1_UNIT_PX
    wrong_kind = -guess.logits[..., 1:].log_softmax(-1).where(kinds, -1e4).logsumexp(-1)
    wrong_arcs = functional.binary_cross_entropy_with_logits(guess.visible, visible.float(), reduction="none").mean(-1)
    return loss + ((misplaced + wrong_kind + wrong_arcs) * taught).sum() / taught.sum().clamp(min=1)


def _judged(curves: Tensor, apart_px: Tensor, batch: Batch) -> Tensor:
    """The queries that are known to be wrong if they own no label."""
    amplitude_px = curves[..., 1:].norm(dim=-1)
    least_px, most_px = batch.judged_amplitudes_px.split(1, -1)
    return (
        ~on_excused(apart_px, batch, _CAPTURE_PX)
        & batch.judged_rows.gather(1, curves[..., 0].round().long().clamp(0, ROWS - 1))
        & (amplitude_px >= least_px)
        & (amplitude_px < most_px)
    )


def on_excused(apart_px: Tensor, batch: Batch, within_px: float) -> Tensor:
    """The curves that lie this near an excused one, and no nearer to any label."""
    to_label, to_excused = (apart_px.where(each[:, None], _FAR_PX).amin(-1) for each in (batch.labelled, batch.excused))
    return to_excused <= to_label.clamp(max=within_px)


def assign(cost: Tensor, allowed: Tensor, labelled: Tensor) -> Tensor:
    """[patches, queries]: each query's label under the Hungarian assignment, or -1 if it has none that is allowed."""
    owned = torch.full(cost.shape[:2], -1)
    for own, table, wanted in zip(owned.numpy(), cost.cpu().numpy(), labelled.cpu().numpy(), strict=True):
        labels = wanted.nonzero()[0]
        queries, chosen = linear_sum_assignment(table[:, labels])
        own[queries] = labels[chosen]
    owned = owned.to(cost.device)
    return owned.where(allowed.gather(2, owned.clamp(min=0)[..., None])[..., 0], -1)


def take(values: Tensor, index: Tensor) -> Tensor:
    """Each patch's own values, at [patches, queries] indices. An index of -1 gives the first."""
    return values[torch.arange(len(values), device=index.device)[:, None], index.clamp(min=0)]


def _focal(logits: Tensor, target: Tensor) -> Tensor:
    """Focal loss without the alpha term, so that 0.5 stays the natural threshold."""
    surprise = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
    return surprise * (logits.sigmoid() - target).square()


def _bell(x: Tensor) -> Tensor:
    return (-0.5 * x.square().clamp(max=60)).exp()  # farther out it would be subnormal, and slow
