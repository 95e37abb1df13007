"""A campaign through the real window: from a dropped folder to shared settings."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from session.making import GEOMETRY, open_session, predictions, project_with
from ui import wells
from ui.driver import LEFT, PLAIN, click, clicking, retype

import dipline
from dipline.campaign.importing import CampaignImport, ImportQuestion
from dipline.campaign.importing.worker import ImportWorker
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import read_shared, write_shared
from dipline.errors import DiplineError, MissingInformationError
from dipline.picks import Status
from dipline.picks.classes import STANDARD_CLASSES, PickClass
from dipline.project import create_project, read_project
from dipline.ui.campaign.questions import QuestionForm

VEIN = PickClass("vein", "fracture", "#112233", "7")


def drop(app, path, *answers):
    app.expect(*answers)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    app.wait_until(lambda: app.window.campaign_page is not None)
    app.settle()
    return app.window.campaign_page


def listed(page, *columns):
    return [tuple(row.text(column) for column in columns) for row in page.list.rows]


def class_names(path):
    return [each.name for each in read_project(path).interpretation.classes]


@pytest.fixture
def folder(tmp_path):
    """BH2 is finished. BH1 and BH10 are not."""
    folder = tmp_path / "site"
    folder.mkdir()
    picks = predictions([101.0, 104.0, 108.0])
    for name, reviewed_m in {"BH1": [100, 104], "BH2": [100, 110], "BH10": []}.items():
        project = project_with(GEOMETRY, picks.changed(status=Status.MANUAL), name, reviewed_m=reviewed_m)
        create_project(folder / f"{name}.dipline", project)
    write_shared(folder, SharedSettings())
    return folder


def test_a_dropped_folder_is_asked_about_once_and_a_bad_file_stops_only_itself(app, tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    first = wells.write_log(folder / "BH1.las", parameters="DOI.mm 0 :\nORIENT. NORTH :\nHIGHIS. BRIGHT :")
    (folder / "BH2.las").write_text(first.read_text().replace("Test well", "BH2"))
    first.write_text(first.read_text().replace("Test well", "BH1"))
    (folder / "broken.las").write_text("~V\nnot a log")
    (folder / "collars.csv").write_text(
        "Hole,Easting (m),Northing (m),Elevation (m),Dip,Azimuth\nBH1,500,900,40,-90,0\nBH2,560,900,42,-90,0\n"
    )

    def give_diameter(form):
        retype(form.fields["diameter_m"], "200 mm")
        click(form, "Continue")

    page = drop(app, folder, clicking("Import"), give_diameter)
    assert listed(page, 0, 2, 3, 9) == [
        ("BH1", "200", "7.0", "to review"),
        ("BH2", "200", "7.0", "to review"),
        ("broken.las", "–", "–", "cannot be opened"),
    ]
    project = dipline.open_project(folder / "BH2.dipline")
    assert project.header.easting_m == 560
    assert project.proposals.true_dip_deg == pytest.approx([dip for _, dip, _ in wells.PLANES], abs=1.5)


def test_a_hole_opened_before_its_run_gets_it_and_questions_are_asked_afterwards(app, tmp_path, monkeypatch):
    monkeypatch.setattr(ImportWorker, "call", lambda _, job, *arguments, progress: job(*arguments, progress=progress))
    folder = tmp_path / "site"
    folder.mkdir()
    lacking = "DOI.mm 0 :\nORIENT. NORTH :\nHIGHIS. BRIGHT :"
    for name, parameters in {"BH1": f"{lacking}\nBS.mm 200 :", "BH2": lacking}.items():
        log = wells.write_log(folder / f"{name}.las", parameters=parameters)
        log.write_text(log.read_text().replace("Test well", name))
    importing = CampaignImport(folder)
    importing.add([folder], keywords={"vertical": True, "north": "true"})
    importing.make_projects()

    app.open(folder / "BH1.dipline")
    assert "has not reached this hole" in app.well_view.notices["import"].accessibleName()
    page = app.window.campaign_page
    page.importing.start()
    app.settle()
    assert "has questions" in app.well_view.notices["questions"].accessibleName()

    def give_diameter(form):
        retype(form.fields["diameter_m"], "200 mm")
        click(form, "Continue")

    app.keys("F2", answers=[give_diameter])
    assert listed(page, 0, 9) == [("BH1", "to review"), ("BH2", "to review")]
    assert not importing.is_unfinished


def test_files_that_only_look_alike_get_their_own_answers(app, tmp_path):
    files = tuple(tmp_path / f"{name}.png" for name in "abc")
    error = MissingInformationError("It has no depths.", ["top_m", "step_m"])
    form = QuestionForm(app.window, ImportQuestion("logs", files, error))
    with pytest.raises(DiplineError, match="Fill in"):
        form.answers()
    form.fields["step_m"].setText("2 mm")
    for path, top in zip(files, ("10 m", "20 m", "30 ft"), strict=True):
        form.per_file[path, "top_m"].setText(top)
    form.ticks[files[1]].setChecked(False)
    assert form.answers() == {
        files[0]: {"step_m": 0.002, "top_m": 10},
        files[2]: {"step_m": 0.002, "top_m": pytest.approx(9.144)},
    }


def test_an_unticked_file_is_asked_about_next_and_by_its_own_name(app, tmp_path, monkeypatch):
    monkeypatch.setattr(ImportWorker, "call", lambda _, job, *arguments, progress: job(*arguments, progress=progress))
    folder = tmp_path / "site"
    folder.mkdir()
    for name, columns in {"BH1": 90, "BH2": 90, "BH3": 72}.items():
        picture = QImage(columns, 200, QImage.Format.Format_RGB32)
        picture.fill(0x806040)
        picture.save(str(folder / f"{name}.png"))
    asked = []

    def put_off(form):
        asked.append((form.heading.text(), form.rows.itemAt(1).widget().text().partition(",")[0]))
        click(form, "Import later")

    def answer_for_the_first(form):
        form.ticks[folder / "BH2.png"].setChecked(False)
        form.per_file[folder / "BH1.png", "top_m"].setText("10 m")
        click(form, "Continue")

    # BH1 still lacks its step, so all three come round again.
    drop(app, folder, clicking("Import"), answer_for_the_first, *[put_off] * 5)
    assert asked[:2] == [("BH2.png", "To open BH2"), ("BH3.png", "To open BH3")]


def test_a_declination_is_taken_only_for_an_image_to_magnetic_north(app, tmp_path):
    log = tmp_path / "a.png"
    error = MissingInformationError("True dips need more.", [])
    form = QuestionForm(app.window, ImportQuestion("logs", (log,), error, ("oriented_to", "north")))
    form.fields["oriented_to"].value, form.fields["north"].value = "north", "magnetic"
    form.fields["declination_deg"].setText("-3.5")
    assert form.answers() == {log: {"oriented_to": "north", "north": "magnetic", "declination_deg": -3.5}}
    form.fields["north"].value = "true"
    assert form.answers() == {log: {"oriented_to": "north", "north": "true"}}


def test_one_key_goes_round_the_holes_with_work_left(app, folder):
    page = drop(app, folder)
    assert listed(page, 1)[0] == ("100.0 – 110.0",)
    assert listed(page, 0, 4, 9) == [
        ("BH1", "4.0", "in review"),
        ("BH2", "10.0", "finished"),
        ("BH10", "0.0", "in review"),
    ]
    visited = []
    for _ in range(3):
        app.keys("F3")
        visited.append(app.view_model.project_path.stem)
    assert visited == ["BH1", "BH10", "BH1"]
    app.view_model.review.mark_interval(100, 110, "reviewed")
    app.keys("F2")
    assert app.well_view is None and listed(page, 0, 9)[0] == ("BH1", "finished")


def test_an_open_hole_shows_the_way_to_the_others(app, folder):
    app.open(folder / "BH1.dipline")
    buttons = app.window.campaign_page.hole_buttons
    click(buttons, "Next hole")
    app.settle()
    assert app.view_model.project_path.stem == "BH10" and buttons.isVisible()
    click(buttons, "All holes")
    app.settle()
    assert app.well_view is None and not buttons.isVisible()


def test_a_pole_opens_its_pick(app, folder):
    page = drop(app, folder)
    page.stereonet.pick_chosen.emit(2, 1)
    app.settle()
    assert app.view_model.project_path.stem == "BH10"
    assert app.session.selection.depth_m == pytest.approx([104.0])
    assert app.view_model.viewport.top_m < 104 < app.view_model.viewport.bottom_m


def test_a_new_class_reaches_other_holes_but_a_finished_one_only_if_ticked(app, folder):
    app.open(folder / "BH1.dipline")
    app.session.do(app.session.interpretation.changing("Add a class", classes=(*STANDARD_CLASSES, VEIN)))
    app.settle()
    app.expect(clicking("Share"), clicking("Apply to the ticked"))
    click(app.well_view.notices["campaign"], "Share")
    app.settle()
    assert VEIN in read_shared(folder).classes
    assert "vein" in class_names(folder / "BH10.dipline") and "vein" not in class_names(folder / "BH2.dipline")
    session = open_session(folder / "BH10.dipline")
    session.undo()
    assert VEIN not in session.classes
    session.document.close()

    app.open(folder / "BH2.dipline")
    assert "lacks the class 'vein'" in app.well_view.notices["campaign"].accessibleName()

    def tick_and_apply(dialog):
        click(dialog, "Tick all")
        click(dialog, "Apply to the ticked")

    app.expect(tick_and_apply)
    click(app.well_view.notices["campaign"], "Compare")
    app.settle()
    assert VEIN in app.session.classes and "campaign" not in app.well_view.notices
    app.keys("Ctrl+Z")
    assert VEIN not in app.session.classes


def test_sharing_takes_nothing_from_the_campaign_that_this_hole_lacks(app, folder):
    dyke = replace(VEIN, name="dyke")
    write_shared(folder, SharedSettings((*STANDARD_CLASSES, dyke)))
    app.open(folder / "BH1.dipline")
    app.session.do(app.session.interpretation.changing("Add a class", classes=(*STANDARD_CLASSES, VEIN)))
    app.menu("share", clicking("Share"), clicking("Cancel"))
    assert read_shared(folder).classes == (*STANDARD_CLASSES, VEIN, replace(dyke, key=""))


def test_a_picture_never_replaces_a_holes_log(app, folder):
    log = folder / "BH3.png"
    log.write_bytes(b"a log")
    project = project_with(GEOMETRY, well="BH3")
    record = replace(project.record, paths={project.picked_image.fingerprint: [log.name]})
    create_project(folder / "BH3.dipline", replace(project, record=record))
    page = drop(app, folder)
    app.expect(clicking("OK"))
    page.plan.save_picture(log)
    app.settle()
    assert log.read_bytes() == b"a log" and "one of the inputs" in app.messages[-1]


def test_a_hole_copied_out_opens_without_the_campaign(app, folder, tmp_path):
    app.open(shutil.copy(folder / "BH1.dipline", tmp_path))
    assert app.window.campaign_page is None and not app.window.qt_actions["next_hole"].isEnabled()
    assert len(app.session.rows) == 3
