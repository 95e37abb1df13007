"""Format 1 opens whole, for ever. A failure here calls for a new format version, never for a new dump."""

import math
from dataclasses import astuple

import numpy as np
import pytest
from project.frozen import format_1_project
from session.making import open_session, shown

from dipline.picks import Status
from dipline.project import create_project, read_project
from dipline.project.codec import to_text
from dipline.scoring import Tolerance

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


@pytest.fixture
def path(tmp_path):
    return format_1_project(tmp_path / "old.dipline")


def test_the_log_and_its_geometry(path):
    work = read_project(path).work
    geometry, hole, orientation = work.geometry, work.geometry.hole, work.geometry.orientation
    assert (geometry.top_m, geometry.step_m, geometry.rows) == (100, 0.0078125, 1281)
    assert astuple(geometry)[5:] == (15, True, 0.01, "ft")
    assert (hole.diameter_m, hole.investigation_m) == (0.25, 0.015625)
    assert hole.bit_sizes is None
    np.testing.assert_equal(astuple(hole.caliper), [[100, 105, 110], [0.25, math.nan, 0.28125]])
    survey = [[90, 120], [2, 4], [30, 40], [90, 89.5], None]
    np.testing.assert_equal(astuple(orientation), ["north", "magnetic", -2.5, "projected", survey, False, None])
    assert [(source.fingerprint, source.name) for source in work.images] == [("ab" * 16, "FMI"), ("cd" * 16, "UBI")]
    options = ["FMI", "ft", 100, 0.0078125, 0.25, 0.015625, 0.01, "dark", "north", "magnetic", "projected", -2.5, 15]
    np.testing.assert_equal(astuple(work.images[0].options), [*options, True, survey, False, *[None] * 6])


def test_the_work(path):
    work = read_project(path).work
    assert work.picks.id.tolist() == [1, 2, 3, 7, 8]
    assert work.picks.prediction_id.tolist() == [1, 2, 3, -1, -1]
    assert [Status(each).label for each in work.picks.status] == ["accepted", "edited", "rejected", "manual", "thinned"]
    np.testing.assert_equal(
        {name: values[1] for name, values in vars(work.picks).items()},
        {
            "id": 2,
            "depth_m": 102,
            "apparent_dip_deg": 62.5,
            "apparent_azimuth_deg": 120,
            "true_dip_deg": 31.5,
            "true_azimuth_deg": 118.25,
            "unstated_dip_deg": math.nan,
            "unstated_azimuth_deg": math.nan,
            "diameter_m": 0.28125,
            "class_name": "fault",
            "group": "fracture",
            "confidence": 0.75,
            "status": Status.EDITED,
            "prediction_id": 2,
            "arcs": ((350, 20), (90, 180.5)),
            "aperture_mm": 1.5,
            "quality": 0.75,
            "note": "open? \"½\" 'x'",
            "flag": "bit size used for caliper",
        },
    )
    marks = [("breakout", 104, 104.5, 45, 40, "wide"), ("induced fracture", 105, 105.25, 135, 0, "")]
    assert list(map(astuple, work.marks)) == marks
    assert (len(work.classes), astuple(work.classes[-1])) == (7, ("vein", "fracture", "#123456", "7"))
    assert list(map(astuple, work.references)) == [(10, "theirs.csv", 0.03125, 5, (100.5, 105))]
    assert list(map(astuple, work.sets)) == [("Set 1", "#654321", 60, 120, 20)]
    assert list(map(astuple, work.zones)) == [(100.5, 104.5, 8, 210)]
    assert (work.reviewed_m.tolist(), work.poor_m.tolist()) == ([[100.5, 103.5]], [[106.75, 107.5]])


def test_what_undo_does_not_touch(path):
    contents = read_project(path)
    records, (first, second), (blind,) = contents.records, contents.runs, contents.blind
    assert (records.well, records.next_id, records.scores_seen) == ("Brønn 7", 13, True)
    assert records.paths == {"ab" * 16: ["../logs/run 1.dlis", "/data/logs/run 1.dlis"]}
    assert (records.view, records.identity) == ({"top_m": 101.5, "order": "depth"}, "0123456789abcdef" * 2)
    assert records.blind_rows.tolist() == [[768, 896], [1024, 1152]]
    assert records.seen_rows.tolist() == [[-12674.4, -12469.6], [0, 1024], [1152, 1280]]
    assert (first.model_name, first.model_sha256, first.image) == ("net 1", "a" * 64, "FMI")
    assert (first.started, first.threshold, second.threshold) == ("2026-01-02T03:04:05+00:00", 0.5, 0.375)
    assert (first.trained_m.tolist(), second.trained_m.tolist()) == ([], [[100, 100.25]])
    assert first.picks.confidence.tolist() == [0.875, 0.75, 0.625, 0.25, 0.875, 0.875]
    assert (second.spans_m.tolist(), second.picks.depth_m.tolist()) == ([[100, 101.5]], [101.015625])
    assert (blind.spans_m.tolist(), blind.poor_m.tolist()) == ([[106, 107]], [[106.75, 107]])
    assert (blind.picks.depth_m.tolist(), blind.thinned.depth_m.tolist(), blind.geometry.top_m) == (
        [106.25],
        [106.5],
        100,
    )
    np.testing.assert_equal(contents.tables[10].angles("unstated"), [[math.nan, 12], [math.nan, 200]])


def test_undo_and_redo_run_through_the_whole_history(path):
    session = open_session(path)
    assert session.agreement.tolerance == Tolerance(0.05, 3, 15)
    opened = shown(session)
    assert opened == [(101, "accepted"), (102, "edited"), (103, "rejected"), (106.25, "manual"), (106.5, "thinned")]
    assert [change.label for change in iter(session.undo, None)] == LABELS[-2::-1]
    work = session.work
    assert shown(session) == [(101.0156, "proposed"), (102, "proposed"), (103, "proposed"), (106.25, "proposed")]
    assert (work.marks, work.references, work.sets, work.zones, len(work.images), len(work.classes)) == (
        *[()] * 4,
        1,
        6,
    )
    assert len(work.reviewed_m) == len(work.poor_m) == 0
    assert [change.label for change in iter(session.redo, None)] == LABELS
    assert shown(session) == [(depth_m + 100, status) for depth_m, status in opened]
    assert (session.work.zones[0].top_m, session.work.marks[0].top_m) == (200.5, 204)
    session.undo()
    session.document.close()
    assert to_text(read_project(path).work) == to_text(read_project(format_1_project(path.with_name("again"))).work)


def test_what_is_read_is_written_back_the_same(path):
    create_project(path.with_name("copy.dipline"), read_project(path))
    assert to_text(read_project(path.with_name("copy.dipline"))) == to_text(read_project(path))
