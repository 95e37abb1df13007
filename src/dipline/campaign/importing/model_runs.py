"""Running the model through an import's projects. A run is stored whole or not at all, and only adds to a project."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path

from dipline.campaign.importing.placing import is_untouched
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.image_log import ImageLog
from dipline.picker import KEEP_FROM, Device, Model, load_model, pick
from dipline.picker.stream import range_m
from dipline.picker.trained import trained_spans_m
from dipline.picks import Picks, WallFeature
from dipline.progress import Progress, stage
from dipline.project import ProjectFile, read_project, schema
from dipline.project.checks import checked
from dipline.project.images import project_files
from dipline.project.records import PARTS
from dipline.project.store import Write
from dipline.well import FeatureRun, Project, Run, WellImage
from dipline.well.runs import new_feature_run, new_run, with_finished_run


@dataclass(frozen=True)
class RunSettings:
    """None leaves the `model` to the campaign, and the `threshold` to the model.

    One that is given also runs again on an untouched project whose run had another.
    With `breakouts`, wall features are proposed in place of planes.
    """

    model: Path | None = None
    device: Device = "auto"
    threshold: float | None = None
    from_m: float | None = None
    to_m: float | None = None
    breakouts: bool = False


@dataclass(frozen=True, eq=False)
class _ImageProposals:
    """What was found at some depths of one image. It has a `run` for planes, and none for wall features."""

    image_id: int
    spans_m: Floats
    threshold: float
    run: Run | None = None
    picks: Picks = field(default_factory=Picks.of)
    features: Sequence[WallFeature] = ()


@dataclass(frozen=True, eq=False)
class HoleProposals:
    """What is to be added to a project, as long as it still has this `basis`. It is false if there is nothing."""

    basis: str
    found: tuple[_ImageProposals, ...]
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return bool(self.found)


class OutdatedProposalsError(DiplineError):
    """The project's images or runs changed while the model was running."""


def propose(
    path: Path, identity: str, settings: RunSettings, shared_model: Path | None, progress: Progress
) -> HoleProposals:
    """Run the model where none has run on a project. This is for a child process, and changes no file."""
    project = read_project(path, with_history=True)
    if project.record.identity != identity:
        return HoleProposals("", (), (f"{path.name} is not the project that was imported, and is left as it is.",))
    model = None if settings.breakouts else _model(settings.model or shared_model, settings.device)
    runs: Sequence[Run | FeatureRun] = project.feature_runs_in_use if model is None else project.runs_in_use
    notes = []
    if any(_is_outdated(run, settings, model) for run in runs[-1:]):
        if is_untouched(project):
            runs = ()
        else:
            notes.append("It keeps the proposals of another model or threshold, since it may hold work.")
    to_do = _depths_to_do(project, runs, settings)
    files, found = project_files(path, project), []
    for done, (image, spans_m) in enumerate(to_do):
        step = stage(progress, done / len(to_do), (done + 1) / len(to_do))
        log = files.open(image, files.file_of(image), stage(step, 0, 0))
        if model is None:
            found.append(_wall_features(image, log, spans_m, settings, step))
        else:
            found.append(_planes(project, image, log, spans_m, model, settings, step))
    if found:
        notes += _summary(found, model)
    return HoleProposals(_basis(project), tuple(found), tuple(notes))


def store(path: Path, proposals: HoleProposals) -> None:
    """Add the runs to a project, in one transaction. Raises DiplineError if a window has it open."""
    with closing(ProjectFile(path)) as file:
        project = file.opened_with
        if _basis(project) != proposals.basis:
            raise OutdatedProposalsError(f"{path.name} changed while the model was running. Import it again.")
        writes: list[Write] = []
        for found in proposals.found:
            first_id = project.record.next_id
            if found.run is None:
                image = project.frames[found.image_id]
                run = new_feature_run(first_id, image, found.threshold, found.spans_m, found.features)
                record = replace(project.record, next_id=first_id + 1 + len(found.features))
                project = replace(project, feature_runs=(*project.feature_runs, run), record=record)
                writes.append(partial(schema.put_feature_run, run=run))
            else:
                project = with_finished_run(project, replace(found.run, id=first_id), found.spans_m, found.picks)
                writes.append(
                    partial(schema.put_run, run=project.runs[-1], new_predictions=project.runs[-1].predictions)
                )
        try:
            checked(project)
        except ValueError as fault:
            raise DiplineError(f"The model's proposals were not saved, because {fault}.") from fault
        file.write([*writes, partial(schema.put_parts, values={"next_id": project.record.next_id})])


@lru_cache(maxsize=1)
def _model(path: Path | None, device: Device) -> Model:
    return load_model(path, device)


def _basis(project: Project) -> str:
    runs = [(run.id, run.rows.tolist()) for run in project.runs], [run.id for run in project.feature_runs]
    return f"{project.record.identity} {runs} {PARTS['images'].text(project.interpretation.images)}"


def _is_outdated(run: Run | FeatureRun, settings: RunSettings, model: Model | None) -> bool:
    if settings.model and isinstance(run, Run) and model is not None and run.model_sha256 != model.sha256:
        return True
    return settings.threshold not in (None, run.threshold)


def _depths_to_do(
    project: Project, runs: Sequence[Run | FeatureRun], settings: RunSettings
) -> list[tuple[WellImage, Floats]]:
    """Each depth goes to the first image that has it. That image comes last, so that the project stands for it."""
    images = project.interpretation.images
    wanted_m = intervals.union(*(image.frame.logged_m for image in images))
    whole = replace(images[0].frame, top_m=wanted_m[0, 0], step_m=wanted_m[-1, 1] - wanted_m[0, 0], rows=2)
    wanted_m = intervals.union([range_m(whole, settings.from_m, settings.to_m)])
    done_m = intervals.union(*(project.frames.depths_m({run.image_id: run.rows}) for run in runs))
    to_do = []
    for image in images:
        spans_m = intervals.subtract(intervals.intersect(image.frame.logged_m, wanted_m), done_m)
        spans_m = spans_m[spans_m[:, 1] - spans_m[:, 0] > image.frame.step_m]
        if len(spans_m):
            to_do.append((image, spans_m))
            done_m = intervals.union(done_m, spans_m)
    return to_do[::-1]


def _planes(
    project: Project,
    image: WellImage,
    log: ImageLog,
    spans_m: Floats,
    model: Model,
    settings: RunSettings,
    progress: Progress,
) -> _ImageProposals:
    threshold = model.threshold if settings.threshold is None else settings.threshold
    parts = [
        pick(log, model, threshold=KEEP_FROM, from_m=top_m, to_m=bottom_m, progress=progress)
        for top_m, bottom_m in spans_m.tolist()
    ]
    fingerprints = [each.fingerprint for each in project.interpretation.images]
    trained_m = trained_spans_m(model.trained_on, project.well_name, fingerprints, log)
    return _ImageProposals(
        image.id, spans_m, threshold, new_run(0, image, model, threshold, trained_m), Picks.join(parts)
    )


def _wall_features(
    image: WellImage, log: ImageLog, spans_m: Floats, settings: RunSettings, progress: Progress
) -> _ImageProposals:
    from dipline import breakouts  # it brings SciPy, which is slow to load

    features: list[WallFeature] = []
    for top_m, bottom_m in spans_m.tolist():
        features += breakouts.find_wall_features(
            log, threshold=breakouts.KEEP_FROM, from_m=top_m, to_m=bottom_m, progress=progress
        )
    threshold = breakouts.THRESHOLD if settings.threshold is None else settings.threshold
    return _ImageProposals(image.id, spans_m, threshold, features=features)


def _summary(found: Sequence[_ImageProposals], model: Model | None) -> list[str]:
    if model is None:
        count = sum((feature.confidence or 0.0) >= each.threshold for each in found for feature in each.features)
        return [f"{count} breakouts and induced fractures, counting each side of the hole."]
    count = sum(int((each.picks.confidence >= each.threshold).sum()) for each in found)
    return [*model.notes, f"{count} picks by {model.name} {model.version} on {model.device}."]
