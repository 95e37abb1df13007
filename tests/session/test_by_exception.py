"""The trend, pages, likely misses and the class of a new pick, on planes with known answers."""

import numpy as np
import pytest
from session.making import GEOMETRY, at, begin_run, new_session, open_session, predictions, run_model, shown, trace

from dipline.errors import DiplineError
from dipline.evaluation.comparison import Comparison, what_counts
from dipline.geometry import intervals
from dipline.geometry.sinusoid import to_traces
from dipline.picks import Origin, Status
from dipline.picks.placing import from_traces
from dipline.session import blind, pages
from dipline.session.class_choice import likely_class
from dipline.session.drawing import NewPick, WallPoint, copy_of_nearest_plane
from dipline.session.likely_misses import likely_misses
from dipline.session.one_click import ClickedPick, FoundPlanes, PlaneOffer, PlaneRequest, closed_to_model_m, offers_of
from dipline.session.review import Review

DARK, BRIGHT = "conductive fracture", "resistive fracture"


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "well.dipline")
    yield session
    session.document.close()


@pytest.fixture
def review(session):
    return Review(session)


def propose(session, planes, threshold=0.5):
    """Each plane is a depth, a dip, an azimuth, a class and a confidence."""
    depth_m, dip_deg, azimuth_deg, class_name, confidence = map(list, zip(*sorted(planes), strict=True))
    traces = to_traces(depth_m, dip_deg, azimuth_deg, 0.2)
    picks = from_traces(traces, GEOMETRY, status=Status.PROPOSED, class_name=class_name, confidence=confidence)
    begin_run(session, threshold)
    session.extend_run(intervals.union([100, 110]), picks)


def beds(top_m, count, confidence=0.9):
    """They dip north, so that their azimuths lie on both sides of 0."""
    return [(top_m + 0.1 * n, 20, (358, 2)[n % 2], "bedding", confidence) for n in range(count)]


@pytest.mark.parametrize(("threshold", "sure", "unsure"), [(0.5, 0.9, 0.55), (0.25, 0.45, 0.27)])
def test_the_trend_takes_parallel_beds_and_queues_everything_else(session, review, threshold, sure, unsure):
    exceptions = [
        (101.45, 30, 0, "bedding", sure),
        (101.65, 20, 0, DARK, sure),
        (102.05, 20, 0, "bedding", unsure),
        (102.45, 20, 0, "cross-bed", sure),
        (108.0, 20, 0, "bedding", sure),
    ]
    propose(session, beds(101, 20, sure) + exceptions, threshold)
    assert review.accept_trend(100, 110) == 20
    rows = session.rows
    assert rows.depth_m[rows.status == Status.PROPOSED] == pytest.approx([plane[0] for plane in exceptions])
    assert set(rows.origin[rows.interpreted]) == {Origin.ACCEPTED_IN_BULK}
    session.undo()
    assert not session.rows.interpreted.any()


def test_rejected_neighbours_are_no_trend(session, review):
    propose(session, beds(101, 7))
    review.judge("reject", session.rows[[0, 1, 2, 4, 5, 6]])
    assert review.accept_trend(100, 110) == 0


def test_a_page_is_one_edit_that_spares_blind_and_poor_depths(session, review):
    blind.reserve(session, intervals.union([101, 101.5]))
    run_model(session, [100.5, 101.2, 101.8, 102.2, 103.5])
    review.mark_interval(102, 102.5, "poor image")
    assert pages.accept_page(session, 100.2, 103) == 2
    assert shown(session) == [(100.5, "accepted"), (101.8, "accepted"), (103.5, "proposed")]
    assert session.placed.reviewed_m == pytest.approx(np.array([[100.2, 101], [101.5, 102], [102.5, 103]]))
    assert session.placed.poor_m == pytest.approx(np.array([[102, 102.5]]))
    assert pages.next_page_top_m(session, 102.5, 103) == pytest.approx(103)
    assert pages.next_page_top_m(session, 100.2, 103) == pytest.approx(100, abs=0.005)
    assert pages.next_page_top_m(session, 109, 110) == pytest.approx(100, abs=0.005)
    session.undo()
    assert not len(session.placed.reviewed_m)
    assert not session.rows.interpreted.any()


def test_a_page_gives_no_verdict_on_what_the_slider_hides(session):
    run_model(session, [101, 102], confidence=[0.6, 0.9])
    session.show_from(0.8)
    with pytest.raises(DiplineError, match="slider hides"):
        pages.accept_page(session, 100, 103)
    assert not len(session.placed.picks)


def test_likely_misses_are_weak_unpicked_and_strongest_first(session, review):
    run_model(session, [101, 101.01, 102, 103, 104, 105], confidence=[0.9, 0.45, 0.3, 0.48, 0.4, 0.4])
    review.add(trace(104))
    review.mark_interval(104.5, 105.5, "poor image")
    assert likely_misses(session).depth_m == pytest.approx([103, 102])
    assert review.miss_tour.to_next() == 2
    assert session.selection.depth_m == pytest.approx([103])
    assert pages.accept_page(session, 102.5, 103.5) == 0
    assert review.miss_tour.to_next() == 1
    review.judge("accept", session.selection)
    assert review.miss_tour.to_next() == 0
    assert shown(session) == [(101, "proposed"), (102, "accepted"), (104, "manual")]


def test_a_faint_bed_is_offered_parallel_to_its_neighbours_but_not_to_the_models_in_a_blind_interval(session, review):
    blind.reserve(session, intervals.union([101.6, 103]))
    propose(session, beds(101, 6))

    def offers_at(depth_m):
        request = PlaneRequest(session.image, None, WallPoint(90, depth_m), (), closed_to_model_m(session))
        return offers_of(review, FoundPlanes(request, predictions([]), model_aided=False))

    (between,) = offers_at(101.25)
    assert between.trace == pytest.approx(to_traces(101.25, 20, 0, 0.2), abs=0.002)
    assert (between.is_copy, between.model_aided, between.picked_id) == (True, True, None)
    assert [offer.picked_id for offer in offers_at(101.205)] == at(session, 101.2).id.tolist()
    assert offers_at(101.59) == offers_at(101.7) == []
    review.reshape(at(session, 101.3), to_traces([101.3], 35, 0, 0.2))
    assert offers_at(101.25) == []


def test_a_proposal_that_reaches_into_a_blind_interval_is_not_offered_there(session, review):
    blind.reserve(session, intervals.union([101.02, 103]))
    run_model(session, [101])
    request = PlaneRequest(session.image, None, WallPoint(53, 101.05), (), closed_to_model_m(session))
    (offer,) = offers_of(review, FoundPlanes(request, predictions([101.004]), model_aided=False))
    assert offer.picked_id is None
    assert offer.trace[0] == pytest.approx(101.004)


def test_another_plane_replaces_the_clicked_pick_until_it_is_moved_by_hand(session, review):
    first, second = (PlaneOffer(trace(101 + n), session.pick_class(name)) for n, name in enumerate([DARK, BRIGHT]))
    clicked = ClickedPick(review, session.image, [WallPoint(0, 101)], first, [first, second])
    clicked.add()
    clicked.move_to(second)
    assert [(round(pick.depth_m, 6), pick.class_name) for pick in session.rows] == [(102, BRIGHT)]
    assert clicked.is_open
    review.nudge(depth_m=0.01)
    assert not clicked.is_open


def class_of(review, depth_m, dip_deg, azimuth_deg, look=None):
    return likely_class(review, review.session.image, to_traces(depth_m, dip_deg, azimuth_deg, 0.2), look).name


def test_a_new_pick_follows_the_evidence(session, review):
    assert class_of(review, 101, 60, 180) == "bedding"
    assert class_of(review, 101, 60, 180, look=BRIGHT) == BRIGHT
    propose(session, beds(101, 6))
    assert class_of(review, 101.25, 21, 0, look=DARK) == "bedding"
    assert class_of(review, 101.25, 60, 180) == DARK


def test_a_new_pick_follows_the_latest_verdicts_and_forgets_those_undone(session, review):
    propose(session, [(101 + n / 2, 60, 180, DARK, 0.9) for n in range(3)])
    for row in range(3):
        review.judge("accept", session.rows[[row]])
    assert class_of(review, 108, 35, 20) == DARK
    for row in range(2):
        session.select(session.rows.id[[row]])
        review.reclassify(session.pick_class("fault"))
    assert class_of(review, 108, 62, 175, look=DARK) == "fault"
    assert class_of(review, 108, 62, 10, look=DARK) == DARK
    session.undo()
    assert class_of(review, 108, 62, 175, look=DARK) == DARK


def test_a_model_aided_pick_stays_so_and_is_never_part_of_a_blind_score(session, review):
    blind.reserve(session, intervals.union([104, 106]))
    run_model(session, [101, 105])
    review.add_pick(NewPick(trace(102), session.pick_class("bedding"), ((10.0, 200.0),), True), session.image)
    assert copy_of_nearest_plane(session, session.image, WallPoint(0, 102.5)).model_aided
    assert copy_of_nearest_plane(session, session.image, WallPoint(0, 105)) is None
    review.reshape(session.selection, trace(105)[None])
    review.add(trace(104.5))
    blind.finish(session, np.array([104, 106]))
    assert what_counts(session.placed, Comparison.BLIND).truth.picks.depth_m == pytest.approx([104.5])

    session.document.close()
    reopened = open_session(session.document.path)
    for step in (reopened.undo, reopened.undo, reopened.undo, reopened.redo):
        step()
    (pick,) = at(reopened, 102)
    assert (pick.origin, pick.status) == (Origin.MODEL_AIDED, Status.MANUAL)
    assert pick.arcs[0] == pytest.approx((10, 200))
    reopened.document.close()
