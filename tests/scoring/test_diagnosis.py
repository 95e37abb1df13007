from dataclasses import replace

import numpy as np
import pytest
from scoring.sides import dense, planes, scattered

from dipline.scoring import (
    Tolerance,
    confidence_curve,
    confusion,
    depth_curve,
    f1_grid,
    offsets,
    residuals,
    why_unmatched,
)

JOINT = Tolerance(0.05, 3, 15)
SPANS = np.array([[0, 10.0]])
WORDS = ("depth shift", "rotation", "another diameter")


def repicked(rng, truth, shift_m=0.0, turn_deg=0.0, ratio=1.0):
    """Four fifths of the planes, with noise and the given offsets."""
    kept = replace(truth, depth_m=truth.depth_m + shift_m)[rng.random(len(truth)) < 0.8]
    noise = rng.normal(0, [[0.01], [1], [4]], (3, len(kept)))
    dip_deg = np.degrees(np.arctan(ratio * np.tan(np.radians(kept.dip_deg))))
    return planes(kept.depth_m + noise[0], dip_deg + noise[1], (kept.azimuth_deg + turn_deg + noise[2]) % 360)


def named(found):
    return [word for word in WORDS if any(word in sentence for sentence in found.sentences)]


@pytest.mark.parametrize("spacing_m", [0.1, 1.0])
@pytest.mark.parametrize(
    ("shift_m", "turn_deg", "ratio"),
    [(0, 0, 1), (0.02, 0, 1), (-0.3, 0, 1), (0, -8, 1), (0, 179, 1), (0, 0, 1.12), (4.2, 90, 0.5)],
)
def test_offsets_are_found_and_named_even_beyond_the_window(spacing_m, shift_m, turn_deg, ratio):
    rng = np.random.default_rng(5)
    truth = scattered(rng, 150, 150 * spacing_m)
    found = offsets(repicked(rng, truth, shift_m, turn_deg, ratio), truth)
    assert found.depth_m == pytest.approx(shift_m, abs=0.004)
    assert (found.azimuth_deg - turn_deg + 180) % 360 == pytest.approx(180, abs=2)
    assert found.height_ratio == pytest.approx(ratio, rel=0.03)
    assert named(found) == [word for word, size in zip(WORDS, (shift_m, turn_deg, ratio - 1), strict=True) if size]


def test_noise_and_unrelated_picks_get_no_sentence():
    rng = np.random.default_rng(6)
    for count in [0, 1, 5, 30, 200] * 8:
        truth = scattered(rng, count, 20)
        assert named(offsets(repicked(rng, truth), truth)) == []
        assert named(offsets(planes(rng.uniform(0, 20, count), 15), truth)) == []


def test_scatter_in_dense_bedding_neither_makes_nor_bends_a_shift():
    rng = np.random.default_rng(9)
    for _ in range(20):
        truth = scattered(rng, 600, 40)
        assert named(offsets(repicked(rng, truth, rng.normal(0, 0.02, 600)), truth)) == []
        assert offsets(repicked(rng, truth, rng.normal(0.3, 0.02, 600)), truth).depth_m == pytest.approx(0.3, abs=0.015)


def test_evenly_spaced_beds_are_not_shifted_by_a_bed():
    truth = planes(np.arange(300) * 0.2)
    assert offsets(repicked(np.random.default_rng(7), truth), truth).depth_m == pytest.approx(0, abs=0.004)


def test_curves_and_grid_equal_the_dense_solver():
    rng = np.random.default_rng(8)
    truth = scattered(rng, 30, 9)
    sides = repicked(rng, truth).within(SPANS), truth
    grid = f1_grid(*sides, JOINT, SPANS, (0.01, 0.04), (1, None))
    for curve, dip_deg in zip(grid, (1, None), strict=True):
        hits = np.array([dense(*sides, Tolerance(depth_m, dip_deg, 15))[0] for depth_m in curve.x])
        assert curve.precision == pytest.approx(hits / len(sides[0]))
        assert curve.recall == pytest.approx(hits / 30)
    curve = depth_curve(*sides, Tolerance(0.05), SPANS)
    assert (np.diff(curve.chance_f1) > 0).all()
    assert (curve.chance_f1 < curve.f1).all()


def test_precision_and_recall_over_confidence():
    confidence = np.array([0.9, 0.5, 0.3])
    curve = confidence_curve(planes([1.0, 5, 2]), confidence, planes([1.0, 2]), JOINT, SPANS, (0.3, 0.5, 0.6, 0.95))
    assert curve.precision == pytest.approx([2 / 3, 0.5, 1, np.nan], nan_ok=True)
    assert curve.recall == pytest.approx([1, 0.5, 0.5, 0])


def test_residuals_are_signed_and_ungated():
    found = residuals(planes([1.02, 2.0], [20, 1], [350, 0]), planes([1.0, 2.0], [30, 2], [20, 90]), JOINT)
    assert [*found.depth_m, *found.dip_deg, *found.azimuth_deg] == pytest.approx([0.02, 0, -10, -1, -30])


def test_confusion_lists_the_picks_of_each_cell():
    ours, theirs = np.array(["bedding", "fault", "bedding", "fault"], object), np.array(["bedding"] * 4, object)
    candidates = planes([1.0, 2, 3, 4], id=[10, 11, 12, 13], class_name=ours)
    references = planes([9.0, 3, 2, 1], class_name=theirs)
    cells = confusion(candidates, ours, references, theirs, replace(JOINT, same_group=True))
    assert {key: (cell.candidate_ids, cell.reference_ids, len(cell)) for key, cell in cells.items()} == {
        ("bedding", "bedding"): ([10, 12], [3, 1], 2),
        ("fault", "bedding"): ([11], [2], 1),
        ("fault", None): ([13], [], 1),
        (None, "bedding"): ([], [0], 1),
    }


@pytest.mark.parametrize(
    ("others", "paired", "reason"),
    [
        (planes([10.061]), [], "depth off by 6.1 cm"),
        (planes([10.05002]), [], "depth off by 5.002 cm"),
        (planes([10.0], 34), [], "dip off by 4°"),
        (planes([10.05], 34, 300), [], "dip off by 4°, azimuth off by 160°"),
        (planes([10.0, 9.93], [80, 30]), [], "depth off by 7 cm"),
        (planes([10.0], class_name="fault"), [], "another group"),
        (planes([10.0]), [0], "its partner is taken by another pick"),
        (planes([10.06]), [0], "no partner"),
        (planes([10.1], 70), [], "no partner"),
        (planes([11.0]), [], "no partner"),
        (planes([]), [], "no partner"),
    ],
)
def test_why_a_pick_is_unmatched(others, paired, reason):
    assert (
        why_unmatched(planes([3.0, 10.0]), 1, others, np.array(paired, int), replace(JOINT, same_group=True)) == reason
    )
