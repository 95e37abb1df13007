"""Small projects for tests, with no image behind them."""

from dataclasses import replace

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.picks import Origin, Picks, Status
from dipline.picks.placing import from_traces
from dipline.project import ProjectFile, create_project, read_project
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.well import Interpretation, PlacedProject, Project, Run, WellImage
from dipline.well.frames import feature_to_pixels, to_pixels, with_depths
from dipline.well_header import WellHeader

GEOMETRY = LogGeometry(top_m=100.0, step_m=0.005, rows=2001, hole=Hole(0.2))


def well_image(frame=GEOMETRY, image_id=0, name="FMI", **values):
    values = {"kind": "electrical", "high_is_known": True} | values
    return WellImage(image_id, name, "f" * 64, LogOptions(image=name), frame, **values)


def project_with(geometry, picks=None, well="", features=(), reviewed_m=(), poor_m=(), **parts):
    """A project whose picks were drawn by hand, whatever their statuses."""
    image, picks = well_image(geometry), Picks.of() if picks is None else picks
    drawn = to_pixels(picks.changed(id=np.arange(len(picks)), origin=Origin.DRAWN), image)
    boxes = tuple(feature_to_pixels(replace(each, id=10_000 + n), image) for n, each in enumerate(features))
    reviewed, poor = (with_depths({}, image, intervals.union(spans_m)) for spans_m in (reviewed_m, poor_m))
    return Project(Interpretation((image,), WellHeader(well), drawn, boxes, reviewed=reviewed, poor=poor, **parts))


def stored_picks(path):
    """The verdicts and hand-made picks in a project's file, by depth."""
    return PlacedProject(read_project(path)).picks


def stored_interpretation(path):
    return PlacedProject(read_project(path)).interpreted


def open_session(path):
    return Session(Document(ProjectFile(path)))


def new_session(path, geometry=GEOMETRY):
    create_project(path, project_with(geometry))
    return open_session(path)


def set_frame(session, frame, image_id=0):
    images = tuple(
        replace(image, frame=frame) if image.id == image_id else image for image in session.interpretation.images
    )
    session.do(session.interpretation.changing("Correct the geometry", images=images))


def trace(depth_m):
    return np.array([depth_m, 0.03, 0.04])


def predictions(depths_m, geometry=GEOMETRY, **columns):
    traces = np.array([trace(depth_m) for depth_m in depths_m]).reshape(-1, 3)
    columns = {"class_name": "bedding", "confidence": 0.9} | columns
    return from_traces(traces, geometry, status=Status.PROPOSED, **columns)


def begin_run(session, threshold=0.5, trained_m=()):
    image, started = session.image, "2026-01-02T03:04:05+00:00"
    trained_rows = image.frame.row_at(intervals.union(trained_m))
    about = "net 1", "a" * 64, threshold, started, trained_rows
    session.begin_run(Run(session.document.new_id(), image.id, image.high_is, *about), image)


def run_model(session, depths_m, span_m=(100.0, 110.0), **columns):
    begin_run(session)
    session.extend_run(intervals.union(span_m), predictions(depths_m, session.geometry, **columns))


def at(session, *depths_m):
    """The rows at these depths."""
    return session.rows[np.isclose(session.rows.depth_m[:, None], depths_m, rtol=0, atol=1e-6).any(1)]


def shown(session):
    rows = session.rows
    return [(round(float(z), 4), Status(status).label) for z, status in zip(rows.depth_m, rows.status, strict=True)]
