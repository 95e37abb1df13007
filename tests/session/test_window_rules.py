"""The rules behind the window's commands and tools, without a window."""

from dataclasses import replace

import numpy as np
import pytest
from session.making import GEOMETRY, at, new_session, run_model, trace

from dipline.errors import DiplineError
from dipline.evaluation.live import Outcome
from dipline.geometry.orientation import Orientation
from dipline.picks import Picks
from dipline.picks.groupings import DipZone
from dipline.session import blind, groupings, references
from dipline.session.disagreements import DisagreementPlace, next_place
from dipline.session.drawing import WallPoint, copy_of_nearest_plane, trace_through, with_arc
from dipline.session.review import Review
from dipline.session.snapping import SnapCounts, move_to_snapped_traces
from dipline.structure.clusters import Cluster
from dipline.well.adoption import classes_needing_group


@pytest.fixture
def session(tmp_path):
    session = new_session(tmp_path / "well.dipline")
    yield session
    session.document.close()


def add_reference(session, depths_m=(102.0, 104.0), **columns):
    session.add_reference("old.csv", Picks.of(depths_m, apparent_dip_deg=30.0, apparent_azimuth_deg=90.0, **columns))


@pytest.mark.parametrize(("true_dip_deg", "expected_deg"), [(30, None), (32, None), (50, 20), (np.nan, None)])
def test_a_tables_two_kinds_of_dip_disagree_from_three_degrees(true_dip_deg, expected_deg):
    angles = {"apparent_dip_deg": 30.0, "apparent_azimuth_deg": 90.0, "true_azimuth_deg": 90.0}
    picks = Picks.of([101.0, 102.0], true_dip_deg=true_dip_deg, **angles)
    assert references.dip_disagreement_deg(picks, Orientation("north", vertical=True)) == pytest.approx(expected_deg)


def test_an_open_end_of_the_scored_range_follows_the_shift(session):
    add_reference(session)
    assert references.adjusted_reference(session, 1.0, 0.0).range_m is None
    assert references.adjusted_reference(session, 1.0, 0.0, top_m=103.5).range_m == pytest.approx((103.5, 105.05))
    with pytest.raises(DiplineError, match="downward"):
        references.adjusted_reference(session, 0.0, 0.0, top_m=106.0)


def test_a_reference_cannot_be_shifted_past_a_blind_interval(session):
    blind.reserve(session, np.array([[106.0, 108.0]]))
    add_reference(session)
    assert references.adjusted_reference(session, 0.0, 10.0).turn_deg == 10
    with pytest.raises(DiplineError, match="blind"):
        references.adjusted_reference(session, 0.5, 0.0)


def test_only_depths_that_the_reference_and_the_log_share_may_be_adopted(session):
    add_reference(session, [108.0, 120.0])
    whole_m = (107.95, GEOMETRY.bottom_m)
    assert np.array(references.adoptable_spans_m(session, (100, 101))) == pytest.approx(np.array([whole_m]))
    assert references.adoptable_spans_m(session, (105, 109))[0] == pytest.approx((107.95, 109))
    add_reference(session, [300.0, 320.0])
    with pytest.raises(DiplineError, match="other depths"):
        references.adoptable_spans_m(session, (100, 101))


def test_the_classes_that_need_a_group(session):
    classes = ["Stylolite", "Kluft", "Healed fracture", "Open joint", "Open joint", "Lamina"]
    add_reference(session, np.arange(101.0, 107.0), class_name=classes, group=["", "", "", "fracture", "", "bedding"])
    everywhere_m = GEOMETRY.logged_m
    assert classes_needing_group(session.placed, session.reference, session.image, everywhere_m) == [
        "Kluft",
        "Open joint",
    ]


def test_disagreements_are_visited_in_a_ring():
    false, miss = DisagreementPlace(101.0, Outcome.FALSE, 7), DisagreementPlace(101.0, Outcome.MISS, 2)
    deep = DisagreementPlace(103.0, Outcome.FALSE, 1)
    places = sorted([deep, miss, false])
    assert [next_place(places, last, 1) for last in (false, miss, deep)] == [miss, deep, false]
    assert [next_place(places, last, -1) for last in (false, miss, deep)] == [deep, false, miss]
    assert next_place(places, DisagreementPlace(102.0), 1) == deep


def test_snapping_moves_no_pick_onto_another(session):
    run_model(session, [101.0, 102.0, 103.0, 104.0])
    targets = np.array([trace(101.1), [np.nan] * 3, trace(104.0)])
    counts = move_to_snapped_traces(Review(session), at(session, 101.0, 102.0, 103.0), targets)
    assert counts == SnapCounts(moved=1, not_found=1, already_picked=1)
    assert session.rows.depth_m == pytest.approx([101.1, 102.0, 103.0, 104.0])


def test_a_copy_passes_through_the_point_and_is_never_the_models_in_a_blind_interval(session):
    blind.reserve(session, np.array([[106.0, 108.0]]))
    run_model(session, [101.0, 105.9])
    # At azimuth 0 the trace lies 0.03 m below its centre.
    assert copy_of_nearest_plane(session, session.image, WallPoint(0, 105.03)).trace == pytest.approx(trace(105.0))
    assert copy_of_nearest_plane(session, session.image, WallPoint(0, 106.1)) is None
    Review(session).add(np.array([100.5, 0.01, 0.0]))
    assert copy_of_nearest_plane(session, session.image, WallPoint(0, 106.1)).trace == pytest.approx([106.09, 0.01, 0])


def test_three_points_give_their_trace_and_two_give_none():
    points = [WallPoint(0, 101.03), WallPoint(90, 101.04), WallPoint(180, 100.97)]
    assert trace_through(points, 0.2) == pytest.approx(trace(101.0))
    assert trace_through(points[:2], 0.2) is None


def test_arcs_add_up():
    assert with_arc((), 10, 40) == ((10, 50),)
    assert with_arc(((10, 50),), 40, 60) == ((10, 100),)
    assert with_arc(((10, 50),), 200, 20) == ((10, 50), (200, 220))


def test_only_uncovered_clusters_become_sets_and_only_while_there_is_room(session):
    assert groupings.add_clusters_as_sets(session, [Cluster(60, 90, 15)]) == 1
    assert groupings.add_clusters_as_sets(session, [Cluster(70, 90, 15)]) == 0
    many = [Cluster(30, azimuth_deg, 5) for azimuth_deg in range(0, 360, 30)]
    assert groupings.add_clusters_as_sets(session, many) == 7
    assert [each.name for each in session.interpretation.sets] == [f"Set {number}" for number in range(1, 9)]
    with pytest.raises(DiplineError, match="up to 8"):
        groupings.set_round_selection(session)


def test_a_zone_starts_from_the_selected_picks_and_replaces_the_one_edited(session):
    run_model(session, [101.0004, 102.0004])
    assert groupings.suggested_zone_span_m(session, (100.0, 105.0)) == (100, 105)
    session.select(session.rows.id)
    assert groupings.suggested_zone_span_m(session, (100.0, 105.0)) == (101, 102.001)
    zone = DipZone(101, 102, 10, 90)
    groupings.save_zone(session, None, zone)
    groupings.save_zone(session, zone, replace(zone, top_m=103, bottom_m=104))
    assert session.interpretation.zones == (DipZone(103, 104, 10, 90),)
