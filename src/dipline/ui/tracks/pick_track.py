"""The image tracks on which the interpreter works: those with the picks, and the bare ones."""

from typing import Self

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from dipline.plotting import colours
from dipline.plotting.tracks import highlights
from dipline.plotting.tracks.crushed import draw_crushed
from dipline.plotting.tracks.outcomes import MARGIN_PX
from dipline.plotting.tracks.strokes import draw_rails
from dipline.plotting.tracks.transform import TrackTransform
from dipline.ui.tracks import overlay
from dipline.ui.tracks.image_track import ImageTrack
from dipline.ui.tracks.select_tool import SelectTool
from dipline.ui.tracks.tools import MouseTool, RangeTool
from dipline.ui.tracks.wall_feature_tools import draw_session_features
from dipline.ui.view_model import WellViewModel

_BLIND_CAPTION = "Blind: pick by hand, then press F"


class _ToolTrack(ImageTrack):
    """An image on which the tool in hand works."""

    _tool: MouseTool
    _state_at_press: object = None

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        view_model.tool_moved.connect(self.redraw)

    @property
    def tool(self) -> MouseTool:
        """The columns share it, so a pick can be begun in one and ended in the next."""
        return self.first._tool

    def continue_from(self, first: Self, column_widget: QWidget) -> None:
        super().continue_from(first, column_widget)
        self.setFocusProxy(first.focusProxy() or first)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCursor(self.tool.cursor)

    def finish(self) -> None:
        self.tool.finish(self.transform)
        self.view_model.tool_moved.emit()

    def _hold(self, tool: MouseTool) -> None:
        self.first._tool = tool
        for track in self.in_each_column:
            track.setCursor(tool.cursor)
            track.update()

    def _defer_to(self, picks: "PickTrack") -> None:
        """Leave the keyboard, and the telling of what is under the pointer, to the chief track of picks."""
        self.setFocusProxy(picks)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.pointed.connect(picks.pointed)

    def _note_pointer(self, event: QMouseEvent) -> TrackTransform:
        """Tell the tool where the pointer is. Returns the transform of the column that it is in."""
        track, point = self.track_under(event)
        self.tool.note_pointer(track.transform, point)
        return track.transform

    def _state(self) -> object:
        """The interpretation and selection. If a key changes them during a drag, the drag is dropped."""
        session = self.view_model.session
        return session.interpretation, session.selected.tolist(), session.selected_feature

    def _drop_stale_drag(self) -> None:
        if self.tool.pressed is not None and self._state() != self._state_at_press:
            self.tool.let_go()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tool, transform = self.tool, self.transform
        self._note_pointer(event)
        adding = bool(event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier))
        if event.button() == Qt.MouseButton.RightButton:
            tool.right_click(transform, event.position(), event.globalPosition().toPoint())
        elif event.button() == Qt.MouseButton.LeftButton and tool.press(transform, event.position(), adding):
            tool.pressed = tool.pointer
            tool.dragging = False
            self._state_at_press = self._state()
        else:
            super().mousePressEvent(event)
        self.view_model.tool_moved.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The first click of the two has done its work; a second would double a point or a pick."""
        if not self.tool.draws:
            self.mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.finish()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._drop_stale_drag()
        self._note_pointer(event)
        if self.tool.pressed is not None or self.tool.draws:
            self.view_model.tool_moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._drop_stale_drag()
        tool = self.tool
        if event.button() == Qt.MouseButton.LeftButton and tool.pressed is not None:
            transform = self._note_pointer(event)
            try:
                tool.release(transform)
            finally:
                tool.let_go()
                self.view_model.tool_moved.emit()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        if self.tool.pressed is None:
            self.tool.pointer = None
            self.view_model.tool_moved.emit()


class PickTrack(_ToolTrack):
    """A layout may have several. All but the first are given that one as their `chief`, and use its tool."""

    tool_changed = Signal()
    margin_px = MARGIN_PX

    def __init__(self, view_model: WellViewModel, chief: "PickTrack | None" = None) -> None:
        super().__init__(view_model)
        self._tool = SelectTool(view_model)
        self._traces = overlay.TraceLayer(view_model, only_by_hand=False)
        self._blind_traces = overlay.TraceLayer(view_model, only_by_hand=True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        for signal in (view_model.changed, view_model.score.changed):
            signal.connect(self.redraw)
        if chief is not None:
            self._defer_to(chief)
            self._hold(chief.tool)
            chief.tool_changed.connect(self._follow_chief)
        self._chief = chief

    def _follow_chief(self) -> None:
        self._hold((self._chief or self).tool)

    def take_tool(self, kind: type[MouseTool]) -> None:
        """Taking the tool that is already in hand puts it down."""
        if type(self.tool) is kind:
            kind = SelectTool
        self._hold(kind(self.view_model))
        self.first.tool_changed.emit()

    def finish(self) -> None:
        """Enter in a text field only hands the keys back to the image."""
        if (self._chief or self.first).hasFocus():
            super().finish()
        self.setFocus()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        view_model, transform = self.view_model, self.transform
        painter.fillRect(QRectF(transform.width_px, 0, self.margin_px, self.height()), self.palette().base())
        if view_model.picks_hidden:
            return
        overlay.draw_outcomes(painter, view_model, transform)
        painter.setClipRect(0, 0, int(transform.width_px), self.height())
        has_room = painter.fontMetrics().horizontalAdvance(_BLIND_CAPTION + "MM") < transform.width_px
        for spans_m, colour, caption in (
            (view_model.session.placed.poor_m, colours.POOR, "Poor image"),
            (
                view_model.session.placed.unfinished_blind_m,
                colours.BLIND,
                _BLIND_CAPTION if has_room else "Blind: F ends it",
            ),
        ):
            for top_m, bottom_m in self.in_view(spans_m):
                box = self.band(top_m, bottom_m, 0, transform.width_px)
                highlights.draw_interval(painter, box, colour, caption, hatched=colour is colours.POOR)
        crushed_m = view_model.session.placed.crushed_m
        draw_crushed(painter, crushed_m, transform, transform.width_px, self.track_style, over_image=True)
        self.draw_selected_span(painter)
        draw_session_features(painter, view_model, transform)
        self._draw_picks(painter, transform)
        self._draw_current(painter, transform)
        self.tool.draw(painter, transform)

    def _draw_picks(self, painter: QPainter, transform: TrackTransform) -> None:
        """Draw the traces. Only hand-made ones cross a blind interval, where others would give away the dip."""
        whole, blind = painter.clipRegion(), overlay.blind_region(self.view_model.session, transform)
        for region, layer in ((whole - blind, self._traces), (blind, self._blind_traces)):
            if not region.isEmpty():
                painter.setClipRegion(region)
                layer.draw(painter, transform)
        painter.setClipRegion(whole)

    def _draw_current(self, painter: QPainter, transform: TrackTransform) -> None:
        view_model, session = self.view_model, self.view_model.session
        if (row := session.current_row) is not None and not self.tool.shows_walls:
            pick, preview = session.rows[row : row + 1], self.tool.preview(transform)
            colour = colours.REJECTED
            if session.standing[row]:
                colour = QColor(session.pick_class(pick.class_name[0]).colour)
            trace = session.traces[row] if preview is None else preview
            with overlay.kept_out_of_blind(painter, session, transform, not pick.unaided[0]):
                if view_model.display.tolerance_window:
                    highlights.draw_tolerance(painter, transform, pick, view_model.score.tolerance, between_rails=False)
                highlights.draw_highlight(painter, transform, pick, trace, colour)
        if view_model.spotlight is not None:
            with overlay.kept_out_of_blind(painter, session, transform, is_models=True):
                draw_rails(painter, transform, view_model.spotlight, (), colours.SPOTLIGHT)


class CleanTrack(_ToolTrack):
    """The bare rock. Features are easiest to see here, so new picks and wall features can be drawn here too.

    On another image than the one being picked, it may show the picks. They are not edited here.
    """

    def __init__(self, picks: PickTrack) -> None:
        super().__init__(picks.view_model)
        self._picks = picks
        self._defer_to(picks)
        self._follow()
        picks.tool_changed.connect(self._follow)

    def draw(self, painter: QPainter) -> None:
        view_model = self.view_model
        shows_picks = self.track_painter.with_picks and not view_model.picks_hidden
        if not shows_picks or len(view_model.session.placed.hidden_m):
            super().draw(painter)
        if shows_picks:
            with overlay.kept_out_of_blind(painter, view_model.session, self.transform, is_models=True):
                self.paint_afresh(painter, self.track_painter, self.transform)
        self.tool.draw(painter, self.transform)

    def _follow(self) -> None:
        self._hold(self._picks.tool if self._picks.tool.draws else RangeTool(self.view_model))
