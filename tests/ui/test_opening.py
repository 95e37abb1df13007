import math
import shutil
import subprocess
import sys

import numpy as np
import pytest
from logs.texts import cells, las, lines
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QCheckBox
from session.making import stored_picks
from ui import wells
from ui.driver import choosing, clicking, enter, filling, retype
from ui.wells import PLANES, STEP_M

from dipline.cli import main
from dipline.image_log import LogOptions
from dipline.project import ProjectFile
from dipline.ui.commands.reference import import_reference
from dipline.ui.opening import OpenRequest
from dipline.ui.settings import recent_files


def notice(app, key):
    return app.well_view.notices[key].accessibleName() if key in app.well_view.notices else ""


def write_reference(path, header="depth_m,apparent_dip_deg,apparent_azimuth_deg", shift_m=0.0, turn_deg=0):
    rows = [f"{depth_m + shift_m},{dip_deg},{azimuth_deg + turn_deg}" for depth_m, dip_deg, azimuth_deg in PLANES]
    path.write_text("\n".join([header, *rows]))
    return path


def test_a_picture_asks_for_its_geometry_with_units(app, tmp_path):
    Image.fromarray(wells.wall()[1].astype(np.uint8)).save(tmp_path / "wall.png")

    def answer(dialog):
        assert "depth of first row, depth step, hole diameter" in dialog.problem.text()
        for name, text in (("top_m", "100 ft"), ("step_m", "5mm"), ("diameter_m", "8.5")):
            retype(dialog.editors[name], text)
        enter(dialog)
        assert dialog.isVisible()
        assert "unit" in dialog.problem.text()
        retype(dialog.editors["diameter_m"], "8,5 in")
        assert dialog.sources["diameter_m"].text() == "given"
        enter(dialog)

    app.open(tmp_path / "wall.png", answer)
    geometry = app.session.geometry
    assert (geometry.top_m, geometry.step_m, geometry.hole.diameter_m) == pytest.approx((30.48, 0.005, 0.2159))


@pytest.mark.parametrize(("unit", "short"), [("m", False), ("ft", True)])
def test_a_survey_is_taken_in_the_dialog_and_one_that_misses_the_log_is_pointed_out(app, log, tmp_path, unit, short):
    (tmp_path / "survey.csv").write_text(f"MD ({unit}),Inclination,Azimuth\n0,0,0\n1100,5,45\n")

    def give_survey(dialog):
        app.expect(choosing(tmp_path / "survey.csv"))
        dialog.editors["survey"].value = "survey"
        dialog.editors["survey"].activated.emit(2)
        app.wait_until(lambda: dialog.options.survey is not None)
        assert ("get no true dip" in dialog.notes.text()) == short
        enter(dialog)

    app.open(log, give_survey)
    assert app.session.geometry.orientation.survey.inclination_deg.tolist() == [0, 5]


def test_the_window_asks_about_a_steep_inclination_and_shows_how_it_was_read(app, log, tmp_path):
    (tmp_path / "survey.csv").write_text("Depth (m),Inclination,Azimuth\n0,60,45\n1100,58,45\n")

    def answer(dialog):
        app.wait_until(lambda: dialog.questions)
        dialog.questions["'Inclination' counts"].setCurrentText("From the horizontal, positive downward")
        app.wait_until(dialog.import_button.isEnabled)
        dialog.import_button.click()

    def give_survey(dialog):
        app.expect(choosing(tmp_path / "survey.csv"), answer)
        dialog.editors["survey"].value = "survey"
        dialog.editors["survey"].activated.emit(2)
        app.wait_until(lambda: dialog.options.survey is not None)
        assert "Read 'Inclination' from the horizontal" in dialog.notes.text()
        enter(dialog)

    app.open(log, give_survey)
    assert app.session.geometry.orientation.survey.inclination_deg.tolist() == [30, 32]


def test_a_straight_hole_is_typed_into_the_dialog(app, log):
    def type_direction(dialog):
        assert not dialog.editors["inclination_deg"].isVisible()
        dialog.editors["survey"].value = "straight"
        dialog.editors["survey"].activated.emit(3)
        assert "inclination, hole azimuth" in dialog.problem.text()
        retype(dialog.editors["inclination_deg"], "25")
        assert "needs both" in dialog.problem.text() and "`" not in dialog.problem.text()
        retype(dialog.editors["hole_azimuth_deg"], "118°")
        enter(dialog)

    app.open(log, type_direction)
    assert np.ravel(app.session.geometry.orientation.hole_direction(np.array([1003.0]))) == pytest.approx([25, 118])


def test_negative_depths_are_asked_about_and_a_null_value_reads_the_file_again(app, tmp_path):
    values = cells(40)
    values[:, 2] = 7
    path = las(tmp_path, lines(-100 - np.arange(40) / 100, values), parameters=["BS.in 8.5 :", "DOI.in 0 :"])

    def say_below(dialog):
        enter(dialog)
        assert dialog.isVisible()
        dialog.answer.setCurrentIndex(0)
        dialog.answer.activated.emit(0)
        assert [dialog.preview.item(0, column).text() for column in (0, 1)] == ["100", "1"]
        enter(dialog)

    def give_null(dialog):
        retype(dialog.editors["well"], "DH-7")
        retype(dialog.editors["null_value"], "7")
        enter(dialog)
        app.wait_until(lambda: not dialog.isVisible())

    app.open(path, say_below, give_null)
    log = app.view_model.image_in("picks").log
    assert (log.well, log.geometry.top_m) == ("DH-7", 100)
    assert np.isnan(log.values).all(axis=0).tolist() == [column == 2 for column in range(8)]


def test_a_dropped_log_opens_and_is_listed_as_recent(app, log):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(str(log))])
    terms = Qt.DropAction.CopyAction, dropped, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.expect(enter)
    QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(9, 9), *terms))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(9, 9), *terms))
    app.settle()
    assert recent_files() == [log.with_suffix(".dipline")]


def test_a_file_that_will_not_open_leaves_the_project_on_screen(picked, tmp_path):
    (tmp_path / "notes.las").write_text("not a log")
    picked.open(tmp_path / "notes.las", clicking("Cancel"))
    assert "notes.las" in picked.messages[-1]
    assert len(picked.session.rows) == 6


def test_a_pick_table_opened_as_a_log_is_offered_as_a_reference(picked, tmp_path):
    picked.open(write_reference(tmp_path / "theirs.csv"), clicking("Import it"))
    assert picked.counts == (6, 0, 0)


def test_opening_the_log_again_brings_back_work_view_and_undo(picked, log):
    picked.keys("J", "A", "X", "D", "]")
    view = picked.view_model.viewport.top_m, picked.view_model.display, picked.session.selected.tolist()
    picked.keys("Ctrl+W")
    assert sorted(path.name for path in log.parent.iterdir()) == ["well.dipline", "well.las"]
    picked.open(log)
    assert (picked.view_model.viewport.top_m, picked.view_model.display, picked.session.selected.tolist()) == view
    assert picked.counts == (1, 1, 0)
    picked.keys("Ctrl+Z")
    assert picked.counts == (1, 0, 0)


def test_a_moved_log_is_located_and_exports_work_meanwhile(picked, log, tmp_path):
    picked.keys("J", "A", "Ctrl+W")
    (tmp_path / "away").mkdir()
    moved = shutil.move(log, tmp_path / "away" / "renamed.las")
    picked.open(log.with_suffix(".dipline"))
    assert "well.las has moved" in notice(picked, "lost")
    picked.keys("A")
    picked.keys("Ctrl+E", answers=[enter, choosing(tmp_path / "out.csv")])
    assert len((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()) == 3
    picked.menu("locate", choosing(moved))
    assert (notice(picked, "lost"), len(picked.view_model.images)) == ("", 1)


def test_a_project_that_is_open_elsewhere_is_refused(opened, log):
    opened.keys("Ctrl+W")
    other = ProjectFile(log.with_suffix(".dipline"))
    opened.open(log, enter)
    other.close()
    assert "another Dipline window" in opened.messages[-1]
    assert opened.well_view is None


def test_a_damaged_project_is_left_as_it_is(app, log):
    log.with_suffix(".dipline").write_bytes(b"ruined")
    app.open(log, clicking("Start a new"), enter)
    assert "damaged" in app.messages[0]
    assert log.with_suffix(".dipline").read_bytes() == b"ruined"
    assert app.session.document.path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows will not delete a file that is open")
def test_closing_with_unsaved_work_asks_first_and_can_save_elsewhere(picked, log, tmp_path):
    log.with_suffix(".dipline").unlink()
    picked.keys("J", "A")
    assert picked.window.status.saved.text() == "NOT SAVED"
    assert "NOT SAVED" in notice(picked, "saving")
    picked.keys("Ctrl+Q", answers=[clicking("Cancel")])
    assert picked.window.isVisible()
    picked.keys("Ctrl+W", answers=[clicking("Save As"), choosing(tmp_path / "rescued.dipline")])
    assert picked.well_view is None
    assert stored_picks(tmp_path / "rescued.dipline").depth_m == pytest.approx([1000.6], abs=STEP_M)


def test_an_export_that_would_be_empty_says_so_and_never_replaces_the_log(picked, log):
    def include_proposals(dialog):
        enter(dialog)
        assert "6 proposals have no verdict" in dialog.problem.text()
        dialog.findChild(QCheckBox).setChecked(True)
        enter(dialog)

    before = log.read_bytes()
    picked.keys("Ctrl+E", answers=[include_proposals, choosing(log), clicking("&Yes"), enter])
    assert "one of the inputs" in picked.messages[-1]
    assert log.read_bytes() == before


def test_a_corrected_diameter_keeps_our_traces_and_the_references_dips(picked, tmp_path):
    picked.menu("import_reference", choosing(write_reference(tmp_path / "theirs.csv")))
    picked.keys("J", "A")
    traces, dips_deg = picked.session.traces, picked.session.rows.apparent_dip_deg

    def double(dialog):
        retype(dialog.editors["diameter_m"], "400 mm")
        enter(dialog)

    picked.keys("Ctrl+I", answers=[double])
    assert picked.session.traces == pytest.approx(traces, abs=1e-9)
    halved = [math.degrees(math.atan(math.tan(math.radians(dip_deg)) / 2)) for dip_deg in dips_deg]
    assert picked.session.rows.apparent_dip_deg == pytest.approx(halved)
    assert picked.session.reference.picks.apparent_dip_deg.tolist() == [plane[1] for plane in PLANES]
    assert picked.counts == (0, 6, 6)
    picked.keys("Ctrl+Z")
    assert picked.counts == (6, 0, 0)


def test_a_reference_is_shifted_and_turned_visibly_and_never_doubled(picked, tmp_path):
    path = write_reference(tmp_path / "theirs.csv", shift_m=-0.2, turn_deg=30)
    for _ in range(2):
        picked.menu("import_reference", choosing(path))
    assert (len(picked.session.interpretation.references), picked.counts[0]) == (1, 0)
    picked.menu("adjust_reference", filling("20 cm", "-30"))
    assert picked.counts == (6, 0, 0)
    assert picked.window.toolbar.reference.currentText() == "shifted 0.2 m, turned -30°, theirs.csv"
    picked.keys("Ctrl+Z")
    assert picked.counts[0] == 0


def test_a_table_that_does_not_name_its_dips_is_asked_about(picked, tmp_path):
    def apparent(dialog):
        picked.wait_until(lambda: dialog.questions)
        box = dialog.questions["Dips are"]
        box.setCurrentIndex(box.findText("apparent", Qt.MatchFlag.MatchStartsWith))
        picked.wait_until(dialog.import_button.isEnabled)
        enter(dialog)

    path = write_reference(tmp_path / "theirs.csv", "Depth (m),Dip,Azimuth")
    picked.menu("import_reference", choosing(path), apparent)
    assert picked.counts == (6, 0, 0)


def test_what_the_command_line_says_of_a_reference_is_not_asked(picked, tmp_path):
    path = write_reference(tmp_path / "theirs.csv", "Lage,Dip,Azimuth")
    import_reference(picked.well_view, path, depth_unit="m", angles="apparent", columns={"depth": "Lage"})
    picked.settle()
    assert picked.counts == (6, 0, 0)


def test_picks_outside_the_image_are_warned_of(opened, tmp_path):
    path = write_reference(tmp_path / "theirs.csv", "depth_ft,apparent_dip_deg,apparent_azimuth_deg")
    opened.menu("import_reference", choosing(path))
    assert "6 lie outside the image" in notice(opened, "notes")


def test_a_second_image_shows_beside_the_first(app, tmp_path):
    app.open(wells.write_log(tmp_path / "two.las", second_image=True), enter)
    app.menu("add_image", enter)
    assert [app.view_model.image_in(slot).log.name for slot in ("picks", "clean")] == ["IMG", "AMP"]
    app.keys("Ctrl+Z")
    assert app.view_model.image_in("clean").log.name == "IMG"


def test_a_second_image_keeps_its_own_orientation_whatever_is_said_of_the_first(app, tmp_path):
    path = wells.write_log(tmp_path / "two.las", second_image=True)

    def second_after(**options):
        app.window.close_project()
        app.window.opener.open(OpenRequest(path, LogOptions(**options), confirm=False))
        app.settle()
        geometry = app.view_model.images[max(app.view_model.images)].log.geometry
        return geometry.azimuth_offset_deg, geometry.anticlockwise, geometry.hole.diameter_m

    second_after(image="IMG")
    assert second_after(image="AMP", azimuth_offset_deg=30, anticlockwise=True, diameter_m=0.3) == (30, True, 0.3)
    assert second_after(resolution_m=0.02) == (30, True, 0.3)
    assert second_after(azimuth_offset_deg=10) == (30, True, 0.3)


def test_a_table_picked_from_another_zero_is_asked_about(app, log, tmp_path):
    app.window.opener.open(OpenRequest(log, LogOptions(vertical=True), confirm=False))
    app.settle()
    rows = [
        f"{depth_m},{dip_deg},{azimuth_deg + 40},{dip_deg},{azimuth_deg}" for depth_m, dip_deg, azimuth_deg in PLANES
    ]
    header = "depth_m,apparent_dip_deg,apparent_azimuth_deg,true_dip_deg,true_azimuth_deg"
    (tmp_path / "theirs.csv").write_text("\n".join([header, *rows]))
    app.menu("import_reference", choosing(tmp_path / "theirs.csv"), clicking("Use its true"))
    assert app.session.reference.picks.apparent_azimuth_deg == pytest.approx([plane[2] for plane in PLANES])


def test_options_on_the_command_line_correct_an_existing_project(opened, log):
    opened.keys("Ctrl+W")
    opened.window.opener.open(OpenRequest(log, LogOptions(diameter_m=0.3), confirm=False))
    opened.settle()
    assert opened.session.geometry.hole.diameter_m == 0.3
    assert "Ctrl+Z undoes" in notice(opened, "corrected")


def test_a_project_from_the_pick_command_offers_blind_intervals_before_showing_anything(app, log):
    assert main(["pick", str(log), "-o", str(log.with_suffix(".dipline"))]) == 0
    app.open(log)
    assert app.track.isVisible() and "Reserve blind intervals" in notice(app, "blind")
    assert not len(app.session.rows) and not app.session.document.record.seen
    app.keys("Ctrl+W")
    app.open(log, clicking("Show all"))
    assert len(app.session.rows) == 6 and app.session.document.record.seen


@pytest.mark.parametrize("command", ["info", "pick", "score", "export", "gate", "simulate"])
def test_commands_do_not_load_qt(command):
    script = f"import sys, dipline.cli.{command}; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
