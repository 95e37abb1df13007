"""`dipline train`: train the model on the reviewed depths of projects, or on simulation."""

import argparse
import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from dipline.cli.options import add_overwrite_option, number, progress_line, tell
from dipline.errors import DiplineError
from dipline.picker import Device
from dipline.picker.model_files import card_beside, checkpoint_beside, weights_beside
from dipline.progress import Progress
from dipline.training.config import BATCH_SIZE, LEARNING_RATE, LEARNING_RATE_FROM_SCRATCH, STEPS, TrainingConfig

if TYPE_CHECKING:
    from dipline.training.outcome import TrainingOutcome

_LOG_EVERY_S = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("projects", nargs="*", type=Path, metavar="PROJECT", help="or a campaign's folder; whole wells are held out")
    add("-o", "--output", required=True, type=Path, metavar="MODEL.onnx", help="its card and weights go beside it")
    add("--start", type=Path, metavar="MODEL.onnx", help="a model to go on from (default: the shipped one)")
    add("--from-scratch", action="store_true", help="start from random weights, on simulation alone")
    add("--steps", type=int, default=STEPS, metavar="N", help=f"how long to train (default: {STEPS})")
    add("--batch", type=int, default=BATCH_SIZE, metavar="N", help=f"patches in a step (default: {BATCH_SIZE})")
    usual_rates = f"{LEARNING_RATE:g}, or {LEARNING_RATE_FROM_SCRATCH:g} from scratch"
    add("--rate", type=number, help=f"learning rate (default: {usual_rates})")
    add("--seed", type=int, default=0, metavar="N", help="the same seed gives the same patches (default: 0)")
    add("--device", choices=get_args(Device), default="auto", help="gpu fails where there is none (default: auto)")
    add("--json", action="store_true", help="print the result as JSON")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> int:
    output: Path = arguments.output
    try:
        with _progress() as progress:
            outcome = _train(arguments, progress)
    except KeyboardInterrupt:
        if checkpoint_beside(output).exists():
            tell(["Give the same command again to resume."])
        raise
    print(json.dumps(outcome.as_dict(), indent=2) if arguments.json else "\n\n".join(outcome.summary()))
    tell([f"Wrote {output}, with {card_beside(output).name} and {weights_beside(output).name}."])
    return 0


def train_for_window(words: list[str], progress: Progress) -> dict[str, Any]:
    """What `dipline train --json WORDS` would print. The window calls this by name, in a child process."""
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    return _train(parser.parse_args(words), progress).as_dict()


def _train(arguments: argparse.Namespace, progress: Progress) -> "TrainingOutcome":
    usual_rate = LEARNING_RATE_FROM_SCRATCH if arguments.from_scratch else LEARNING_RATE
    rate = usual_rate if arguments.rate is None else arguments.rate
    config = TrainingConfig(arguments.steps, arguments.batch, rate, arguments.seed, arguments.from_scratch)
    _check_installed()
    from dipline.training.job import train

    return train(
        arguments.output,
        arguments.projects,
        config,
        start=arguments.start,
        device=arguments.device,
        overwrite=arguments.overwrite,
        progress=progress,
        tell=lambda note: tell([f"\r{note}" if sys.stderr.isatty() else note]),
    )


def _check_installed() -> None:
    if missing := [name for name in ("torch", "onnx") if find_spec(name) is None]:
        raise DiplineError(
            f"Training needs {' and '.join(missing)}, which this installation lacks. In a copy of Dipline's source, "
            'run: pip install ".[train]". With no GPU, first install the CPU build of torch, which is far smaller.'
        )


@contextmanager
def _progress() -> Iterator[Progress]:
    """A progress line on a terminal. A log file gets a new line for each percent."""
    last_line, last_time = "", 0.0

    def log(share: float) -> None:
        nonlocal last_line, last_time
        if (line := f"Training {share:.0%}") != last_line and time.monotonic() - last_time > _LOG_EVERY_S:
            last_line, last_time = line, time.monotonic()
            tell([line])

    with progress_line("Training") as shown:
        yield shown if sys.stderr.isatty() else log
