"""The export of a whole campaign from the window."""

from outputs.projects import SURVEYED, write_project
from ui.driver import choosing, clicking, enter

import dipline
from dipline.ui.holes_export import export_wells


def test_each_question_is_asked_before_anything_is_written(app, tmp_path):
    write_project(tmp_path / "BH1.dipline")
    write_project(tmp_path / "BH2.dipline", SURVEYED, depths_m=(110, 140))
    (tmp_path / "BH3.dipline").write_text("damaged")
    theirs = tmp_path / "all-collar.csv"
    theirs.write_text("Hole,X,Y\nBH1,1,2\n")

    def as_leapfrog(form):
        form.layout_choice.value = "leapfrog"
        enter(form)

    def export(*answers):
        app.expect(as_leapfrog, choosing(tmp_path / "all.csv"), *answers)
        export_wells(app.window, app.window.tasks, tmp_path)
        app.settle()

    export(clicking("Replace"), clicking("Cancel"))
    assert theirs.read_text().startswith("Hole") and not (tmp_path / "all.csv").exists()
    export(clicking("Replace"), clicking("Export without them"), enter)
    assert dipline.read_picks(tmp_path / "all.csv", well="BH2").depth_m.tolist() == [110]
    assert theirs.read_text().startswith("holeid") and "The collar for BH1, BH2 is not fully known" in app.messages[-1]
    assert "Left out BH3.dipline" in app.messages[-1]
