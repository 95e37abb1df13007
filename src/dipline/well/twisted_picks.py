"""Picks that cannot follow when their image is oriented, because the tool spun while it passed them."""

from dataclasses import replace

import numpy as np

from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.pixel_moves import CurveTurn
from dipline.well.images import WellImage
from dipline.well.project import Project

# Up to this twist, the best fit to a plane's curve has its amplitude within 1.5 %, and so its dip within half a degree.
_MOST_TWIST_DEG = 20.0


def with_twisted_traces(project: Project, image: WellImage) -> WellImage:
    """One of the project's images, which has a new frame, with the `twisted_traces` that this leaves it."""
    if not any(isinstance(move, CurveTurn) for move in image.frame.moves):
        return replace(image, twisted_traces=()) if image.twisted_traces else image
    tables = [project.interpretation.picks, *(run.predictions for run in project.runs)]
    traces = np.concatenate([picks.pixel_traces[picks.image_id == image.id] for picks in tables])
    added_deg = _twist_deg(traces, image.frame) - _twist_deg(traces, project.frames[image.id].frame)
    twisted = traces[np.abs(added_deg).max(axis=1) > _MOST_TWIST_DEG]
    return replace(image, twisted_traces=tuple(sorted({*image.twisted_traces, *map(tuple, twisted.tolist())})))


def _twist_deg(source_traces: Floats, frame: LogGeometry) -> Floats:
    """[picks, points]: the twist that the frame's bearings put along each trace."""
    twists = [move.twist_deg(traces) for move, traces in frame.stages(source_traces) if isinstance(move, CurveTurn)]
    return sum(twists, np.zeros((len(source_traces), 1)))
