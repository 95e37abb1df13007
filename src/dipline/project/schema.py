"""The project's SQLite tables, and the reading and writing of their rows."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields
from typing import Any

from dipline.edits import Edit, Work
from dipline.picks import Mark, Picks
from dipline.picks.table import BLANKS
from dipline.project import codec
from dipline.project.contents import Contents, Records, Run, Snapshot

APPLICATION_ID = int.from_bytes(b"DIPL")
FORMAT_VERSION = 1

_PICK_COLUMNS = ", ".join(f'"{name}"' for name in BLANKS)
_PICK_SLOTS = ", ".join("?" * len(BLANKS))
_MARK_COLUMNS = ", ".join(field.name for field in fields(Mark))
_MARK_SLOTS = ", ".join("?" * len(fields(Mark)))
_WORK_FIELDS = [field.name for field in fields(Work) if field.name not in ("picks", "marks")]

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE fields (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE picks ({_PICK_COLUMNS}, PRIMARY KEY (id)) WITHOUT ROWID;
CREATE TABLE marks ({_MARK_COLUMNS}, PRIMARY KEY ({_MARK_COLUMNS})) WITHOUT ROWID;
CREATE TABLE snapshots (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, details TEXT NOT NULL);
CREATE TABLE snapshot_picks (snapshot_id, {_PICK_COLUMNS}, PRIMARY KEY (snapshot_id, id)) WITHOUT ROWID;
CREATE TABLE history (step INTEGER PRIMARY KEY, edit TEXT NOT NULL);
"""


def put_fields(database: sqlite3.Connection, values: Mapping[str, Any]) -> None:
    rows = [(name, codec.to_text(value)) for name, value in values.items()]
    database.executemany("INSERT OR REPLACE INTO fields VALUES (?, ?)", rows)


def put_change(database: sqlite3.Connection, edit: Edit, position: int) -> None:
    """Bring the stored work to where an edit, an undo or a redo has left it."""
    database.executemany("DELETE FROM picks WHERE id = ?", edit.removed.id[:, None].tolist())
    database.executemany(f"INSERT INTO picks VALUES ({_PICK_SLOTS})", codec.pick_rows(edit.added))
    database.executemany(
        f"DELETE FROM marks WHERE ({_MARK_COLUMNS}) = ({_MARK_SLOTS})", map(astuple, edit.marks_removed)
    )
    database.executemany(f"INSERT OR IGNORE INTO marks VALUES ({_MARK_SLOTS})", map(astuple, edit.marks_added))
    put_fields(database, {**edit.after, "position": position})


def put_history(database: sqlite3.Connection, first_step: int, edits: Iterable[Edit | str]) -> None:
    database.execute("DELETE FROM history WHERE step >= ?", (first_step,))
    texts = (edit if isinstance(edit, str) else codec.to_text(edit) for edit in edits)
    database.executemany("INSERT INTO history VALUES (?, ?)", enumerate(texts, first_step))


def put_snapshot(database: sqlite3.Connection, snapshot: Snapshot, new_picks: Picks) -> None:
    details = {name: value for name, value in vars(snapshot).items() if name not in ("id", "picks")}
    _put_fixed_picks(database, snapshot.id, "run" if isinstance(snapshot, Run) else "blind", details, new_picks)


def put_table(database: sqlite3.Connection, table_id: int, picks: Picks) -> None:
    _put_fixed_picks(database, table_id, "reference", {}, picks)


def _put_fixed_picks(database: sqlite3.Connection, key: int, kind: str, details: dict[str, Any], picks: Picks) -> None:
    database.execute("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?)", (key, kind, codec.to_text(details)))
    rows = ((key, *row) for row in codec.pick_rows(picks))
    database.executemany(f"INSERT INTO snapshot_picks VALUES (?, {_PICK_SLOTS})", rows)


def put_contents(database: sqlite3.Connection, contents: Contents) -> None:
    work = contents.work
    whole = {name: getattr(work, name) for name in _WORK_FIELDS}
    put_change(database, Edit("", added=work.picks, marks_added=work.marks, after=whole), contents.position)
    put_fields(database, vars(contents.records))
    put_history(database, 0, contents.history)
    for snapshot in (*contents.runs, *contents.blind):
        put_snapshot(database, snapshot, snapshot.picks)
    for table_id, picks in contents.tables.items():
        put_table(database, table_id, picks)


def get_contents(database: sqlite3.Connection) -> Contents:
    values = {name: codec.field_from_text(name, text) for name, text in database.execute("SELECT * FROM fields")}
    stored = Edit(
        "",
        added=codec.picks_from_rows(database.execute(f"SELECT {_PICK_COLUMNS} FROM picks").fetchall()),
        marks_added=tuple(Mark(*row) for row in database.execute(f"SELECT {_MARK_COLUMNS} FROM marks")),
    )
    runs, blind, tables = [], [], {}
    for key, kind, text in database.execute("SELECT * FROM snapshots ORDER BY id").fetchall():
        rows = database.execute(f"SELECT {_PICK_COLUMNS} FROM snapshot_picks WHERE snapshot_id = ? ORDER BY id", (key,))
        picks, details = codec.picks_from_rows(rows.fetchall()), codec.details_from_text(text)
        if kind == "run":
            runs.append(Run(id=key, picks=picks, **details))
        elif kind == "blind":
            blind.append(Snapshot(id=key, picks=picks, **details))
        else:
            tables[key] = picks
    history = tuple(str(text) for (text,) in database.execute("SELECT edit FROM history ORDER BY step"))
    if not 0 <= values["position"] <= len(history):
        raise ValueError("the history is shorter than the work")
    return Contents(
        work=Work(**{name: values[name] for name in _WORK_FIELDS}).after(stored),
        records=Records(**{field.name: values[field.name] for field in fields(Records)}),
        runs=tuple(runs),
        blind=tuple(blind),
        tables=tables,
        history=history,
        position=values["position"],
    )
