"""The title block of a report's first sheet, and the compact one that heads each of the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QByteArray, QLineF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from dipline.plotting.colours import PAPER
from dipline.plotting.report.flow import GAP_PX, Flow
from dipline.plotting.report.page import Page
from dipline.plotting.report.paper import MM
from dipline.plotting.report.rows import CellFormat, RowFormat
from dipline.plotting.report.text import (
    FINE,
    HEADING,
    RIGHT,
    SMALL,
    STRONG,
    SUBHEADING,
    TITLE,
    TextStyle,
    draw_label,
    one_line,
)
from dipline.plotting.wrapping import wrapped

_TOP_PX, _STRIP_PX = 9 * MM, 7 * MM
CONTENT_TOP_PX = _TOP_PX + _STRIP_PX + GAP_PX
"""Where a sheet's content begins, below the compact title block."""
_BANNER_PX = 17 * MM
_LOGO_BOX = QSizeF(42 * MM, 13 * MM)
_MOST_LOGO_PX = 800
_FIELD_NAME = TextStyle(6.5, colour=PAPER.quiet)
_FIELD_NAME_PX = 18 * MM
_LEAST_FIELD_PX = 60 * MM
_INSET_PX = 1.2 * MM

Field = tuple[str, str]
"""A name and its value."""


@dataclass(frozen=True)
class TitleBlock:
    """`subject` stands under the title, and `owner` beside it on later sheets. `scale` may be "".

    `fields` are set in a grid, and each of `lines` right across. Those with no value are left out.
    """

    title: str
    subject: str
    owner: str
    scale: str
    fields: Sequence[Field]
    lines: Sequence[Field]
    logo_png: str = ""

    def write(self, flow: Flow, in_full: bool) -> None:
        """Begin the flow with the block, or with just its lines."""
        if in_full:
            flow.drawing(_TOP_PX + _BANNER_PX - CONTENT_TOP_PX, _draw_nothing)  # the banner comes with the sheet count
            _write_fields(flow, self.fields, int(flow.width_px // _LEAST_FIELD_PX))
        _write_fields(flow, self.lines, 1)
        flow.space(GAP_PX)

    def add_to_sheets(self, pages: Sequence[Page], in_full: bool, depths_by_page: Mapping[int, str]) -> None:
        """Head each of the finished pages. `depths_by_page` gives those of the log, by a page's place."""
        for place, page in enumerate(pages):
            sheet = f"Sheet {place + 1} of {len(pages)}"
            if in_full and not place:
                page.add(_TOP_PX, _BANNER_PX, partial(self._draw_banner, sheet))
            else:
                log = f"{depths_by_page[place]} · {self.scale} · " if place in depths_by_page else ""
                page.add(_TOP_PX, _STRIP_PX, partial(self._draw_strip, log + sheet))

    def _draw_banner(self, sheet: str, painter: QPainter, box: QRectF) -> None:
        _draw_frame(painter, box)
        inside = box.adjusted(2 * MM, 2 * MM, -2 * MM, -2 * MM)
        if logo_px := _draw_logo(painter, inside, self.logo_png):
            inside.setLeft(inside.left() + logo_px + 2 * MM)
            painter.drawLine(QLineF(inside.left(), box.top(), inside.left(), box.bottom()))
            inside.setLeft(inside.left() + 3 * MM)
        upper = QRectF(inside.left(), inside.top(), inside.width(), 8.5 * MM)
        lower = QRectF(upper.bottomLeft(), inside.bottomRight())
        sheet_px = STRONG.metrics().horizontalAdvance(sheet) + 4 * MM
        title_box = upper.adjusted(0, 0, -sheet_px, 0)
        _draw_title(painter, title_box, self.title)
        draw_label(painter, upper, sheet, STRONG, RIGHT)
        draw_label(
            painter, lower.adjusted(0, 0, -SMALL.metrics().horizontalAdvance(self.scale), 0), self.subject, SMALL
        )
        draw_label(painter, lower, self.scale, SMALL, RIGHT)

    def _draw_strip(self, sheet: str, painter: QPainter, box: QRectF) -> None:
        _draw_frame(painter, box)
        inside = box.adjusted(2 * MM, 0, -2 * MM, 0)
        left = inside.adjusted(0, 0, -FINE.metrics().horizontalAdvance(sheet) - 4 * MM, 0)
        draw_label(painter, left, self.title, SUBHEADING)
        left.setLeft(left.left() + SUBHEADING.metrics().horizontalAdvance(one_line(self.title)) + 4 * MM)
        if left.width() > 15 * MM:
            draw_label(painter, left, self.owner, FINE)
        draw_label(painter, inside, sheet, FINE, RIGHT)


def _write_fields(flow: Flow, fields: Sequence[Field], across: int) -> None:
    texts = [text for field in fields if field[1].strip() for text in field]
    texts += [""] * (-len(texts) % (2 * across))
    pair = [CellFormat(_FIELD_NAME_PX, _FIELD_NAME), CellFormat(flow.width_px / across - _FIELD_NAME_PX, FINE)]
    row_format = RowFormat(pair * across, 0.7 * MM, _INSET_PX, PAPER.quiet, cells_to_a_box=2)
    flow.rows(row_format, [texts[first : first + 2 * across] for first in range(0, len(texts), 2 * across)])


def _draw_title(painter: QPainter, box: QRectF, title: str) -> None:
    """Write it as large as fits on one line, or else small on two."""
    for style in (TITLE, TextStyle(15, bold=True), HEADING, SUBHEADING):
        if style.metrics().horizontalAdvance(one_line(title)) <= box.width():
            draw_label(painter, box, title, style)
            return
    first, *rest = wrapped(one_line(title), STRONG.font(), box.width())
    half = box.adjusted(0, 0, 0, -box.height() / 2)
    draw_label(painter, half, first, STRONG)
    draw_label(painter, half.translated(0, half.height()), " ".join(rest), STRONG)


def _draw_nothing(painter: QPainter, box: QRectF) -> None:
    pass


def _draw_frame(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QPen(QColor(PAPER.quiet), 0.8))
    painter.drawRect(box)


def _draw_logo(painter: QPainter, box: QRectF, logo_png: str) -> float:
    """Draw the logo at the left of a box, in its own proportions. Returns its width, which is 0 if there is none."""
    logo = QImage.fromData(QByteArray.fromBase64(logo_png.encode("ascii", "ignore")), "PNG")  # type: ignore[arg-type]
    if logo.isNull():
        return 0
    keep_shape = Qt.AspectRatioMode.KeepAspectRatio
    size = QSizeF(logo.size()).scaled(_LOGO_BOX, keep_shape)
    if max(logo.width(), logo.height()) > _MOST_LOGO_PX:
        logo = logo.scaled(_MOST_LOGO_PX, _MOST_LOGO_PX, keep_shape, Qt.TransformationMode.SmoothTransformation)
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    painter.drawImage(QRectF(box.left(), box.center().y() - size.height() / 2, size.width(), size.height()), logo)
    return size.width()
