"""Template files, and the settings of tracks in them."""

import random
from dataclasses import dataclass
from typing import Literal

import pytest

from dipline.errors import DiplineError
from dipline.layout import LogTemplate, TrackSpec, edits
from dipline.layout.files import read_template, shipped_names, write_template
from dipline.layout.settings import from_settings, setting, to_settings
from dipline.plotting.tracks.kinds import TRACK_KINDS, check_template, painter_of, spec_of

DEPTH = '[[track]]\nkind = "depth"\nwidth_mm = 15\n'
IMAGE = '[[track]]\nkind = "image"\nwidth_mm = 40\n'
CURVES = '[[track]]\nkind = "curves"\nwidth_mm = 20\n'


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_template_is_good_and_is_written_as_it_is_read(name, tmp_path):
    template = check_template(read_template(name))
    write_template(tmp_path / "copy.toml", template)
    assert read_template(tmp_path / "copy.toml") == template


def test_every_kind_of_track_needs_no_settings():
    for kind, described in TRACK_KINDS.items():
        spec = TrackSpec(kind, described.width_mm)
        assert spec_of(painter_of(spec)) == spec


def test_users_text_and_long_lists_survive_the_file(tmp_path):
    name = 'Kalgoorlie "north" [track]\n\\ Ω'
    curves = [{"name": f"{name} {number}", "left": 0.2, "right": 2000.0, "scale": "log"} for number in range(3)]
    tracks = (TrackSpec("curves", 20.5, {"curves": curves}), TrackSpec("curves", 9.0, {"curves": curves[:1]}))
    template = LogTemplate(name, tracks, {"paper": "a3"})
    write_template(tmp_path / "own.toml", template)
    assert check_template(read_template(tmp_path / "own.toml")) == template


def test_a_file_from_notepad_is_read_and_named_after_itself(tmp_path):
    (tmp_path / "site.toml").write_bytes(b"\xef\xbb\xbf" + DEPTH.replace("\n", "\r\n").encode())
    assert read_template(tmp_path / "site.toml") == LogTemplate("site", (TrackSpec("depth", 15),))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", r"needs a \[\[track\]\] table"),
        ("kind: depth", "not a TOML file"),
        ("tracks = []", "has the key 'tracks'"),
        ("name = 5\n" + DEPTH, "name must be text"),
        ("report = { day = 2026-01-01 }\n" + DEPTH, r"\[report\] table"),
        (DEPTH + "[[track]]\nwidth_mm = 5", "Track 2 needs a kind"),
        (DEPTH.replace("15", '"wide"'), "width_mm that is a number from 3 to 500"),
        (DEPTH.replace("15", "nan"), "width_mm"),
        (DEPTH.replace("15", "0"), "width_mm"),
        (DEPTH * 41, "41 tracks, and the limit is 40"),
        (DEPTH + "#" * 100_000, "limit of 100 kB"),
        (DEPTH + DEPTH.replace("depth", "os.system"), r"Track 2 \(os.system\).* The kinds are depth, "),
        (IMAGE + "dinamic = true", "no setting 'dinamic'. The settings are .*dynamic"),
        (IMAGE + 'dynamic = "yes"', "dynamic cannot be 'yes'"),
        (IMAGE + 'colour_map = "jet"', "Choose from heated, grey"),
        (IMAGE + "window_m = 0", "window_m must be from 0.05 to 100"),
        (IMAGE + "contrast = [0.1, inf]", "contrast must be a finite number"),
        (IMAGE + f'image = "{"x" * 201}"', "limit of 200 characters"),
        (CURVES + 'curves = ["GR"]', "curves cannot be"),
        (CURVES + 'curves = [{ nmae = "GR" }]', "no setting 'nmae'"),
        (CURVES + f"curves = [{'{},' * 65}]", "65 entries, and the limit is 64"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_wrong_template_is_refused_with_the_cause(tmp_path, text, said):
    (tmp_path / "wrong.toml").write_text(text)
    with pytest.raises(DiplineError, match=said):
        check_template(read_template(tmp_path / "wrong.toml"))


def test_an_unknown_name_lists_the_shipped_templates():
    with pytest.raises(DiplineError, match="geotechnical, reservoir, review"):
        read_template("geotech")


def test_only_settings_that_differ_from_their_defaults_are_kept():
    @dataclass(frozen=True)
    class Bars:
        side: Literal["left", "right"] = "left"
        names: tuple[str, ...] = ()
        full_scale: float | None = setting("Full scale", None, limits=(1, 9))

    bars = from_settings(Bars, {"side": "left", "names": ["a"], "full_scale": 2})
    assert bars == Bars("left", ("a",), 2.0)
    assert to_settings(bars) == {"names": ["a"], "full_scale": 2.0}


def test_a_moved_track_lands_in_the_gap_that_was_named():
    chance = random.Random(0)
    for _ in range(100):
        kinds = list("abcde")[: chance.randint(1, 5)]
        number, before = chance.randrange(len(kinds)), chance.randint(0, len(kinds))
        moved = edits.with_track_moved(LogTemplate("", tuple(TrackSpec(kind, 9) for kind in kinds)), number, before)
        expected = sorted(kinds, key=lambda kind: before - 0.5 if kind == kinds[number] else kinds.index(kind))
        assert [spec.kind for spec in moved.tracks] == expected
