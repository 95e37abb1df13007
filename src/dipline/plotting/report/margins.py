"""What stands at the head and foot of a page."""

from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from dipline.plotting.report.page import Page
from dipline.plotting.report.paper import MM
from dipline.plotting.report.text import NOTE, RIGHT, TextStyle, draw_label

SYNTHETIC = "Synthetic data"
_LINE_PX = 5 * MM


def maker() -> str:
    return f"Dipline {version('dipline')}"


def made_text() -> str:
    """The program and the time, for the foot of a page."""
    return f"{maker()} · {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"


def add_head(page: Page, left_text: str, right_text: str, right_style: TextStyle = NOTE) -> None:
    page.add(9 * MM, _LINE_PX, partial(_draw_line, left_text, right_text, right_style))


def add_foot(page: Page, left_text: str, right_text: str, right_style: TextStyle = NOTE) -> None:
    page.add(page.height_px - 12 * MM, _LINE_PX, partial(_draw_line, left_text, right_text, right_style))


def _draw_line(left_text: str, right_text: str, right_style: TextStyle, painter: QPainter, box: QRectF) -> None:
    draw_label(painter, box.adjusted(0, 0, -35 * MM, 0), left_text, NOTE)
    draw_label(painter, box, right_text, right_style, RIGHT)
