"""A log's options as the keys of a gate file."""

import pytest

from dipline.errors import DiplineError
from dipline.gate.file import read_gate
from dipline.image_log import LogOptions


def options_of(folder, keys):
    for name in ("well.las", "picks.csv"):
        (folder / name).write_text("text")
    gate = f'[tolerance]\ndepth = "5cm"\n[[well]]\nlog = "well.las"\nreference = "picks.csv"\n{keys}'
    (folder / "gate.toml").write_text(gate)
    return read_gate(folder / "gate.toml").entries[0].options


def test_a_straight_hole_and_the_options_for_parsing(tmp_path):
    keys = 'inclination = 25\nhole-azimuth = 118\nnull-value = -32767\nnegative-depths = "below"\nwell = "DH-7"\n'
    assert options_of(tmp_path, keys + 'columns = { depth = "AT" }') == LogOptions(
        inclination_deg=25,
        hole_azimuth_deg=118,
        null_value=-32767,
        negative_depths="below",
        well="DH-7",
        columns={"depth": "AT"},
    )


@pytest.mark.parametrize(
    ("key", "message"),
    [("inclination = -60", "from 0 to 180"), ('north = "mine"', "true or grid"), ('columns = "AT"', "for each role")],
)
def test_a_value_that_cannot_be_right_is_refused(tmp_path, key, message):
    with pytest.raises(DiplineError, match=message):
        options_of(tmp_path, key)
