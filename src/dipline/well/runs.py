"""Turning what a picker says into a run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.picks import Picks, WallFeature
from dipline.picks.placing import traces_of
from dipline.well.frames import along_traces, feature_to_pixels
from dipline.well.images import WellImage
from dipline.well.pixels import PixelPicks
from dipline.well.project import FeatureRun, Project, Run


class NamedModel(Protocol):
    """An ONNX model or a plugin's picker, as far as a run records it."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def sha256(self) -> str: ...


def new_run(run_id: int, image: WellImage, model: NamedModel, threshold: float, trained_m: ArrayLike = ()) -> Run:
    """A run that has covered nothing yet. `trained_m` are the depths that the model has learned from."""
    trained_rows = image.frame.source_row_at(intervals.union(trained_m))
    name = f"{model.name} {model.version}"
    return Run(run_id, image.id, image.high_is, name, model.sha256, threshold, trained_rows=trained_rows)


def in_pixels(image: WellImage, spans_m: Floats, predictions: Picks) -> tuple[Floats, PixelPicks]:
    """Depths that a picker has finished, and its predictions there, as the rows and curves that a run holds."""
    return image.frame.source_row_at(spans_m), along_traces(predictions, traces_of(predictions), image)


def with_finished_run(project: Project, run: Run, spans_m: Floats, predictions: Picks) -> Project:
    """The project with a new run, which has predicted these picks at these depths."""
    rows, curves = in_pixels(project.frames[run.image_id], spans_m, predictions)
    first_id = max(project.record.next_id, run.id + 1)
    finished = run.grown(rows, curves, first_id + np.arange(len(curves)))
    record = replace(project.record, next_id=first_id + len(curves))
    return replace(project, runs=(*project.runs, finished), record=record)


def new_feature_run(
    first_id: int, image: WellImage, threshold: float, spans_m: Floats, proposals: Sequence[WallFeature]
) -> FeatureRun:
    """The run that proposed these wall features at these depths. It takes `first_id`, and they the ids that follow."""
    from dipline.breakouts import DETECTOR  # it brings SciPy, which is slow to load

    numbered = (replace(proposal, id=key) for key, proposal in enumerate(proposals, first_id + 1))
    predictions = tuple(feature_to_pixels(proposal, image) for proposal in numbered)
    return FeatureRun(first_id, image.id, DETECTOR, threshold, image.frame.source_row_at(spans_m), predictions)
