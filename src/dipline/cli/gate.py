"""`dipline gate`: check a model against wells with reference picks."""

import argparse
import json
from pathlib import Path
from typing import get_args

from dipline import resources
from dipline.cli.options import add_overwrite_option, progress_line, tell
from dipline.errors import DiplineError
from dipline.files import OutputKind, check_outputs, check_writable, read_head, replacing
from dipline.gate import Gate, GateWell, as_dict, as_junit, as_text, gate_of_campaign, judge, open_wells, read_gate
from dipline.picker import Device, load_model

_FAILED = 1
_JUNIT = OutputKind("a gate's JUnit report", lambda path: b'\n<testsuites name="dipline gate" ' in read_head(path, 100))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gate", type=Path, metavar="GATE.toml", help="the tolerance, requirements and wells, or a campaign's folder")
    add("--model", type=Path, metavar="FILE", help="an ONNX model (default: the shipped one)")
    add("--against", type=Path, metavar="OLD.onnx", help="also fail where F1 is under this model's, less the margin")
    add("--device", choices=get_args(Device), default="auto", help="gpu fails where there is none (default: auto)")
    add("--json", action="store_true", help="print JSON")
    add("--junit", type=Path, metavar="FILE", help="also write JUnit XML")
    add_overwrite_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.gate.is_dir() and arguments.against is None:
        raise DiplineError(
            "A campaign alone requires nothing, so any model would pass. Give --against OLD.onnx, or a gate file "
            'with a [require] table and campaign = "FOLDER" under [[well]].'
        )
    gate = gate_of_campaign(arguments.gate) if arguments.gate.is_dir() else read_gate(arguments.gate)
    unconstrained = [entry.name for entry in gate.entries if not entry.requirements]
    if unconstrained and arguments.against is None:
        raise DiplineError(
            f"{arguments.gate} requires nothing of {unconstrained[0]}, so any model would pass. "
            "Add a [require] table, with a line such as f1 = 0.6."
        )
    if arguments.junit is not None:
        inputs = [*gate.inputs, arguments.model, arguments.against, resources.MODEL]
        check_outputs({arguments.junit: _JUNIT}, inputs, overwrite=arguments.overwrite)
    model = load_model(arguments.model, arguments.device)
    old_model = None if arguments.against is None else load_model(arguments.against, arguments.device)
    with progress_line("Reading") as progress:
        wells = open_wells(gate, [model] if old_model is None else [model, old_model], progress)
    if arguments.junit is not None:
        check_writable(arguments.junit, [well.log_path for well in wells])  # a project's log is known only now
    tell(_left_out(gate, wells))
    tell(f"{well.entry.name}: {note}" for well in wells for note in well.notes)
    with progress_line("Picking") as progress:
        result = judge(gate, wells, model, old_model, progress)
    tell([*model.notes, f"Picked on {model.device}."])
    for judged in result.wells:
        notes = *judged.score.notes, *judged.score.offsets.sentences
        tell(f"{judged.well.entry.name}: {note}" for note in notes)
    print(json.dumps(as_dict(result), indent=2, allow_nan=False) if arguments.json else as_text(result))
    if arguments.junit is not None:
        with replacing(arguments.junit) as scratch:
            scratch.write_bytes(as_junit(result))
    return 0 if result.passed else _FAILED


def _left_out(gate: Gate, wells: list[GateWell]) -> list[str]:
    """Sentences that name the holes of a campaign which are not judged."""
    judged = {well.entry.source for well in wells}
    learned = dict.fromkeys(entry.name for entry in gate.entries if entry.source not in judged)
    reasons = {"they have no picks to score against": gate.unreviewed, "a model has learned from them": tuple(learned)}
    return [f"Left out, since {reason}: {', '.join(names)}." for reason, names in reasons.items() if names]
