"""Cases with known answers: re-runs, classes, blind intervals, transactions, the agreement and export."""

import json
from dataclasses import replace

import numpy as np
import pytest
from session.making import (
    GEOMETRY,
    at,
    begin_run,
    new_session,
    open_session,
    predictions,
    run_model,
    set_frame,
    shown,
    trace,
)

import dipline
from dipline.cli import main
from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, what_counts
from dipline.evaluation.live import STARTING_TOLERANCE, Outcome, Scorer
from dipline.formats.tables import write_picks
from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.sinusoid import to_traces
from dipline.picks import Picks, WallFeature
from dipline.picks.classes import PickClass
from dipline.project import read_project
from dipline.scoring import Counts, Tolerance, sign
from dipline.session import blind
from dipline.session.review import Review
from dipline.well import Edit, PixelPicks, PlacedProject, Reference
from dipline.well.classes import set_classes


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "well.dipline")
    yield session
    session.document.close()


@pytest.fixture
def review(session):
    return Review(session)


def live(session, comparison=Comparison.ASSISTED, signed=False):
    return Scorer().score(
        what_counts(session.placed, comparison, session.reference, while_reviewing=not signed), STARTING_TOLERANCE
    )


def counts(session, comparison=Comparison.ASSISTED):
    return live(session, comparison).counts[STARTING_TOLERANCE]


def export(session, *options):
    assert session.document.autosave.wait()
    output = session.document.path.with_name("out.csv")
    status = main(["export", str(session.document.path), "-o", str(output), *options])
    return dipline.read_picks(output).depth_m.tolist() if status == 0 else status


def test_what_each_verdict_counts_as(session, review):
    run_model(session, [101, 102, 103, 104, 105, 106.02, 106.12], confidence=[0.9, 0.9, 0.9, 0.3, 0.9, 0.9, 0.8])
    assert counts(session) == Counts(0, 0, 0)
    review.judge("accept", at(session, 101))
    review.judge("reject", at(session, 102))
    assert counts(session) == Counts(1, 1, 0)
    review.reshape(at(session, 103), trace(103.06)[None])
    assert counts(session) == Counts(1, 2, 1)
    session.show_from(0.2)
    review.judge("accept", at(session, 104))
    review.add(trace(108))
    assert review.thin(106, 107, 1.0) == 1
    assert counts(session) == Counts(1, 2, 3)
    outcomes = [Outcome(outcome).name for outcome in live(session).outcomes_of(session.rows.id, session.placed)]
    assert outcomes == ["HIT", "FALSE", "MISS", "MISS", "UNSCORED", "UNSCORED", "UNSCORED", "MISS"]
    run_model(session, [101.01, 102.01])
    outcomes = [Outcome(outcome).name for outcome in live(session).outcomes_of(session.rows.id, session.placed)]
    assert outcomes == ["HIT", "FALSE", "MISS", "MISS", "UNSCORED", "MISS"]


def test_thinning_keeps_the_bed_nearest_the_mean_among_those_with_most_work(session, review):
    depths_m, dips_deg = [101.1, 101.2, 101.3, 102.1, 102.2, 102.3], [10, 21, 30, 10, 21, 30]
    begin_run(session)
    beds = predictions(depths_m).changed(apparent_dip_deg=dips_deg)
    session.extend_run(intervals.union([100, 110]), beds)
    review.judge("accept", at(session, 102.3))
    assert (review.thin(100, 110, 1.0), review.thin(100, 110, 1.0)) == (4, 0)
    assert [row for row in shown(session) if row[1] != "thinned"] == [(101.2, "proposed"), (102.3, "accepted")]


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_stopped_run_does_not_double_a_verdict_just_beyond_its_end(session, review, verdict):
    run_model(session, [105.004])
    review.judge(verdict, session.rows)
    run_model(session, [104.996], span_m=(100, 105))
    assert shown(session) == [(105.004, f"{verdict}ed")]


def test_a_pick_dragged_far_away_still_answers_for_where_the_model_had_it(session, review):
    run_model(session, [101])
    review.reshape(session.rows, trace(108)[None])
    run_model(session, [101.01, 103], span_m=(100, 105))
    assert shown(session) == [(103, "proposed"), (108, "edited")]


def test_a_selected_proposal_hands_over_to_its_twin(session):
    run_model(session, [101, 102, 103])
    session.select(at(session, 102).id)
    run_model(session, [101, 102.01, 103])
    assert session.selection.depth_m.tolist() == [102.01]
    run_model(session, [101])
    assert (len(session.selected), session.current_row) == (0, None)


def test_predictions_on_the_very_ends_of_a_run_count_under_any_geometry(session, review):
    run_model(session, [100.1, 109.3], span_m=(100.1, 109.3))
    review.judge("reject", session.rows)
    for top_m, step_m in np.random.default_rng(0).uniform([0, 0.001], [3000, 0.02], (30, 2)):
        assert counts(session) == Counts(0, 2, 0)
        set_frame(session, replace(GEOMETRY, top_m=top_m, step_m=step_m))


def test_a_verdict_on_rows_that_are_out_of_date_doubles_nothing(session, review):
    run_model(session, [101])
    stale = session.rows
    review.judge("accept", stale)
    review.judge("reject", stale)
    assert shown(session) == [(101, "rejected")]
    session.undo()
    assert export(session) == [101]


def test_what_would_make_the_project_unreadable_is_refused(session, review):
    run_model(session, [101])
    for change in (
        lambda: review.add(trace(np.nan)),
        lambda: review.add_features((WallFeature("breakout", 101, 102, np.nan),)),
        lambda: session.add_reference("a.csv", Picks.of([np.nan])),
        lambda: session.extend_run(intervals.union([110, 111]), predictions([np.nan])),
        lambda: session.do(Edit("", added=session.proposals.in_pixels)),
        lambda: session.do(Edit("", added=PixelPicks.from_columns(1, {"id": session.rows.id}))),
        lambda: session.do(session.interpretation.changing("", references=(Reference(99, "a.csv"),))),
    ):
        with pytest.raises(DiplineError, match="Nothing was changed"):
            change()
    assert not session.document.can_undo
    assert export(session, "--include-proposed") == [101]


def test_a_class_that_only_the_model_knows_joins_with_its_first_verdict(session, review):
    run_model(session, [101, 102, 103], class_name=["vein", "Bedding", "vug"])
    session.do(
        set_classes(
            session.interpretation, (*session.interpretation.classes, PickClass("Vug", "fracture", "#000000")), {}
        )
    )
    assert list(zip(session.rows.class_name, session.rows.group, strict=True))[1:] == [
        ("bedding", "bedding"),
        ("Vug", "fracture"),
    ]
    review.judge("accept", session.rows)
    assert {status for _, status in shown(session)} == {"accepted"}
    assert session.interpretation.classes[-1] == PickClass("vein", "fracture", "#bdbdbd")
    session.undo()
    assert session.interpretation.classes[-1].name == "Vug"


def test_a_corrected_diameter_changes_our_dips_and_not_the_references(session, review):
    review.add(to_traces(101.0, 45.0, 90.0, 0.2))
    session.add_reference("a.csv", Picks.of([101.0], apparent_dip_deg=45.0, apparent_azimuth_deg=90.0))
    set_frame(session, replace(GEOMETRY, hole=Hole(0.2 * 3**0.5)))
    assert session.rows.apparent_dip_deg == pytest.approx([30])
    assert session.reference.picks.apparent_dip_deg.tolist() == [45]


@pytest.fixture
def reserved(session, review):
    """Blind from 102 to 104, with three predictions in it, one picked by hand."""
    blind.reserve(session, intervals.union([102, 104]))
    run_model(session, [101, 102.5, 103, 103.5])
    review.add(trace(102.51))
    return np.array([102.0, 104.0])


def test_a_hidden_interval_leaks_through_no_export_or_count(session, review, reserved, capsys):
    session.add_reference("a.csv", predictions([101, 103, 105]))
    assert export(session, "--include-proposed") == [101, 102.51]
    assert PlacedProject(read_project(session.document.path)).interpreted.depth_m.tolist() == [102.51]
    assert review.undecided_between(100, 110).depth_m.tolist() == [101]
    assert counts(session, Comparison.MODEL_REFERENCE) == Counts(1, 0, 1)
    assert counts(session, Comparison.ME_REFERENCE) == Counts(0, 0, 2)
    assert counts(session, Comparison.BLIND) == counts(session) == Counts(0, 0, 0)
    session.undo(), session.undo()
    assert export(session) == 2
    assert " 1 proposals have no verdict yet: review them, or add --include-proposed." in capsys.readouterr().err


def test_nothing_after_the_reveal_moves_a_blind_score(session, review, reserved):
    review.mark_interval(103.4, 103.6, "poor image")
    blind.finish(session, reserved)
    assert shown(session) == [(101, "proposed"), (102.51, "manual"), (103, "proposed")]
    for change in (
        lambda: review.mark_interval(102.9, 103.1, "poor image"),
        lambda: review.mark_interval(102, 104, "reviewed", "accept"),
        *[session.undo] * 4,
    ):
        change()
        assert (counts(session, Comparison.BLIND), counts(session)) == (Counts(1, 1, 0), Counts(0, 0, 0))
    for span_m in (reserved, np.array([100.0, 101.5])):
        with pytest.raises(DiplineError, match="not an unfinished blind interval"):
            blind.finish(session, span_m)


def test_a_model_is_not_scored_where_it_was_trained(session, review):
    run_model(session, [101, 105])
    review.judge("accept", session.rows)
    begin_run(session, trained_m=[104, 106])
    assert counts(session) == Counts(2, 0, 0)
    session.extend_run(intervals.union([100, 110]), predictions([101, 105]))
    assert counts(session) == Counts(1, 0, 0)


def test_what_a_later_run_adds_in_reviewed_depths_is_false_in_the_signed_score(session, review):
    run_model(session, [101])
    review.mark_interval(100, 110, "reviewed", "accept")
    run_model(session, [101, 105])
    assert (counts(session), live(session, signed=True).counts[STARTING_TOLERANCE]) == (
        Counts(1, 0, 0),
        Counts(1, 1, 0),
    )


def test_beds_thinned_while_blind_count_for_nothing(session, review, reserved):
    review.add(trace(103.01))
    review.add(trace(103.51))
    assert review.thin(103, 104, 1.0) == 1
    blind.finish(session, reserved)
    assert counts(session, Comparison.BLIND) == Counts(2, 0, 0)


def test_depths_where_a_reference_was_shown_stay_seen_after_shift_and_undo(session):
    session.add_reference("a.csv", predictions([101, 102]))
    session.do(session.interpretation.changing("Shift", references=(replace(session.reference_in_use, shift_m=5.0),)))
    session.undo(), session.undo()
    assert session.reference is None
    assert blind.unseen_m(session) == pytest.approx(np.array([[100, 100.95], [102.05, 105.95], [107.05, 110]]))
    suggested_m = blind.suggest(session, 100.0, np.random.default_rng(0))
    blind.reserve(session, suggested_m)
    assert 0 < intervals.length_m(suggested_m) <= 1.5 + 1e-9


def test_each_step_is_one_transaction(session, review, reserved):
    """Saving is given every chance to run between a step's writes."""
    autosave, sizes = session.document.autosave, []
    autosave.wait()
    submit, write = autosave.submit, autosave.file.write
    autosave.file.write = lambda batch: (sizes.append(len(batch)), write(batch))
    autosave.submit = lambda *writes: (submit(*writes), autosave._thread.join(0.01))
    for step in (
        lambda: review.add(trace(108)),
        lambda: session.extend_run(intervals.union([110, 111]), predictions([110.5])),
        lambda: session.add_reference("a.csv", predictions([112])),
        lambda: blind.finish(session, reserved),
    ):
        sizes.clear()
        step()
        assert autosave.wait()
        assert len(sizes) == 1


def test_an_agreement_survives_undo_and_reopening_and_only_grows(session, review):
    first = sign("Signer", Tolerance(0.03, 3), 0.005, scores_seen=False)
    review.add(trace(101))
    with pytest.raises(DiplineError, match="sensor floor"):
        session.agree(sign("Signer", Tolerance(0.002, 3), 0.001, scores_seen=False))
    session.agree(first)
    session.agree(amended := first.amend("Signer", Tolerance(0.05, 3), 0.005, "rough hole"))
    with pytest.raises(DiplineError, match="amended, but not replaced"):
        session.agree(first)
    session.undo()
    session.document.close()
    reopened = open_session(session.document.path)
    reopened.document.close()
    assert reopened.agreement == amended


def test_the_signed_live_score_is_what_the_command_prints(session, review, tmp_path, capsys):
    rng = np.random.default_rng(1)
    depths_m = rng.uniform(100, 110, 120)
    theirs = predictions([100, *depths_m[:90] + rng.normal(0, 0.03, 90), 110]).changed(status=3)
    write_picks(theirs, tmp_path / "theirs.csv", GEOMETRY)
    session.add_reference("theirs.csv", dipline.read_picks(tmp_path / "theirs.csv"))
    run_model(session, depths_m)
    review.judge("reject", session.rows[::5])
    session.select(session.rows.id[::7])
    review.nudge(dip_deg=4)
    review.mark_interval(101, 108, "reviewed", "accept")
    review.mark_interval(103, 104, "poor image")
    assert session.document.autosave.wait()
    assert main(["score", str(session.document.path), str(tmp_path / "theirs.csv"), "--json"]) == 0
    printed = [Counts(rule["tp"], rule["fp"], rule["fn"]) for rule in json.loads(capsys.readouterr().out)["rules"]]
    found = live(session, Comparison.ME_REFERENCE, signed=True).counts
    assert printed == [found[rule] for rule in (Tolerance(0.03), Tolerance(0.05), STARTING_TOLERANCE)]
    assert len(set(printed)) == 3


def test_export_leaves_out_the_rejected_the_weak_and_poor_image(session, review):
    run_model(session, [101, 102, 103, 104, 105], confidence=[0.9, 0.9, 0.3, 0.9, 0.9])
    review.judge("accept", at(session, 105))
    review.judge("reject", at(session, 102))
    review.mark_interval(103.5, 104.5, "poor image")
    assert (export(session), export(session, "--include-proposed")) == ([105], [101, 105])
    assert export(session, "--marks") == 2
    for name in ("well.dipline", "other.dipline", "absent/out.csv"):
        assert main(["export", str(session.document.path), "-o", str(session.document.path.parent / name)]) == 2


def test_priorities_from_outside_order_the_queue_anew_after_each_verdict(session, review):
    run_model(session, [101, 102, 103, 104])
    review.order = "priority"
    review.priority = lambda rows: np.where(rows.depth_m < 101.5, np.nan, rows.depth_m)
    review.to_next_proposal(100)
    assert session.selection.depth_m == pytest.approx([104])
    review.judge("accept", session.selection)
    review.priority = lambda rows: np.where(rows.depth_m < 101.5, np.nan, -rows.depth_m)
    review.to_next_proposal(100)
    assert session.selection.depth_m == pytest.approx([102])
