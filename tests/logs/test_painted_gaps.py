"""Pad gaps painted white or black become gaps, and saturated rock does not."""

import re

import numpy as np
import pytest
from PIL import Image

from dipline import open_log, open_project
from dipline.cli import main

GEOMETRY = {"top_m": 0.0, "step_m": 0.002, "diameter_m": 0.2}
ROWS, COLUMNS = 1300, 240


def wall():
    """Dipping beds in colour, of which some are pure white and some pure black."""
    random = np.random.default_rng(3)
    beds = np.repeat(random.choice([-60, 70, 100, 130, 160, 190, 420], 80), 22)
    lag = np.rint(20 + 20 * np.sin(np.linspace(0, 2 * np.pi, COLUMNS))).astype(int)
    grey = beds[np.arange(ROWS)[:, None] + lag] + random.normal(0, 6, (ROWS, COLUMNS))
    return np.clip(grey[..., None] * [1.0, 0.85, 0.7], 0, 255).astype(np.uint8)


def pad_gaps(pads=6):
    """Gaps that wander across the picture's edge, and widen."""
    row, column = np.indices((ROWS, COLUMNS))
    return ((column / COLUMNS + 0.1 * np.sin(row / 300)) * pads) % 1 < 0.25 + 0.05 * row / ROWS


def gaps_read(path, **options):
    return np.isnan(open_log(path, **GEOMETRY, **options).values)


def painted(gaps, paint):
    return Image.fromarray(np.where(gaps[..., None], np.uint8(paint), wall()))


@pytest.mark.parametrize("paint", [0, 255])
@pytest.mark.parametrize("saved_as", ["colour", "grey", "deep", "jpeg", "resized"])
def test_painted_gaps_are_found_and_saturated_beds_are_kept(tmp_path, paint, saved_as):
    gaps = pad_gaps()
    picture, path, rock = painted(gaps, paint), tmp_path / ("a.jpg" if saved_as == "jpeg" else "a.png"), ~gaps
    if saved_as == "resized":
        picture = picture.resize((180, 975), Image.Resampling.BILINEAR)
        share = np.array(Image.fromarray(gaps.astype(np.float32)).resize(picture.size, Image.Resampling.BILINEAR))
        gaps, rock = share > 0.5, share == 0
    elif saved_as == "grey":
        picture = picture.convert("L")
    elif saved_as == "deep":
        picture = Image.fromarray(np.array(picture.convert("L")).astype(np.uint16) * 257)
    picture.save(path, quality=85)
    found = gaps_read(path)
    saturated = rock & (np.abs(np.array(picture.convert("L"), int) - paint) < 3)
    assert found[gaps].mean() > 0.98
    assert found[rock].mean() < 0.02
    assert saturated.mean() > 0.03
    assert found[saturated].mean() < 0.1


def test_it_can_be_turned_off_and_a_project_remembers_that(tmp_path, capsys):
    painted(pad_gaps()[:, :], 255).crop((0, 0, COLUMNS, 200)).save(path := tmp_path / "a.png")
    assert "`painted_gaps='none'`" in " ".join(open_log(path, **GEOMETRY).notes)
    assert not gaps_read(path, painted_gaps="none").any()
    geometry = ["--top", "0m", "--step", "2mm", "--diameter", "0.2m"]
    assert main(["pick", str(path), *geometry, "--painted-gaps", "none", "-o", str(tmp_path / "a.dipline")]) == 0
    assert not np.isnan(open_project(tmp_path / "a.dipline").images[0].open().values).any()


def test_two_black_bands_are_breakouts_unless_the_user_says_otherwise(tmp_path):
    bands = pad_gaps(pads=2)
    painted(bands, 0).save(tmp_path / "a.png")
    assert not gaps_read(tmp_path / "a.png").any()
    assert gaps_read(tmp_path / "a.png", painted_gaps="black")[bands].mean() > 0.98


def strips(*middles_and_widths_deg):
    column_deg = (np.indices((ROWS, COLUMNS))[1] + 0.5) * 360 / COLUMNS
    return np.any([abs((column_deg - at + 180) % 360 - 180) < width / 2 for at, width in middles_and_widths_deg], 0)


@pytest.mark.parametrize(
    "features",
    [
        pytest.param([(90, 40), (270, 40), (0, 4), (180, 4)], id="breakouts and induced fractures"),
        pytest.param([(90, 40), (270, 40), (180, 25)], id="breakouts and a keyseat"),
        pytest.param([(40, 4), (100, 4), (220, 4), (300, 4)], id="vertical fractures"),
    ],
)
def test_black_rock_that_runs_along_the_hole_is_no_pad_gap(tmp_path, features):
    painted(strips(*features), 0).save(tmp_path / "a.png")
    assert not gaps_read(tmp_path / "a.png").any()


def test_black_induced_fractures_between_black_gaps_are_kept(tmp_path):
    row, column = np.indices((ROWS, COLUMNS))
    gaps = strips(*((at, 24) for at in range(45, 360, 90)))
    fractures = (column + 5 * np.sin(row / 40)) % (COLUMNS // 2) < 3
    painted(gaps | fractures, 0).save(tmp_path / "a.png")
    found = gaps_read(tmp_path / "a.png")
    assert found[gaps].mean() > 0.98
    assert found[fractures].mean() < 0.1


@pytest.mark.parametrize(("name", "blurred_columns"), [("a.png", 0), ("a.jpg", 1)])
def test_plain_margins_are_pointed_out(tmp_path, name, blurred_columns):
    Image.fromarray(np.pad(wall(), ((60, 0), (32, 16), (0, 0)), constant_values=255)).save(tmp_path / name, quality=95)
    log = open_log(tmp_path / name, **GEOMETRY)
    counts = re.search(r"(\d+) columns on the left and (\d+) on the right", " ".join(log.notes)).groups()
    assert list(map(int, counts)) == pytest.approx([32, 16], abs=blurred_columns)
    assert not np.isnan(log.values).any()


def test_real_pictures_have_painted_gaps_only_where_they_were_published_so(data):
    for path in [*data.glob("televiewer/*.png"), *data.glob("rock/[ao]*.png"), *data.glob("rock/fractured*.png")]:
        log = open_log(path, **GEOMETRY)
        assert "margins" not in " ".join(log.notes)
        share = np.isnan(log.values).mean()
        assert 0.12 < share < 0.22 if "white-gaps" in path.name else share == 0, path.name
