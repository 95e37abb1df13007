import tomllib
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dipline.errors import DiplineError
from dipline.scoring import Agreement, Tolerance, sign

TIME = datetime(2026, 3, 1, 12, 30, tzinfo=timezone(timedelta(hours=2)))
SIGNED = sign("Interpreter", Tolerance(0.04, 3, 15), 0.0076, scores_seen=False, time=TIME)
AMENDED = SIGNED.amend("Reviewer", Tolerance(0.06, 3, 15), 0.0076, "washed-out hole", time=TIME)
TEXT = AMENDED.to_text()


def test_the_history_reads_as_sentences():
    assert AMENDED.describe() == [
        "Signed at 4 cm, 3°, 15° by Interpreter on 2026-03-01 10:30 UTC, before seeing scores.",
        "Loosened to 6 cm, 3°, 15° by Reviewer on 2026-03-01 10:30 UTC, after seeing scores: washed-out hole",
    ]
    assert AMENDED.tolerances == (Tolerance(0.06, 3, 15), Tolerance(0.04, 3, 15))


@pytest.mark.parametrize(
    ("name", "tolerance", "floor_m", "message"),
    [
        (" ", Tolerance(0.05, 3), 0.01, "name"),
        ("A", Tolerance(0.05, None, 15), 0.01, "depth and dip"),
        ("A", Tolerance(0.02, 3), 0.03, "below this log's sensor floor of 3 cm"),
        ("A", Tolerance(0.02, 3), float("nan"), "sensor floor"),
    ],
)
def test_what_cannot_be_signed_cannot_be_amended_to(name, tolerance, floor_m, message):
    with pytest.raises(DiplineError, match=message):
        sign(name, tolerance, floor_m, scores_seen=False)
    with pytest.raises(DiplineError, match=message):
        SIGNED.amend(name, tolerance, floor_m, "a reason")


def test_the_floor_itself_can_be_signed():
    assert sign("A", Tolerance(0.03, 3), 1000.07 - 1000.04, scores_seen=False).tolerance.depth_m == 0.03


def test_an_amendment_needs_a_reason_and_a_change():
    with pytest.raises(DiplineError, match="reason"):
        SIGNED.amend("A", Tolerance(0.05, 3), 0.01, " ")
    with pytest.raises(DiplineError, match="already"):
        SIGNED.amend("A", Tolerance(0.04, 3, 15), 0.01, "a reason")


@pytest.mark.parametrize(
    ("tolerance", "change"),
    [
        (Tolerance(0.04, 3), "loosened"),
        (Tolerance(0.04, 1, 15), "tightened"),
        (Tolerance(0.04, 3, 15, same_group=True), "tightened"),
        (Tolerance(0.02, 5, 15), "loosened and tightened"),
    ],
)
def test_an_amendment_says_which_way_it_went(tolerance, change):
    assert SIGNED.amend("A", tolerance, 0.01, "a reason").entries[-1].change == change


@given(st.text(), st.floats(1e-6, 100))
def test_any_note_survives_the_file(note, depth_m):
    agreement = sign('Å "x"\x7f', Tolerance(depth_m, 3), 1e-6, note, scores_seen=True)
    assert Agreement.from_text(agreement.to_text()) == agreement


def test_a_file_saved_on_windows_is_the_same_agreement(tmp_path):
    (tmp_path / "signed.toml").write_text(TEXT, encoding="utf-8-sig", newline="\r\n")
    assert Agreement.from_file(tmp_path / "signed.toml") == AMENDED


HEAD, FIRST, SECOND = TEXT.split("[[entry]]")


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("0.04", "0.05"),
        TEXT.replace("0.06", "0.09"),
        TEXT.replace("scores_seen = true", "scores_seen = false"),
        TEXT.replace('"loosened"', '"tightened"'),
        TEXT.replace("Reviewer", "Another"),
        TEXT + "extra = 1\n",
        "[[entry]]".join([HEAD, FIRST]),
        "[[entry]]".join([HEAD, SECOND]),
        "[[entry]]".join([HEAD, SECOND, FIRST]),
    ],
    ids=lambda text: "",
)
def test_a_changed_history_is_refused(text):
    with pytest.raises(DiplineError, match="changed after signing"):
        Agreement.from_text(text)


@given(st.integers(0, len(TEXT)), st.integers(0, 40), st.sampled_from(["", "0", '"', "[]", "nan", "\n", "=", "true"]))
def test_damage_is_refused_or_harmless(start, length, filler):
    text = TEXT[:start] + filler + TEXT[start + length :]
    try:
        found = Agreement.from_text(text)
    except DiplineError:
        return
    assert found == AMENDED
    assert tomllib.loads(text) == tomllib.loads(TEXT)
