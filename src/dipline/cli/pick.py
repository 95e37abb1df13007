"""`dipline pick`: run a model on logs and write its predictions."""

import argparse
from collections import Counter
from pathlib import Path
from typing import get_args

from dipline import breakouts, resources
from dipline.cli.log_options import add_log_options, log_options
from dipline.cli.options import add_overwrite_option, add_range_options, number, tell
from dipline.cli.pick_job import PickJob, check_job_output
from dipline.cli.pick_many import check_tables, pick_many
from dipline.cli.step_options import add_step_option, parsed_steps
from dipline.cli.table_options import add_written_beta_option
from dipline.errors import DiplineError
from dipline.files import Inputs, check_outputs, is_project
from dipline.formats.tables.recognising import PROPOSED_FEATURES_TABLE
from dipline.formats.tables.writing import check_table_name
from dipline.geometry.orientation import BetaFrom
from dipline.option_names import option
from dipline.picker import KEEP_FROM, Device, load_model
from dipline.picker.stream import check_threshold
from dipline.structure.structure_table import USUAL_BETA_FROM


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("logs", nargs="+", type=Path, metavar="LOG")
    where = "a CSV file, a new .dipline project, or a folder for several logs"
    add("-o", "--output", required=True, type=Path, metavar="OUT", help=where)
    add(
        "--projects", action="store_true", help="make OUT a campaign, with a project for each well; LOG may be a folder"
    )
    add("--collars", type=Path, metavar="FILE", help="with --projects, a collar table (default: one among the logs)")
    add("--coordinate-unit", choices=("m", "ft"), help="unit of a collar table's coordinates, where it gives none")
    add("--breakouts", action="store_true", help="propose breakouts and induced fractures in place of planes")
    add("--model", type=Path, metavar="FILE", help="an ONNX model (default: the shipped one)")
    add("--device", choices=get_args(Device), default="auto", help="gpu fails where there is none (default: auto)")
    add("--threshold", type=number, metavar="P", help=f"least confidence, from {KEEP_FROM} (default: the model's own)")
    add_written_beta_option(parser)
    add_overwrite_option(parser)
    add_range_options(parser)
    add_step_option(parser, "a step that cleans the image first")
    add_log_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.threshold is not None:
        check_threshold(arguments.threshold)
    if arguments.breakouts and arguments.model is not None:
        raise DiplineError(f"Breakouts are found by rules, so leave out {option('model')}.")
    if arguments.projects:
        from dipline.cli.pick_projects import pick_projects

        _check_folder(arguments.output, "A campaign needs a folder")
        pick_projects(arguments)
        return 0
    for keyword in ("collars", "coordinate_unit"):
        if getattr(arguments, keyword) is not None:
            raise DiplineError(f"{option(keyword)} is for a campaign, so it needs {option('projects', True)}.")
    logs: list[Path] = list(dict.fromkeys(arguments.logs))
    inputs = (*logs, arguments.model, resources.MODEL, arguments.survey)
    into_folder = len(arguments.logs) > 1 or arguments.output.is_dir()
    if arguments.breakouts:
        _pick_breakouts(arguments, logs, inputs, into_folder)
        return 0
    if into_folder:
        outputs = [arguments.output / name for name in _table_names(logs, "predictions")]
        _check_folder(arguments.output)
        if arguments.output.is_dir():
            check_tables(outputs, inputs, arguments.overwrite)
    else:
        outputs = [arguments.output]
        check_job_output(arguments.output, inputs, arguments.overwrite)
    options, steps = log_options(arguments), parsed_steps(arguments.process)
    model = load_model(arguments.model, arguments.device)
    tell(model.notes)
    threshold = model.threshold if arguments.threshold is None else arguments.threshold
    beta_from: BetaFrom = arguments.beta_from or USUAL_BETA_FROM
    jobs = [
        PickJob(
            log, output, options, threshold, arguments.from_m, arguments.to_m, arguments.overwrite, steps, beta_from
        )
        for log, output in zip(logs, outputs, strict=True)
    ]
    if into_folder:
        _make_folder(arguments.output)
        pick_many(jobs, model, arguments.model, arguments.device)
    else:
        jobs[0].run(model)
    return 0


def _pick_breakouts(arguments: argparse.Namespace, logs: list[Path], inputs: Inputs, into_folder: bool) -> None:
    """Propose wall features on each log in turn. One that fails does not stop the others."""
    outputs = [arguments.output]
    if into_folder:
        _check_folder(arguments.output)
        _make_folder(arguments.output)
        outputs = [arguments.output / name for name in _table_names(logs, "breakouts")]
    if is_project(outputs[0]):
        check_job_output(outputs[0], inputs, arguments.overwrite)
    else:
        check_table_name(outputs[0], (".csv", ".xlsx"))
        check_outputs(dict.fromkeys(outputs, PROPOSED_FEATURES_TABLE), inputs, overwrite=arguments.overwrite)
    options, steps = log_options(arguments), parsed_steps(arguments.process)
    threshold = breakouts.THRESHOLD if arguments.threshold is None else arguments.threshold
    failed = []
    for log, output in zip(logs, outputs, strict=True):
        job = PickJob(log, output, options, threshold, arguments.from_m, arguments.to_m, arguments.overwrite, steps)
        try:
            job.run_for_breakouts()
        except DiplineError as error:
            if not into_folder:
                raise
            tell([f"{log}: {error}"])
            failed.append(str(log))
    if failed:
        raise DiplineError(f"Of {len(logs)} logs, {len(failed)} failed: {', '.join(failed)}.")


def _check_folder(folder: Path, need: str = "Several logs need a folder for their tables") -> None:
    if not folder.is_dir() and (folder.exists() or is_project(folder) or folder.suffix.lower() in (".csv", ".xlsx")):
        raise DiplineError(f"{need}, and {folder} names a file.")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise DiplineError(f"Cannot make the folder {folder}: {error.strerror or error}.") from error


def _table_names(logs: list[Path], contents: str) -> list[str]:
    """A name for each log's table that no other has, even where letter case is ignored.

    They do not end in `.picks.csv`, which is the name of the true picks beside a simulated well.
    """
    stems = Counter(path.stem.casefold() for path in logs)
    names: dict[str, str] = {}
    for path in logs:
        name = base = path.stem if stems[path.stem.casefold()] == 1 else f"{path.resolve().parent.name}-{path.name}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{base}-{copy}"
        names[name.casefold()] = f"{name}.{contents}.csv"
    return list(names.values())
