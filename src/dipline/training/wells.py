"""What a project has to teach: an image, and the interpretation of its reviewed depths."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker import Model
from dipline.picker.trained import is_same_well, trained_spans_m
from dipline.picks import Picks, Status
from dipline.picks.placing import traces_of
from dipline.progress import Progress
from dipline.project import Contents, read_project
from dipline.project.images import find_log, project_image
from dipline.scoring import Agreement, Tolerance
from dipline.session.references import place_reference
from dipline.session.stored import interpretation


@dataclass(frozen=True, eq=False)
class ReviewedWell:
    """`spans_m` are the reviewed depths. `blind_picks` are those made in `blind_m` before any proposal was shown.

    `stretch` turns a pick's trace into its trace on this image: a tool that sees deeper sees each plane taller.
    """

    project: Path
    log_path: Path
    name: str
    fingerprint: str
    log: ImageLog
    stretch: float
    spans_m: Floats
    picks: Picks
    thinned: Picks
    blind_m: Floats
    blind_picks: Picks
    blind_thinned: Picks
    references: tuple[Picks, ...]
    signed: Tolerance | None

    @property
    def title(self) -> str:
        return self.name or self.project.stem

    def is_same_hole(self, name: str, fingerprint: str) -> bool:
        """Another export of a log has another fingerprint, and the same rock."""
        return fingerprint == self.fingerprint or is_same_well(name, self.name)

    def trained_m(self, model: Model) -> Floats:
        """The depths of this hole that a model has learned from."""
        return trained_spans_m(model.trained_on, self.name, [self.fingerprint], self.log)

    def pixel_traces(self, picks: Picks) -> Floats:
        return self.log.geometry.to_pixel_traces(traces_of(picks) * np.array([1, self.stretch, self.stretch]))

    def count_in(self, spans_m: Floats) -> int:
        """How many picks of the interpretation lie at these depths."""
        return int(intervals.contains(intervals.intersect(self.spans_m, spans_m), self.picks.depth_m).sum())


def read_well(project: Path, progress: Progress) -> ReviewedWell:
    contents = read_project(project)
    work, records = contents.work, contents.records
    if not len(intervals.subtract(work.reviewed_m, work.poor_m)):
        raise DiplineError(
            f"{project.name} has no reviewed depths to learn from. Mark the intervals that you have finished as "
            "reviewed, or adopt a reference."
        )
    index = _picked_image(contents)
    fingerprint = work.images[index].fingerprint
    if (file := find_log(project, records, fingerprint, progress)) is None:
        raise DiplineError(f"The log of {project.name} cannot be found. Open the project and locate it.")
    log = project_image(work, index, file)
    blind = [snapshot.on(work.geometry) for snapshot in contents.blind]
    return ReviewedWell(
        project,
        file.path,
        records.well,
        fingerprint,
        log,
        stretch=log.geometry.hole.imaged_diameter_m / work.geometry.hole.imaged_diameter_m,
        spans_m=intervals.intersect(intervals.subtract(work.reviewed_m, work.poor_m), log.geometry.logged_m),
        picks=interpretation(work),
        thinned=work.picks[work.picks.status == Status.THINNED],
        blind_m=intervals.union(*(snapshot.scored_m for snapshot in blind)),
        blind_picks=Picks.join([snapshot.picks for snapshot in blind]),
        blind_thinned=Picks.join([snapshot.thinned for snapshot in blind]),
        references=tuple(
            place_reference(use, contents.tables[use.table_id], work.geometry, intervals.union()).picks
            for use in work.references
        ),
        signed=Agreement.from_text(records.agreement).tolerance if records.agreement else None,
    )


def _picked_image(contents: Contents) -> int:
    """The image that the model last ran on, or else the first."""
    names = [source.name for source in contents.work.images]
    return names.index(contents.runs[-1].image) if contents.runs and contents.runs[-1].image in names else 0
