"""A figure as pixels."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QImage, QPainter

from dipline.plotting.figures.drawing import ColourScheme
from dipline.plotting.figures.figure import ClickTargets, StructureFigure


@dataclass(frozen=True)
class RenderTarget:
    """All that a figure's picture depends on, other than the figure."""

    size: QSize
    pixel_ratio: float
    font: QFont
    ink: ColourScheme

    def render(self, figure: StructureFigure) -> "RenderedFigure":
        """Any thread may call this."""
        image = QImage(self.size * self.pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.pixel_ratio)
        with QPainter(image) as painter:
            painter.setFont(self.font)
            hits = figure.draw(painter, QRectF(0, 0, self.size.width(), self.size.height()), self.ink)
        return RenderedFigure(self, figure, image, hits)


@dataclass(frozen=True, eq=False)
class RenderedFigure:
    target: RenderTarget
    figure: StructureFigure
    image: QImage
    hits: ClickTargets
