"""Describing fractures, and logging intervals, by key in the real window."""

import pytest
from PySide6.QtTest import QTest
from ui import wells
from ui.driver import LEFT, choosing, click, clicking, enter, retype

from dipline.picks.attributes import AttributeList, AttributeValue


@pytest.fixture
def drawn(opened):
    """Four fractures, with a bed after the first."""
    for number, plane in enumerate(wells.PLANES[:5]):
        pick_class = opened.session.pick_class("bedding" if number == 1 else "dark fracture")
        opened.view_model.review.add(wells.trace_of(*plane), pick_class)
    opened.session.select()
    return opened


def codes(app):
    lists, rows = app.session.interpretation.attribute_lists, app.session.rows
    return [" ".join(filter(None, row)) for row in zip(*(rows.attribute(each.name) for each in lists), strict=True)]


def test_one_key_for_each_list_and_one_for_the_same_again(drawn):
    classes = drawn.session.rows.class_name.tolist()
    drawn.keys("Shift+F", *"21415", ".", "1", ".", "Down", "9", "2", "Return")
    assert codes(drawn) == ["Sm Pl Ca FR Fi", "", "Sm Pl Ca FR Fi", "Ro Pl Ca FR Fi", "Un"]
    assert drawn.status_text.startswith("Every fracture")
    drawn.keys("1", "Ctrl+Z", "3", "Backspace", "Backspace", "Backspace", "Del")
    assert codes(drawn)[3:] == ["Ro Pl Ca FR", "St"]
    assert drawn.session.rows.class_name.tolist() == classes
    inspector = drawn.well_view.pick_panel.inspector
    assert inspector.attributes.text() == "rough, planar, calcite, fresh"
    assert inspector.structure.text() == "α 35°"
    drawn.keys("K", "K", "K", "X")
    assert (drawn.session.standing[0], drawn.session.current_row) == (False, 2)
    drawn.keys("Esc", "1")
    assert drawn.session.selection.class_name[0] == "bedding"


def test_a_long_list_turns_its_page_and_the_table_and_inspector_give_values(drawn):
    minerals = AttributeList("mineral", tuple(AttributeValue(f"M{number}") for number in range(1, 15)))
    drawn.session.do(drawn.session.interpretation.changing("Lists", attribute_lists=(minerals,)))
    drawn.keys("Shift+F", "0", "2", "2")
    assert codes(drawn)[:3] == ["M11", "", "M2"]
    panel = drawn.well_view.pick_panel
    panel.inspector.attribute_menu().actions()[0].menu().actions()[4].trigger()
    cell = panel.grid.cell_box(0, panel.grid.table_layout.columns[-1])
    QTest.mouseDClick(panel.grid.viewport(), LEFT, pos=cell.center())
    menu = drawn.window.findChildren(type(panel.grid.columns_menu()))
    (opened,) = (each for each in menu if each.isVisible())
    opened.actions()[6].trigger()
    opened.close()
    assert codes(drawn) == ["M7", "", "M2", "M5", ""]


def test_the_dialog_renames_and_asks_before_picks_lose_a_value(drawn):
    drawn.keys("Shift+F", "2", "1", "Esc")

    def change(dialog):
        retype(dialog.name, "depth")
        click(dialog, "Keep")
        assert "cannot be called" in dialog.problem.text()
        retype(dialog.name, "texture")
        dialog.values.item(1, 1).setText("S")
        dialog.names.setCurrentRow(1)
        dialog.draft.lists[1].values.pop(0)
        click(dialog, "Keep")

    drawn.menu("attribute_lists", change, clicking("Take them"))
    assert "planarity Pl (1 pick)" in drawn.messages[-1]
    assert drawn.session.rows[0].attributes == (("texture", "S"),)


def test_the_geotechnical_layout_offers_the_lists(opened):
    opened.menu("geotechnical_layout")
    click(opened.well_view.notices["lists"], "Describe")
    assert len(opened.session.interpretation.attribute_lists) == 5
    assert "lists" not in opened.well_view.notices


def test_intervals_and_crushed_zones_are_marked_typed_changed_and_imported(opened, tmp_path):
    session = opened.session

    def typing(**texts):
        def answer(dialog):
            for name, text in texts.items():
                retype(getattr(dialog, name), text)
            enter(dialog)

        return answer

    session.select_span(1001.0, 1001.5)
    opened.keys("Shift+Q")
    opened.keys("Shift+Q", answers=[typing(top="1003", bottom="1003,25")])
    session.select_span(1000.5, 1002.0)
    opened.keys("Shift+I", answers=[typing(text="<b>Shale")])
    assert session.interpretation.intervals[0].image_id == session.image.id
    assert session.placed.crushed_m.tolist() == [[1001, 1001.5], [1003, 1003.25]]

    panel = opened.well_view.docks["Intervals"].widget()

    def choose_row(row):
        cell = panel.table.visualRect(panel.table.model().index(row, 0))
        opened.click_at(cell.center(), panel.table.viewport())

    choose_row(1)
    opened.menu("edit_interval", typing(bottom="1001.2"))
    choose_row(2)
    click(panel, "Remove")
    assert session.placed.crushed_m.tolist() == [[1001, 1001.2]]

    def in_metres(dialog):
        opened.wait_until(lambda: "Depths are in" in dialog.questions)
        dialog.questions["Depths are in"].setCurrentText("Metres")
        opened.wait_until(dialog.import_button.isEnabled)
        click(dialog, "Import")

    (tmp_path / "lith.csv").write_text("From,To,Rock\n1001.5,1004,Coal\n")
    opened.menu("import_intervals", choosing(tmp_path / "lith.csv"), in_metres, clicking("Add them"))
    found = [(each.top_m, each.bottom_m, each.text) for each in session.interpretation.intervals]
    assert found == [(1000.5, 1001.5, "<b>Shale"), (1001.5, 1004, "Coal")]
