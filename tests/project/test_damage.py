"""Seeded damage to a project. DIPLINE_TEST_EXAMPLES sets how many of each kind to try."""

import json
import os
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from project.frozen import format_1_project
from session.making import open_session, shown, trace

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.project import Project, codec, read_project, schema
from dipline.project.store import DamagedProjectError
from dipline.session.comparison import available, sides_of
from dipline.session.review import Review
from dipline.session.scorer import STARTING_TOLERANCE, Scorer

EXAMPLES = int(os.environ.get("DIPLINE_TEST_EXAMPLES", 120))
ODD_VALUES = [
    None,
    -1,
    0,
    1,
    2,
    7,
    10,
    2**40,
    1.5,
    float("nan"),
    float("inf"),
    "",
    "x",
    "proposed",
    [],
    [[1]],
    {},
    True,
]


@pytest.fixture
def path(tmp_path):
    return format_1_project(tmp_path / "well.dipline")


def change(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement, values)


def essence(contents):
    """Without the history and the last view, whose damage does not stop a project from opening."""
    return codec.to_text(replace(contents, history=len(contents.history), records=replace(contents.records, view={})))


def work_on(path):
    assert main(["export", str(path), "-o", str(path.with_suffix(".csv")), "--include-proposed"]) in (0, 2)
    session = open_session(path)
    try:
        for move in (session.undo, session.redo):
            with suppress(DiplineError):
                list(iter(move, None))
        for comparison in available(session):
            Scorer().score(sides_of(session, comparison), STARTING_TOLERANCE).row_outcomes(session)
        Review(session).judge("accept", session.rows)
        Review(session).add(trace(101.5))
        session.document.autosave.wait()
    finally:
        session.document.close()


def test_a_cut_or_changed_file_is_refused_untouched_or_reads_the_same(path):
    sound, expected, rng, outcomes = path.read_bytes(), essence(read_project(path)), random.Random(0), Counter()
    used = [place for place, byte in enumerate(sound) if byte]
    for example in range(3 * EXAMPLES):
        damaged = bytearray(sound)
        if example % 10 == 0:
            del damaged[rng.randrange(len(sound)) :]
        else:
            # Half of the flips go to the heads of pages, where SQLite keeps count of the rows.
            head = rng.randrange(0, len(sound), 1024) + rng.randrange(24)
            damaged[rng.choice([head, rng.choice(used)])] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        try:
            found = essence(read_project(path))
        except DiplineError:
            with pytest.raises(DiplineError):
                Project(path)
            assert path.read_bytes() == damaged
            outcomes["refused"] += 1
            continue
        assert found == expected, example
        outcomes["same"] += 1
        if example % 7 == 0:
            with suppress(DiplineError):
                work_on(path)
    assert min(outcomes["refused"], outcomes["same"]) > EXAMPLES / 4


def spoilt(plain, rng):
    """With one value somewhere in it replaced or left out."""
    if not (isinstance(plain, dict | list) and plain) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(plain) if isinstance(plain, dict) else range(len(plain)))
    plain[key] = spoilt(plain[key], rng)
    if rng.random() < 0.05:
        del plain[key]
    return plain


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wrong_values_under_right_checksums_give_only_our_own_error(path):
    sound, rng, outcomes = path.read_bytes(), random.Random(1), Counter()
    for _ in range(EXAMPLES):
        path.write_bytes(sound)
        with closing(sqlite3.connect(path)) as database, database:
            table = rng.choice(["fields", "history", "snapshots", "picks"])
            key, text, *rest = rng.choice(database.execute(f"SELECT * FROM {table}").fetchall())
            if table != "picks":
                schema._put_texts(database, table, [(key, json.dumps(spoilt(json.loads(text), rng)))])
            else:
                row = spoilt([text, *rest[:-1]], rng)
                with suppress(ValueError, TypeError, sqlite3.Error):  # it cannot even be stored
                    columns = {name: [value] for name, value in zip(schema.BLANKS, row, strict=True)}
                    values = key, *row, *codec.pick_checks(key, columns)
                    database.execute(f"INSERT OR REPLACE INTO picks VALUES ({','.join('?' * len(values))})", values)
        try:
            work_on(path)
            outcomes["opened"] += 1
        except DiplineError:
            outcomes["refused"] += 1
    assert min(outcomes["refused"], outcomes["opened"]) > EXAMPLES / 10


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE picks SET apparent_dip_deg = 63.5 WHERE apparent_dip_deg = 62.5",
        "UPDATE picks SET status = 'accepted' WHERE status = 'rejected'",
        "UPDATE marks SET azimuth_deg = 46.0 WHERE azimuth_deg = 45",
        "UPDATE fields SET value = replace(value, '0.25', '0.35') WHERE name = 'geometry'",
        "DELETE FROM fields WHERE name = 'reviewed_m'",
        "DELETE FROM picks WHERE owner = 0 AND id = 2",
        "DELETE FROM snapshots WHERE id = 10",
        "DELETE FROM history WHERE step > 3",
        "DELETE FROM history WHERE step = 3",
        "CREATE TRIGGER stray AFTER INSERT ON picks BEGIN DELETE FROM marks; END",
    ],
)
def test_believable_damage_is_refused(path, statement):
    change(path, statement)
    with pytest.raises(DamagedProjectError, match="restore it from a copy"):
        read_project(path)


@pytest.mark.parametrize("view", ["'{\"top_m\": 1}'", "'[1'", "CAST(x'ff' AS TEXT)"])
def test_a_damaged_last_view_is_dropped(path, view):
    change(path, f"UPDATE fields SET value = {view} WHERE name = 'view'")
    contents = read_project(path)
    assert (contents.records.view, len(contents.work.picks)) == ({}, 5)


def test_a_damaged_step_stops_only_the_undo_that_reaches_it(path):
    change(path, "UPDATE history SET edit = replace(edit, '120.0', '125.0') WHERE step = 11")
    session = open_session(path)
    before = shown(session)
    assert session.undo().label == "Add an image"
    with pytest.raises(DiplineError, match="damaged, so it cannot be undone"):
        session.undo()
    assert (shown(session), len(session.work.sets)) == (before, 1)
    Review(session).add(trace(105))
    session.document.close()
    assert len(read_project(path).work.picks) == 6
