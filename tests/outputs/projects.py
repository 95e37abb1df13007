"""Small projects to export, and a way to run commands on them."""

import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
from session.making import GEOMETRY, project_with

from dipline.cli import main
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.picks import WallFeature
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.picks.placing import from_traces
from dipline.project import create_project

VERTICAL = Orientation("north", "true", vertical=True)
SURVEY_TO_120_M = Survey(np.array([0.0, 120]), np.array([5.0, 5]), np.array([30.0, 30]), north="true")
SURVEYED = Orientation("north", "true", survey=SURVEY_TO_120_M)
VENDOR_TABLES = {"techlog": "out.csv", "wellcad": "out.csv", "geolog": "out.csv", "las": "out.las"}


def write_project(path, orientation=VERTICAL, depths_m=(101, 102), classes=None, well=""):
    """Picks made by hand, and one breakout. `classes` maps a new class for each depth to its group."""
    geometry = replace(GEOMETRY, rows=20_001, orientation=orientation)
    traces = np.array([[depth_m, 0.03, 0.04] for depth_m in depths_m]).reshape(-1, 3)
    names = {"class_name": list(classes), "group": list(classes.values())} if classes else {"class_name": "bedding"}
    added = tuple(PickClass(name, group, "#bdbdbd") for name, group in (classes or {}).items())
    marks = (WallFeature("breakout", 103.0, 103.5, 40.0, 30.0),)
    picks = from_traces(traces, geometry, **names)
    create_project(Path(path), project_with(geometry, picks, well, marks, classes=STANDARD_CLASSES + added))


def run(command):
    return main(shlex.split(command))
