"""Seeded damage to a project. DIPLINE_TEST_EXAMPLES sets how many of each kind to try."""

import json
import os
import random
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace

import pytest
from project.frozen import format_1_project, format_2_project, plain
from session.making import open_session, shown, trace

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.evaluation.comparison import available, what_counts
from dipline.evaluation.live import STARTING_TOLERANCE, Scorer
from dipline.project import ProjectFile, read_project, rows
from dipline.project.connection import DamagedProjectError
from dipline.project.pick_columns import PIXEL_PICKS, PLANES
from dipline.session.review import Review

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


# Of each format, the tables of JSON and the tables of picks.
TABLES = {
    1: {"fields": None, "history": None, "snapshots": None, "picks": PLANES},
    2: dict.fromkeys(["parts", "wall_features", "runs", "blind_intervals"])
    | {"picks": PIXEL_PICKS, "predictions": PIXEL_PICKS, "blind_picks": PIXEL_PICKS, "reference_picks": PLANES},
}
FROZEN = {1: format_1_project, 2: format_2_project}


@pytest.fixture(params=[1, 2])
def version(request):
    return request.param


@pytest.fixture
def path(version, tmp_path):
    return FROZEN[version](tmp_path / "well.dipline")


def change(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement, values)


def essence(path):
    """Without the history, the last view and the time, whose damage does not stop a project from opening."""
    project = read_project(path, with_history=True)
    record = replace(project.record, view={}, last_edited="", next_id=0)
    found = plain(replace(project, history=len(project.history), record=record))
    del found["interpretation"]["picks"]["origin"]  # which, in format 1, only the history tells
    return found


def work_on(path):
    assert main(["export", str(path), "-o", str(path.with_suffix(".csv")), "--include-proposed"]) in (0, 2)
    session = open_session(path)
    try:
        for move in (session.undo, session.redo):
            with suppress(DiplineError):
                list(iter(move, None))
        for comparison in available(session.placed, session.reference):
            live = Scorer().score(what_counts(session.placed, comparison, session.reference), STARTING_TOLERANCE)
            live.outcomes_of(session.rows.id, session.placed)
        Review(session).judge("accept", session.rows)
        Review(session).add(trace(101.5))
        session.document.autosave.wait()
    finally:
        session.document.close()


def test_a_cut_or_changed_file_is_refused_untouched_or_reads_the_same(path):
    sound, expected, rng, outcomes = path.read_bytes(), essence(path), random.Random(0), Counter()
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
            found = essence(path)
        except DiplineError:
            with pytest.raises(DiplineError):
                ProjectFile(path)
            assert path.read_bytes() == damaged
            outcomes["refused"] += 1
            continue
        assert found == expected, example
        outcomes["same"] += 1
        if example % 7 == 0:
            with suppress(DiplineError):
                work_on(path)
    assert min(outcomes["refused"], outcomes["same"]) > EXAMPLES / 4


def spoilt(value, rng):
    """With one value somewhere in it replaced or left out."""
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = spoilt(value[key], rng)
    if rng.random() < 0.05:
        del value[key]
    return value


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_wrong_values_under_right_checksums_give_only_our_own_error(path, version):
    sound, rng, outcomes = path.read_bytes(), random.Random(1), Counter()
    for _ in range(EXAMPLES):
        path.write_bytes(sound)
        with closing(sqlite3.connect(path)) as database, database:
            table = rng.choice(list(TABLES[version]))
            key, text, *rest = rng.choice(database.execute(f"SELECT * FROM {table}").fetchall())
            if (stored := TABLES[version][table]) is None:
                rows.put_values(database, table, [(key, json.dumps(spoilt(json.loads(text), rng)))])
            else:
                row = spoilt([text, *rest[:-1]], rng)
                with suppress(ValueError, TypeError, sqlite3.Error):  # it cannot even be stored
                    columns = {name: [value] for name, value in zip(stored.columns, row, strict=True)}
                    values = key, *row, *stored.checksums(key, columns)
                    database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({','.join('?' * len(values))})", values)
        try:
            work_on(path)
            outcomes["opened"] += 1
        except DiplineError:
            outcomes["refused"] += 1
    assert min(outcomes["refused"], outcomes["opened"]) > EXAMPLES / 10


@pytest.mark.parametrize(
    ("version", "statement"),
    [
        (1, "UPDATE picks SET apparent_dip_deg = 63.5 WHERE apparent_dip_deg = 62.5"),
        (1, "UPDATE marks SET azimuth_deg = 46.0 WHERE azimuth_deg = 45"),
        (1, "UPDATE fields SET value = replace(value, '0.25', '0.35') WHERE name = 'geometry'"),
        (1, "DELETE FROM fields WHERE name = 'reviewed_m'"),
        (1, "DELETE FROM picks WHERE owner = 0 AND id = 2"),
        (1, "DELETE FROM snapshots WHERE id = 10"),
        (1, "CREATE TRIGGER stray AFTER INSERT ON picks BEGIN DELETE FROM marks; END"),
        (2, "UPDATE picks SET a = a + 1 WHERE id = 2"),
        (2, "UPDATE picks SET image_id = 1 WHERE id = 2"),
        (2, "UPDATE wall_features SET record = replace(record, '40.0', '41.0')"),
        (2, "UPDATE parts SET value = replace(value, '0.25', '0.35') WHERE name = 'images'"),
        (2, "DELETE FROM parts WHERE name = 'reviewed'"),
        (2, "DELETE FROM predictions WHERE id = 2"),
        (2, "DELETE FROM runs WHERE id = 0"),
        (2, "DELETE FROM reference_tables"),
        (2, "CREATE TRIGGER stray AFTER INSERT ON picks BEGIN DELETE FROM wall_features; END"),
        *[(version, "UPDATE picks SET status = 'accepted' WHERE status = 'rejected'") for version in FROZEN],
        *[(version, "DELETE FROM history WHERE step > 3") for version in FROZEN],
        *[(version, "DELETE FROM history WHERE step = 3") for version in FROZEN],
    ],
)
def test_believable_damage_is_refused(path, statement):
    change(path, statement)
    with pytest.raises(DamagedProjectError, match="restore it from a copy"):
        read_project(path, with_history=True)


@pytest.mark.parametrize("view", ["'{\"top_m\": 1}'", "'[1'", "CAST(x'ff' AS TEXT)"])
def test_a_damaged_last_view_is_dropped(path, version, view):
    change(path, f"UPDATE {'fields' if version == 1 else 'parts'} SET value = {view} WHERE name = 'view'")
    project = read_project(path)
    assert (project.record.view, len(project.interpretation.picks)) == ({}, 5)


def test_a_damaged_step_stops_only_the_undo_that_reaches_it(path):
    change(path, "UPDATE history SET edit = substr(edit, 2) WHERE step = 11")
    session = open_session(path)
    before = shown(session)
    assert session.undo().label == "Add an image"
    with pytest.raises(DiplineError, match="damaged, so it cannot be undone"):
        session.undo()
    assert (shown(session), len(session.interpretation.sets)) == (before, 1)
    Review(session).add(trace(105))
    session.document.close()
    assert len(read_project(path).interpretation.picks) == 6
