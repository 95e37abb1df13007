"""The title and scale above a track."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from dipline.plotting.tracks.painter import Heading, ScaleMark, TrackStyle

_CENTRED = Qt.AlignmentFlag.AlignCenter


def draw_heading(painter: QPainter, box: QRectF, heading: Heading, style: TrackStyle, suffix: str = "") -> None:
    """Draw the title in the upper half of the box, and the scale in the lower.

    A long title is shortened, but keeps its `suffix`. A label that would touch an earlier one is left out.
    """
    metrics = QFontMetricsF(painter.fontMetrics())
    line_px = box.height() / 2
    marks = list(heading.marks)
    for number, mark in enumerate(marks):
        if mark.short_label not in ("", mark.label) and _crowds_another(mark, marks, metrics, box.width()):
            marks[number] = ScaleMark(mark.x_px, mark.short_label)
            suffix = f" · {mark.label}{suffix}"
    room_px = box.width() - metrics.horizontalAdvance(suffix)
    title = metrics.elidedText(" ".join(heading.title.split()), Qt.TextElideMode.ElideMiddle, room_px)
    painter.setPen(QColor(style.colours.text))
    painter.drawText(QRectF(box.left(), box.top(), box.width(), line_px), _CENTRED, title + suffix)

    gap_px = style.tick_px + 1
    label_boxes: list[QRectF] = []
    for mark in marks:
        width_px = metrics.horizontalAdvance(mark.label) + gap_px
        left_px = min(max(mark.x_px - width_px / 2, 0), box.width() - width_px)
        label_box = QRectF(box.left() + left_px, box.center().y() - style.tick_px, width_px, line_px)
        if not any(label_box.intersects(other) for other in label_boxes):
            painter.setPen(QColor(style.colours.text if style.on_paper else style.colours.quiet))
            painter.drawText(label_box, _CENTRED, mark.label)
            label_boxes.append(label_box)
        x_px = box.left() + mark.x_px
        painter.setPen(QPen(QColor(style.colours.quiet), style.line_px))
        painter.drawLine(QLineF(x_px, box.bottom() - gap_px, x_px, box.bottom()))


def _crowds_another(mark: ScaleMark, marks: Sequence[ScaleMark], metrics: QFontMetricsF, track_px: float) -> bool:
    """Whether a label comes so near another mark that the two would read as one, as "Logged N E" does."""
    width_px = metrics.horizontalAdvance(mark.label)
    left_px = min(max(mark.x_px - width_px / 2, 0), track_px - width_px)
    clear_px = 1.5 * metrics.height()
    return any(left_px - clear_px < other.x_px < left_px + width_px + clear_px for other in marks if other is not mark)
