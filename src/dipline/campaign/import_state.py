"""What the list of holes shows of imports that failed or are unfinished."""

from collections.abc import Sequence
from pathlib import Path

from dipline.campaign.holes import Attention, AttentionKind, HoleSummary
from dipline.campaign.import_record import IMPORT_FILE, MadeProject, file_at, read_import_record
from dipline.errors import DiplineError


def with_imports(folder: Path, holes: Sequence[HoleSummary]) -> list[HoleSummary]:
    """The holes, marked where the model has yet to run, and then each file that has no project and still exists."""
    try:
        record = read_import_record(folder)
    except DiplineError as error:
        return [*holes, HoleSummary.of_problem(folder / IMPORT_FILE, "The import", "failed import", str(error))]
    listed = [_with_model_run(hole, record.projects.get(hole.path.name)) for hole in holes]
    present = {hole.path.name for hole in holes}
    in_projects = {route for name, made in record.projects.items() if name in present for route in made.logs}
    problems: dict[str, tuple[AttentionKind, str]] = {}
    for route, entry in record.logs.items():
        if entry.state == "failed":
            problems[route] = "failed import", entry.reason
        elif entry.state == "asked":
            problems[route] = "unfinished import", f"It waits for an answer. {entry.reason}"
        elif entry.state == "waiting" and route not in in_projects:
            problems[route] = "unfinished import", "It has not been imported yet."
    problems |= {route: ("failed import", table.reason) for route, table in record.tables.items() if table.reason}
    for route, (kind, problem) in problems.items():
        if path := file_at(folder, route):
            listed.append(HoleSummary.of_problem(path, path.name, kind, problem))
    return listed


def _with_model_run(hole: HoleSummary, made: MadeProject | None) -> HoleSummary:
    if made is None or not made.model_pending or hole.problem or hole.model_share == 1:
        return hole
    if made.reason:
        return hole.needing(Attention("failed import", made.reason))
    return hole.needing(Attention("unfinished import", "The model has yet to run on it."))
