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
from dipline.geometry.log_geometry import DepthUnit
from dipline.option_names import for_command_line
from dipline.picks import Picks
from dipline.scoring import DEFAULT_RULES, Agreement, Score, Tolerance, score
from dipline.scoring.table import COUNT_COLUMNS, ERROR_COLUMNS, TERMINAL, ScoreTable

if TYPE_CHECKING:
    from dipline.evaluation import ScoredPicks
    from dipline.formats.tables.picks import PickTable
    from dipline.well import PlacedProject

_DEFAULT_DEPTH_M = 0.05
_COMPARED = {"apparent": "apparent", "true": "true", "unstated": "unstated (as they stand)"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("picks", type=Path, metavar="PICKS", help="a pick table or a project, or a campaign's folder alone")
    add("reference", nargs="?", type=Path, metavar="REFERENCE", help="a pick table or a project, taken as the truth")
    add("--blind", action="store_true", help="score a table against a project's finished blind intervals")
    add("--breakouts", action="store_true", help="score breakouts and induced fractures, by length")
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
    if arguments.breakouts and arguments.reference is not None:
        from dipline.cli.score_breakouts import score_breakouts

        return score_breakouts(arguments)
    agreement = None if arguments.agreement is None else Agreement.from_file(arguments.agreement)
    given = _given_rules(arguments, agreement)
    if arguments.reference is None:
        from dipline.cli.score_campaign import score_folder

        return score_folder(arguments, given, agreement)
    rules = given or (agreement.tolerances if agreement else DEFAULT_RULES)
    if arguments.blind and (is_project(arguments.picks) or not is_project(arguments.reference)):
        raise DiplineError("--blind scores a table of picks against a project. Give the table first.")
    if is_project(arguments.picks) or is_project(arguments.reference):
        scored = _what_counts(arguments)
        picks, reference, spans_m = scored.candidates.picks, scored.truth_and_thinned, scored.allowed_m
    else:
        picks = _read_table(arguments.picks, arguments).picks
        reference = _read_table(arguments.reference, arguments).picks
        spans_m = None
    with progress_line("Scoring") as progress:
        result = score(
            picks,
            reference,
            rules,
            angles=arguments.angles,
            from_m=arguments.from_m,
            to_m=arguments.to_m,
            spans=spans_m,
            progress=progress,
        )
    tell(result.notes)
    if arguments.json:
        signed = {"agreement": [entry.as_dict() for entry in agreement.entries]} if agreement else {}
        notes = [for_command_line(note) for note in result.notes]
        print(json.dumps(result.as_dict() | {"notes": notes} | signed, indent=2, allow_nan=False))
    else:
        print(_text(result, agreement))
    return 0


def _given_rules(arguments: argparse.Namespace, agreement: Agreement | None) -> Sequence[Tolerance]:
    """The hit rule in the options, or none."""
    if (arguments.depth, arguments.dip, arguments.azimuth) == (None, None, None):
        return []
    if agreement:
        raise DiplineError("An agreement fixes the hit rule. Leave out --depth, --dip and --azimuth, or --agreement.")
    depth_m = _DEFAULT_DEPTH_M if arguments.depth is None else arguments.depth
    return [Tolerance(depth_m, arguments.dip, arguments.azimuth)]


def _what_counts(arguments: argparse.Namespace) -> "ScoredPicks":
    """What is scored where one or both of the files are projects."""
    from dipline.evaluation import external_picks

    if not is_project(arguments.picks):
        project = _read_project(arguments.reference)
        candidates = _table_on(project, arguments.picks, arguments)
        scored, notes = external_picks.compare_picks_to_project(candidates, project, arguments.blind, "--blind")
    else:
        project = _read_project(arguments.picks)
        path = arguments.reference
        reference = _read_project(path) if is_project(path) else _table_on(project, path, arguments)
        scored, notes = external_picks.compare_project_to_reference(
            project, reference, arguments.from_m, arguments.to_m
        )
    tell(notes)
    return scored


def _read_project(path: Path) -> "PlacedProject":
    from dipline.project import read_project
    from dipline.well import PlacedProject

    return PlacedProject(read_project(path))


def _read_table(path: Path, arguments: argparse.Namespace) -> "PickTable":
    from dipline.formats.tables import read_pick_table

    table = read_pick_table(path, **pick_table_keywords(path, arguments))
    tell(table.notes)
    return table


def _table_on(project: "PlacedProject", path: Path, arguments: argparse.Namespace) -> Picks:
    """A table's picks, with their angles as the project's picked image shows them."""
    from dipline.evaluation.external_picks import on_picked_image

    table = _read_table(path, arguments)
    picks = table.picks_on(project.project.picked_image.frame.orientation)
    return on_picked_image(picks, project)


def _text(result: Score, agreement: Agreement | None) -> str:
    counts = ScoreTable(COUNT_COLUMNS, TERMINAL)
    errors = ScoreTable(ERROR_COLUMNS, TERMINAL)
    for metrics in result.rules:
        label = metrics.tolerance.label
        if agreement:
            label += " (signed)" if metrics.tolerance == agreement.tolerance else " (earlier)"
        counts.add_with_groups(label, metrics)
        errors.add_with_groups(label, metrics)
    heading = [f"Angles compared: {_COMPARED[result.angles]}"]
    if agreement:
        heading += agreement.describe()
    paragraphs = [
        "\n".join(heading),
        counts.as_text("Hit rule"),
        errors.as_text("Mean error") + "\nAngle errors are from pairs made by depth alone.",
    ]
    if result.offsets.sentences:
        paragraphs.append("\n".join(result.offsets.sentences))
    return "\n\n".join(paragraphs)
