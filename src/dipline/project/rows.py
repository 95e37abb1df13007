"""Rows of SQLite tables that end in a checksum, since SQLite cannot tell that a byte of a dip has changed."""

import sqlite3
import zlib
from collections.abc import Iterable
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

import numpy as np

from dipline.project.pick_columns import Stored, StoredColumns, TableT


def put_values(database: sqlite3.Connection, table: str, values: Iterable[tuple[int | str, str | bytes]]) -> None:
    """Write rows of a table whose columns are a key, a text or blob, and a checksum."""
    rows = ((key, value, _checksum(key, value.encode() if isinstance(value, str) else value)) for key, value in values)
    database.executemany(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)


def get_blobs(database: sqlite3.Connection, table: str, key_column: str, value_column: str) -> dict[Any, bytes]:
    """The values of such a table by key, in order. A damaged one comes back empty, and so fails when it is needed."""
    rows = database.execute(f"SELECT {key_column}, CAST({value_column} AS BLOB), crc FROM {table} ORDER BY 1")
    return {key: value if value and crc == _checksum(key, value) else b"" for key, value, crc in rows}


def get_texts(database: sqlite3.Connection, table: str, key_column: str, value_column: str) -> dict[Any, str]:
    return {key: value.decode() for key, value in get_blobs(database, table, key_column, value_column).items()}


def column_list(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def put_picks(
    database: sqlite3.Connection, table: str, columns: StoredColumns[TableT], owner: int, picks: TableT
) -> None:
    """Write whole rows of a table whose columns are an owner's id, those of the picks, and a checksum."""
    if len(picks):
        stored = columns.stored(picks)
        rows = zip(repeat(owner), *_lists(stored, stored), columns.checksums(owner, stored))
        slots = ", ".join("?" * (len(stored) + 2))
        database.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({slots})", rows)


def update_picks(
    database: sqlite3.Connection,
    table: str,
    columns: StoredColumns[TableT],
    owner: int,
    picks: TableT,
    names: list[str],
) -> None:
    """Write only some columns of rows that are there already, which is several times quicker."""
    stored = columns.stored(picks)
    settings = ", ".join(f'"{name}" = ?' for name in (*names, "crc"))
    rows = zip(*_lists(stored, names), columns.checksums(owner, stored), picks.id.tolist(), strict=True)
    database.executemany(f"UPDATE {table} SET {settings} WHERE owner = {owner} AND id = ?", rows)


def get_picks(database: sqlite3.Connection, table: str, columns: StoredColumns[TableT]) -> dict[int, TableT]:
    """The picks of each owner, in order of id. Raises ValueError if a row is damaged."""
    # Fetching a value costs more than all else, so a row's texts come as one. Most rows have the same.
    chosen = f"owner, crc, json_array({column_list(columns.text_names)}), {column_list(columns.number_names)}"
    found = {}
    rows = database.execute(f"SELECT {chosen} FROM {table} ORDER BY owner, id").fetchall()
    for owner, owned in groupby(rows, itemgetter(0)):
        _, checksums, texts, *numbers = zip(*owned, strict=True)
        found[owner] = columns.checked_table(owner, np.array(numbers, float), texts, checksums)
    return found


def _lists(stored: Stored, names: Iterable[str]) -> list[list[Any]]:
    """Columns as SQLite takes them. It stores NaN as NULL."""
    columns = (stored[name] for name in names)
    return [values if isinstance(values, list) else values.tolist() for values in columns]


def _checksum(key: int | str, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(f"{key}\n".encode()))
