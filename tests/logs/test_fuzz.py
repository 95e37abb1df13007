"""Damaged text either opens or raises DiplineError."""

import json
import os
import random
from dataclasses import replace

import pytest
from logs.writers import made_up, save_as

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.formats.las import read_las_tables
from dipline.formats.logs import ScanQuestion, load_image, scan_log
from dipline.image_log import LogOptions

ROUNDS = int(os.environ.get("DIPLINE_FUZZ_ROUNDS", "60"))
PIECES = [b"", b" ", b"\n", b",", b";", b"\t", b'"', b".", b":", b"~", b"~A", b"~C\n", b"#", b"|", b"[", b"-", b"0"]
PIECES += [b"\x00", b"\xff", b"nan", b"inf", b"1e999", b"1e-320", b"9" * 25, b"1.2.3", b"-999.25", "²٣".encode()]


def damaged(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(content) + 1)
        lines = content.split(b"\n")
        line = rng.randrange(len(lines))
        words = lines[line].replace(b",", b" ").split() or [b"."]
        content = rng.choice(
            [
                content[:at] + rng.choice(PIECES) + content[at + rng.choice([0, 1, 4, 30]) :],
                content[:at] + rng.choice(PIECES) + content[at:],
                content.replace(rng.choice(words), rng.choice(PIECES)),
                content.replace(words[0], rng.choice(PIECES), 1),
                content[:at],
                b"\n".join(lines[:line] + lines[line + 1 :]),
                b"\n".join([*lines[:line], rng.choice(lines), *lines[line:]]),
            ]
        )
    return content


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["las2", "las1.2-wrapped-upward", "las3-commas", "wide-csv", "long-csv", "wellcad"])
def test_only_our_own_error(tmp_path, form, capsys):
    curves = {"CALI": ("in", [8.6] * 10), "DEVI": ("deg", [20] * 10), "HAZI": ("deg", [50] * 10)}
    source, needed = save_as(form, tmp_path, made_up(10, 8, curves=curves))
    rng, outcomes = random.Random(form), set()
    for index in range(ROUNDS):
        path = source.with_stem(str(index))
        path.write_bytes(damaged(source.read_bytes(), rng))
        try:
            for image in scan_log(path).images:
                assert main(["info", str(path), "--json"]) in (0, 2)
                json.loads(capsys.readouterr().out or "0", parse_constant=pytest.fail)
                assert image.thumbnail().size and load_image(image, LogOptions(**needed)).geometry.step_m > 0
            outcomes.add("opened")
        except DiplineError:
            outcomes.add("refused")
        try:
            assert all(len(row) == len(table.names) for table in read_las_tables(path) for row in table.rows)
        except DiplineError:
            outcomes.add("refused")
    assert outcomes == {"opened", "refused"}


def image_tables():
    """Small tables that each take another way through the text reader."""
    rng = random.Random(0)

    def table(header, first_cells, columns=8, cell="{}", delimiter=","):
        rows = [[first, *(cell.format(rng.randrange(2000)) for _ in range(columns))] for first in first_cells]
        return "\n".join([header, *map(delimiter.join, rows)])

    names = ",".join(f"AMP[{column}]" for column in range(8))
    depths = [f"{50 + row / 500:.2f}" for row in range(24)]
    return {
        "azimuths": table("Depth (m)," + ",".join(map(str, range(-180, 181, 45))), depths, 9),
        "ranges": table("Z," + ",".join(f"{start}-{start + 45}" for start in range(0, 360, 45)), depths),
        "pandas": table(
            "MD,Depth,AMP," + ",".join(f"AMP.{n}" for n in range(1, 8)), [f"{d},{d},-500" for d in depths], 7
        ),
        "wells": table(f"Hole,Depth,{names}", [f"{well},-{depth}" for well in "AB" for depth in depths[::5]]),
        "no depths": table(";0;1;2;3;4;5;6;7", map(str, range(6)), delimiter=";", cell="{},5"),
        "no header": table("", depths[::5], delimiter=" "),
        "thousands": table(f"Depth (m),{names}", [f'"1,2{depth}"' for depth in depths], cell='"{:,.1f}"'),
        "two rows": table("Depth,AMP,,,,,,,\nm," + ",".join(map(str, range(0, 360, 45))), depths),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", image_tables())
def test_only_our_own_error_from_image_tables_and_their_questions(tmp_path, form):
    rng, opened = random.Random(form), 0
    content = image_tables()[form].encode()
    for index in range(ROUNDS):
        path = tmp_path / f"{index}.csv"
        path.write_bytes(damaged(content, rng))
        options = LogOptions()
        for _ in range(4):
            try:
                opened += all(
                    image.thumbnail().size and image.step > 0 for image in scan_log(path, options=options).images
                )
            except ScanQuestion as question:
                options = replace(options, **{question.options[0]: rng.choice(question.answers).value})
                continue
            except DiplineError:
                pass
            break
        else:
            pytest.fail(f"{path} is still asked about under {options}")
    assert 0 < opened < ROUNDS
