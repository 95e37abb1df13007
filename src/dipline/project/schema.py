"""The SQLite tables of project format 2, and the reading and writing of a project in them.

Every write can be repeated, since a commit that reports an error may still have been made.
"""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import starmap
from typing import Any

from dipline.geometry import intervals
from dipline.picks import Picks
from dipline.project import records, rows
from dipline.project.history import step_bytes
from dipline.project.image_records import ImageFileRecord
from dipline.project.logging_records import table_text, with_table_text
from dipline.project.pick_columns import PIXEL_PICKS, PLANES
from dipline.project.record_text import UNREADABLE, fields_of, from_text, to_text
from dipline.project.records import INTERPRETATION_PARTS, PARTS, REVIEW_RECORD_PARTS, BlindRecord, RunRecord
from dipline.well import Edit, FeatureRun, FinishedBlind, Interpretation, PixelPicks, Project, ReviewRecord, Run

APPLICATION_ID = int.from_bytes(b"DIPL")
FORMAT_VERSION = 2

_PIXEL_COLUMNS = f"owner, {rows.column_list(PIXEL_PICKS.columns)}, crc, PRIMARY KEY (owner, id)"
_PLANE_COLUMNS = f"owner, {rows.column_list(PLANES.columns)}, crc, PRIMARY KEY (owner, id)"
# The owner of the rows of `picks`. A prediction's is its run, and so on.
_INTERPRETATION = -1

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE parts (name TEXT PRIMARY KEY, value TEXT NOT NULL, crc) WITHOUT ROWID;
CREATE TABLE picks ({_PIXEL_COLUMNS}) WITHOUT ROWID;
CREATE TABLE wall_features (id INTEGER PRIMARY KEY, record TEXT NOT NULL, crc);
CREATE TABLE runs (id INTEGER PRIMARY KEY, record TEXT NOT NULL, crc);
CREATE TABLE wall_feature_runs (id INTEGER PRIMARY KEY, record TEXT NOT NULL, crc);
CREATE TABLE predictions ({_PIXEL_COLUMNS}) WITHOUT ROWID;
CREATE TABLE blind_intervals (id INTEGER PRIMARY KEY, record TEXT NOT NULL, crc);
CREATE TABLE blind_picks ({_PIXEL_COLUMNS}) WITHOUT ROWID;
CREATE TABLE reference_tables (id INTEGER PRIMARY KEY, record TEXT NOT NULL, crc);
CREATE TABLE reference_picks ({_PLANE_COLUMNS}) WITHOUT ROWID;
CREATE TABLE history (step INTEGER PRIMARY KEY, edit BLOB NOT NULL, crc);
"""


def put_parts(database: sqlite3.Connection, values: Mapping[str, Any]) -> None:
    """Write some of `records.PARTS`."""
    rows.put_values(database, "parts", [(PARTS[key].name, PARTS[key].text(value)) for key, value in values.items()])


def put_change(database: sqlite3.Connection, edit: Edit, position: int) -> None:
    """Bring the stored interpretation to where an edit, an undo or a redo has left it."""
    differing = PIXEL_PICKS.differing(edit.removed, edit.added)
    if differing is None:
        ids = edit.removed.id[:, None].tolist()
        database.executemany(f"DELETE FROM picks WHERE owner = {_INTERPRETATION} AND id = ?", ids)
        rows.put_picks(database, "picks", PIXEL_PICKS, _INTERPRETATION, edit.added)
    elif differing:
        rows.update_picks(database, "picks", PIXEL_PICKS, _INTERPRETATION, edit.added, differing)
    database.executemany("DELETE FROM wall_features WHERE id = ?", [(gone.id,) for gone in edit.features_removed])
    rows.put_values(database, "wall_features", [(new.id, records.feature_text(new)) for new in edit.features_added])
    put_parts(database, {**edit.after, "position": position})


def put_history(database: sqlite3.Connection, first_step: int, edits: Iterable[Edit | bytes]) -> None:
    """Replace the steps from `first_step` on."""
    database.execute("DELETE FROM history WHERE step >= ?", (first_step,))
    steps = (edit if isinstance(edit, bytes) else step_bytes(edit) for edit in edits)
    rows.put_values(database, "history", enumerate(steps, first_step))


def put_run(database: sqlite3.Connection, run: Run, new_predictions: PixelPicks) -> None:
    details = {name: getattr(run, name) for name in RunRecord.__struct_fields__}
    rows.put_values(database, "runs", [(run.id, to_text(details, RunRecord))])
    rows.put_picks(database, "predictions", PIXEL_PICKS, run.id, new_predictions)


def put_feature_run(database: sqlite3.Connection, run: FeatureRun) -> None:
    rows.put_values(database, "wall_feature_runs", [(run.id, records.feature_run_text(run))])


def put_blind(database: sqlite3.Connection, finished: FinishedBlind) -> None:
    text = to_text({"spans": finished.spans, "poor": finished.poor}, BlindRecord)
    rows.put_values(database, "blind_intervals", [(finished.id, text)])
    rows.put_picks(database, "blind_picks", PIXEL_PICKS, finished.id, finished.picks)


def put_table(database: sqlite3.Connection, table_id: int, picks: Picks) -> None:
    rows.put_values(database, "reference_tables", [(table_id, table_text(picks))])
    rows.put_picks(database, "reference_picks", PLANES, table_id, picks)


def put_project(database: sqlite3.Connection, project: Project) -> None:
    """Fill the tables of a new file, or replace each row of a file that holds the same picks."""
    interpretation = project.interpretation
    parts = {key: getattr(interpretation, key) for key in INTERPRETATION_PARTS}
    whole = Edit("", added=interpretation.picks, features_added=interpretation.features, after=parts)
    put_change(database, whole, project.position)
    put_parts(database, {key: getattr(project.record, key) for key in REVIEW_RECORD_PARTS})
    put_history(database, 0, project.history)
    for run in project.runs:
        put_run(database, run, run.predictions)
    for feature_run in project.feature_runs:
        put_feature_run(database, feature_run)
    for finished in project.finished_blind:
        put_blind(database, finished)
    for table_id, picks in project.tables.items():
        put_table(database, table_id, picks)


def get_parts(database: sqlite3.Connection, keys: Iterable[str]) -> dict[str, Any]:
    """Some of `records.PARTS`, by key."""
    texts = rows.get_texts(database, "parts", "name", "value")
    return {key: PARTS[key].value(texts[PARTS[key].name]) for key in keys}


def get_image_files(database: sqlite3.Connection) -> list[ImageFileRecord]:
    """Each image's file and options, without the cost of its frame."""
    text = rows.get_texts(database, "parts", "name", "value")[PARTS["images"].name]
    return from_text(text, list[ImageFileRecord])


def get_revision(database: sqlite3.Connection) -> str:
    """The token that the last save left, as it is stored."""
    found = database.execute("SELECT value FROM parts WHERE name = ?", (PARTS["revision"].name,)).fetchone()
    return found[0] if found else ""


def get_project(database: sqlite3.Connection, with_history: bool) -> Project:
    """The whole project. Raises one of `UNREADABLE` if anything but its view or its history is damaged."""
    record = get_parts(database, REVIEW_RECORD_PARTS.keys() - {"view"})
    with suppress(*UNREADABLE):
        record |= get_parts(database, ["view"])
    parts = get_parts(database, [*INTERPRETATION_PARTS, "position"])
    position = parts.pop("position")
    (picks,) = _owned(rows.get_picks(database, "picks", PIXEL_PICKS), [_INTERPRETATION], PixelPicks.empty())
    feature_texts = rows.get_texts(database, "wall_features", "id", "record").values()
    features = tuple(records.feature_from(from_text(text, records.FeatureRecord)) for text in feature_texts)
    feature_run_texts = rows.get_texts(database, "wall_feature_runs", "id", "record")
    steps = rows.get_blobs(database, "history", "step", "edit") if with_history else {}
    return Project(
        Interpretation(**parts, picks=picks, features=features),
        ReviewRecord(**record),
        _get_runs(database),
        _get_finished_blind(database),
        _get_tables(database),
        history=[steps[step] for step in range(len(steps))],
        position=position if with_history else 0,
        feature_runs=tuple(starmap(records.feature_run_from, feature_run_texts.items())),
    )


def _get_runs(database: sqlite3.Connection) -> tuple[Run, ...]:
    texts = rows.get_texts(database, "runs", "id", "record")
    predictions = _owned(rows.get_picks(database, "predictions", PIXEL_PICKS), texts, PixelPicks.empty())
    runs = []
    for (run_id, text), own in zip(texts.items(), predictions, strict=True):
        record = from_text(text, RunRecord)
        spans = {"rows": intervals.union(record.rows), "trained_rows": intervals.union(record.trained_rows)}
        runs.append(Run(id=run_id, predictions=own, **fields_of(record, **spans)))
    return tuple(runs)


def _get_finished_blind(database: sqlite3.Connection) -> tuple[FinishedBlind, ...]:
    texts = rows.get_texts(database, "blind_intervals", "id", "record")
    picks = _owned(rows.get_picks(database, "blind_picks", PIXEL_PICKS), texts, PixelPicks.empty())
    finished = []
    for (key, text), own in zip(texts.items(), picks, strict=True):
        record = from_text(text, BlindRecord)
        spans, poor = records.row_spans_from(record.spans), records.row_spans_from(record.poor)
        finished.append(FinishedBlind(key, spans, poor, own))
    return tuple(finished)


def _get_tables(database: sqlite3.Connection) -> dict[int, Picks]:
    texts = rows.get_texts(database, "reference_tables", "id", "record")
    if not all(texts.values()):
        raise ValueError("a reference does not fit its checksum")
    tables = _owned(rows.get_picks(database, "reference_picks", PLANES), texts, Picks.of())
    return {key: with_table_text(table, text) for (key, text), table in zip(texts.items(), tables, strict=True)}


def _owned(picks_by_owner: Mapping[int, Any], owners: Iterable[int], empty: Any) -> list[Any]:
    """The picks of each of these owners."""
    owners = list(owners)
    if picks_by_owner.keys() - owners:
        raise ValueError("some picks belong to nothing")
    return [picks_by_owner.get(owner, empty) for owner in owners]
