"""A page that has been laid out. The PDF and the preview paint the same ones."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from dipline.plotting.colours import PAPER
from dipline.plotting.report.paper import MM, SIDE_MARGIN_MM

Draw = Callable[[QPainter, QRectF], None]
"""Paints something into a box."""

_OVERHANG_PX = 2 * MM


@dataclass(eq=False)
class Page:
    """Its `blocks` say where things go and how to draw them. They hold no pixels, so a page takes little memory."""

    width_px: float
    height_px: float
    blocks: list[tuple[QRectF, Draw]] = field(default_factory=list)

    def add(self, top_px: float, height_px: float, draw: Draw) -> None:
        """Add a block that runs from margin to margin."""
        margin_px = SIDE_MARGIN_MM * MM
        self.blocks.append((QRectF(margin_px, top_px, self.width_px - 2 * margin_px, height_px), draw))

    def paint(self, painter: QPainter, top_px: float = 0, bottom_px: float = float("inf")) -> None:
        """Paint the blocks that reach between two heights, in the order in which they are read."""
        for box, draw in sorted(self.blocks, key=lambda block: block[0].top()):
            if box.bottom() + _OVERHANG_PX > top_px and box.top() - _OVERHANG_PX < bottom_px:
                painter.save()
                draw(painter, box)
                painter.restore()

    def picture(self, zoom: float, first_row: int, rows: int) -> QImage:
        """Some rows of the page's picture, which has `zoom` pixels to each of the page's dots."""
        picture = QImage(round(self.width_px * zoom), rows, QImage.Format.Format_RGB32)
        picture.fill(PAPER.background)
        with QPainter(picture) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            painter.setClipRect(picture.rect())
            painter.translate(0, -first_row)
            painter.scale(zoom, zoom)
            self.paint(painter, first_row / zoom, (first_row + rows) / zoom)
        return picture
