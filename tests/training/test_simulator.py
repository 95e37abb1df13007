"""The labels of simulated patches, judged from the pixels alone."""

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs torch: install the train extra")

from dipline.training.losses import set_loss  # noqa: E402
from dipline.training.simulator import simulate  # noqa: E402
from dipline.training.simulator.beds import draw_layering  # noqa: E402
from dipline.training.simulator.conditions import draw_conditions  # noqa: E402
from dipline.training.simulator.patch_random import PatchRandom  # noqa: E402

THETA = (np.arange(128) + 0.5) * 2 * np.pi / 128
BASIS = np.stack([np.ones(128), np.cos(THETA), np.sin(THETA)])


@pytest.fixture(scope="module")
def patches():
    return simulate(32, 0)


def mean_along(image, curve):
    rows = np.rint(curve @ BASIS).astype(int)
    value, measured = image[:, rows.clip(0, 255), np.arange(128)] * ((rows >= 0) & (rows < 256))
    return value.sum() / max(measured.sum(), 1)


@pytest.mark.parametrize(("kind", "sign"), [(1, -1), (2, 1)], ids=["dark", "bright"])
def test_a_labelled_fracture_lies_on_a_line_of_its_own_shade(patches, kind, sign):
    stands_out = []
    for patch, place in (patches.labelled & patches.kinds[..., kind]).nonzero().tolist():
        image, curve = patches.image[patch].numpy(), patches.curves[patch, place].numpy()
        above, on, below = (mean_along(image, curve + np.array([rows, 0, 0])) for rows in (-9, 0, 9))
        stands_out.append(sign * (on - (above + below) / 2) > 0)
    assert len(stands_out) > 10 and np.mean(stands_out) > 0.85


def test_nothing_is_both_labelled_and_excused_and_no_label_is_out_of_the_networks_reach(patches):
    amplitude_px = patches.curves[..., 1:].norm(dim=-1)
    assert not (patches.labelled & patches.excused).any()
    assert amplitude_px[patches.labelled].max() < 75 < amplitude_px[patches.excused].max()


def test_a_patch_of_barren_rock_can_be_learned_from(network):
    barren = next(batch for seed in range(200) if not (batch := simulate(1, seed)).labelled.any())
    assert barren.image.isfinite().all() and set_loss(network(barren.image), barren).isfinite()


def test_texture_follows_the_beds():
    random = PatchRandom(8, 0, "cpu")
    layers = draw_layering(random, draw_conditions(random))
    for strata, curves in zip(layers.strata.numpy(), layers.beds.curves.numpy(), strict=True):
        curve = curves[np.abs(curves[:, 0] - 128).argmin()]
        rows = np.rint(curve @ BASIS).astype(int)
        inside = np.flatnonzero((rows >= 0) & (rows < 256))
        assert np.median(np.abs(strata[rows[inside], inside] - curve[0])) < 3
