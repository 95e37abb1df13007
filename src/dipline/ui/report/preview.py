"""A report's pages on screen. Only what is in view is painted, a tile at a time, and never on the UI thread."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from dipline.plotting.colours import PAPER, POOR
from dipline.plotting.report.page import Page
from dipline.ui.tasks import Task, Tasks

_GAP_PX = 10
_TILE_ROWS = 1200
_MOST_TILES = 8


class _Tile(NamedTuple):
    """`zoom` is the device's pixels to each of the page's dots."""

    page: Page
    first_row: int
    zoom: float

    @property
    def rows(self) -> int:
        return min(_TILE_ROWS, math.ceil(self.page.height_px * self.zoom) - self.first_row)

    def picture(self) -> QImage:
        return self.page.picture(self.zoom, self.first_row, self.rows)


class ReportPreview(QAbstractScrollArea):
    """The pages one below another, as wide as the widget."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self.pages: Sequence[Page] = ()
        self._tops_px = [_GAP_PX]
        self._pictures: dict[_Tile, QImage] = {}
        self._task: Task | None = None
        self.setMinimumSize(420, 320)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(40)

    @property
    def is_painted(self) -> bool:
        """Whether all that is in view has been painted."""
        return all(tile in self._pictures for tile, _ in self._tiles_in_view())

    def show_pages(self, pages: Sequence[Page]) -> None:
        """Show other pages, from the same place. With none, all work stops."""
        if self._task is not None:
            self._task.cancel()
        self.pages, self._task = pages, None
        self._pictures.clear()
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), POOR)
            for tile, box in self._tiles_in_view():
                if tile in self._pictures:
                    painter.drawImage(box, self._pictures[tile])
                else:
                    painter.fillRect(box, QColor(PAPER.background))
        self._paint_next_tile()

    def _zoom(self, page: Page) -> float:
        return (self.viewport().width() - 2 * _GAP_PX) / page.width_px

    def _lay_out(self) -> None:
        heights_px = (math.ceil(page.height_px * self._zoom(page)) + _GAP_PX for page in self.pages)
        self._tops_px = list(accumulate(heights_px, initial=_GAP_PX))
        self.verticalScrollBar().setRange(0, max(self._tops_px[-1] - self.viewport().height(), 0))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        self.viewport().update()

    def _tiles_in_view(self) -> Iterator[tuple[_Tile, QRectF]]:
        """Each with its place in the viewport."""
        scrolled_px, ratio = self.verticalScrollBar().value(), self.devicePixelRatioF()
        first = max(bisect_right(self._tops_px, scrolled_px) - 1, 0)
        stop = bisect_right(self._tops_px, scrolled_px + self.viewport().height())
        for page, top_px in zip(self.pages[first:stop], self._tops_px[first:stop], strict=False):
            zoom = self._zoom(page) * ratio
            for first_row in range(0, math.ceil(page.height_px * zoom), _TILE_ROWS):
                tile = _Tile(page, first_row, zoom)
                y_px = top_px - scrolled_px + first_row / ratio
                box = QRectF(_GAP_PX, y_px, round(page.width_px * zoom) / ratio, tile.rows / ratio)
                if box.bottom() > 0 and box.top() < self.viewport().height():
                    yield tile, box

    def _paint_next_tile(self) -> None:
        tile = next((tile for tile, _ in self._tiles_in_view() if tile not in self._pictures), None)
        if tile is None or self._task is not None:
            return

        def keep(picture: QImage) -> None:
            self._task = None
            self._pictures[tile] = picture
            in_view = {each for each, _ in self._tiles_in_view()}
            for oldest in [each for each in self._pictures if each not in in_view][:-_MOST_TILES]:
                del self._pictures[oldest]
            self.viewport().update()

        self._task = self._tasks.start("", lambda _: tile.picture(), keep)
