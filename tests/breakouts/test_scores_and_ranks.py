import numpy as np
import pytest

from dipline.geometry import intervals
from dipline.geometry.orientation import Orientation
from dipline.geometry.sinusoid import turn_deg
from dipline.geometry.survey import Survey
from dipline.picks import WallFeature
from dipline.scoring.wall_features import score_wall_features
from dipline.structure import stress_summary

VERTICAL = Orientation("north", "true", vertical=True)


def random_features(random):
    ends_m = np.sort(random.integers(0, 40, (8, 2)), axis=1)
    return [WallFeature("breakout", top, bottom, random.choice([355, 5, 20, 180])) for top, bottom in ends_m.tolist()]


@pytest.mark.parametrize("seed", range(20))
def test_lengths_agree_with_counting_metre_by_metre(seed):
    random = np.random.default_rng(seed)
    ours, theirs = random_features(random), random_features(random)
    spans_m = intervals.union([(3, 12), (20, 35)])
    totals = np.zeros(4)
    for depth_m in (*np.arange(3.5, 12), *np.arange(20.5, 35)):
        here = [[each.azimuth_deg for each in side if each.top_m < depth_m < each.bottom_m] for side in (ours, theirs)]
        near = np.abs(turn_deg(np.array(here[0])[:, None], np.array(here[1]))) <= 15
        totals += *near.shape, near.any(1).sum(), near.any(0).sum()
    score = score_wall_features(ours, theirs, spans_m).breakouts
    assert (score.candidate_m, score.reference_m, score.matched_m) == pytest.approx((*totals[:2], min(totals[2:])))


def test_kinds_do_not_match_and_chance_is_the_share_that_is_marked():
    spans_m = intervals.union([0, 100])
    everywhere = [WallFeature("breakout", 0, 100, 10)]
    score = score_wall_features([WallFeature("breakout", 0, 25, 10)], everywhere, spans_m)
    assert (score.breakouts.f1, score.breakouts.chance_f1) == pytest.approx((0.4, 0.4))
    assert score_wall_features([WallFeature("induced fracture", 0, 100, 10)], everywhere, spans_m).breakouts.recall == 0


def zones(count, length_m, off_deg):
    """Pairs of breakouts, alternately to one side of east and the other."""
    tops_m = np.arange(count) * (length_m + 1)
    return [
        WallFeature("breakout", top_m, top_m + length_m, 90 + side + off_deg * (-1) ** number)
        for number, top_m in enumerate(tops_m)
        for side in (0, 180)
    ]


@pytest.mark.parametrize(
    ("count", "length_m", "off_deg", "rank"),
    [
        (10, 10, 11, "A"),
        (9, 20, 0, "B"),
        (10, 9.9, 0, "B"),
        (10, 10, 13, "B"),
        (5, 20, 0, "C"),
        (6, 10, 22, "C"),
        (3, 50, 0, "D"),
        (4, 4.9, 0, "D"),
        (10, 10, 30, "D"),
        (10, 10, 42, "E"),
    ],
)
def test_world_stress_map_ranks_count_a_pair_once(count, length_m, off_deg, rank):
    assert stress_summary(zones(count, length_m, off_deg), VERTICAL).breakouts.rank == rank


def test_a_stack_of_cracks_is_one_zone():
    cracks = [WallFeature("induced fracture", top_m, top_m + 0.1, 30) for top_m in np.arange(0, 5, 0.2)]
    assert stress_summary(cracks, VERTICAL).induced.zones == 1


def test_no_rank_without_a_direction():
    survey = Survey(np.array([0.0, 200]), np.full(2, 30.0), np.zeros(2), north="true")
    marks = zones(10, 10, 0)
    for orientation, unoriented_m in (
        (Orientation(), ()),
        (Orientation("high-side", survey=survey), ()),
        (VERTICAL, [0, 200]),
    ):
        stress = stress_summary(marks, orientation, unoriented_m)
        assert (stress.shmax, stress.breakouts) == (None, None) and stress.problem
