"""`dipline pick`: run a model on logs and write its predictions."""

import argparse
from collections import Counter
from pathlib import Path
from typing import get_args

from dipline.cli.options import add_log_options, add_range_options, log_options, number, progress_line, tell
from dipline.errors import DiplineError
from dipline.files import check_output, is_project
from dipline.formats.logs import open_log
from dipline.formats.tables import write_picks
from dipline.image_log import ImageLog, LogOptions
from dipline.picker import KEEP_FROM, Device, Model, load_model, pick
from dipline.picker.stream import check_threshold


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="+", type=Path, metavar="LOG")
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="a CSV file, or a folder for several logs")
    add("--model", type=Path, metavar="FILE", help="an ONNX model (default: the shipped one)")
    add("--device", choices=get_args(Device), default="auto", help="gpu fails where there is none (default: auto)")
    add("--threshold", type=number, metavar="P", help=f"least confidence, from {KEEP_FROM} (default: the model's own)")
    add_range_options(parser)
    add_log_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.threshold is not None:
        check_threshold(arguments.threshold)
    logs: list[Path] = list(dict.fromkeys(arguments.logs))
    options = log_options(arguments)
    if len(arguments.logs) == 1 and not arguments.output.is_dir():
        _check(arguments.output, arguments)
        _pick_log(logs[0], arguments.output, _load(arguments), options, arguments)
        return 0
    model = _load(arguments)
    _make_folder(arguments.output)
    failed = []
    for path, name in zip(logs, _table_names(logs), strict=True):
        try:
            _check(arguments.output / name, arguments)
            _pick_log(path, arguments.output / name, model, options, arguments)
        except DiplineError as error:
            tell([f"{path}: {error}"])
            failed.append(str(path))
    if failed:
        raise DiplineError(f"Picked {len(logs) - len(failed)} of {len(logs)} logs. Failed: {', '.join(failed)}.")
    return 0


def _check(output: Path, arguments: argparse.Namespace) -> None:
    check_output(output, [*arguments.logs, arguments.model, arguments.survey])
    if is_project(output):
        raise DiplineError(f"Cannot write {output}: `pick` writes CSV tables.")


def _load(arguments: argparse.Namespace) -> Model:
    model = load_model(arguments.model, arguments.device)
    tell(model.notes)
    return model


def _pick_log(path: Path, output: Path, model: Model, options: LogOptions, arguments: argparse.Namespace) -> None:
    with progress_line(f"Reading {path.name}") as progress:
        log = open_log(path, options, progress=progress)
    tell(log.notes)
    told = len(model.notes)
    count = _write_table(log, output, model, arguments)
    tell(model.notes[told:])
    tell([f"{path.name}: {count} picks by {model.name} {model.version} on {model.device}, written to {output}"])


def _write_table(log: ImageLog, output: Path, model: Model, arguments: argparse.Namespace) -> int:
    with progress_line(f"Picking {log.name}") as progress:
        picks = pick(
            log, model, threshold=arguments.threshold, from_m=arguments.from_m, to_m=arguments.to_m, progress=progress
        )
    write_picks(output, picks, log.geometry)
    return len(picks)


def _make_folder(folder: Path) -> None:
    if not folder.is_dir() and (folder.exists() or is_project(folder) or folder.suffix.lower() == ".csv"):
        raise DiplineError(f"Several logs need a folder for their tables, and {folder} names a file.")
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot make the folder {folder}: {error.strerror or error}.") from error


def _table_names(logs: list[Path]) -> list[str]:
    """A name for each log's table that no other has, even where letter case is ignored.

    They do not end in `.picks.csv`, which would replace the true picks beside a simulated well.
    """
    stems = Counter(path.stem.casefold() for path in logs)
    names: dict[str, str] = {}
    for path in logs:
        name = base = path.stem if stems[path.stem.casefold()] == 1 else f"{path.resolve().parent.name}-{path.name}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{base}-{copy}"
        names[name.casefold()] = f"{name}.predictions.csv"
    return list(names.values())
