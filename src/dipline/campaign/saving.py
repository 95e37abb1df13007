"""Starting a campaign's projects, and changing one that no window has open."""

from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from dipline.campaign.differences import SHARED_PARTS, SharedChange, SharedPart, shared_change
from dipline.campaign.shared import SharedSettings
from dipline.project import ProjectFile, read_project, schema
from dipline.project.checks import check_edit, refusing_faults
from dipline.project.store import Write
from dipline.well import Project
from dipline.well.project import time_now


def started_with_shared(project: Project, shared: SharedSettings) -> Project:
    """A new project, with what is shared there from the start."""
    change = shared_change(shared, project)
    record = replace(project.record, agreement=change.agreement.to_text()) if change.agreement else project.record
    return replace(project, interpretation=project.interpretation.after(change.edit), record=record)


def apply_shared(path: Path, shared: SharedSettings, parts: Collection[SharedPart] = SHARED_PARTS) -> SharedChange:
    """Give a closed project these parts of what is shared, as one more step of its history. Returns what was done.

    A project that needs no change is not touched. Raises DiplineError if a window has it open.
    """
    if not (change := shared_change(shared, read_project(path), parts)):
        return change
    with closing(ProjectFile(path)) as file:
        project = file.opened_with  # it may have changed before the lock was taken
        change = shared_change(shared, project, parts)
        file.write(_writes(change, project))
    return change


def _writes(change: SharedChange, project: Project) -> list[Write]:
    writes: list[Write] = []
    if change.edit:
        with refusing_faults():
            check_edit(change.edit, project)
        writes.append(partial(schema.put_history, first_step=project.position, edits=[change.edit]))
        writes.append(partial(schema.put_change, edit=change.edit, position=project.position + 1))
    if change.agreement:
        writes.append(partial(schema.put_parts, values={"agreement": change.agreement.to_text()}))
    if writes:
        writes.append(partial(schema.put_parts, values={"last_edited": time_now()}))
    return writes
