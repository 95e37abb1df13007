"""A log with several projects, a project in an older format, and picks on a second image."""

import shutil
from pathlib import Path

import pytest
from project.frozen import frozen_project
from project.test_migration import write_two_images
from ui import wells
from ui.driver import choosing, click, enter, retype


def test_a_log_with_two_projects_asks_which(opened, log, monkeypatch):
    opened.view_model.review.add(wells.trace_of(1001.0, 45, 90))
    opened.window.close_project()
    shutil.copy(log.with_suffix(".dipline"), log.with_name("a copy.dipline"))

    def choose_the_copy(dialog):
        items = [dialog.list.topLevelItem(row) for row in range(dialog.list.topLevelItemCount())]
        assert sorted((item.text(0), item.text(2)) for item in items) == [
            ("a copy.dipline", "1"),
            ("well.dipline", "1"),
        ]
        assert {item.text(3) for item in items} == {str(log.parent)}
        dialog.list.setCurrentItem(next(item for item in items if item.text(0) == "a copy.dipline"))
        click(dialog, "Open")

    monkeypatch.chdir(log.parent)
    opened.open(Path(log.name), choose_the_copy)
    assert opened.session.document.path.name == "a copy.dipline"


def test_an_older_project_is_migrated_and_says_where_the_old_file_is(app, tmp_path):
    frozen_project("format-1-two-images", tmp_path / "two.dipline")
    app.open(write_two_images(tmp_path / "two.las"))
    assert "two.dipline-v1" in app.well_view.notices["migrated"].accessibleName()
    assert "outdated" not in app.well_view.notices
    assert (len(app.view_model.images), app.session.image.label) == (2, "AMP")


def test_a_pick_drawn_on_the_second_image_follows_its_geometry_dialog(app, tmp_path):
    app.open(wells.write_log(tmp_path / "two.las", second_image=True), enter)
    app.menu("add_image", enter)
    app.view_model.show_image("picks", 1)
    app.view_model.review.add(wells.trace_of(1001.0, 45, 90))

    def deepen(dialog):
        retype(dialog.editors["investigation_m"], "73.205 mm")
        click(dialog, "Apply")

    app.menu("geometry", deepen)
    assert app.session.rows.apparent_dip_deg == pytest.approx([30], abs=0.001)
    assert [image.frame.hole.investigation_m for image in app.session.interpretation.images] == [0, 0.073205]


def test_save_as_does_not_offer_to_replace_a_project(opened, log):
    other = log.with_name("other.dipline")
    other.write_text("another interpretation")
    opened.menu("save_as", choosing(other), enter)
    (message,) = opened.messages
    assert "a project is never replaced" in message
    assert other.read_text() == "another interpretation"


def test_the_inspector_names_the_north_of_the_picks_own_image(app, tmp_path):
    app.open(wells.write_log(tmp_path / "two.las", second_image=True), enter)
    app.menu("add_image", enter)
    app.view_model.review.add(wells.trace_of(1001.0, 45, 90))

    def to_north(north):
        def answer(dialog):
            dialog.options = dialog.options.corrected(oriented_to="north", north=north)
            if "survey" in dialog.editors:
                dialog.options = dialog.options.corrected(vertical=True)
            click(dialog, "Apply")

        return answer

    app.menu("geometry", to_north("magnetic"))
    app.view_model.show_image("picks", 1)
    app.menu("geometry", to_north("true"))
    app.session.select(app.session.rows.id)
    inspector = app.well_view.pick_panel.inspector
    assert inspector.summary.text().endswith("true 45.0°/090° from magnetic north")
    assert inspector.origin.text().startswith("⚠ azimuth from magnetic north")
