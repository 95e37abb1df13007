"""Damaged and oversized tables end in our own error, never another."""

import contextlib
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from dipline.errors import DiplineError
from dipline.formats.tables import LAYOUTS, read_pick_table, read_survey, read_table, read_wall_features, write_picks
from dipline.formats.tables.questions import TableQuestion
from dipline.formats.tables.sources import MOST_BYTES
from dipline.formats.tables.table import MOST_COLUMNS, MOST_ROWS
from dipline.picks import Picks

PICKS = Picks.of(
    [10.5, 11, 12],
    true_dip_deg=[10, 20, 30],
    true_azimuth_deg=[1, 2, 3],
    apparent_dip_deg=40.0,
    apparent_azimuth_deg=50.0,
    diameter_m=0.2,
    class_name=["bedding", "Breakout", "DITF"],
    arcs=[(), ((10.0, 20.0),), ()],
)
SPLINTERS = [
    b"",
    *b', ; " ~ # - . % ( 1e308 -1e308 9999999 inf nan ft rad -999.25 \xff \x00 \xc2\xb2'.split(),
    b"\n",
    b"\t",
    b" ",
]


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(content))
        content[at : at + rng.choice([0, 1, 3, 9])] = rng.choice(SPLINTERS)
    return content[: rng.randrange(len(content))] if rng.random() < 0.1 else content


def read_every_way(path):
    """How many of the readers took the file. What they give must be sound."""
    taken = 0
    with contextlib.suppress(DiplineError):
        read_table(path)
    with contextlib.suppress(DiplineError):
        picks = read_pick_table(path, depth_unit="m").picks
        dips = np.array([picks.apparent_dip_deg, picks.true_dip_deg, picks.unstated_dip_deg])
        assert (
            np.isfinite(picks.depth_m).all() and np.isfinite(dips).any(0).all() and not ((dips < 0) | (dips > 90)).any()
        )
        taken += 1
    with contextlib.suppress(DiplineError):
        assert (np.diff(read_survey(path, depth_unit="m")[0].depth_m) > 0).all()
        taken += 1
    with contextlib.suppress(DiplineError):
        assert all(0 <= mark.bottom_m - mark.top_m < np.inf for mark in read_wall_features(path, depth_unit="m")[0])
        taken += 1
    return taken


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", [*LAYOUTS, "survey"])
def test_damaged_text(tmp_path, kind):
    path, rng = tmp_path / "table.txt", random.Random(kind)
    if kind == "survey":
        path.write_text("MD,Inc,Azi\nm,deg,deg\n0,0,0\n100.5,3.5,40\n200,8,359\n")
    else:
        write_picks(PICKS, path, layout=kind)
    whole, taken = path.read_bytes(), []
    for _ in range(60):
        path.write_bytes(damaged(whole, rng))
        taken.append(read_every_way(path))
    assert any(taken) and not all(taken)


@pytest.mark.filterwarnings("error")
def test_damaged_awkward_files_with_their_questions_answered_at_random(file_cases, tmp_path):
    path, rng, read = tmp_path / "table.txt", random.Random(0), 0
    for original in sorted([*file_cases.glob("picks-*"), *file_cases.glob("survey-*")]) * 4:
        path.write_bytes(damaged(original.read_bytes(), rng))
        reader, keywords = read_pick_table if original.name.startswith("picks") else read_survey, {}
        for _ in range(4):
            try:
                reader(path, **keywords)
                read += 1
            except TableQuestion as question:
                keywords |= rng.choice(list(question.answers.values()))
                continue
            except DiplineError:
                pass
            break
    assert read > 20


def test_damaged_workbooks(tmp_path):
    path, rng = tmp_path / "table.xlsx", random.Random(0)
    write_picks(PICKS, path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    taken = []
    for victim in [*parts, *["xl/worksheets/sheet1.xml"] * 10]:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in parts.items():
                archive.writestr(name, damaged(content, rng) if name == victim else content)
        taken.append(read_every_way(path))
    path.write_bytes(path.read_bytes()[:900])
    assert any(taken) and not all(taken) and not read_every_way(path)


def test_limits(tmp_path, saved):
    with pytest.raises(DiplineError, match="1,000,000 rows"):
        read_table(saved("1\n" * (MOST_ROWS + 1)))
    with pytest.raises(DiplineError, match="1,000 columns"):
        read_table(saved("a," * (MOST_COLUMNS + 1)))
    with pytest.raises(DiplineError, match="200,000 characters"):
        read_table(saved("a," * 250_000))
    with (tmp_path / "big.csv").open("wb") as stream:
        stream.truncate(MOST_BYTES + 1)
    with pytest.raises(DiplineError, match="128 MB"):
        read_table(tmp_path / "big.csv")


def test_a_small_workbook_that_unpacks_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("dipline.formats.delimited.sheets.MOST_WORKBOOK_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (2 << 20))
    with pytest.raises(DiplineError, match="the limit"):
        read_table(tmp_path / "big.xlsx")


def test_a_sparse_workbook_that_spans_too_many_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.cell(1, 900, "far")
    book.active.cell(1_000_000, 16_000, "low")
    book.save(tmp_path / "sparse.xlsx")
    with pytest.raises(DiplineError, match="cells, the limit"):
        read_table(tmp_path / "sparse.xlsx")


def test_files_that_cannot_be_opened(tmp_path):
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(100))
    for name, message in [("absent.csv", "Cannot read"), (".", "Cannot read"), ("old.xls", "or it is damaged")]:
        with pytest.raises(DiplineError, match=message):
            read_table(tmp_path / name)
