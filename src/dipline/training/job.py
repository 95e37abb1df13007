"""One run of `dipline train`, from projects to a model with its card and weights."""

import hashlib
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from dipline import resources
from dipline.errors import DiplineError
from dipline.files import check_outputs, replacing
from dipline.geometry import intervals
from dipline.option_names import option
from dipline.picker import Model, load_model
from dipline.picker.contract import Description, RowDepths, TrainedDepths
from dipline.picker.model_files import card_beside, checkpoint_beside, is_checkpoint, model_outputs, weights_beside
from dipline.progress import Progress, no_progress, stage
from dipline.training import export, patch_evaluation
from dipline.training.config import TrainingConfig
from dipline.training.curves import CLASSES, COLUMNS, ROWS
from dipline.training.dataset import ReviewedDataset
from dipline.training.evaluation import compare_models
from dipline.training.holdout import Split, split, split_by_hole
from dipline.training.loop import Checkpoint, Trainer, new_network, torch_device
from dipline.training.network import SinusoidDetr
from dipline.training.outcome import TrainingOutcome
from dipline.training.weights import digest, interpolate_weights, load_network, write_arrays
from dipline.training.wells import read_well, reviewed_projects

_THRESHOLD_FROM_SCRATCH = 0.5
_WEIGHING_FROM_SCRATCH = 0.5
_WEIGHING_AFTER_REVIEW = 0.0  # the interpreter has said which faint features count, and weighing would overrule them
# Halfway back to the old weights, a model forgets less and has not learned a few picks by heart.
_SHARES_KEPT = (0.5, 1.0)


def train(
    output: Path,
    projects: Sequence[Path],
    config: TrainingConfig,
    *,
    start: Path | None = None,
    device: str = "auto",
    fold: int = 0,
    overwrite: bool = False,
    progress: Progress = no_progress,
    tell: Callable[[str], None] = lambda note: None,
) -> TrainingOutcome:
    """Go on from `start`, or from the shipped model. An interrupted run resumes when it is asked for again.

    A folder among the `projects` is a campaign, and then only whole holes are held out.
    """
    if config.from_scratch and (projects or start):
        raise DiplineError(
            f"{option('from_scratch')} trains on simulation alone. Train it further afterwards, with {option('start')}."
        )
    start = start or resources.MODEL
    device = torch_device(device)
    by_hole = any(path.is_dir() for path in projects)
    projects = [each for path in projects for each in (reviewed_projects(path, tell) if path.is_dir() else [path])]
    _check_outputs(output, [*projects, start, weights_beside(start), resources.MODEL], overwrite)
    old = None if config.from_scratch else load_model(start, "cpu")
    network = new_network(config.seed) if old is None else load_network(old, start)
    starting_network = deepcopy(network)
    projects = list({project.resolve(): project for project in projects}.values())
    wells = [
        read_well(project, stage(progress, 0.03 * done / len(projects), 0.03 * (done + 1) / len(projects)))
        for done, project in enumerate(projects)
    ]
    _check_outputs(output, [well.log_path for well in wells], overwrite)
    splits = []
    if old and wells:
        splits = split_by_hole(wells, old) if by_hole else split(wells, old, fold)
    description = _description(output, old, splits)

    checkpoint = Checkpoint(checkpoint_beside(output), _job_digest(network, config, splits))
    trainer = Trainer(network, config, device, ReviewedDataset(splits, description).draw if splits else None)
    if is_checkpoint(checkpoint.path):
        if trainer.resume(checkpoint):
            tell(f"Resuming after step {len(trainer.losses):,}.")
        else:
            tell("The data, the options or Dipline changed: starting over.")
    tell(f"Training for {config.steps:,} steps on the {'GPU' if device == 'cuda' else 'CPU'}.")
    trainer.run(checkpoint, stage(progress, 0.03, 0.88))

    shares = _SHARES_KEPT if splits else (1.0,)
    networks = [interpolate_weights(starting_network, network.cpu().eval(), share) for share in shares]
    graphs = [export.export(each) for each in networks]
    comparison, chosen = None, 0
    if old and splits:
        models = [Model(export.stamped(graph, description), output.name, "cpu") for graph in graphs]
        comparison = compare_models(splits, old, models, stage(progress, 0.9, 0.96))
        chosen = comparison.chosen
        description = replace(description, threshold=comparison.new.threshold)
    network = networks[chosen]
    content = export.stamped(graphs[chosen], description)
    new = Model(content, output.name, "cpu")
    agreement = export.check(new, network)
    scores = patch_evaluation.patch_scores([old, new] if old else [new])
    progress(1.0)
    outcome = TrainingOutcome(
        old, new, config, device, trainer.losses, shares[chosen], splits, comparison, scores, agreement
    )
    _write(output, content, network, outcome.card())
    checkpoint.path.unlink()
    return outcome


def _check_outputs(output: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    if output.suffix.lower() != ".onnx":
        raise DiplineError(f"The model is written as ONNX, so the name {output} must end in .onnx.")
    check_outputs(model_outputs(output), inputs, overwrite=overwrite)


def _description(output: Path, old: Model | None, splits: Sequence[Split]) -> Description:
    """The new model's metadata. Depths that chose the threshold count as trained: a score on them flatters too."""
    trained = {(each.well, each.fingerprint, each.image): each for each in (old.trained_on if old else ())}
    for each in splits:
        key = each.well.name, each.well.fingerprint, each.well.log.name
        geometry = each.well.log.geometry
        earlier_m = trained[key].spans_on(geometry) if key in trained else ()
        spans_m = intervals.union(earlier_m, each.train_m, each.tune_m)
        source_m = geometry.on_source_rows.same_rows_m(spans_m, geometry)
        trained[key] = TrainedDepths(*key, source_m, RowDepths.of(geometry.on_source_rows))
    threshold = old.threshold if old else _THRESHOLD_FROM_SCRATCH
    weighing = old.description.weighing if old else _WEIGHING_FROM_SCRATCH
    return Description(
        output.stem,
        f"{datetime.now(UTC):%Y-%m-%d}",
        ROWS,
        COLUMNS,
        CLASSES,
        threshold,
        tuple(each for each in trained.values() if len(each.spans_m)),
        _WEIGHING_AFTER_REVIEW if splits else weighing,
    )


def _job_digest(network: SinusoidDetr, config: TrainingConfig, splits: Sequence[Split]) -> bytes:
    """A digest of all that decides the result, so that only the same job's checkpoint is resumed."""
    hashed = hashlib.sha256(f"{version('dipline')} {digest(network.state_dict())} {config}".encode())
    for each in splits:
        well, log = each.well, each.well.log
        scale = log.high_is, log.geometry.step_m, log.geometry.hole.imaged_diameter_m
        labels = [column.tolist() for column in (well.picks.class_name, well.picks.group, well.picks.arcs)]
        hashed.update(repr((well.fingerprint, log.name, scale, labels)).encode())
        for values in (each.train_m, each.unseen_m, well.pixel_traces(well.picks), well.pixel_traces(well.thinned)):
            hashed.update(values.tobytes())
    return hashed.digest()


def _write(output: Path, content: bytes, network: SinusoidDetr, card: str) -> None:
    """Write the model, its card and its weights. None replaces an older file until all three are written."""
    with replacing(output) as model, replacing(card_beside(output)) as text:
        model.write_bytes(content)
        text.write_text(card, encoding="utf-8")
        write_arrays(weights_beside(output), network.state_dict())
