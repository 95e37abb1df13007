"""The Image menu: processing, export and the cross-section."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QComboBox, QMenu
from ui import wells
from ui.driver import choosing, click, clicking, enter, retype

import dipline
from dipline.image_log import LogOptions
from dipline.session.review import Review
from dipline.steps import Crop, RemoveStripes
from dipline.ui.opening import OpenRequest


def test_the_image_is_exported_in_the_chosen_format(opened, tmp_path):
    def choose_las(form):
        form.findChildren(QComboBox)[1].value = ".las"
        enter(form)

    opened.menu("export_image", choose_las, choosing(tmp_path / "out"))
    back = dipline.open_log(tmp_path / "out.las")
    np.testing.assert_allclose(back.values, wells.wall()[1], atol=1e-3)
    assert (back.well, back.geometry.top_m) == ("Test well", wells.TOP_M)


def test_a_cross_section_says_that_it_needs_radii(opened):
    opened.menu("cross_section", clicking("OK"))
    assert "Radius from travel time" in opened.messages[-1]


def previewed(app, dialog):
    app.wait_until(lambda: app.window.tasks.idle and "preview…" not in dialog.message.text())


def add(dialog, title):
    (action,) = [each for each in dialog.findChild(QMenu).actions() if each.text().startswith(title)]
    action.trigger()


def apply(app, dialog):
    click(dialog, "Apply")
    app.wait_until(lambda: not dialog.isVisible())


def test_a_step_is_previewed_applied_edited_and_undone(opened):
    def crop(dialog):
        add(dialog, "Remove stripes")
        add(dialog, "Crop")
        retype(dialog.forms[1].editors["left_columns"], "28")
        opened.wait_until(lambda: (lane := dialog.view.lanes[1].lane) and lane.log.columns == 100)
        assert dialog.view.lanes[0].lane.log.columns == wells.COLUMNS
        assert not opened.session.image.steps
        click(dialog, "Up")
        apply(opened, dialog)

    def remove_crop(dialog):
        dialog.list.setCurrentRow(0)
        assert dialog.forms[0].editors["left_columns"].text() == "28"
        click(dialog, "Remove")
        apply(opened, dialog)

    opened.keys("Ctrl+Shift+P", answers=[crop])
    assert opened.session.image.steps == (Crop(left_columns=28), RemoveStripes())
    assert opened.view_model.image_in("picks").log.columns == 100
    opened.keys("Ctrl+Shift+P", answers=[remove_crop])
    assert opened.session.image.steps == (RemoveStripes(),)
    opened.keys("Ctrl+Z", "Ctrl+Z")
    np.testing.assert_allclose(opened.view_model.image_in("picks").log.values, wells.wall()[1], atol=1e-3)


def test_painted_gaps_are_turned_off_in_an_existing_project(app, tmp_path):
    def open_with(**options):
        app.window.opener.open(OpenRequest(tmp_path / "pads.png", LogOptions(**options), confirm=False))
        app.settle()

    def gap_share():
        return np.isnan(app.view_model.image_in("picks").log.values).mean()

    grey = np.random.default_rng(0).integers(60, 180, (400, 120), np.uint8)
    grey[:, np.arange(120) % 30 < 6] = 255
    Image.fromarray(grey).save(tmp_path / "pads.png")
    open_with(top_m=10.0, step_m=0.005, diameter_m=0.2)
    Review(app.session).add(np.array([11.0, 0.05, 0.0]))
    assert gap_share() == pytest.approx(0.2)
    app.keys("Ctrl+W")
    open_with(painted_gaps="none")
    assert gap_share() == 0
    assert app.session.rows.depth_m == pytest.approx([11])
    app.keys("Ctrl+Z")
    assert gap_share() == pytest.approx(0.2)


def test_travel_times_are_asked_about_and_then_give_a_cross_section(opened):
    def to_radius(dialog):
        add(dialog, "Radius")
        previewed(opened, dialog)
        assert "“Probe radius”" in dialog.message.text()
        assert [each.lane is None for each in dialog.view.lanes] == [False, True]
        click(dialog, "Apply")
        previewed(opened, dialog)
        assert dialog.isVisible()
        editors = dialog.forms[0].editors
        editors["time_unit"].value = "us"
        for keyword, text in {"probe_radius_m": "25mm", "window_time_us": "0", "fluid_speed_m_s": "1500"}.items():
            retype(editors[keyword], text)
        apply(opened, dialog)

    def read_diameter(dialog):
        # Times of 100 µs at 1,500 m/s reach 75 mm beyond the probe.
        assert float(dialog.figures.text().split()[3]) == pytest.approx(200, abs=2)
        click(dialog, "Close")

    opened.keys("Ctrl+Shift+P", answers=[to_radius])
    opened.menu("cross_section", read_diameter)
