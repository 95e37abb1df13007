import csv

import pytest
from PySide6.QtCore import Qt
from ui import wells
from ui.driver import choosing, clicking, enter, filling


def test_the_panel_follows_edits_and_choices_and_exports_them(opened, tmp_path):
    view_model, dock = opened.view_model, opened.well_view.docks["Figures"]
    panel = dock.widget()
    dock.raise_()

    def rqd_cells():
        opened.wait_until(lambda: panel.settled)
        return [panel.model.index(row, 1).data() for row in range(3)]

    assert rqd_cells() == ["–"] * 3 and "need reviewed depths" in panel.summary.text()
    for depth_m, class_name in ((1001.05, "fault"), (1001.98, "resistive fracture")):
        view_model.review.add(wells.trace_of(depth_m, 30, 40), opened.session.pick_class(class_name))
    view_model.review.mark_interval(1000, 1002, "reviewed")
    assert rqd_cells() == ["100", "95", "–"] and "over 2.0 m reviewed" in panel.summary.text()
    titles = [panel.model.headerData(at, Qt.Orientation.Horizontal) for at in range(panel.model.columnCount())]
    cells = {title: panel.model.index(1, at).data() for at, title in enumerate(titles)}
    assert [cells[title] for title in ("Open\ncount", "Freq\n/m", "All\ncount", "P10\n/m")] == [
        "1",
        "1.00",
        "2",
        "2.00",
    ]
    opened.keys("Ctrl+Z")
    assert rqd_cells() == ["–"] * 3
    opened.session.redo()

    menu = panel.classes.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "resistive fracture").trigger()
    assert rqd_cells() == ["100", "98", "–"]
    panel.table.clicked.emit(panel.model.index(4, 0))
    opened.settle()
    assert view_model.viewport.centre_m == pytest.approx(1004.5)

    opened.menu("export_intervals", filling("2"), choosing(tmp_path / "figures.csv"))
    rows = list(csv.DictReader((tmp_path / "figures.csv").read_text().splitlines()))
    assert (len(rows), rows[0]["rqd_percent"], rows[0]["classes"]) == (4, "99.000000", "resistive fracture")

    opened.menu("close")
    opened.menu("open_folder", choosing(tmp_path), clicking("Only open"))
    opened.menu("campaign_intervals", filling("5m"), choosing(tmp_path / "campaign.csv"), enter)
    assert "Exported the figures" in opened.messages[-1]
    assert len((tmp_path / "campaign.csv").read_text().splitlines()) == 3
