"""What a project offers for training: an image, and the interpretation of its reviewed depths."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dipline.campaign.folder import open_campaign
from dipline.errors import DiplineError
from dipline.evaluation import Comparison, what_counts
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker import Model
from dipline.picker.trained import is_same_well, trained_spans_m
from dipline.picks import Picks, Status
from dipline.picks.classes import own_names, renamed
from dipline.picks.placing import traces_of
from dipline.progress import Progress
from dipline.project import read_project
from dipline.project.images import find_log, open_image, project_files
from dipline.scoring import Agreement, Tolerance
from dipline.well import PlacedProject


@dataclass(frozen=True, eq=False)
class ReviewedWell:
    """`picks` are the interpretation and `thinned` the beds set aside, on the image `log`. They count within `spans_m`.

    A model is scored within `scored_m` against `truth`, where thinned beds have their status. In `blind_m`, that is
    what was picked before any proposal was shown.
    """

    project: Path
    log_path: Path
    name: str
    fingerprint: str
    log: ImageLog
    spans_m: Floats
    picks: Picks
    thinned: Picks
    scored_m: Floats
    truth: Picks
    blind_m: Floats
    adopted_m: Floats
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
        return self.log.geometry.to_pixel_traces(traces_of(picks))

    def count_in(self, spans_m: Floats) -> int:
        """How many picks of the interpretation lie at these depths."""
        return int(intervals.contains(intervals.intersect(self.spans_m, spans_m), self.picks.depth_m).sum())


def reviewed_projects(folder: Path, tell: Callable[[str], None]) -> list[Path]:
    """Those projects of a campaign that have reviewed depths. `tell` hears of the rest."""
    paths = open_campaign(folder).project_paths
    reviewed = [path for path in paths if len(PlacedProject(read_project(path)).reviewed_m)]
    if not reviewed:
        raise DiplineError(f"No hole in {folder} has reviewed depths to learn from.")
    if left_out := [path.stem for path in paths if path not in reviewed]:
        tell(f"Left out, since they have no reviewed depths: {', '.join(left_out)}.")
    return reviewed


def read_well(path: Path, progress: Progress) -> ReviewedWell:
    """What the project at this path offers for training, on its picked image."""
    project = read_project(path)
    placed, image = PlacedProject(project), project.picked_image
    if not len(placed.reviewed_m):
        raise DiplineError(
            f"{path.name} has no reviewed depths to learn from. Mark the intervals that you have finished as "
            "reviewed, or adopt a reference."
        )
    if (file := find_log(path, project.record, image, progress)) is None:
        raise DiplineError(f"The log of {path.name} cannot be found. Open the project and locate it.")
    picks = placed.frames.carry(placed.picks, placed.frames.first, image)
    # The model has one pair of classes for dark and bright, whatever they are called here.
    names = {**image.class_names, **own_names(project.interpretation.classes)}
    picks = picks.changed(class_name=renamed(picks.class_name, {shown: name for name, shown in names.items()}))
    assisted = what_counts(placed, Comparison.ASSISTED, candidates=Picks.of(), on=image)
    blind = what_counts(placed, Comparison.BLIND, candidates=Picks.of(), on=image)
    agreement = project.record.agreement
    return ReviewedWell(
        path,
        file.path,
        project.well_name,
        image.fingerprint,
        open_image(image, file, project_files(path, project, progress)),
        spans_m=intervals.intersect(placed.reviewed_m, image.frame.logged_m),
        picks=picks[picks.interpreted],
        thinned=picks[picks.status == Status.THINNED],
        scored_m=intervals.union(assisted.allowed_m, blind.allowed_m),
        truth=Picks.join([assisted.truth_and_thinned, blind.truth_and_thinned]),
        blind_m=blind.allowed_m,
        adopted_m=placed.adopted_m,
        signed=Agreement.from_text(agreement).tolerance if agreement else None,
    )
