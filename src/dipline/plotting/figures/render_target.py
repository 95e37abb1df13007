"""A figure as pixels, so that it can be drawn away from the UI thread."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QFont, QImage, QPainter

from dipline.plotting.colours import ColourScheme
from dipline.plotting.figures.figure import ClickTargets, StructureFigure


@dataclass(frozen=True)
class RenderTarget:
    """All that a figure's picture depends on, other than the figure."""

    size: QSize
    pixel_ratio: float
    font: QFont
    scheme: ColourScheme

    def render(self, figure: StructureFigure) -> "RenderedFigure":
        """The figure's picture. Any thread may call this."""
        image = QImage(self.size * self.pixel_ratio, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(self.pixel_ratio)
        with QPainter(image) as painter:
            painter.setFont(self.font)
            clickable = figure.draw(painter, QRectF(0, 0, self.size.width(), self.size.height()), self.scheme)
        return RenderedFigure(self, figure, image, clickable)


@dataclass(frozen=True, eq=False)
class RenderedFigure:
    target: RenderTarget
    figure: StructureFigure
    image: QImage
    clickable: ClickTargets
