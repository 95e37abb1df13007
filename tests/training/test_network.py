import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="training needs torch: install the train extra")

from dipline.errors import DiplineError  # noqa: E402
from dipline.picker import tiles  # noqa: E402
from dipline.training import export, hough, patch_evaluation, simulator  # noqa: E402
from dipline.training.decoder import QUERIES, DecoderLayer, arctangent, feature_table  # noqa: E402
from dipline.training.loop import new_network  # noqa: E402

THETA = (np.arange(32) + 0.5) * 2 * np.pi / 32
BASIS = np.stack([np.ones(32), np.cos(THETA), np.sin(THETA)])


def random(*shape):
    return torch.rand(shape, generator=torch.Generator().manual_seed(0))


def test_the_hough_transform_sums_evidence_along_each_curve():
    queries, evidence = hough.HoughQueries(), random(2, 18, 32, 128)
    total = queries.transform(hough.lay_out(evidence)).flatten(1, 2).numpy()
    lanes = np.pad(evidence.numpy().reshape(4, 9, 32, 128), [(0, 0)] * 3 + [(64, 64)])
    for cell in range(0, hough.STEPS**2, 17):
        a, b = queries.tilts[cell].tolist()
        shift = np.rint((a * np.cos(THETA) + b * np.sin(THETA)) / 2).astype(int)
        angle_deg = np.degrees(np.arctan((b * np.cos(THETA) - a * np.sin(THETA)) * 2 * np.pi / 128))
        slope = np.rint(angle_deg / 18).clip(-4, 4).astype(int) + 4
        expected = sum(lanes[:, slope[s], s, 64 + shift[s] : 192 + shift[s]] for s in range(32))
        np.testing.assert_allclose(total[:, cell], expected, atol=1e-4)


def test_the_highest_votes_are_those_of_a_full_sort():
    length = hough.STEPS**2 * 128
    values = torch.stack([torch.randperm(length, generator=torch.Generator().manual_seed(0)), torch.arange(length)])
    assert hough._highest(values.float()).tolist() == np.argsort(-values.numpy())[:, :128].tolist()


def test_the_arctangent_is_numpys():
    slope = torch.linspace(-30, 30, 2001)
    np.testing.assert_allclose(arctangent(slope), np.arctan(slope.numpy()), atol=1e-5)


def test_the_fit_is_damped_least_squares():
    offset, weight = (random(2, 1, QUERIES, 32) - torch.tensor([0.5, 0])[:, None, None, None]).unbind()
    fitted = DecoderLayer(2.0).fit(offset, weight)[0].numpy()
    for own, y, w in zip(fitted, offset[0].numpy(), weight[0].numpy(), strict=True):
        assert own == pytest.approx(np.linalg.solve(BASIS * w @ BASIS.T + 0.02 * np.eye(3), BASIS @ (w * y)), abs=1e-4)


def test_features_are_read_along_the_curve_and_are_zero_beyond_the_patch():
    features, curves = random(2, 32, 32, 128), torch.tensor([[[100.0, 5, -9]], [[240.3, 30, 11]]])
    sampled = DecoderLayer(3.0).sample(feature_table(features), curves).view(2, 32, 5, 32).numpy()
    for patch, sector in np.ndindex(2, 32):
        rows = (curves[patch, 0].numpy() @ BASIS)[sector] + 3 * np.arange(-2, 3)
        expected = np.interp(rows, 2 * np.arange(-1, 129) + 0.5, np.pad(features[patch, 7, sector], 1))
        assert sampled[patch, sector, :, 7] == pytest.approx(expected, abs=2e-3)


def test_the_shipped_weights_give_the_shipped_models_answers(shipped, network):
    assert export.check(shipped, network) > 0.95


def test_a_model_that_differs_from_torch_is_refused(shipped):
    with pytest.raises(DiplineError, match="agrees with torch on only"):
        export.check(shipped, new_network(0))


def test_simulated_patches_follow_the_seed_and_not_torchs_own_state():
    first = simulator.simulate(1, 5)
    torch.rand(3)
    assert torch.equal(first.image, simulator.simulate(1, 5).image)
    assert not torch.equal(first.image, simulator.simulate(1, 6).image)


def test_simulated_patches_are_standardised_as_the_picker_does():
    value, measured = random(2, 1, 256, 128).unbind()
    ours = simulator.standardise(10 * value, (measured > 0.3).float())
    np.testing.assert_allclose(ours, tiles.standardise(10 * value[0].numpy(), measured[0].numpy() > 0.3), atol=1e-3)


def test_simulated_labels_lie_on_what_the_shipped_model_finds(shipped, monkeypatch):
    monkeypatch.setattr(patch_evaluation, "PATCHES", 16)
    (scores,) = patch_evaluation.patch_scores([shipped])
    assert all(f1 > 0.5 > 0.2 > chance for f1, chance in scores.values())
