"""An open project: every change is made in memory and queued for the disk in the same call."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dipline.edits import Edit, Work
from dipline.errors import DiplineError
from dipline.geometry.arrays import Ints
from dipline.picks import Picks
from dipline.project import FinishedBlind, Project, Records, Run, create_project, schema
from dipline.project.checks import check_change, check_edit, check_picks
from dipline.project.codec import UNREADABLE, edit_from_text
from dipline.project.places import log_candidates, note_move, routes_to
from dipline.project.store import Write
from dipline.session.autosave import Autosave


class Document:
    def __init__(self, project: Project) -> None:
        # Grown in place, so that an edit costs the same however many came before it.
        self._history = list(project.opened_with.history)
        self.contents = replace(project.opened_with, history=self._history)
        self.autosave = Autosave(project)

    @property
    def path(self) -> Path:
        return self.autosave.project.path

    @property
    def work(self) -> Work:
        return self.contents.work

    @property
    def records(self) -> Records:
        return self.contents.records

    @property
    def can_undo(self) -> bool:
        return self.contents.position > 0

    @property
    def can_redo(self) -> bool:
        return self.contents.position < len(self.contents.history)

    def do(self, edit: Edit) -> Edit:
        with _refusing():
            check_edit(edit, self.contents)
        if (unissued := int(edit.added.id.max(initial=-1)) + 1 - self.records.next_id) > 0:
            self.new_ids(unissued)
        step = self.contents.position
        self._history[step:] = [edit]
        return self._apply(edit, step + 1, partial(schema.put_history, first_step=step, edits=[edit]))

    def undo(self) -> Edit:
        """Take back the last edit, and return the change that did so."""
        step = self.contents.position - 1
        return self._apply(self._change_at(step, undoing=True), step)

    def redo(self) -> Edit:
        step = self.contents.position
        return self._apply(self._change_at(step, undoing=False), step + 1)

    def record(self, **values: Any) -> None:
        """Set fields of the records, which undo does not touch."""
        self.contents = replace(self.contents, records=replace(self.records, **values))
        self.autosave.submit(partial(schema.put_fields, values=values))

    def new_ids(self, count: int) -> Ints:
        """Ids only ever rise, across picks, predictions and runs, so they also tell which came first."""
        first = self.records.next_id
        self.record(next_id=first + count)
        return np.arange(first, first + count)

    def put_run(self, run: Run, new_picks: Picks) -> None:
        """Store a new run, or the latest one after it has grown by `new_picks`."""
        with _refusing():
            check_picks(new_picks)
        earlier = tuple(other for other in self.contents.runs if other.id != run.id)
        self.contents = replace(self.contents, runs=(*earlier, run))
        self.autosave.submit(partial(schema.put_snapshot, snapshot=run, new_picks=new_picks))

    def add_blind(self, snapshot: FinishedBlind) -> None:
        self.contents = replace(self.contents, blind=(*self.contents.blind, snapshot))
        self.autosave.submit(partial(schema.put_snapshot, snapshot=snapshot, new_picks=snapshot.picks))

    def add_table(self, picks: Picks) -> int:
        table_id, picks = int(self.new_ids(1)[0]), picks.changed(id=np.arange(len(picks)))
        with _refusing():
            check_picks(picks)
        self.contents = replace(self.contents, tables={**self.contents.tables, table_id: picks})
        self.autosave.submit(partial(schema.put_table, table_id=table_id, picks=picks))
        return table_id

    def note_path(self, fingerprint: str, log: Path) -> None:
        routes = routes_to(log, self.path)
        if self.records.paths.get(fingerprint) != routes:
            self.record(paths={**self.records.paths, fingerprint: routes})

    def move_to(self, path: Path) -> None:
        """Go on in a new file, written from memory, so that it holds even what the old one could not take."""
        old = self.autosave
        create_project(path, replace(self.contents, records=rerouted(self.records, self.path, path)))
        if path.resolve() == self.path:  # it was deleted while open, and we still hold its lock
            old.close()
        project = Project(path)
        self.contents = replace(self.contents, records=project.opened_with.records)
        self.autosave = Autosave(project)
        self.autosave.on_change = old.on_change
        old.close()
        note_move(old.project.path, path)

    def close(self) -> None:
        self.autosave.close()

    def _change_at(self, step: int, undoing: bool) -> Edit:
        edit = self._history[step]
        if isinstance(edit, Edit):
            return edit.undone() if undoing else edit
        try:
            change = edit_from_text(edit).undone() if undoing else edit_from_text(edit)
            check_change(change, self.contents)
        except UNREADABLE as error:
            verb = "undone" if undoing else "redone"
            raise DiplineError(f"This step of the project's history is damaged, so it cannot be {verb}.") from error
        return change

    def _apply(self, change: Edit, position: int, *writes: Write) -> Edit:
        self.contents = replace(self.contents, work=self.work.after(change), position=position)
        self.autosave.submit(*writes, partial(schema.put_change, edit=change, position=position))
        return change


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except ValueError as fault:
        raise DiplineError(f"Nothing was changed, because {fault}.") from fault


def rerouted(records: Records, old_project: Path, new_project: Path) -> Records:
    """The records for a copy of a project in another folder."""
    paths = dict(records.paths)
    for fingerprint in paths:
        if log := next(log_candidates(old_project, records, fingerprint), None):
            paths[fingerprint] = routes_to(log, new_project)
    return replace(records, paths=paths)
