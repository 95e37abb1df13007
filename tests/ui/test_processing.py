"""The Image menu: processing, export and the cross-section."""

import numpy as np
from PySide6.QtWidgets import QComboBox
from ui import wells
from ui.driver import choosing, clicking, enter

import dipline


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
