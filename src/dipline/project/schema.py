"""The project's SQLite tables, and the reading and writing of their rows.

Every row ends in a checksum, since SQLite cannot tell that a byte of a dip has changed. Every write can be repeated,
since a commit that reports an error may still have been made.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import astuple, fields
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

from dipline.edits import Edit, Work
from dipline.picks import Mark, Picks
from dipline.picks.table import BLANKS
from dipline.project import codec
from dipline.project.contents import Contents, FinishedBlind, Records, Run, Snapshot

APPLICATION_ID = int.from_bytes(b"DIPL")
FORMAT_VERSION = 1

_PICK_COLUMNS = ", ".join(f'"{name}"' for name in BLANKS)
_PICK_SLOTS = ", ".join("?" * len(BLANKS))
_MARK_NAMES = [field.name for field in fields(Mark)]
_MARK_COLUMNS = ", ".join(_MARK_NAMES)
_MARK_SLOTS = ", ".join("?" * len(_MARK_NAMES))
_WORK_FIELDS = [field.name for field in fields(Work) if field.name not in ("picks", "marks")]
# The owner of the picks that are the work's own. The others belong to a snapshot.
_WORK = -1

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE fields (name TEXT PRIMARY KEY, value TEXT NOT NULL, crc) WITHOUT ROWID;
CREATE TABLE picks (owner, {_PICK_COLUMNS}, crc, PRIMARY KEY (owner, id)) WITHOUT ROWID;
CREATE TABLE marks ({_MARK_COLUMNS}, crc, PRIMARY KEY ({_MARK_COLUMNS})) WITHOUT ROWID;
CREATE TABLE snapshots (id INTEGER PRIMARY KEY, details TEXT NOT NULL, crc);
CREATE TABLE history (step INTEGER PRIMARY KEY, edit TEXT NOT NULL, crc);
"""


def put_fields(database: sqlite3.Connection, values: Mapping[str, Any]) -> None:
    _put_texts(database, "fields", [(name, codec.to_text(value)) for name, value in values.items()])


def put_change(database: sqlite3.Connection, edit: Edit, position: int) -> None:
    """Bring the stored work to where an edit, an undo or a redo has left it."""
    database.executemany(f"DELETE FROM picks WHERE owner = {_WORK} AND id = ?", edit.removed.id[:, None].tolist())
    _put_picks(database, _WORK, edit.added)
    database.executemany(
        f"DELETE FROM marks WHERE ({_MARK_COLUMNS}) = ({_MARK_SLOTS})", map(_mark_row, edit.marks_removed)
    )
    rows = [(*row, _mark_check(row)) for row in map(_mark_row, edit.marks_added)]
    database.executemany(f"INSERT OR REPLACE INTO marks VALUES ({_MARK_SLOTS}, ?)", rows)
    put_fields(database, {**edit.after, "position": position})


def put_history(database: sqlite3.Connection, first_step: int, edits: Iterable[Edit | str]) -> None:
    database.execute("DELETE FROM history WHERE step >= ?", (first_step,))
    texts = (edit if isinstance(edit, str) else codec.to_text(edit) for edit in edits)
    _put_texts(database, "history", enumerate(texts, first_step))


def put_snapshot(database: sqlite3.Connection, snapshot: Snapshot, new_picks: Picks) -> None:
    details = {name: value for name, value in codec.fields_of(snapshot).items() if name not in ("id", "picks")}
    kind = "run" if isinstance(snapshot, Run) else "blind"
    _put_texts(database, "snapshots", [(snapshot.id, codec.to_text({"kind": kind, **details}))])
    _put_picks(database, snapshot.id, new_picks)


def put_table(database: sqlite3.Connection, table_id: int, picks: Picks) -> None:
    _put_texts(database, "snapshots", [(table_id, codec.to_text({"kind": "reference"}))])
    _put_picks(database, table_id, picks)


def put_contents(database: sqlite3.Connection, contents: Contents) -> None:
    work = contents.work
    whole = {name: getattr(work, name) for name in _WORK_FIELDS}
    put_change(database, Edit("", added=work.picks, marks_added=work.marks, after=whole), contents.position)
    put_fields(database, codec.fields_of(contents.records))
    put_history(database, 0, contents.history)
    for snapshot in (*contents.runs, *contents.blind):
        put_snapshot(database, snapshot, snapshot.picks)
    for table_id, picks in contents.tables.items():
        put_table(database, table_id, picks)


def get_fingerprints(database: sqlite3.Connection) -> set[str]:
    images = json.loads(dict(_get_texts(database, "fields", "name", "value"))["images"])
    return {source.fingerprint for source in codec.fields_from_plain(Work, {"images": images})["images"]}


def get_contents(database: sqlite3.Connection) -> Contents:
    texts, picks = dict(_get_texts(database, "fields", "name", "value")), _get_picks(database)

    def values(kind: type, names: Iterable[str]) -> dict[str, Any]:
        return codec.fields_from_plain(kind, {name: json.loads(texts[name]) for name in names})

    try:
        view = values(Records, ["view"])
    except codec.UNREADABLE:  # the work opens without it
        view = {}
    steps = dict(_get_texts(database, "history", "step", "edit"))
    work = Work(**values(Work, _WORK_FIELDS), picks=picks.pop(_WORK, Picks.of()))
    return Contents(
        work=work.after(Edit("", marks_added=_get_marks(database))),
        records=Records(**values(Records, (field.name for field in fields(Records) if field.name != "view")), **view),
        history=[steps[step] for step in range(len(steps))],
        **values(Contents, ["position"]),
        **_get_snapshots(database, picks),
    )


def _put_texts(database: sqlite3.Connection, table: str, texts: Iterable[tuple[int | str, str]]) -> None:
    rows = ((key, text, _text_check(key, text.encode())) for key, text in texts)
    database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)


def _get_texts(database: sqlite3.Connection, table: str, key_column: str, text_column: str) -> list[tuple[Any, str]]:
    """A damaged text comes back empty, and so fails when it is needed."""
    rows = database.execute(f"SELECT {key_column}, CAST({text_column} AS BLOB), crc FROM {table} ORDER BY 1")
    return [(key, text.decode() if text and crc == _text_check(key, text) else "") for key, text, crc in rows]


def _text_check(key: int | str, text: bytes) -> int:
    return zlib.crc32(text, zlib.crc32(f"{key}\n".encode()))


def _put_picks(database: sqlite3.Connection, owner: int, picks: Picks) -> None:
    columns = codec.pick_columns(picks)
    rows = zip(repeat(owner), *columns.values(), codec.pick_checks(owner, columns))
    database.executemany(f"INSERT OR REPLACE INTO picks VALUES (?, {_PICK_SLOTS}, ?)", rows)


def _get_picks(database: sqlite3.Connection) -> dict[int, Picks]:
    found = {}
    rows = database.execute(f"SELECT owner, {_PICK_COLUMNS}, crc FROM picks ORDER BY owner, id")
    for owner, owned in groupby(rows, itemgetter(0)):
        _, *values, checks = map(list, zip(*owned, strict=True))
        columns = dict(zip(BLANKS, values, strict=True))
        if checks != codec.pick_checks(owner, columns):
            raise ValueError("a pick does not fit its checksum")
        found[owner] = codec.picks_from_columns(columns)
    return found


def _mark_row(mark: Mark) -> tuple[Any, ...]:
    return tuple(codec.storable(value) if isinstance(value, str) else float(value) for value in astuple(mark))


def _mark_check(row: Iterable[Any]) -> int:
    return zlib.crc32(codec.to_text(list(row)).encode())


def _get_marks(database: sqlite3.Connection) -> tuple[Mark, ...]:
    rows = database.execute(f"SELECT {_MARK_COLUMNS}, crc FROM marks").fetchall()
    if any(crc != _mark_check(row) for *row, crc in rows):
        raise ValueError("a mark does not fit its checksum")
    return tuple(Mark(**codec.fields_from_plain(Mark, dict(zip(_MARK_NAMES, row, strict=True)))) for *row, _ in rows)


def _get_snapshots(database: sqlite3.Connection, picks: dict[int, Picks]) -> dict[str, Any]:
    runs, blind, tables = [], [], {}
    for key, text in _get_texts(database, "snapshots", "id", "details"):
        details, own = json.loads(text), picks.pop(key, Picks.of())
        match details.pop("kind"):
            case "run":
                runs.append(Run(id=key, picks=own, **codec.fields_from_plain(Run, details)))
            case "blind":
                blind.append(FinishedBlind(id=key, picks=own, **codec.fields_from_plain(FinishedBlind, details)))
            case "reference":
                tables[key] = own
            case _:
                raise ValueError("a snapshot is of no known kind")
    if picks:
        raise ValueError("some picks belong to nothing")
    return {"runs": tuple(runs), "blind": tuple(blind), "tables": tables}
