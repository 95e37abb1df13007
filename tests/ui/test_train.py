import json
import sys
import time

import numpy as np
import pytest
from session.making import stored_picks
from ui import wells
from ui.driver import choosing, click, clicking, enter

from dipline.errors import DiplineError
from dipline.picks import Picks, Status
from dipline.session import blind
from dipline.ui.commands import train
from dipline.ui.model_run import chosen_model
from dipline.well.adoption import adoption

DEPTHS_M, DIPS_DEG, AZIMUTHS_DEG = np.array(wells.PLANES, float).T


def with_reference(app, **columns):
    """The first five planes of the log. The model also finds the sixth."""
    columns = {"apparent_dip_deg": DIPS_DEG[:5], "apparent_azimuth_deg": AZIMUTHS_DEG[:5]} | columns
    app.session.add_reference("old.csv", Picks.of(DEPTHS_M[:5], **columns))


def run(app, command, *answers):
    app.expect(*answers)
    command(app.well_view)
    app.settle()


def adopting(session, top_m, bottom_m):
    """The picks that adopting would add or reject."""
    span_m = np.array([[top_m, bottom_m]])
    edit = adoption(session.placed, session.reference, session.image, span_m, session.document.new_ids)
    return session.placed.frames.place(edit.added)


def test_a_reference_is_adopted_in_one_edit(picked):
    session = picked.session
    picked.view_model.review.judge("accept", session.rows[:1])
    picked.view_model.review.judge("reject", session.rows[1:2])
    with_reference(picked, class_name=["Bedding", "BEDDING", "Open joint", "open joint", ""], id=[7] * 5)
    before = session.interpretation
    run(picked, train.adopt_reference, clicking("1000.55 to 1004.45"))

    mine = session.rows[session.rows.interpreted]
    assert mine.depth_m == pytest.approx(DEPTHS_M[:5], abs=wells.STEP_M)
    assert mine.status.tolist() == [Status.ACCEPTED] + [Status.MANUAL] * 4
    assert mine.apparent_dip_deg[1:] == pytest.approx(DIPS_DEG[1:5])
    assert mine.class_name[1:].tolist() == ["bedding", "Open joint", "Open joint", "unclassed"]
    assert [(each.name, each.group) for each in session.interpretation.classes[6:]] == [
        ("Open joint", "fracture"),
        ("unclassed", ""),
    ]
    assert len(set(session.rows.id)) == len(session.rows)
    assert session.rows.depth_m[session.rows.status == Status.PROPOSED] == pytest.approx(DEPTHS_M[5:], abs=0.005)
    assert session.placed.reviewed_m == pytest.approx(np.array([[1000.55, 1004.45]]))
    assert stored_picks(session.document.path).interpreted.sum() == 5
    assert len(adopting(session, 1000.55, 1004.45)) == 0

    picked.keys("Ctrl+Z")
    assert sorted(session.interpretation.picks.id) == sorted(before.picks.id)
    assert (session.interpretation.classes, len(session.placed.reviewed_m)) == (before.classes, 0)


def test_only_the_selected_depths_are_adopted_and_poor_image_stays_so(opened):
    with_reference(opened)
    opened.view_model.review.mark_interval(1002.0, 1002.5, "poor image")
    opened.session.select_span(1001.0, 1003.5)
    run(opened, train.adopt_reference, enter)
    work = opened.session.placed
    assert work.picks.depth_m == pytest.approx([1001.4, 1003.0])
    assert (work.reviewed_m.tolist(), work.poor_m.tolist()) == ([[1001, 1002], [1002.5, 1003.5]], [[1002, 1002.5]])


def test_a_steep_plane_picked_at_another_depth_is_not_doubled(opened):
    opened.view_model.review.add(wells.trace_of(1002.06, 84, 100))
    reference = Picks.of([1002.0, 1002.5], apparent_dip_deg=84.0, apparent_azimuth_deg=102.0)
    opened.session.add_reference("steep.csv", reference)
    assert adopting(opened.session, 1001.0, 1003.0).depth_m.tolist() == [1002.5]


def test_what_cannot_be_adopted_is_refused(opened):
    with pytest.raises(DiplineError, match="no reference"):
        train.adopt_reference(opened.well_view)
    blind.reserve(opened.session, np.array([[1003.5, 1004.0]]))
    with_reference(opened, apparent_dip_deg=[35, np.nan, 25, 55, 40])
    with pytest.raises(DiplineError, match="blind interval"):
        adopting(opened.session, 1003.0, 1005.0)
    with pytest.raises(DiplineError, match="1 of the reference's picks there have no apparent dip"):
        adopting(opened.session, 1000.0, 1003.0)


@pytest.fixture
def trainer(opened, tmp_path, monkeypatch):
    """Puts a script in the place of `dipline train`."""
    opened.view_model.review.mark_interval(1000.0, 1006.0, "reviewed")

    def stand_in(script):
        monkeypatch.setattr(train, "train_command", lambda: [sys.executable, "-c", f"import sys, time\n{script}"])

    return stand_in


@pytest.mark.parametrize("wins", [True, False])
def test_the_new_model_is_the_default_answer_only_if_it_wins(opened, trainer, tmp_path, wins):
    result = json.dumps({"recommended": wins, "summary": ["<b>Old</b> 0.3", "New 0.5"]})
    trainer(f"open({str(tmp_path / 'words')!r}, 'w').write('|'.join(sys.argv[1:])); print({result!r})")
    other, model = tmp_path / "other.dipline", tmp_path / "mine.onnx"
    other.touch()

    def add_a_project(form):
        click(form, "Add a project")
        click(form, "Teach")

    run(opened, train.teach_model, add_a_project, choosing(other), choosing(model))
    words = ["--json", "--overwrite", f"--output={model}", str(opened.session.document.path), str(other)]
    assert (tmp_path / "words").read_text().split("|") == words
    assert chosen_model() is None
    opened.expect(enter)
    click(opened.well_view.notices["taught"], "Compare")
    assert opened.messages[-1] == "<b>Old</b> 0.3\n\nNew 0.5"
    assert chosen_model() == (model if wins else None)


def test_teaching_shows_progress_and_stops_when_cancelled(opened, trainer, tmp_path):
    beat = tmp_path / "beat"
    trainer(
        "print('Training 42%', file=sys.stderr, flush=True)\n"
        f"for _ in range(6000): open({str(beat)!r}, 'a').write('.'); time.sleep(0.01)"
    )
    opened.expect(clicking("Teach"), choosing(tmp_path / "mine.onnx"))
    train.teach_model(opened.well_view)
    (task,) = opened.view_model.tasks.shown
    opened.wait_until(lambda: task.share == 0.42 and beat.exists())
    with pytest.raises(DiplineError, match="already"):
        train.teach_model(opened.well_view)
    task.cancel()
    opened.settle()
    beats = beat.read_text()
    time.sleep(0.1)
    assert beat.read_text() == beats and "taught" not in opened.well_view.notices


def test_the_real_commands_refusal_reaches_the_user():
    with pytest.raises(DiplineError, match=r"^--steps must be from 1"):
        train.run_training(["--output=m.onnx", "--steps=0"], lambda share: None)


def test_a_crash_is_reported(monkeypatch):
    monkeypatch.setattr(train, "train_command", lambda: [sys.executable, "-c", "raise MemoryError"])
    with pytest.raises(DiplineError, match=r"stopped unexpectedly\. MemoryError"):
        train.run_training([], lambda share: None)


def test_teaching_needs_reviewed_depths(opened):
    with pytest.raises(DiplineError, match="Mark some as reviewed"):
        train.teach_model(opened.well_view)
