"""Choosing a report in the window, beside its preview."""

import gc
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from ui.driver import choosing, click, clicking, retype

from dipline.plotting.report.page import Page
from dipline.plotting.report.paper import MM
from dipline.project import read_project
from dipline.ui.report.campaign import report_campaign


def choose(drop_down, value):
    drop_down.value = value
    drop_down.activated.emit(drop_down.currentIndex())


@pytest.fixture
def painted(monkeypatch):
    """The thread on which each tile of a preview was painted."""
    picture, threads = Page.picture, []
    monkeypatch.setattr(Page, "picture", lambda *given: threads.append(threading.current_thread()) or picture(*given))
    return threads


def test_the_preview_follows_the_choices_which_the_project_then_keeps(opened, painted, tmp_path, qtlog):
    def choose_and_write(dialog):
        choose(dialog.template, "reservoir")
        choose(dialog.fields.scale, 5)
        opened.wait_until(lambda: dialog.is_settled)
        assert len(dialog.preview.pages) >= 6 and "with the log at 1:5" in dialog.outcome.text()
        assert 0 < len(painted) <= 4 and threading.main_thread() not in painted

        retype(dialog.fields.lengths["from_m"], "2000")
        opened.wait_until(lambda: dialog.is_settled)
        click(dialog, "Write")
        assert "outside the log" in dialog.problem.text() and dialog.isVisible() and not dialog.preview.pages

        retype(dialog.fields.lengths["from_m"], "1006")
        choose(dialog.fields.paper, "continuous")
        click(dialog, "Table of structures")
        opened.wait_until(lambda: dialog.is_settled)
        [page] = dialog.preview.pages
        assert 200 < page.height_px / MM < 330
        click(dialog, "Write")

    opened.menu("report", choose_and_write, choosing(tmp_path / "report.pdf"))
    gc.collect()
    assert not [record.message for record in qtlog.records if "Timer" in record.message]
    assert b"/DCTDecode" in (tmp_path / "report.pdf").read_bytes() and "Wrote the report, 1 page," in opened.status_text

    def look_and_cancel(dialog):
        fields = dialog.fields
        assert (dialog.template.value, fields.paper.value, fields.scale.value) == ("reservoir", "continuous", 5)
        assert fields.lengths["from_m"].text() == "1006 m" and not fields.parts["structures"].isChecked()
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    path = opened.session.document.path
    opened.menu("close")
    assert read_project(path).record.view["display"]["report"]["template"] == "reservoir"
    opened.open(path)
    opened.menu("report", look_and_cancel)


def test_a_campaigns_report_is_previewed_by_hole_and_written(opened, tmp_path):
    def preview_and_write(dialog):
        choose(dialog.fields.scale, 100)
        choose(dialog.section, dialog.section._items[1][1])
        opened.wait_until(lambda: dialog.is_settled)
        assert dialog.section.currentText() == "Test well" and "at 1:100" in dialog.outcome.text()
        click(dialog, "Write")

    opened.expect(preview_and_write, choosing(tmp_path / "all.pdf"), clicking("OK"))
    report_campaign(opened.well_view, opened.view_model.tasks, opened.session.document.path.parent)
    opened.wait_until((tmp_path / "all.pdf").exists)
    opened.settle()


def test_the_report_counts_beta_from_the_line_that_the_pick_table_does(opened):
    lines = []

    def look_and_cancel(dialog):
        lines.append(dialog.fields.beta_from.value)
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    for _ in range(2):
        opened.menu("beta_from_top")
        opened.menu("report", look_and_cancel)
    assert lines == ["top", "bottom"]
