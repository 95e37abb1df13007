"""Changing the log's layout in the window."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def choose_on_header(app, place, *texts):
    """Click the header at a place from the left, and choose from its menu and then from any submenu."""
    QTest.mouseClick(app.well_view.tracks.headers[place], Qt.MouseButton.LeftButton)
    menu = popup = QApplication.activePopupWidget()
    for text in texts:
        (action,) = [each for each in menu.actions() if each.text() == text]
        menu = action.menu()
    popup.close()
    action.trigger()
    app.settle()
