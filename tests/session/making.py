"""Small projects for tests, with no image behind them."""

import numpy as np

from dipline.edits import Source, Work
from dipline.geometry import intervals
from dipline.geometry.hole import Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.picks import Picks, Status
from dipline.picks.placing import from_traces
from dipline.project import Contents, Project, Run, create_project
from dipline.session.document import Document
from dipline.session.session import Session
from dipline.session.stored import frame_of

GEOMETRY = LogGeometry(top_m=100.0, step_m=0.005, rows=2001, hole=Hole(0.2))
IMAGES = (Source("f" * 64, LogOptions(image="FMI")),)


def open_session(path):
    return Session(Document(Project(path)))


def new_session(path, geometry=GEOMETRY):
    create_project(path, Contents(Work(geometry, IMAGES)))
    return open_session(path)


def trace(depth_m):
    return np.array([depth_m, 0.03, 0.04])


def predictions(depths_m, geometry=GEOMETRY, **columns):
    traces = np.array([trace(depth_m) for depth_m in depths_m]).reshape(-1, 3)
    columns = {"class_name": "bedding", "confidence": 0.9} | columns
    return from_traces(traces, geometry, status=Status.PROPOSED, **columns)


def begin_run(session, threshold=0.5):
    run_id, frame = int(session.document.new_ids(1)[0]), frame_of(session.geometry)
    started = "2026-01-02T03:04:05+00:00"
    session.begin_run(Run(run_id, frame, intervals.union(), Picks.of(), "net 1", "a" * 64, threshold, "FMI", started))


def run_model(session, depths_m, span_m=(100.0, 110.0), **columns):
    begin_run(session)
    session.extend_run(intervals.union(span_m), predictions(depths_m, session.geometry, **columns))


def at(session, *depths_m):
    """The rows at these depths."""
    return session.rows[np.isclose(session.rows.depth_m[:, None], depths_m, rtol=0, atol=1e-6).any(1)]


def shown(session):
    rows = session.rows
    return [(round(float(z), 4), Status(status).label) for z, status in zip(rows.depth_m, rows.status, strict=True)]
