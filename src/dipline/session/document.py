"""An open project: every change is made in memory and queued for the disk in the same call."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Ints
from dipline.layout import LogTemplate
from dipline.picks import Picks
from dipline.project import ProjectFile, create_project, schema
from dipline.project.checks import check_edit, check_features, check_picks, check_step, check_table, refusing_faults
from dipline.project.history import edit_from
from dipline.project.log_paths import rerouted, routes_to, with_survey_paths
from dipline.project.project_paths import record_save_as
from dipline.project.record_text import UNREADABLE
from dipline.project.store import Write
from dipline.session.autosave import Autosave
from dipline.well import Edit, FeatureRun, FinishedBlind, PixelPicks, Project, ReviewRecord, Run
from dipline.well.growing import Growth
from dipline.well.project import time_now


class Document:
    def __init__(self, file: ProjectFile) -> None:
        # Grown in place, so that an edit costs the same however many came before it.
        self._history = list(file.opened_with.history)
        self.project = replace(file.opened_with, history=self._history)
        self.autosave = Autosave(file)

    @property
    def path(self) -> Path:
        return self.autosave.file.path

    @property
    def record(self) -> ReviewRecord:
        return self.project.record

    @property
    def can_undo(self) -> bool:
        return self.project.position > 0

    @property
    def can_redo(self) -> bool:
        return self.project.position < len(self.project.history)

    def do(self, edit: Edit) -> Edit:
        """Make an edit, in place of any that have been undone, and return it."""
        if "images" in edit.after:
            self.check_log_is_read()
        with refusing_faults():
            check_edit(edit, self.project)
        if (unissued := int(edit.added.id.max(initial=-1)) + 1 - self.record.next_id) > 0:
            self.new_ids(unissued)
        if (paths := with_survey_paths(self.record, edit.after.get("images", ()), self.path)) != self.record.paths:
            self.set_record(paths=paths)
        step = self.project.position
        self._history[step:] = [edit]
        return self._apply(edit, step + 1, partial(schema.put_history, first_step=step, edits=[edit]))

    def undo(self) -> Edit:
        """Take back the last edit, and return the change that did so."""
        step = self.project.position - 1
        return self._apply(self._change_at(step, self.project, undoing=True), step)

    def redo(self) -> Edit:
        """Make the last edit that was undone again, and return it."""
        step = self.project.position
        return self._apply(self._change_at(step, self.project, undoing=False), step + 1)

    def keep_layout(self, layout: LogTemplate) -> Edit:
        """Change the layout, and leave the history as it is."""
        return self._apply(self.project.interpretation.changing("", layout=layout), self.project.position)

    def check_log_is_read(self) -> None:
        """Raise DiplineError while the project has only the first part of its log."""
        if self.project.interpretation.images[0].part is not None:
            raise DiplineError("That needs the whole log, which has not been read to its end.")

    def grow(self, growth: Growth) -> None:
        """Follow the image into more of its file, with all the work and its history. It is no step to undo."""
        try:
            decoded = replace(self.project, history=self._edits())
        except DiplineError:  # a damaged history is worth less than the rest of the log
            decoded = replace(self.project, history=(), position=0)
        grown = growth.carry(decoded)
        self._history[:] = grown.history
        self.project = replace(grown, history=self._history)
        self.autosave.submit(partial(schema.put_project, project=grown))

    def set_record(self, **values: Any) -> None:
        """Set fields of the review record, which undo does not touch."""
        self.project = replace(self.project, record=replace(self.record, **values))
        self.autosave.submit(partial(schema.put_parts, values=values))

    def note_edited(self) -> None:
        """Record that the work has changed now. Merely looking at it does not count."""
        if (now := time_now()) != self.record.last_edited:
            self.set_record(last_edited=now)

    def new_ids(self, count: int) -> Ints:
        """Ids that nothing in the project has had."""
        first = self.record.next_id
        self.set_record(next_id=first + count)
        return np.arange(first, first + count)

    def new_id(self) -> int:
        return int(self.new_ids(1)[0])

    def put_run(self, run: Run, new_predictions: PixelPicks) -> None:
        """Store a new run, or the latest one after it has grown by `new_predictions`."""
        self.check_log_is_read()
        with refusing_faults():
            check_picks(new_predictions)
        earlier = tuple(other for other in self.project.runs if other.id != run.id)
        self.project = replace(self.project, runs=(*earlier, run))
        self._save(partial(schema.put_run, run=run, new_predictions=new_predictions))

    def add_feature_run(self, run: FeatureRun) -> None:
        self.check_log_is_read()
        with refusing_faults():
            check_features(run.predictions)
        self.project = replace(self.project, feature_runs=(*self.project.feature_runs, run))
        self._save(partial(schema.put_feature_run, run=run))

    def add_blind(self, finished: FinishedBlind) -> None:
        self.project = replace(self.project, finished_blind=(*self.project.finished_blind, finished))
        self._save(partial(schema.put_blind, finished=finished))

    def add_table(self, picks: Picks) -> int:
        """Store a reference's picks, and return their table's id."""
        table_id, picks = self.new_id(), picks.changed(id=np.arange(len(picks)))
        with refusing_faults():
            check_table(picks)
        self.project = replace(self.project, tables={**self.project.tables, table_id: picks})
        self._save(partial(schema.put_table, table_id=table_id, picks=picks))
        return table_id

    def note_path(self, fingerprint: str, log: Path) -> None:
        """Record where a log was found."""
        routes = routes_to(log, self.path)
        if self.record.paths.get(fingerprint) != routes:
            self.set_record(paths={**self.record.paths, fingerprint: routes})

    def save_as(self, path: Path) -> None:
        """Go on in a new file, written from memory, so that it holds even what the old one could not take."""
        old_path, moved = self.path, self.start_save_as(path)
        self.autosave.wait()
        moved.result()
        self.reroute_from(old_path)
        self.autosave.wait()

    def start_save_as(self, path: Path) -> Future[None]:
        """`save_as` on the saving thread, while editing goes on. When it has succeeded, call `reroute_from`."""
        project = replace(self.project, history=list(self._history))

        def open_new(old: ProjectFile) -> ProjectFile:
            create_project(path, replace(project, record=rerouted(project.record, old.path, path)))
            if path.resolve() == old.path:  # it was deleted while open, and we still hold its lock
                old.close()
            file = ProjectFile(path)
            record_save_as(old.path, path)
            return file

        return self.autosave.move(open_new)

    def reroute_from(self, old_path: Path) -> None:
        """Count the paths of the logs from the project's new file."""
        self.set_record(paths=rerouted(self.record, old_path, self.path).paths)

    def close(self) -> None:
        self.autosave.close()

    def _edits(self) -> list[Edit]:
        """The whole history, decoded. A stored step needs the picks as they were beside it."""
        position = self.project.position
        edits = {}
        for steps, undoing in ((reversed(range(position)), True), (range(position, len(self._history)), False)):
            project = self.project
            for step in steps:
                change = self._change_at(step, project, undoing)
                edits[step] = change.undone() if undoing else change
                project = replace(project, interpretation=project.interpretation.after(change))
        return [edits[step] for step in range(len(edits))]

    def _change_at(self, step: int, project: Project, undoing: bool) -> Edit:
        stored = self._history[step]
        if isinstance(stored, Edit):
            return stored.undone() if undoing else stored
        try:
            edit = edit_from(stored, project.interpretation.picks)
            change = edit.undone() if undoing else edit
            check_step(change, project)
        except UNREADABLE as error:
            verb = "undone" if undoing else "redone"
            raise DiplineError(f"This step of the project's history is damaged, so it cannot be {verb}.") from error
        return change

    def _apply(self, change: Edit, position: int, *writes: Write) -> Edit:
        before = self.project.interpretation
        after = before.after(change)
        self.project = replace(self.project, interpretation=after, position=position)
        with self.autosave.together():
            if "images" in change.after:
                known = {image.id: image for image in (*self.record.removed_images, *before.images)}
                kept_ids = {image.id for image in after.images}
                removed = tuple(image for image_id, image in known.items() if image_id not in kept_ids)
                self.set_record(removed_images=removed)
            if not change.is_of_layout:
                self.note_edited()
            self.autosave.submit(*writes, partial(schema.put_change, edit=change, position=position))
        return change

    def _save(self, *writes: Write) -> None:
        with self.autosave.together():
            self.note_edited()
            self.autosave.submit(*writes)


@contextmanager
def editing_project(path: Path) -> Iterator[Document]:
    """Open a project for a command or a script. Leaving the block raises DiplineError if an edit was not saved."""
    with closing(Document(ProjectFile(path))) as document:
        yield document
        if not document.autosave.wait():
            raise DiplineError(document.autosave.failure)
