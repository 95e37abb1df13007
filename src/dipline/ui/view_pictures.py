"""A view on screen as a PNG or SVG file, without holding up the window."""

from collections.abc import Callable, Generator, Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.ui.view_model import WellViewModel

PNG_PIXEL_RATIO = 2


def save_picture(view_model: WellViewModel, widget: QWidget, path: Path) -> None:
    """Start to save a widget as PNG or SVG, whichever the name ends in."""
    tasks, title = view_model.tasks, f"Writing {path.name}"

    def write(encode: Callable[[], bytes]) -> None:
        def job(_: object) -> None:
            with replacing(path) as scratch:
                scratch.write_bytes(encode())

        tasks.start(title, job, lambda _: view_model.say(f"Saved the picture as {path}."))

    if path.suffix.lower() == ".png":
        picture = _as_image(widget)
        write(lambda: png_bytes(picture))
    elif path.suffix.lower() == ".svg":
        tasks.start_in_steps(title, _steady_svg(view_model, widget), lambda drawing: write(lambda: drawing))
    else:
        raise DiplineError(f"Cannot write {path}: a picture's name ends in .png or .svg.")


def _as_image(widget: QWidget) -> QImage:
    picture = QImage(widget.size() * PNG_PIXEL_RATIO, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(PNG_PIXEL_RATIO)
    picture.fill(widget.palette().window().color())
    widget.render(picture)
    return picture


def png_bytes(picture: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(picture)
    return bytes(buffer.data().data())


def _steady_svg(view_model: WellViewModel, widget: QWidget) -> Generator[None, None, bytes]:
    """As `_svg`. It starts again if the view moves meanwhile, which would put the tracks at different depths."""

    def view() -> tuple[object, ...]:
        return view_model.viewport.top_m, view_model.viewport.m_per_px, view_model.display.seam_deg, widget.size()

    while True:
        at_start = view()
        drawing = yield from _svg(widget)
        if view() == at_start:
            return drawing


def svg_generator(buffer: QBuffer, size: QSize, dots_per_inch: int) -> QSvgGenerator:
    """A paint device that writes SVG into the buffer."""
    drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
    drawing.setOutputDevice(buffer)
    drawing.setSize(size)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setResolution(dots_per_inch)
    drawing.setTitle("Dipline")
    drawing.setDescription("")
    return drawing


def _svg(widget: QWidget) -> Generator[None, None, bytes]:
    """The widget as SVG, in short steps."""
    buffer = QBuffer()
    drawing = svg_generator(buffer, widget.size(), widget.logicalDpiY())
    with QPainter(drawing) as painter:
        painter.fillRect(widget.rect(), widget.palette().window())
        yield from _draw_widget(painter, widget)
    return bytes(buffer.data().data())


def _draw_widget(painter: QPainter, widget: QWidget) -> Iterator[None]:
    """Draw a widget and then each child. Rendered together into an SVG, they would misplace their clipping."""
    recorded = QPicture()
    widget.render(recorded, renderFlags=QWidget.RenderFlag(0))
    yield
    painter.save()
    try:
        painter.setClipRect(widget.rect(), Qt.ClipOperation.IntersectClip)
        painter.drawPicture(0, 0, recorded)
        yield
        for child in widget.children():
            if isinstance(child, QWidget) and not child.isHidden() and not child.isWindow():
                painter.translate(child.pos())
                yield from _draw_widget(painter, child)
                painter.translate(-child.pos())
    finally:
        painter.restore()
