"""The dialog for the well's header."""

from PIL import Image
from ui.driver import choosing, click, enter, retype

import dipline
from dipline.well.header_edits import changing_header
from dipline.well_header import WellHeader


def test_the_header_is_typed_with_a_logo_and_can_be_undone(opened, tmp_path):
    Image.new("RGB", (60, 30), "red").save(tmp_path / "logo.jpg")
    before = opened.session.interpretation.header

    def fill(form):
        retype(form.fields["well"], "BH 7")
        retype(form.fields["easting_m"], "east")
        enter(form)
        assert form.problem.text().startswith("Collar easting: 'east' is not a length")
        retype(form.fields["easting_m"], "512300,25")
        form.fields["easting_m"].editingFinished.emit()
        assert form.fields["easting_m"].text() == "512300,25 m"
        retype(form.fields["elevation_m"], "100 ft")
        click(form, "Choose")
        opened.wait_until(lambda: form.header().logo_png)
        enter(form.fields["well"])

    opened.menu("header", fill, choosing(tmp_path / "logo.jpg"))
    header = dipline.open_project(opened.session.document.path).header
    assert (header.well, header.easting_m, header.elevation_m) == ("BH 7", 512300.25, 30.48) and header.logo_png
    assert "BH 7" in opened.window.windowTitle()
    opened.keys("Ctrl+Z")
    assert opened.session.interpretation.header == before


def test_an_empty_field_is_offered_what_the_log_says(opened):
    session = opened.session
    in_log = session.interpretation.header.well
    session.do(changing_header(session.interpretation, WellHeader(client="Quarry Ltd")))

    def fill(form):
        click(form, "Fill empty fields")
        enter(form.fields["well"])

    opened.menu("header", fill)
    header = session.interpretation.header
    assert in_log and (header.well, header.client) == (in_log, "Quarry Ltd")
