"""The title and scale above a track."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QLinearGradient, QPainter, QPen

from dipline.plotting.tracks.painter import Heading, HeadingScale, ScaleMark, TrackStyle
from dipline.plotting.tracks.text_lines import condensed

_CENTRED = Qt.AlignmentFlag.AlignCenter


def line_height_px(metrics: QFontMetricsF) -> float:
    """The height that one line of a heading needs."""
    return 1.25 * metrics.height()


def draw_heading(painter: QPainter, box: QRectF, heading: Heading, style: TrackStyle, suffix: str = "") -> None:
    """Draw the title at the top of the box, the marks at its foot, and the scales just above the marks.

    A long title is shortened, but keeps its `suffix`. A label that would touch an earlier one is left out.
    """
    metrics = QFontMetricsF(painter.fontMetrics())
    line_px = min(box.height() / heading.line_count, line_height_px(metrics))
    marks = list(heading.marks)
    for number, mark in enumerate(marks):
        if mark.short_label not in ("", mark.label) and _crowds_another(mark, marks, metrics, box.width()):
            marks[number] = ScaleMark(mark.x_px, mark.short_label)
            suffix = f" · {mark.label}{suffix}"
    font, title = painter.font(), " ".join(heading.title.split())
    painter.setFont(condensed(font, box.width() - 2, title + suffix))
    room_px = box.width() - painter.fontMetrics().horizontalAdvance(suffix)
    title = QFontMetricsF(painter.fontMetrics()).elidedText(title, Qt.TextElideMode.ElideMiddle, room_px)
    painter.setPen(QColor(style.colours.text))
    if heading.title or not heading.scales:
        painter.drawText(QRectF(box.left(), box.top(), box.width(), line_px), _CENTRED, title + suffix)
    painter.setFont(font)

    top_px = box.bottom() - line_px * len(heading.scales) - (line_px + style.tick_px if marks else 0)
    for number, scale in enumerate(heading.scales):
        _draw_scale(painter, QRectF(box.left(), top_px + number * line_px, box.width(), line_px), scale, style)

    gap_px = style.tick_px + 1
    margin_px = _inset_px(style) - style.tick_px / 2
    label_boxes: list[QRectF] = []
    for mark in marks:
        width_px = metrics.horizontalAdvance(mark.label) + gap_px
        left_px = min(max(mark.x_px - width_px / 2, margin_px), box.width() - width_px - margin_px)
        label_box = QRectF(box.left() + left_px, box.bottom() - line_px - style.tick_px, width_px, line_px)
        if not any(label_box.intersects(other) for other in label_boxes):
            painter.setPen(QColor(style.colours.text if style.on_paper else style.colours.quiet))
            painter.drawText(label_box, _CENTRED, mark.label)
            label_boxes.append(label_box)
        if style.on_paper and not 0 < mark.x_px < box.width() - 1:
            continue  # the track's frame is its tick
        x_px = box.left() + mark.x_px
        painter.setPen(QPen(QColor(style.colours.quiet), style.line_px))
        painter.drawLine(QLineF(x_px, box.bottom() - gap_px, x_px, box.bottom()))


def _inset_px(style: TrackStyle) -> float:
    """How far a scale's end values keep from the track's edges, or they would run into the next track's."""
    return 0.9 * style.tick_px if style.on_paper else style.tick_px / 2


def _draw_scale(painter: QPainter, box: QRectF, scale: HeadingScale, style: TrackStyle) -> None:
    """Write the two values at the edges and the label between them, over the scale's line or colour bar."""
    box, font = box.adjusted(_inset_px(style), 0, -_inset_px(style), 0), painter.font()
    painter.setFont(condensed(font, box.width(), f"{scale.left} {scale.label} {scale.right}".strip()))
    metrics = QFontMetricsF(painter.fontMetrics())
    text_box = QRectF(box)
    if scale.ramp or scale.colour is not None:
        text_box.setHeight(0.76 * box.height())
    if scale.ramp:
        gradient = QLinearGradient(box.topLeft(), box.topRight())
        gradient.setStops([(place / max(len(scale.ramp) - 1, 1), each) for place, each in enumerate(scale.ramp)])
        painter.fillRect(QRectF(text_box.bottomLeft(), box.bottomRight()), gradient)
    elif scale.colour is not None:
        y_px = box.top() + 0.86 * box.height()
        painter.setPen(QPen(scale.colour, max(1.5 * style.line_px, 1.5), scale.line, Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(box.left(), y_px, box.right(), y_px))
    painter.setPen(QColor(style.colours.text))
    level = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    painter.drawText(text_box, level | Qt.AlignmentFlag.AlignLeft, scale.left)
    painter.drawText(text_box, level | Qt.AlignmentFlag.AlignRight, scale.right)
    left_px, right_px = (metrics.horizontalAdvance(f"{text} ") if text else 0 for text in (scale.left, scale.right))
    between = text_box.adjusted(left_px, 0, -right_px, 0)
    label = metrics.elidedText(" ".join(scale.label.split()), Qt.TextElideMode.ElideRight, between.width())
    painter.drawText(between, level | Qt.AlignmentFlag.AlignHCenter, label)
    painter.setFont(font)


def _crowds_another(mark: ScaleMark, marks: Sequence[ScaleMark], metrics: QFontMetricsF, track_px: float) -> bool:
    """Whether a label comes so near another mark that the two would read as one, as "Logged N E" does."""
    width_px = metrics.horizontalAdvance(mark.label)
    left_px = min(max(mark.x_px - width_px / 2, 0), track_px - width_px)
    clear_px = 1.5 * metrics.height()
    return any(left_px - clear_px < other.x_px < left_px + width_px + clear_px for other in marks if other is not mark)
