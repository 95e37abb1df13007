"""One run of `dipline train`, from projects to a model with its card and weights."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import check_output, replacing
from dipline.geometry import intervals
from dipline.picker import Model, load_model
from dipline.picker.contract import Description, TrainedDepths
from dipline.progress import Progress, no_progress, stage
from dipline.training import exam, export
from dipline.training.curves import CLASSES, COLUMNS, ROWS
from dipline.training.holdout import Split, split
from dipline.training.lessons import Lessons
from dipline.training.loop import Checkpoint, Trainer, new_network, torch_device
from dipline.training.network import SinusoidDetr
from dipline.training.outcome import Outcome
from dipline.training.places import card_beside, checkpoint_beside, weights_beside
from dipline.training.recipe import Recipe
from dipline.training.trial import hold_trial
from dipline.training.weights import digest, network_of, write_arrays
from dipline.training.wells import read_well

_THRESHOLD_FROM_SCRATCH = 0.5


def train(
    output: Path,
    projects: Sequence[Path],
    recipe: Recipe,
    *,
    start: Path | None = None,
    device: str = "auto",
    progress: Progress = no_progress,
    tell: Callable[[str], None] = lambda note: None,
) -> Outcome:
    """Go on from `start`, or from the shipped model. An interrupted run resumes when it is asked for again."""
    if recipe.from_scratch and (projects or start):
        raise DiplineError("--from-scratch trains on simulation alone. Teach that model afterwards, with --start.")
    start, device = start or resources.MODEL, torch_device(device)
    _check_outputs(output, [*projects, start, weights_beside(start), resources.MODEL])
    old = None if recipe.from_scratch else load_model(start, "cpu")
    network = new_network(recipe.seed) if old is None else network_of(old, start)
    projects = list({project.resolve(): project for project in projects}.values())
    wells = [
        read_well(project, stage(progress, 0.03 * done / len(projects), 0.03 * (done + 1) / len(projects)))
        for done, project in enumerate(projects)
    ]
    _check_outputs(output, [well.log_path for well in wells])
    splits = split(wells, old) if old and wells else []
    description = _description(output, old, splits)

    checkpoint = Checkpoint(checkpoint_beside(output), _job(network, recipe, splits))
    trainer = Trainer(network, recipe, device, Lessons(splits, description).draw if splits else None)
    if checkpoint.path.exists():
        resumed = trainer.resume(checkpoint)
        tell(
            f"Resuming after step {len(trainer.losses):,}."
            if resumed
            else "The data or options changed: starting over."
        )
    tell(f"Training for {recipe.steps:,} steps on the {'GPU' if device == 'cuda' else 'CPU'}.")
    trainer.run(checkpoint, stage(progress, 0.03, 0.88))

    network = network.cpu().eval()
    graph = export.export(network)
    new = Model(export.stamped(graph, description), output.name, "cpu")
    agreement = export.check(new, network)
    trial = hold_trial(splits, old, new, stage(progress, 0.9, 0.96)) if old and splits else None
    content = export.stamped(graph, replace(description, threshold=trial.new.threshold) if trial else description)
    new = Model(content, output.name, "cpu")
    scores = exam.patch_scores([old, new] if old else [new])
    progress(1.0)
    outcome = Outcome(old, new, recipe, device, trainer.losses, splits, trial, scores, agreement)
    _write(output, content, network, outcome.card())
    checkpoint.path.unlink()
    return outcome


def _check_outputs(output: Path, inputs: Sequence[Path]) -> None:
    if output.suffix.lower() != ".onnx":
        raise DiplineError(f"The model is written as ONNX, so the name {output} must end in .onnx.")
    for path in (output, weights_beside(output), card_beside(output), checkpoint_beside(output)):
        check_output(path, inputs)


def _description(output: Path, old: Model | None, splits: Sequence[Split]) -> Description:
    """The depths that chose the threshold count as trained, since a score on them would flatter the model too."""
    trained = {(each.well, each.fingerprint, each.image): each.spans_m for each in (old.trained_on if old else ())}
    for each in splits:
        key = each.well.name, each.well.fingerprint, each.well.log.name
        trained[key] = intervals.union(trained.get(key, ()), each.train_m, each.tune_m)
    return Description(
        output.stem,
        f"{datetime.now(UTC):%Y-%m-%d}",
        ROWS,
        COLUMNS,
        CLASSES,
        old.threshold if old else _THRESHOLD_FROM_SCRATCH,
        tuple(TrainedDepths(*key, spans_m) for key, spans_m in trained.items() if len(spans_m)),
    )


def _job(network: SinusoidDetr, recipe: Recipe, splits: Sequence[Split]) -> bytes:
    hashed = hashlib.sha256(f"{digest(network.state_dict())} {recipe}".encode())
    for each in splits:
        well, log = each.well, each.well.log
        scale = log.high_is, log.geometry.step_m, log.geometry.hole.imaged_diameter_m
        labels = [column.tolist() for column in (well.picks.class_name, well.picks.group, well.picks.arcs)]
        hashed.update(repr((well.fingerprint, log.name, scale, labels)).encode())
        for values in (each.train_m, each.unseen_m, well.pixel_traces(well.picks), well.pixel_traces(well.thinned)):
            hashed.update(values.tobytes())
    return hashed.digest()


def _write(output: Path, content: bytes, network: SinusoidDetr, card: str) -> None:
    """None of the three takes its place until all are written."""
    with replacing(output) as model, replacing(card_beside(output)) as text:
        model.write_bytes(content)
        text.write_text(card, encoding="utf-8")
        write_arrays(weights_beside(output), network.state_dict())
