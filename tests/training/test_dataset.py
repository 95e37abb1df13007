"""Patches cut from reviewed depths, and what the losses make of them."""

from dataclasses import replace

import numpy as np
import pytest
from training import reviewed
from training.reviewed import STEP_M, TOP_M

torch = pytest.importorskip("torch", reason="training needs torch: install the train extra")

from dipline.geometry import intervals  # noqa: E402
from dipline.picker.excerpt import RunBrightness  # noqa: E402
from dipline.picker.facing import Facing  # noqa: E402
from dipline.picker.tiles import cut_tile  # noqa: E402
from dipline.picks import Status  # noqa: E402
from dipline.training.curves import row_basis  # noqa: E402
from dipline.training.dataset import ReviewedDataset, WellDataset, collate  # noqa: E402
from dipline.training.decoder import Guess  # noqa: E402
from dipline.training.holdout import Split, split  # noqa: E402
from dipline.training.losses import evidence_loss, guess_loss  # noqa: E402

NOWHERE = intervals.union()


def all_taught(well):
    return Split(well, well.spans_m, NOWHERE, NOWHERE, NOWHERE)


def patch_of(well, model, centre_m=TOP_M + 1.0):
    dataset = WellDataset(all_taught(well), model.description)
    return dataset.patch(dataset.levels[0], centre_m)


@pytest.mark.parametrize("turn", [{}, {"offset_deg": 70.0, "anticlockwise": True}])
def test_labels_lie_on_the_lines_however_the_patch_is_turned(shipped, turn):
    batch = ReviewedDataset([all_taught(reviewed.well(**turn))], shipped.description).draw(8, seed=1)
    assert batch.labelled.sum() > 16
    for patch, curve in batch.labelled.nonzero():
        rows = (batch.curves[patch, curve] @ row_basis(128)).round().long()
        inside = (rows >= 0) & (rows < 256)
        assert batch.image[patch, 0, rows[inside], torch.arange(128)[inside]].median() < -1.5


def test_a_patch_is_what_the_picker_shows_the_model(shipped, monkeypatch):
    monkeypatch.setattr(Facing, "of", lambda _: Facing())  # training turns its patches at random instead
    well = reviewed.well(length_m=1.0)
    well = replace(well, log=replace(well.log, values=np.exp(well.log.values / 10), high_is="dark"))
    dataset = WellDataset(all_taught(well), shipped.description)
    for level in dataset.levels:
        tile = cut_tile(well.log, RunBrightness(well.log), level, 0, 128)
        assert dataset.image(tile.first_row, level.rows_per_px) == pytest.approx(tile.image, abs=1e-4)


def test_nothing_that_is_held_out_reaches_training(shipped):
    well = reviewed.well()
    (own,) = split([well], shipped)
    rows = intervals.contains(own.unseen_m, TOP_M + STEP_M * np.arange(len(well.log.values)))
    other = replace(
        well,
        log=replace(well.log, values=np.where(rows[:, None], well.log.values[:, ::-1], well.log.values)),
        picks=well.picks[~intervals.contains(own.unseen_m, well.picks.depth_m)],
    )
    first, second = (
        ReviewedDataset([each], shipped.description).draw(40, 0) for each in (own, replace(own, well=other))
    )
    assert torch.equal(first.image, second.image)
    assert torch.equal(first.curves[first.labelled], second.curves[second.labelled])


def test_a_partial_pick_is_visible_on_its_arcs_only(shipped):
    batch = patch_of(reviewed.well(picks=reviewed.planes(6.0).changed(arcs=((90.0, 270.0),))), shipped)
    middle = (batch.curves[0, :, 0] - 128).abs().argmin()
    assert batch.visible[0, middle].nonzero().flatten().tolist() == list(range(8, 24))


def test_a_class_of_the_users_own_may_be_any_of_its_group(shipped):
    picks = reviewed.planes(6.0)[4:8].changed(
        class_name=["resistive fracture", "fault", "cross-bed", "unclassed"],
        group=["fracture", "fracture", "bedding", ""],
    )
    batch = patch_of(reviewed.well(picks=picks), shipped, TOP_M + 0.92)
    assert batch.kinds[0].int().tolist() == [[0, 0, 1], [0, 1, 1], [1, 0, 0], [1, 1, 1]]


def pull_on_confidence(batch, curves):
    """The sign of the change that the loss asks of each query's confidence."""
    logits = torch.zeros(1, len(curves), 4, requires_grad=True)
    guess_loss(Guess(curves[None], logits, torch.zeros(1, len(curves), 32)), curves[None], collate([batch])).backward()
    return (-logits.grad[0, :, 0]).sign().tolist()


def test_thinned_beds_and_unreviewed_depths_count_neither_way(shipped):
    picks = reviewed.planes(6.0)
    kept, thinned, _rejected, _unreviewed = (picks[[row]] for row in range(4, 8))
    curves = patch_of(reviewed.well(picks=picks[4:8]), shipped, TOP_M + 0.92).curves[0]
    well = reviewed.well(
        picks=kept, thinned=thinned.changed(status=Status.THINNED), spans_m=intervals.union([TOP_M, TOP_M + 1.08])
    )
    batch = patch_of(well, shipped, TOP_M + 0.92)
    assert pull_on_confidence(batch, curves) == [1, 0, -1, 0]

    evidence = torch.zeros(1, 18, 32, 128, requires_grad=True)
    evidence_loss(evidence, batch).backward()
    # Sector 5 holds the trough, where a trace is level.
    rows = ((curves @ row_basis(32))[:, 5] / 2).long()
    assert (-evidence.grad[0, 4, 5, rows]).sign().tolist() == [1, 0, -1, 0]


def test_a_patch_with_no_picks_teaches_silence(shipped):
    batch = patch_of(reviewed.well(picks=reviewed.planes(6.0)[-1:]), shipped)
    assert pull_on_confidence(batch, torch.tensor([[100.0, 3, 4]])) == [-1]
