"""What the window asks before it writes, and what it says afterwards."""

import pytest
from outputs.projects import SURVEYED, write_project
from ui.driver import choosing, click, clicking, enter, retype
from ui.trainers import use_trainer

import dipline
from dipline.ui.commands import train
from dipline.ui.widgets import DropDown


@pytest.fixture
def project(app, tmp_path):
    """Picks within the survey, just beyond it and far beyond it. The log is not there, which exports do not need."""
    write_project(tmp_path / "a.dipline", SURVEYED, depths_m=(110, 121, 140))
    app.open(tmp_path / "a.dipline")
    return app


def test_the_dialogs_confirmation_replaces_anothers_file(project, tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("mine")
    project.menu("export", enter, choosing(path), clicking("&Yes"))
    assert len(dipline.read_picks(path)) == 3


def test_a_suffix_that_is_added_replaces_nothing_unasked(project, tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("mine")
    project.menu("export", enter, choosing(tmp_path / "survey"), enter)
    assert "survey.csv already exists" in project.messages[-1] and path.read_text() == "mine"
    project.menu("export", enter, choosing(tmp_path / "survey"), clicking("Replace"))
    assert len(dipline.read_picks(path)) == 3


def test_picks_with_no_true_dip_are_left_out_on_request_and_counted_with_the_flags(project, tmp_path):
    def as_techlog(form):
        form.findChild(DropDown).value = "techlog"
        enter(form)
        assert "The Dipline layout takes them all" in form.problem.text()
        enter(form)

    path = tmp_path / "out.csv"
    project.menu("export", as_techlog, clicking("Cancel"), clicking("Export without them"), choosing(path))
    assert "1 of 3 picks, first at 140.00 m" in project.messages[-1]
    assert dipline.read_picks(path).depth_m.tolist() == [110, 121]
    notice = project.well_view.notices["export"].accessibleName()
    assert "Left out 1 pick" in notice and "1 pick flagged: survey projected" in notice


def test_training_asks_about_the_files_beside_the_model(project, tmp_path, monkeypatch):
    started = tmp_path / "started"
    use_trainer(monkeypatch, tmp_path, f"open({str(started)!r}, 'w'); return dict(recommended=True)")
    project.view_model.review.mark_interval(105.0, 115.0, "reviewed")
    (tmp_path / "m-card.md").write_text("my notes")
    for answer, starts in ((enter, False), (clicking("Replace"), True)):
        project.expect(clicking("Train"), choosing(tmp_path / "m.onnx"), answer)
        train.train_model(project.well_view)
        project.settle()
        assert "m-card.md exists" in project.messages[-1] and started.exists() == starts


@pytest.mark.parametrize(("choice", "group"), [("fracture", "fracture"), ("neither", "")])
def test_a_new_class_needs_its_group_chosen(project, choice, group):
    def add_a_class(dialog):
        click(dialog, "Add a class")
        added = dialog.lines[-1]
        retype(added.name, "major open joint")
        enter(dialog)
        assert dialog.isVisible() and "Choose a group for 'major open joint'" in dialog.problem.text()
        added.group.setCurrentText(choice)
        enter(dialog)

    project.menu("classes", add_a_class)
    added = project.session.interpretation.classes[-1]
    assert (added.name, added.group) == ("major open joint", group)
