"""The manual, read from the files that ship with Dipline. It never leaves them."""

import re
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from dipline import resources
from dipline.ui.widgets import row

_PICTURE_WIDTH_PX = 760


def pages() -> dict[str, str]:
    """Each page's title by its file name, in the order of the manual's own list."""
    contents = (resources.MANUAL / "README.md").read_text(encoding="utf-8")
    return {name: title for title, name in re.findall(r"\[([^]]+)]\(([\w-]+\.md)\)", contents)}


def show_manual(parent: QWidget) -> "Manual":
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    return manual


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        picture, ratio = QImage(resources.MANUAL / QUrl(name).path()), self.devicePixelRatioF()
        width_px = round(min(picture.width(), _PICTURE_WIDTH_PX) * ratio)
        picture = picture.scaledToWidth(width_px, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Dipline manual")
        titles = pages() | {resources.MODEL_CARD.name: "The model card"}
        self._names = list(titles)
        self.contents = QListWidget()
        self.contents.addItems(list(titles.values()))
        self.contents.setSpacing(3)
        self.contents.setFixedWidth(self.contents.sizeHintForColumn(0) + 24)
        self.page = _Page(openLinks=False)
        self.page.document().setDocumentMargin(16)
        self.page.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        self.setLayout(row(self.contents, self.page, grow=1))
        self.resize(self.contents.width() + _PICTURE_WIDTH_PX + 90, 680)
        self.contents.setCurrentRow(0)

    def _show(self, index: int) -> None:
        name = self._names[index]
        path = resources.MODEL_CARD if name == resources.MODEL_CARD.name else resources.MANUAL / name
        self.page.setMarkdown(path.read_text(encoding="utf-8"))

    def _follow(self, link: QUrl) -> None:
        if link.fileName() in self._names:
            self.contents.setCurrentRow(self._names.index(link.fileName()))
        block = self.page.document().begin()
        while link.hasFragment() and block.isValid():
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == link.fragment():
                top_px = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top_px))
                return
            block = block.next()
