import pytest
from hypothesis import given
from hypothesis import strategies as st

from dipline.errors import DiplineError
from dipline.files import check_writable, replacing, user_folder
from dipline.units import format_length, metres_per, parse_length_m


@pytest.mark.parametrize(
    ("text", "metres"),
    [("8.5in", 0.2159), ('8.5"', 0.2159), ("2,1 mm", 0.0021), ("13380 FT", 4078.224), ("-3m", -3), ("0,125m", 0.125)],
)
def test_lengths(text, metres):
    assert parse_length_m(text) == pytest.approx(metres)


@pytest.mark.parametrize("text", ["8.5", "", "m", "3 yards", "1,234 m", "1e999m", "nan m", "8 1/2in", "1.2.3m"])
def test_what_is_not_clearly_a_length_is_refused(text):
    with pytest.raises(DiplineError):
        parse_length_m(text)


def test_unit_spellings():
    units = ("0.1 in", ".1IN", "F", "Feet", "METRES", "s", "")
    assert [metres_per(unit) for unit in units] == [0.00254, 0.00254, 0.3048, 0.3048, 1, None, None]


@given(st.floats(-1e5, 1e5, allow_subnormal=False), st.sampled_from(["m", "cm", "mm", "ft", "in"]))
def test_a_formatted_length_reads_back(length_m, unit):
    assert parse_length_m(format_length(length_m, unit)) == pytest.approx(length_m, rel=1e-8)


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    path = tmp_path / "picks.csv"
    path.write_text("old")
    with pytest.raises(DiplineError, match="No space"), replacing(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]
    with replacing(path) as scratch:
        scratch.write_text("new")
    assert path.read_text() == "new" and list(tmp_path.iterdir()) == [path]


def test_outputs_that_would_lose_something_are_refused(tmp_path):
    log, project, other = (tmp_path / name for name in ("log.las", "well.DIPLINE", "old.csv"))
    for path in (log, project, other):
        path.touch()
    (tmp_path / "sub").mkdir()
    refused = {
        tmp_path / "sub" / ".." / "log.las": "inputs",
        project: "exists",
        tmp_path / "no" / "a": "does not exist",
    }
    for path, cause in (refused | {tmp_path: "folder"}).items():
        with pytest.raises(DiplineError, match=cause):
            check_writable(path, [None, log])
    check_writable(other, [None, log])


def test_one_home_gathers_the_user_folders(monkeypatch, tmp_path):
    monkeypatch.setenv("DIPLINE_HOME", str(tmp_path))
    assert user_folder("cache") == tmp_path / "cache"
