from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scoring.sides import coarse, dense, may_pair, planes, scattered

from dipline.errors import Cancelled, DiplineError
from dipline.scoring import Counts, LiveMatch, Planes, Tolerance, count, match

RULES = [Tolerance(0.03), Tolerance(0.05, 3, 15), Tolerance(0.05, None, 15), Tolerance(0.04, 2, same_group=True)]
seeds, rules = st.integers(0, 2**32), st.sampled_from(RULES)


def hits(candidates, references, tolerance):
    return len(match(candidates, references, tolerance)[0])


def id_pairs(candidates, references, tolerance):
    first, second = match(candidates, references, tolerance)
    return set(zip(candidates.id[first], references.id[second], strict=True))


def test_nearest_first_would_lose_a_hit():
    assert id_pairs(planes([10.025, 10.065]), planes([10.0, 10.04]), Tolerance(0.03)) == {(0, 0), (1, 1)}


def test_assigning_before_gating_would_lose_hits():
    candidates, references = planes([10.0, 10.02], [20, 60]), planes([10.0, 10.02], [60, 20])
    assert id_pairs(candidates, references, Tolerance(0.05, 3)) == {(0, 1), (1, 0)}


@pytest.mark.parametrize(
    ("candidate", "reference", "expected"),
    [
        ((1000.03, 30, 100), (1000.0, 30, 100), 1),
        ((1000.030001, 30, 100), (1000.0, 30, 100), 0),
        ((5, 33.2, 100), (5, 30.2, 100), 1),
        ((5, 33.3, 100), (5, 30.2, 100), 0),
        ((5, 30, 355), (5, 30, 10), 1),
        ((5, 30, 354), (5, 30, 10), 0),
        ((5, 4.9, 0), (5, 3, 180), 1),
        ((5, 5, 0), (5, 3, 180), 0),
        ((5, 0, np.nan), (5, 2, 180), 1),
    ],
)
def test_limits_of_the_rule(candidate, reference, expected):
    assert hits(planes(*candidate), planes(*reference), Tolerance(0.03, 3, 15)) == expected


def test_equal_depth_distance_goes_to_the_closer_angles():
    candidates, references = planes([10.0, 10.01], 60, [90, 270]), planes([10.02, 10.03], 60, [268, 93])
    assert id_pairs(candidates, references, Tolerance(0.05)) == {(0, 1), (1, 0)}


def every_set(links, taken=()):
    if not links:
        yield []
        return
    yield from every_set(links[1:], taken)
    for link in links[0]:
        if link[1] not in taken:
            yield from ([link, *rest] for rest in every_set(links[1:], (*taken, link[1])))


@given(seeds, rules, st.integers(0, 5), st.integers(0, 5))
def test_equals_brute_force(seed, tolerance, candidate_count, reference_count):
    rng = np.random.default_rng(seed)
    candidates, references = coarse(rng, candidate_count, 10), coarse(rng, reference_count, 10)

    def rank(pairs):
        distance_m = sum(abs(candidates.depth_m[i] - references.depth_m[j]) for i, j in pairs)
        angle_deg = np.degrees(sum(np.arccos(min(1, cosines[i, j])) for i, j in pairs))
        return -len(pairs), round(distance_m, 7), angle_deg

    cosines = np.abs(candidates.poles() @ references.poles().T)
    links = [
        [(i, j) for j in range(reference_count) if may_pair(candidates, i, references, j, tolerance)]
        for i in range(candidate_count)
    ]
    found = list(zip(*match(candidates, references, tolerance), strict=True))
    assert found in list(every_set(links))
    assert rank(found) == pytest.approx(min(map(rank, every_set(links))), abs=0.005)
    assert count(candidates, references, tolerance).tp == len(found)


@given(seeds, rules, st.sampled_from([30, 120, 400]))
def test_equals_the_dense_solver(seed, tolerance, centimetres):
    rng = np.random.default_rng(seed)
    candidates, references = (coarse(rng, rng.integers(30, 70), centimetres) for _ in range(2))
    first, second = match(candidates, references, tolerance)
    distance_m = np.abs(candidates.depth_m[first] - references.depth_m[second]).sum()
    assert (len(set(second)), distance_m) == pytest.approx(dense(candidates, references, tolerance), abs=1e-7)
    assert count(candidates, references, tolerance).tp == len(first)


@given(seeds, rules)
def test_row_order_and_numbering_have_no_effect(seed, tolerance):
    def values(candidates, references):
        sides = zip((candidates, references), match(candidates, references, tolerance), strict=True)
        columns = [column[rows] for side, rows in sides for column in (side.depth_m, side.dip_deg, side.azimuth_deg)]
        return sorted(zip(*columns, strict=True))

    rng = np.random.default_rng(seed)
    sides = coarse(rng, 40, 60), coarse(rng, 40, 60)
    shuffled = [side[rng.permutation(40)] for side in sides]
    assert id_pairs(*shuffled, tolerance) == id_pairs(*sides, tolerance)
    assert values(*(replace(side, id=np.arange(40)) for side in shuffled)) == values(*sides)


def test_one_more_hit_outweighs_shifting_a_whole_well():
    depth_m = np.arange(20_000) * 0.04
    first, second = match(planes(depth_m), planes(depth_m + 0.04), Tolerance(0.05))
    assert first.tolist() == second.tolist() == list(range(20_000))


@pytest.mark.parametrize(("depth_m", "window_m"), [(np.arange(50_000) * 0.03, 100), (np.zeros(3000), 0.05)])
def test_hopeless_crowding_is_refused(depth_m, window_m):
    with pytest.raises(DiplineError, match="Too many picks"):
        match(planes(depth_m), planes(depth_m), Tolerance(window_m))


def test_an_unknown_angle_is_neither_hit_nor_miss():
    candidates, references = planes([1.0, 2.0]), planes([1.0, 2.0], [30, np.nan])
    assert hits(candidates, references, Tolerance(0.05)) == 2
    with pytest.raises(DiplineError, match=r"1 of the reference picks, the first at 2\.000 m"):
        match(candidates, references, Tolerance(0.05, 3))


def test_a_match_can_be_cancelled():
    def stop(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        match(planes([1.0, 1.01]), planes([1.0]), Tolerance(0.05), stop)


def edited(rng, side):
    """Drop, change and add a few picks; ids that were dropped may come back."""
    side = side[rng.random(len(side)) > rng.choice([0, 0.03, 0.3])]
    fresh = replace(coarse(rng, count := rng.integers(0, 4), 80), id=rng.choice(60, count, replace=False) - 5)
    side = side[~np.isin(side.id, fresh.id)]
    side = Planes(*(np.concatenate(both) for both in zip(vars(side).values(), vars(fresh).values(), strict=True)))
    if len(side) and rng.random() < 0.3:
        side.group[rng.integers(len(side))] = "fracture"
    return side[[np.argsort(side.id), np.argsort(side.depth_m), rng.permutation(len(side))][rng.integers(3)]]


@given(seeds, rules)
def test_live_match_equals_a_fresh_one_after_any_edits(seed, tolerance):
    rng = np.random.default_rng(seed)
    sides, live = [coarse(rng, 40, 80), coarse(rng, 40, 80)], LiveMatch(tolerance)
    for _ in range(12):
        live.update(*sides)
        expected = id_pairs(*sides, tolerance)
        assert set(zip(*live.pairs, strict=True)) == expected
        assert live.counts == Counts(len(expected), len(sides[0]) - len(expected), len(sides[1]) - len(expected))
        sides = [edited(rng, side) if rng.random() < 0.7 else side for side in sides]


def test_live_match_mends_a_large_start_and_survives_a_refusal():
    rng, tolerance = np.random.default_rng(1), Tolerance(0.05, 3)
    candidates, references, live = coarse(rng, 900, 1500), coarse(rng, 900, 1500), LiveMatch(tolerance)
    live.update(candidates, references)
    with pytest.raises(DiplineError):
        live.update(candidates[5:], replace(references, dip_deg=np.append(np.nan, references.dip_deg[1:])))
    for dropped in (3, 40, 0):
        live.update(candidates[dropped:], references[: 900 - dropped])
        assert set(zip(*live.pairs, strict=True)) == id_pairs(
            candidates[dropped:], references[: 900 - dropped], tolerance
        )


@given(seeds, st.sampled_from([0.01, 0.03, 0.1]), st.sampled_from([2, 3, 9]), st.sampled_from([0.005, 0.02, 0.06]))
def test_pruning_by_depth_order_changes_no_pair(seed, window_m, decimals, spacing_m):
    """The live match weighs every link, so it is the check."""
    rng, live = np.random.default_rng(seed), LiveMatch(Tolerance(window_m))
    sides = [scattered(rng, rng.integers(1, 120), 100 * spacing_m) for _ in range(2)]
    sides = [replace(side, depth_m=(side.depth_m - 0.2).round(decimals)) for side in sides]
    live.update(*sides)
    assert id_pairs(*sides, live.tolerance) == set(zip(*live.pairs, strict=True))


def test_pruning_changes_no_pair_where_its_sums_are_too_large_to_be_exact():
    rng, live = np.random.default_rng(0), LiveMatch(Tolerance(1000))
    sides = scattered(rng, 3000, 2e6), scattered(rng, 3000, 2e6)
    live.update(*sides)
    assert id_pairs(*sides, live.tolerance) == set(zip(*live.pairs, strict=True))


def test_ratios_with_nothing_to_count_are_undefined():
    assert (Counts(0, 0, 0).f1, Counts(0, 0, 2).precision, Counts(0, 2, 0).recall) == (None, None, None)
    assert (Counts(0, 0, 2).f1, Counts(3, 1, 2).precision, Counts(3, 1, 2).recall) == (0, 0.75, 0.6)


@pytest.mark.parametrize("values", [(0,), (-0.05,), (np.nan,), (np.inf,), (0.05, 91), (0.05, 3, -1), (0.05, np.nan)])
def test_senseless_tolerances_are_refused(values):
    with pytest.raises(DiplineError):
        Tolerance(*values)


def test_labels_name_the_rule():
    assert [rule.label for rule in RULES] == ["3 cm", "5 cm, 3°, 15°", "5 cm, any dip, 15°", "4 cm, 2°, same group"]
