"""`dipline score`: match picks against a reference."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from dipline.cli.options import add_range_options, length_m, number, progress_line, tell
from dipline.cli.table_options import add_pick_table_options, add_table_options, pick_table_keywords
from dipline.errors import DiplineError
from dipline.files import is_project
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import DepthUnit
from dipline.picks import Picks
from dipline.scoring import DEFAULT_RULES, Agreement, Metrics, Score, Tolerance, score
from dipline.scoring.text import cell, count_cells
from dipline.text_table import aligned

if TYPE_CHECKING:
    from dipline.well import PlacedProject

    _Side = Picks | PlacedProject

_COMPARED = {"apparent": "apparent", "true": "true", "unstated": "unstated (as they stand)"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("picks", type=Path, metavar="PICKS", help="a pick table or a project")
    add("reference", type=Path, metavar="REFERENCE", help="a pick table or a project, taken as the truth")
    add("--blind", action="store_true", help="score a table against a project's finished blind intervals")
    add("--json", action="store_true", help="print JSON")
    add_range_options(parser)
    add("--depth-unit", choices=get_args(DepthUnit), help="unit of a table's depths, where it does not say")
    add_table_options(parser)
    add_pick_table_options(parser)
    add = parser.add_argument_group("hit rule (default: 3 cm; 5 cm; 5 cm with 3° and 15°)").add_argument
    add("--depth", type=length_m, metavar="LENGTH", help="largest difference in depth (5cm if only angles are given)")
    add("--dip", type=number, metavar="DEG", help="largest difference in dip")
    add("--azimuth", type=number, metavar="DEG", help="largest difference in azimuth")
    add("--agreement", type=Path, metavar="FILE", help="use a signed tolerance")


def run(arguments: argparse.Namespace) -> int:
    agreement = None if arguments.agreement is None else Agreement.from_file(arguments.agreement)
    rules = _rules(arguments, agreement)
    sides = _read(arguments.picks, arguments), _read(arguments.reference, arguments)
    picks, reference, spans = _counted(*sides, arguments)
    with progress_line("Scoring") as progress:
        result = score(
            picks,
            reference,
            rules,
            angles=arguments.angles,
            from_m=arguments.from_m,
            to_m=arguments.to_m,
            spans=spans,
            progress=progress,
        )
    tell(result.notes)
    if arguments.json:
        signed = {"agreement": [entry.as_dict() for entry in agreement.entries]} if agreement else {}
        print(json.dumps(result.as_dict() | signed, indent=2, allow_nan=False))
    else:
        print(_text(result, agreement))
    return 0


def _rules(arguments: argparse.Namespace, agreement: Agreement | None) -> Sequence[Tolerance]:
    if (arguments.depth, arguments.dip, arguments.azimuth) == (None, None, None):
        return agreement.tolerances if agreement else DEFAULT_RULES
    if agreement:
        raise DiplineError("An agreement fixes the hit rule. Leave out --depth, --dip and --azimuth, or --agreement.")
    return [Tolerance(0.05 if arguments.depth is None else arguments.depth, arguments.dip, arguments.azimuth)]


def _counted(picks: "_Side", reference: "_Side", arguments: argparse.Namespace) -> tuple[Picks, Picks, Floats | None]:
    """The candidates, the reference, and the depths that count if either side is a project."""
    if arguments.blind and (not isinstance(picks, Picks) or isinstance(reference, Picks)):
        raise DiplineError("--blind scores a table of picks against a project.")
    if isinstance(picks, Picks) and isinstance(reference, Picks):
        return picks, reference, None
    from dipline.evaluation import outside

    if isinstance(picks, Picks):
        assert not isinstance(reference, Picks)
        scored, notes = outside.against_project(picks, reference, arguments.blind)
    else:
        ranged = (arguments.from_m, arguments.to_m) != (None, None)
        scored, notes = outside.project_against(picks, reference, ranged)
    tell(notes)
    return scored.candidates.picks, scored.truth_and_thinned, scored.allowed_m


def _read(path: Path, arguments: argparse.Namespace) -> "_Side":
    """A table's picks, or a project."""
    if is_project(path):
        from dipline.project import read_project
        from dipline.well import PlacedProject

        return PlacedProject(read_project(path))
    from dipline.formats.tables import read_pick_table

    read = read_pick_table(path, **pick_table_keywords(path, arguments))
    tell(read.notes)
    return read.picks


def _text(result: Score, agreement: Agreement | None) -> str:
    counts = [["Hit rule", "TP", "FP", "FN", "Precision", "Recall", "F1", "Chance", "F1, 95 %", ""]]
    errors = [["Mean error", "Depth", "Dip", "Azimuth", "Pole", "Dip within 3°", "Azimuth within 15°"]]
    for reading in result.rules:
        label = reading.tolerance.label
        if agreement:
            label += " (signed)" if reading.tolerance == agreement.tolerance else " (earlier)"
        groups = {f"  {name}": part for name, part in reading.by_group.items() if part.counts.f1 is not None}
        for name, part in ({label: reading} | groups).items():
            counts.append([name, *count_cells(part)])
            errors.append([name, *_error_cells(part)])
    paragraphs = [
        "\n".join([f"Angles compared: {_COMPARED[result.angles]}", *(agreement.describe() if agreement else [])]),
        aligned(counts),
        aligned(errors) + "\nAngle errors are from pairs made by depth alone.",
        "\n".join(result.offsets.sentences),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _error_cells(reading: Metrics) -> list[str]:
    return [
        cell("{:.2f} cm", reading.depth_mae_m and reading.depth_mae_m * 100),
        *(cell("{:.1f}°", error) for error in (reading.dip_mae_deg, reading.azimuth_mae_deg, reading.pole_mae_deg)),
        *(cell("{:.0%}", share) for share in (reading.dip_within_3_deg, reading.azimuth_within_15_deg)),
    ]
