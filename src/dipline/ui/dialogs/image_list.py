"""The images in a file, as a column of thumbnails."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from dipline.formats.logs import ImageChannel
from dipline.image_log.colour_maps import COLOUR_MAPS, DEFAULT_COLOUR_MAP
from dipline.plotting import colours
from dipline.ui.widgets import tooltip

_THUMBNAIL = QSize(200, 120)


class ImageList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setViewMode(QListWidget.ViewMode.IconMode)
        self.setIconSize(_THUMBNAIL)
        self.setSpacing(4)
        self.setWordWrap(True)
        self.setMovement(QListWidget.Movement.Static)
        self.setFixedWidth(_THUMBNAIL.width() + 36)

    def show_images(self, images: Sequence[ImageChannel]) -> None:
        self.clear()
        for image in images:
            kind = "may not be a wall image" if image.doubtful else image.unit
            text = f"{image.name}\n{image.rows:,} × {image.columns}  {kind}".rstrip()
            item = QListWidgetItem(_thumbnail(image), text, self)
            item.setToolTip(tooltip(image.description))


def _thumbnail(image: ImageChannel) -> QIcon:
    values = image.thumbnail()
    if values.ndim == 2:
        measured = np.isfinite(values)
        levels = np.percentile(values[measured], np.linspace(0, 100, 256)) if measured.any() else np.zeros(256)
        shades = np.searchsorted(levels, values).clip(0, 255)
        values = COLOUR_MAPS[DEFAULT_COLOUR_MAP][255 - shades if image.tool.high_is == "dark" else shades]
        values[~measured] = colours.GAP.red(), colours.GAP.green(), colours.GAP.blue()
    pixels = np.ascontiguousarray(values, np.uint8)
    picture = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB888)
    smooth = Qt.TransformationMode.SmoothTransformation
    pixmap = QPixmap.fromImage(picture.scaled(_THUMBNAIL, Qt.AspectRatioMode.IgnoreAspectRatio, smooth).copy())
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
