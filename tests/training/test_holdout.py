"""Splitting reviewed depths, and comparing two models on them. None of this needs torch."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from training import reviewed
from training.reviewed import PATCH_M, TOP_M, having_learned

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.picker.contract import TrainedDepths
from dipline.picks import Origin, Picks
from dipline.progress import no_progress
from dipline.scoring import Counts, Planes, Tolerance
from dipline.training.evaluation import PredictionSet, basis_of, choose_model, compare_models
from dipline.training.holdout import FOLDS, blocks_of, split, split_by_hole


def shared_m(first, second):
    return intervals.length_m(intervals.intersect(first, second))


def test_one_well_is_cut_into_blocks_wider_than_a_patch(shipped):
    (own,) = split([reviewed.well()], shipped)
    parts = own.train_m, own.tune_m, own.test_m
    assert all(len(part) and np.diff(part).min() > PATCH_M for part in parts)
    assert all(shared_m(*two) == 0 for two in combinations(parts, 2))
    assert intervals.union(*parts) == pytest.approx(own.well.spans_m)
    assert own.unseen_m == pytest.approx(intervals.union(own.tune_m, own.test_m))


def test_the_folds_test_each_depth_once(shipped):
    well = reviewed.well(length_m=9)
    tests_m = [split([well], shipped, fold)[0].test_m for fold in range(FOLDS)]
    assert all(shared_m(*two) == 0 for two in combinations(tests_m, 2))
    assert intervals.union(*tests_m) == pytest.approx(well.spans_m)


@given(st.lists(st.tuples(st.floats(0, 100), st.floats(0.01, 9)), max_size=8), st.floats(0.3, 5))
def test_blocks_are_equal_and_cover_the_spans(starts_and_lengths, least_m):
    spans_m = intervals.union([(top_m, top_m + length_m) for top_m, length_m in starts_and_lengths])
    total_m, lengths_m = intervals.length_m(spans_m), [intervals.length_m(b) for b in blocks_of(spans_m, least_m)]
    assert bool(lengths_m) == (total_m >= least_m)
    assert all(each == pytest.approx(total_m / len(lengths_m)) and each > least_m - 1e-9 for each in lengths_m)


def test_of_several_wells_the_last_with_enough_picks_is_held_out_whole(shipped):
    first, second, scrap = split([reviewed.well("A"), reviewed.well("B"), reviewed.well("C", 0.6)], shipped)
    assert second.test_m == pytest.approx(second.well.spans_m)
    assert len(second.train_m) == len(second.tune_m) == len(first.test_m) == len(scrap.test_m) == 0
    assert len(first.tune_m) and len(first.train_m) and len(scrap.train_m)


@pytest.mark.parametrize("copy", [{"name": "a 1"}, {"name": "", "fingerprint": "file of A-1"}])
def test_two_projects_of_one_hole_never_teach_each_others_test(shipped, copy):
    first, second = split([reviewed.well("A-1"), reviewed.well(**copy)], shipped)
    assert len(second.test_m) and len(second.train_m)
    assert shared_m(first.train_m, second.test_m) == shared_m(second.train_m, first.test_m) == 0


def test_projects_that_put_one_log_at_different_depths_are_refused(shipped):
    well = reviewed.well()
    shifted = replace(well, log=replace(well.log, geometry=replace(well.log.geometry, top_m=TOP_M + 2)))
    with pytest.raises(DiplineError, match="same log at different depths"):
        split([well, shifted], shipped)


def test_depths_that_the_old_model_learned_from_only_teach(shipped):
    learned_m = intervals.union([TOP_M, TOP_M + 2.5])
    (own,) = split(
        [reviewed.well(length_m=9)], having_learned(shipped, TrainedDepths("a", "other export", "IMG", learned_m))
    )
    assert len(own.test_m) and shared_m(learned_m, own.unseen_m) == 0
    assert shared_m(learned_m, own.train_m) == pytest.approx(2.5)


def test_a_well_that_the_old_model_learned_from_is_not_the_test(shipped):
    old = having_learned(shipped, TrainedDepths("B", "", "IMG", intervals.union([0, 1e3])))
    wells = [reviewed.well(name) for name in "CAB"]
    assert [len(each.test_m) for each in split(wells, old)] == [0, 1, 0]


def test_where_only_one_well_is_new_to_the_old_model_it_is_cut_into_blocks(shipped):
    old = having_learned(shipped, TrainedDepths("A", "", "IMG", intervals.union([0, 1e3])))
    known, new = split([reviewed.well("A"), reviewed.well("B")], old)
    assert known.train_m == pytest.approx(known.well.spans_m)
    assert len(new.train_m) and len(new.tune_m) and len(new.test_m)


def test_too_little_is_refused_with_how_much_would_do(shipped):
    with pytest.raises(DiplineError, match=r"Too little has been reviewed.* at least 2\.0 m"):
        split([reviewed.well(length_m=1.5)], shipped)


def test_blind_intervals_are_the_test_where_they_hold_enough(shipped):
    blind_m = intervals.union([TOP_M + 1, TOP_M + 4.5])
    splits = split([reviewed.well(length_m=10, blind_m=blind_m)], shipped)
    assert splits[0].test_m == pytest.approx(blind_m)
    assert basis_of(splits) == "blind"


def test_only_an_unchanged_reference_is_not_assisted(shipped):
    picks = reviewed.planes(6.0).changed(origin=Origin.ADOPTED)
    moved = picks.changed(origin=np.where(np.arange(len(picks)) == 1, Origin.DRAWN, Origin.ADOPTED))
    whole_m, lower_m = intervals.union([TOP_M, TOP_M + 6]), intervals.union([TOP_M + 0.3, TOP_M + 6])
    cases = (picks, whole_m), (moved, whole_m), (picks, lower_m), (reviewed.planes(6.0), intervals.union())
    bases = [basis_of(split([reviewed.well(picks=own, adopted_m=own_m)], shipped)) for own, own_m in cases]
    assert bases == ["adopted reference", "assisted", "assisted", "assisted"]


def prediction_set(predictions, confidence, picks, thinned=()):
    planes = (Planes.of(Picks.of(depth_m), "apparent") for depth_m in (picks, thinned))
    return PredictionSet(
        Picks.of(predictions, confidence=confidence), *planes, intervals.union([0, 99]), Tolerance(0.03)
    )


def test_a_thinned_bed_counts_neither_way():
    # The prediction at 1.01 m is a hit, although a thinned bed lies nearer. The one at 2 m is excused.
    marked = prediction_set([1.01, 2.0, 3.0], 0.9, picks=[1.0, 5.0], thinned=[1.011, 2.0, 4.0])
    assert marked.reading(0.5).counts == Counts(tp=1, fp=1, fn=1)


def test_the_threshold_parts_true_picks_from_false_ones():
    marked = prediction_set([1, 2, 3, 4, 5, 6], [0.9, 0.85, 0.82, 0.67, 0.6, 0.3], picks=[1, 2, 3])
    assert marked.best_threshold() == 0.75


@pytest.mark.parametrize(("found", "chosen"), [((12, 13), 0), ((12, 18), 1), ((18, 12), 0)])
def test_the_second_model_is_chosen_only_if_it_is_clearly_better(found, chosen):
    """F1 is 0.75, 0.79 or 0.95, and the standard errors of the last two on 20 picks are 0.09 and 0.05."""
    assert choose_model([prediction_set(np.arange(count), 0.9, picks=np.arange(20)) for count in found]) == chosen


def test_a_model_does_not_beat_itself_at_the_signed_tolerance(shipped):
    signed = Tolerance(0.02, 5)
    splits = split([reviewed.well(length_m=2.1, signed=signed, picks=reviewed.planes(2.1, 0.075))], shipped)
    comparison = compare_models(splits, shipped, [shipped], no_progress)
    assert (comparison.tolerance, comparison.signed) == (signed, True)
    # Every second pick lies on a line.
    assert comparison.old.reading.counts == Counts(tp=4, fp=0, fn=4)
    assert not comparison.new_wins

    def with_new(**figures):
        return replace(comparison, new=replace(comparison.new, reading=replace(comparison.new.reading, **figures)))

    assert with_new(counts=Counts(6, 0, 2), chance_f1=0.2).new_wins
    assert not with_new(counts=Counts(6, 0, 2), chance_f1=0.9).new_wins


@pytest.mark.parametrize(("holes", "held_out"), [(3, 1), (5, 1), (10, 2)])
def test_each_hole_of_a_campaign_has_one_role(shipped, holes, held_out):
    splits = split_by_hole([reviewed.well(f"BH{number}", 4.0) for number in range(holes)], shipped)
    roles = [[part for part in ("train_m", "tune_m", "test_m") if len(getattr(each, part))] for each in splits]
    assert sorted(roles) == [["test_m"]] * held_out + [["train_m"]] * (holes - 2 * held_out) + [["tune_m"]] * held_out


def test_a_campaign_is_tested_on_a_blind_hole_and_never_on_one_that_was_learned_from(shipped):
    blind = reviewed.well("A", blind_m=intervals.union([TOP_M, TOP_M + 4]))
    first, *others = split_by_hole([blind, reviewed.well("B"), reviewed.well("C")], shipped)
    assert first.test_m == pytest.approx(blind.blind_m) and not len(first.train_m)
    assert not any(len(each.test_m) for each in others)
    start = having_learned(shipped, TrainedDepths("A", "", "", intervals.union([TOP_M + 5, TOP_M + 5.1])))
    first, second = split_by_hole([blind, reviewed.well("B")], start)
    assert not len(first.test_m) and second.test_m == pytest.approx(second.well.spans_m)
    with pytest.raises(DiplineError, match="hold out whole holes"):
        split_by_hole([blind], shipped)
