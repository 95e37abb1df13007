import time

import pytest
from ui.driver import choosing, click, clicking, enter
from ui.trainers import use_trainer

from dipline.errors import DiplineError
from dipline.ui.commands import train
from dipline.ui.model_run import chosen_model


@pytest.fixture
def trainer(opened, tmp_path, monkeypatch):
    """Puts a script in the place of `dipline train`."""
    opened.view_model.review.mark_interval(1000.0, 1006.0, "reviewed")

    return lambda body: use_trainer(monkeypatch, tmp_path, body)


@pytest.mark.parametrize("wins", [True, False])
def test_the_new_model_is_the_default_answer_only_if_it_wins(opened, trainer, tmp_path, wins):
    result = {"recommended": wins, "summary": ["<b>Old</b> 0.3", "New 0.5"]}
    trainer(f"open({str(tmp_path / 'words')!r}, 'w').write('|'.join(words)); return {result!r}")
    other, model = tmp_path / "other.dipline", tmp_path / "mine.onnx"
    other.touch()

    def add_a_project(form):
        click(form, "Add a project")
        click(form, "Train")

    opened.menu("train", add_a_project, choosing(other), choosing(model))
    words = ["--overwrite", f"--output={model}", str(opened.session.document.path), str(other)]
    assert (tmp_path / "words").read_text().split("|") == words
    assert chosen_model() is None
    opened.expect(enter)
    click(opened.well_view.notices["trained"], "Compare")
    assert opened.messages[-1] == "<b>Old</b> 0.3\n\nNew 0.5"
    assert chosen_model() == (model if wins else None)


def test_training_shows_progress_and_stops_when_cancelled(opened, trainer, tmp_path):
    beat = tmp_path / "beat"
    trainer(f"progress(0.42)\nfor _ in range(6000): open({str(beat)!r}, 'a').write('.'); time.sleep(0.01)")
    opened.expect(clicking("Train"), choosing(tmp_path / "mine.onnx"))
    train.train_model(opened.well_view)
    (task,) = opened.view_model.tasks.shown
    opened.wait_until(lambda: task.share == 0.42 and beat.exists())
    with pytest.raises(DiplineError, match="already"):
        train.train_model(opened.well_view)
    task.cancel()
    opened.settle()
    beats = beat.read_text()
    time.sleep(0.1)
    assert beat.read_text() == beats and "trained" not in opened.well_view.notices


def test_the_real_commands_refusal_reaches_the_user():
    with pytest.raises(DiplineError, match=r"^`steps=` must be from 1"):
        train.run_training(["--output=m.onnx", "--steps=0"], lambda share: None)


def test_a_crash_is_reported(monkeypatch, tmp_path):
    use_trainer(monkeypatch, tmp_path, "raise MemoryError")
    with pytest.raises(DiplineError, match=r"stopped unexpectedly: MemoryError"):
        train.run_training([], lambda share: None)


def test_training_needs_reviewed_depths(opened):
    with pytest.raises(DiplineError, match="Mark some as reviewed"):
        train.train_model(opened.well_view)
