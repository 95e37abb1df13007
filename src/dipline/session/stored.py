"""Projects as the commands use them, without a window."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from dipline.edits import Source, Work
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats, Ints
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog, LogOptions
from dipline.picks import Picks, Status
from dipline.project import Contents, Records, Run, create_project, read_project
from dipline.project.places import routes_to
from dipline.session.proposals import Proposals

if TYPE_CHECKING:
    from dipline.picker import Model
    from dipline.plugins import Picker


def read_interpretation(path: Path) -> tuple[Picks, Floats]:
    """A project's interpretation at all depths, and the depths that are reviewed."""
    work = read_project(path).work
    return interpretation(work), work.reviewed_m


def interpretation(work: Work) -> Picks:
    return in_order(work.picks[work.picks.interpreted])


def in_order(picks: Picks) -> Picks:
    """By depth and then id, which is the same before and after reopening."""
    return picks[np.lexsort((picks.id, picks.depth_m))]


def undecided_in(work: Work, proposals: Proposals) -> Picks:
    """The proposals at their run's threshold that have no verdict. None is from an unfinished blind interval."""
    poor = intervals.contains(work.poor_m, proposals.current.depth_m)
    return proposals.current[proposals.strong & ~proposals.answered & ~poor]


def exported(work: Work, proposals: Proposals, include_proposed: bool, advice: str) -> Picks:
    """The interpretation, and perhaps the undecided proposals at their run's threshold. It is never empty.

    `advice` says how to ask for the proposals.
    """
    undecided = undecided_in(work, proposals)
    picks = Picks.join([interpretation(work), undecided]) if include_proposed else interpretation(work)
    if not len(picks):
        waiting = f" {len(undecided):,} proposals have no verdict yet: review them, or {advice}." * (len(undecided) > 0)
        raise DiplineError(f"There is nothing to export: no pick has been accepted, edited or made by hand.{waiting}")
    return picks


def new_contents(project: Path, log_path: Path, fingerprint: str, log: ImageLog, options: LogOptions) -> Contents:
    work = Work(log.geometry, (Source(fingerprint, replace(options, image=log.name)),))
    return Contents(work, Records(well=log.well, paths={fingerprint: routes_to(log_path, project)}))


def new_run(
    run_id: int, geometry: LogGeometry, model: "Model | Picker", threshold: float, image: str, trained_m: ArrayLike = ()
) -> Run:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    name = f"{model.name} {model.version}"
    about = name, model.sha256, threshold, image, started, intervals.union(trained_m)
    return Run(run_id, frame_of(geometry), intervals.union(), Picks.of(), *about)


def grown(run: Run, spans_m: Floats, picks: Picks, ids: Ints) -> Run:
    numbered = picks.changed(id=ids, prediction_id=ids, status=Status.PROPOSED)
    return replace(run, spans_m=intervals.union(run.spans_m, spans_m), picks=Picks.join([run.picks, numbered]))


def frame_of(geometry: LogGeometry) -> LogGeometry:
    """The geometry without its long curves, which a snapshot does not need to find its place on the image."""
    orientation = replace(geometry.orientation, survey=None)
    return replace(geometry, hole=replace(geometry.hole, caliper=None), orientation=orientation)


def write_picked_project(path: Path, contents: Contents, run: Run, spans_m: Floats, predictions: Picks) -> None:
    """A new project that holds one finished run."""
    ids = run.id + 1 + np.arange(len(predictions))
    records = replace(contents.records, next_id=run.id + 1 + len(predictions))
    create_project(path, replace(contents, runs=(grown(run, spans_m, predictions, ids),), records=records))
