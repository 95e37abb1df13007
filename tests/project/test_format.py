"""Every format opens whole, for ever. A failure here calls for a new format version, never for a new dump."""

import math
from dataclasses import astuple, fields

import numpy as np
import pytest
from project.frozen import format_1_project, format_2_project, plain
from session.making import open_session, shown

from dipline.evaluation import Comparison, what_counts
from dipline.image_log import LogOptions
from dipline.picks import Origin, Status
from dipline.project import create_project, read_project
from dipline.project.image_records import OptionsRecord
from dipline.scoring import Tolerance
from dipline.well import PlacedProject

LABELS = [
    "Accept 2 picks",
    "Describe a pick",
    "Reject a pick",
    "Add 2 picks",
    "Mark as poor image",
    "Mark as reviewed",
    "Add marks",
    "Change a mark",
    "Change classes",
    "Add a reference",
    "Adjust the reference",
    "Group picks",
    "Add an image",
    "Correct the geometry",
]


@pytest.fixture(params=[format_1_project, format_2_project])
def frozen(request):
    return request.param


@pytest.fixture
def path(frozen, tmp_path):
    return frozen(tmp_path / "old.dipline")


def test_the_log_and_its_geometry(path):
    images = read_project(path).interpretation.images
    geometry, hole, orientation = images[0].frame, images[0].frame.hole, images[0].frame.orientation
    assert (geometry.top_m, geometry.step_m, geometry.rows) == (100, 0.0078125, 1281)
    assert astuple(geometry)[5:] == (15, True, 0.01, "ft", (), None, ())
    assert (hole.diameter_m, hole.investigation_m) == (0.25, 0.015625)
    np.testing.assert_equal(astuple(hole.caliper), [[100, 105, 110], [0.25, math.nan, 0.28125]])
    survey = [[90, 120], [2, 4], [30, 40], [90, 89.5], None, ""]
    np.testing.assert_equal(astuple(orientation), ["north", "magnetic", -2.5, "projected", survey, False, None])
    assert [(image.fingerprint, image.name) for image in images] == [("ab" * 16, "FMI"), ("cd" * 16, "UBI")]
    assert [(image.kind, image.framed) for image in images] == [("electrical", True), ("acoustic", False)]
    options = ["FMI", "ft", 100, 0.0078125, 0.25, 0.015625, 0.01, "dark", "north", "magnetic", "projected", -2.5, 15]
    np.testing.assert_equal(astuple(images[0].options), [*options, True, survey, False, *[None] * 8])


def test_the_interpretation(path):
    """The sample's true dips and diameters were typed in, and do not follow from its geometry. Those now do."""
    placed = PlacedProject(read_project(path))
    picks, interpretation = placed.picks, placed.project.interpretation
    assert picks.id.tolist() == [1, 2, 3, 7, 8]
    assert picks.prediction_id.tolist() == [1, 2, 3, -1, -1]
    assert [pick.status.label for pick in picks] == ["accepted", "edited", "rejected", "manual", "thinned"]
    assert [pick.origin.label for pick in picks] == ["accepted in bulk", "corrected", "predicted", "drawn", "drawn"]
    edited = picks[1]
    assert edited[:4] == pytest.approx((2, 102, 62.5, 120))
    assert (edited.class_name, edited.group, edited.confidence) == ("fault", "fracture", 0.75)
    assert (edited.status, edited.origin, edited.image) == (Status.EDITED, Origin.CORRECTED, "FMI")
    assert (edited.arcs, edited.aperture_mm, edited.quality) == (((350, 20), (90, 180.5)), 1.5, 0.75)
    assert edited.note == "open? \"½\" 'x'"
    features = [("breakout", 104, 104.5, 45, 40, "wide"), ("induced fracture", 105, 105.25, 135, 0, "")]
    assert [astuple(each)[:6] for each in placed.wall_features(placed.frames.first)] == features
    classes = interpretation.classes
    assert (len(classes), astuple(classes[-1])) == (7, ("vein", "fracture", "#123456", "7", ""))
    assert list(map(astuple, interpretation.references)) == [
        (10, "theirs.csv", 0, 0.03125, 5, (100.5, 105), None, None)
    ]
    assert list(map(astuple, interpretation.sets)) == [("Set 1", "#654321", 60, 120, 20)]
    assert list(map(astuple, interpretation.zones)) == [(100.5, 104.5, 8, 210)]
    assert (placed.reviewed_m.tolist(), placed.poor_m.tolist()) == ([[100.5, 103.5]], [[106.75, 107.5]])


def test_what_undo_does_not_touch(path):
    project = read_project(path)
    record, (first, second), placed = project.record, project.runs, PlacedProject(project)
    assert (project.well_name, record.scores_seen, record.next_id >= 13) == ("Brønn 7", True, True)
    assert record.paths == {"ab" * 16: ["../logs/run 1.dlis", "/data/logs/run 1.dlis"]}
    assert (record.view, record.identity) == ({"top_m": 101.5, "order": "depth"}, "0123456789abcdef" * 2)
    assert record.blind[0].tolist() == [[768, 896], [1024, 1152]]
    assert record.seen[0].tolist() == [[-12674.4, -12469.6], [0, 1024], [1152, 1280]]
    assert (first.model_name, first.model_sha256, first.image_id) == ("net 1", "a" * 64, 0)
    assert (first.started, first.threshold, second.threshold) == ("2026-01-02T03:04:05+00:00", 0.5, 0.375)
    assert (first.trained_rows.tolist(), placed.proposals.trained_m.tolist()) == ([], [[100, 100.25]])
    assert first.predictions.confidence.tolist() == [0.875, 0.75, 0.625, 0.25, 0.875, 0.875]
    assert (second.rows.tolist(), placed.proposals.all_predictions.depth_m[-1]) == ([[0, 192]], 101.015625)
    blind = what_counts(placed, Comparison.BLIND)
    assert (blind.allowed_m.tolist(), placed.hidden_m.tolist()) == ([[106, 106.75]], [[108, 109]])
    assert (blind.truth.picks.depth_m.tolist(), blind.thinned.picks.depth_m.tolist()) == ([106.25], [106.5])
    np.testing.assert_equal(project.tables[10].angles("unstated"), [[math.nan, 12], [math.nan, 200]])


def test_undo_and_redo_run_through_the_whole_history(path):
    before = read_project(path).interpretation
    session = open_session(path)
    assert session.agreement.tolerance == Tolerance(0.05, 3, 15)
    opened = shown(session)
    assert opened == [(101, "accepted"), (102, "edited"), (103, "rejected"), (106.25, "manual"), (106.5, "thinned")]
    assert [change.label for change in iter(session.undo, None)] == LABELS[-2::-1]
    undone = session.interpretation
    assert shown(session) == [(101.0156, "proposed"), (102, "proposed"), (103, "proposed"), (106.25, "proposed")]
    assert undone.features == undone.references == undone.sets == undone.zones == ()
    assert (len(undone.images), len(undone.classes), undone.reviewed, undone.poor) == (1, 6, {}, {})
    assert [change.label for change in iter(session.redo, None)] == LABELS
    assert shown(session) == [(depth_m + 100, status) for depth_m, status in opened]
    assert (session.interpretation.zones[0].top_m, session.wall_features[0].top_m) == (200.5, 204)
    session.undo()
    session.document.close()
    assert plain(read_project(path).interpretation) == plain(before)


def test_what_is_read_is_written_back_the_same(path):
    project = read_project(path, with_history=True)
    create_project(path.with_name("copy.dipline"), project)
    copy = read_project(path.with_name("copy.dipline"), with_history=True)
    assert len(copy.history) == len(LABELS)
    assert plain(copy) | {"history": ()} == plain(project) | {"history": ()}


def test_every_option_of_a_log_is_stored():
    assert {field.name for field in fields(LogOptions)} == set(OptionsRecord.__struct_fields__)
