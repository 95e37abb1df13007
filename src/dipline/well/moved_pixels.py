"""Arcs and wall features, between the column angles of an image's source and those of the image as processed."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from dipline.geometry.arrays import Floats, Objects
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.sinusoid import turn_deg
from dipline.well.pixels import PixelFeature


def moved_arcs(column: Objects, source_traces: Floats, move: Callable[[Floats, Floats], Floats]) -> Objects:
    """A column of arcs with their ends moved. `move` takes angles, and the source trace that each lies on."""
    rows = np.flatnonzero(column.astype(bool))
    ends_deg = np.array([end for row in rows for arc in column[row] for end in arc], float)
    traces = np.repeat(source_traces[rows], [2 * len(column[row]) for row in rows], axis=0)
    every_arc = map(tuple, move(ends_deg, traces).reshape(-1, 2).tolist())
    moved = column.copy()
    for row in rows:
        moved[row] = tuple(islice(every_arc, len(column[row])))
    return moved


def feature_moved(feature: PixelFeature, frame: LogGeometry) -> PixelFeature:
    """The feature with its angles as the processed image has them. Its rows stay those of the source."""
    column_deg, width_deg = np.array([feature.column_deg]), np.array([feature.width_deg])
    for move, traces in frame.stages(_over_same_rows(feature)):
        column_deg, width_deg = move.sectors_deg(column_deg, width_deg, traces)
    twist_deg = feature.twist_deg * frame.widening + _added_twist_deg(feature, frame)
    return replace(feature, column_deg=column_deg.item(), width_deg=width_deg.item(), twist_deg=twist_deg)


def feature_moved_back(feature: PixelFeature, frame: LogGeometry) -> PixelFeature:
    """The inverse of `feature_moved`."""
    column_deg, width_deg = np.array([feature.column_deg]), np.array([feature.width_deg])
    for move, traces in reversed(frame.stages(_over_same_rows(feature))):
        column_deg, width_deg = move.sectors_back_deg(column_deg, width_deg, traces)
    source = replace(feature, column_deg=column_deg.item(), width_deg=width_deg.item())
    return replace(source, twist_deg=(feature.twist_deg - _added_twist_deg(source, frame)) / frame.widening)


def _over_same_rows(feature: PixelFeature) -> Floats:
    """[1, 3]: a pixel trace from the feature's top to its bottom, which therefore turns as the feature does."""
    return np.array([[(feature.top_row + feature.bottom_row) / 2, (feature.bottom_row - feature.top_row) / 2, 0.0]])


def _added_twist_deg(feature: PixelFeature, frame: LogGeometry) -> float:
    """How much further processing has turned the feature's top than its bottom."""
    flat_traces = np.array([[feature.top_row, 0.0, 0.0], [feature.bottom_row, 0.0, 0.0]])
    top_deg, bottom_deg = frame.moved_angles_deg(np.full(2, feature.column_deg), flat_traces)
    return float(turn_deg(top_deg, bottom_deg))
