"""The image with its picks, on which the interpreter works."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter

from dipline.ui import theme
from dipline.ui.bench import Bench
from dipline.ui.tracks import overlay
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.tools import SelectTool, Tool
from dipline.ui.tracks.wall import Wall, draw_rails


class PickTrack(ImageTrack):
    tool_changed = Signal()
    margin_px = overlay.GUTTER_PX

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench, "picks")
        self.tool: Tool = SelectTool(bench)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for signal in (bench.changed, bench.score.changed):
            signal.connect(self.redraw)

    def take_tool(self, kind: type[Tool]) -> None:
        """Taking the tool that is already in hand puts it down."""
        self.tool = (SelectTool if type(self.tool) is kind else kind)(self.bench)
        self.setCursor(self.tool.cursor)
        self.tool_changed.emit()
        self.update()

    def finish(self) -> None:
        self.tool.finish(self.wall)
        self.update()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        bench, wall = self.bench, self.wall
        painter.fillRect(QRectF(wall.width_px, 0, self.margin_px, self.height()), self.palette().base())
        if bench.picks_hidden:
            return
        overlay.draw_outcomes(painter, bench, wall)
        painter.setClipRect(0, 0, int(wall.width_px), self.height())
        for spans_m, colour, caption in (
            (bench.session.work.poor_m, theme.POOR, "Poor image"),
            (bench.session.proposals.hidden_m, theme.BLIND, "Blind: pick by hand, then press F"),
        ):
            for top_m, bottom_m in self.in_view(spans_m):
                box = self.band(top_m, bottom_m, 0, wall.width_px)
                overlay.draw_interval(painter, box, colour, caption, hatched=colour is theme.POOR)
        self.draw_selected_span(painter)
        overlay.draw_marks(painter, bench, wall)
        overlay.draw_picks(painter, bench, wall)
        self._draw_current(painter, wall)
        self.tool.draw(painter, wall)

    def _draw_current(self, painter: QPainter, wall: Wall) -> None:
        bench, session = self.bench, self.bench.session
        if (row := session.current_row) is not None:
            pick, preview = session.rows[row : row + 1], self.tool.preview(wall)
            if bench.display.tolerance_window:
                overlay.draw_tolerance(painter, wall, pick, bench.score.tolerance)
            colour = QColor(session.pick_class(pick.class_name[0]).colour) if session.standing[row] else theme.REJECTED
            overlay.draw_highlight(painter, wall, pick, session.traces[row] if preview is None else preview, colour)
        if bench.spotlight is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_rails(painter, wall, bench.spotlight, (), theme.SPOTLIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tool, wall = self.tool, self.wall
        tool.note_pointer(wall, event.position())
        adding = bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))
        if event.button() == Qt.MouseButton.RightButton:
            tool.finish(wall)
        elif event.button() == Qt.MouseButton.LeftButton and tool.press(wall, event.position(), adding):
            tool.pressed, tool.dragging = tool.pointer, False
        else:
            super().mousePressEvent(event)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has done its work; a second would double a point or a pick."""
        if isinstance(self.tool, SelectTool):
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.finish()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.tool.note_pointer(self.wall, event.position())
        if self.tool.pressed is not None or not isinstance(self.tool, SelectTool):
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        tool = self.tool
        if event.button() == Qt.MouseButton.LeftButton and tool.pressed is not None:
            tool.note_pointer(self.wall, event.position())
            try:
                tool.release(self.wall)
            finally:
                tool.pressed, tool.dragging = None, False
                self.update()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        if self.tool.pressed is None:
            self.tool.pointer = None
            self.update()
