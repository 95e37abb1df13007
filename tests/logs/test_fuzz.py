"""Damaged text either opens or raises DiplineError."""

import json
import os
import random

import pytest
from logs.writers import made_up, save_as

from dipline.cli import main
from dipline.errors import DiplineError
from dipline.formats.las import read_las_tables
from dipline.formats.logs import load_image, scan_log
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
