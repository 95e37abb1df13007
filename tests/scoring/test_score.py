from dataclasses import replace

import numpy as np
import pytest
from scoring.sides import dense, picks, planes, scattered

import dipline
from dipline.errors import DiplineError, MissingInformationError
from dipline.picks import Picks, Status
from dipline.scoring import Counts, Tolerance, chance_f1, compute_metrics, count, score

DEPTH, JOINT = Tolerance(0.05), Tolerance(0.05, 3, 15)
BOTH = picks([1.0, 2.0], true_dip_deg=50.0, true_azimuth_deg=10.0)


def only(*arguments, **options):
    (reading,) = score(*arguments, **options).rules
    return reading


def test_the_public_call_has_three_default_rules():
    result = dipline.score(picks([1.0, 2.04, 3.0], [30, 30, 40]), picks([1.0, 2.0, 3.0, 4.0]))
    assert [rule.counts for rule in result.rules] == [Counts(2, 1, 2), Counts(3, 0, 1), Counts(2, 1, 2)]


def test_rejected_and_thinned_rows_never_count():
    assert only(picks(np.arange(6.0), status=list(Status)), picks([0.0]), DEPTH).counts == Counts(1, 3, 0)


def test_both_sides_are_cut_to_the_scored_depths():
    sides = picks([1.0, 2.0, 3.0, 4.0, 5.0]), picks([0.0, 2.0, 3.5, 5.0])
    assert only(*sides, DEPTH, from_m=2, to_m=4).counts == Counts(1, 2, 1)
    assert only(*sides, DEPTH, from_m=3.2).counts == Counts(1, 1, 1)
    assert only(*sides, DEPTH, to_m=4.5, spans=[[3.8, 9], [0.5, 2]]).counts == Counts(1, 2, 0)
    assert only(*sides, DEPTH, from_m=50).counts.f1 is None
    assert only(*sides, DEPTH, to_m=-50).counts.f1 is None
    with pytest.raises(DiplineError, match="must lie above"):
        score(*sides, from_m=4, to_m=2)


def test_angle_errors_come_from_pairs_by_depth_alone():
    candidates = picks([1.01, 2.03, 3.0], [31, 40, 2], [355, 120, 0])
    reading = only(candidates, picks([1.0, 2.0, 3.0], [30, 30, 3], [5, 100, 180]), JOINT)
    assert reading.counts.tp == 2
    assert (reading.depth_mae_m, reading.dip_mae_deg, reading.azimuth_mae_deg) == pytest.approx((0.005, 4, 15))
    assert (reading.dip_within_3_deg, reading.azimuth_within_15_deg) == pytest.approx((2 / 3, 1 / 2))
    assert only(picks([1.0], 89, 90), picks([1.0], 89, 270), DEPTH).pole_mae_deg == pytest.approx(2)


def test_groups_are_matched_apart_and_the_top_level_ignores_them():
    candidates = picks([1.0, 2.0], class_name=["bedding", "fault"])
    reading = only(candidates, picks([1.0, 2.0], class_name="bedding"), DEPTH)
    assert reading.counts == Counts(2, 0, 0)
    assert [part.counts for part in reading.by_group.values()] == [Counts(1, 0, 1), Counts(0, 1, 0)]
    unclassed = score(candidates, picks([1.0, 2.0]), DEPTH)
    assert [part.counts.f1 for part in unclassed.rules[0].by_group.values()] == [None, None]
    assert "not scored apart" in unclassed.notes[0]


@pytest.mark.parametrize(
    ("other", "stated", "angles", "hits"),
    [
        (BOTH, None, "apparent", 2),
        (BOTH, "true", "true", 2),
        (picks([1.0, 2.0], 50, 10, "true"), None, "true", 2),
        (picks([1.0, 2.0], 50, 10, "unstated"), "true", "true", 2),
        (picks([1.0, 2.0], 50, 10, "unstated"), "apparent", "apparent", 0),
        (BOTH.changed(apparent_dip_deg=[30, np.nan]), None, "true", 2),
    ],
)
def test_like_is_compared_with_like(other, stated, angles, hits):
    for sides in ((BOTH, other), (other, BOTH)):
        result = score(*sides, JOINT, angles=stated)
        assert (result.angles, result.rules[0].counts.tp) == (angles, hits)


def test_unstated_angles_stand_unless_true_and_apparent_differ():
    unstated = picks([1.0, 2.0], kind="unstated")
    upright = picks([1.0, 2.0], true_dip_deg=30.0, true_azimuth_deg=100.0)
    for other in (unstated, upright, picks([1.0, 2.0]), picks([1.0, 2.0], kind="true")):
        result = score(other, unstated, JOINT)
        assert (result.angles, result.rules[0].counts.tp) == ("unstated", 2)
        assert "as they stand" in result.notes[0]
    with pytest.raises(MissingInformationError, match="`angles='true'`"):
        score(BOTH, unstated, JOINT)
    assert score(BOTH, unstated, DEPTH).angles == "unstated"


def test_true_is_never_compared_with_apparent():
    sides = picks([1.0]), picks([1.0], kind="true")
    with pytest.raises(DiplineError, match="apparent dips and the reference has true dips"):
        score(*sides, JOINT)
    reading = only(*sides, DEPTH)
    assert (reading.counts.tp, reading.dip_mae_deg, reading.pole_mae_deg) == (1, None, None)


def test_an_empty_side_is_scored_and_a_missing_depth_is_not():
    assert only(Picks.of(), picks([1.0], kind="true"), JOINT).counts == Counts(0, 0, 1)
    with pytest.raises(DiplineError, match="no depth"):
        score(picks([np.nan]), picks([1.0]))


def test_depths_that_do_not_line_up_are_noted():
    assert "do not overlap" in score(picks([100.0, 101.0]), picks([328.0, 331.0])).notes[0]
    assert "`from_m=` and `to_m=`" in score(picks(np.arange(100.0)), picks([40.0, 50.0])).notes[0]
    assert "from_m" not in score(picks(np.arange(100.0)), picks([40.0, 50.0]), from_m=0).notes[0]


def test_chance_slides_along_the_joined_spans():
    rng, rule = np.random.default_rng(2), Tolerance(0.1, 20)
    candidates, references = scattered(rng, 30, 6), scattered(rng, 30, 6)
    expected = [
        dense(replace(candidates, depth_m=(candidates.depth_m + slide_m) % 6), references, rule)[0] / 30
        for slide_m in np.linspace(1, 5, 20)
    ]
    apart = [
        replace(side, depth_m=side.depth_m + np.where(side.depth_m < 2, 100, 500)) for side in (candidates, references)
    ]
    assert chance_f1(*apart, rule, np.array([[100.0, 102], [502, 506]])) == pytest.approx(np.mean(expected))


def test_chance_needs_three_metres():
    side = planes([0.0, 1.0, 2.9])
    assert chance_f1(side, side, DEPTH, np.array([[0, 2.99]])) is None
    assert chance_f1(side, side, DEPTH, np.array([[0, 3.0]])) > 0


def test_a_needlessly_wide_range_does_not_hide_luck():
    rng = np.random.default_rng(3)
    sides = picks(rng.uniform(100, 120, 200)), picks(rng.uniform(100, 120, 200))
    tight, wide = only(*sides, DEPTH), only(*sides, DEPTH, from_m=0, to_m=5000)
    assert tight.chance_f1 == pytest.approx(tight.counts.f1, abs=0.06)
    assert wide.chance_f1 > 0.85 * tight.chance_f1
    assert tight.no_better_than_chance
    assert not only(sides[0], sides[0], DEPTH).no_better_than_chance


def test_counting_dense_bedding_under_a_wide_joint_rule_ends():
    rng = np.random.default_rng(0)
    depth_m, dip_deg = np.arange(6000) * 0.03, rng.normal(30, 2, 6000)
    assert count(planes(depth_m + 0.2, dip_deg), planes(depth_m, dip_deg), Tolerance(0.25, 3)).tp == 6000


def test_the_interval_covers_the_true_f1_when_misses_come_in_runs():
    """Each 2 m of the well is found whole, with probability 0.75, or not at all, so the true F1 is 6/7."""
    rng, depth_m, covered, widths = np.random.default_rng(4), np.arange(800) / 4, 0, []
    for _ in range(60):
        found = depth_m[np.repeat(rng.random(100) < 0.75, 8)]
        low, high = compute_metrics(planes(found), planes(depth_m), DEPTH, np.array([[0, 200.0]])).f1_interval
        covered += low <= 6 / 7 <= high
        widths.append(high - low)
    assert covered >= 52
    # The delta method on F1 = 2p / (1 + p).
    assert np.mean(widths) == pytest.approx(2 * 1.96 * 2 / 1.75**2 * np.sqrt(0.75 * 0.25 / 100), rel=0.1)
    assert only(picks([1.0, 2.0]), picks([1.0, 2.0]), DEPTH).f1_interval is None
