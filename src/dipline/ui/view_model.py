"""One open project as the window holds it: the session, its images, the view and the score. No widgets."""

import math
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, QTimer, Signal

from dipline.evaluation.comparison import Comparison
from dipline.geometry.arrays import Bools, Floats
from dipline.image_log.render import DisplayStyle
from dipline.layout import LogTemplate, edits
from dipline.picks import Status
from dipline.picks.status import is_standing
from dipline.plotting.display import Display, ShownImage, Slot
from dipline.plotting.shown_layout import ShownLayout, review_template
from dipline.plotting.snapshot import WellSnapshot
from dipline.plotting.tracks.image import ImagePainter
from dipline.plotting.tracks.image_names import image_name
from dipline.plotting.tracks.kinds import spec_of
from dipline.plotting.tracks.tadpoles import TadpolePainter
from dipline.scoring import Tolerance
from dipline.session.disagreements import DisagreementPlace
from dipline.session.review import Review
from dipline.session.session import Change, Session
from dipline.ui.live_score import ScoreKeeper
from dipline.ui.tasks import Tasks
from dipline.ui.viewport import Viewport
from dipline.units import format_length

_REMEMBER_AFTER_MS = 2000


class WellViewModel(QObject):
    changed = Signal(Change)
    display_changed = Signal()
    saving_changed = Signal()
    tool_moved = Signal()
    menu_wanted = Signal(QPoint)
    message = Signal(str)

    def __init__(self, session: Session, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.tasks = session, tasks
        self.review = Review(session)
        self._viewport_image_id = session.image.id
        self.viewport = Viewport(session.geometry, self)
        self.score = ScoreKeeper(session, tasks, self)
        self.display = Display(session.image.id)
        self._images: dict[int, ShownImage] = {}
        self.revision = 0
        """It counts the changes to whatever a track may paint."""
        self.setup_revision = 0
        """It counts those that are not of picks or proposals alone."""
        self._snapshot: WellSnapshot | None = None
        self.picks_hidden = False
        self.spotlight: Floats | None = None
        """The trace of the disagreement being looked at, which may not be one of our own picks."""
        self.last_disagreement = DisagreementPlace(-math.inf)
        self._restore(session.document.record.view)
        self.layout = ShownLayout.of_well(self.snapshot())
        if session.interpretation.layout is None and self.layout.template != review_template(self.snapshot()):
            session.keep_layout(self.layout.template)  # it comes from a stored view, which is about to be replaced
        session.listeners.append(self._on_change)
        session.document.autosave.on_change = lambda: tasks.on_ui_thread(self.saving_changed.emit)
        self.viewport.changed.connect(tasks.give_way)
        self._remember = QTimer(self, singleShot=True, interval=_REMEMBER_AFTER_MS)
        self._remember.timeout.connect(self.remember_view)
        for signal in (self.viewport.changed, self.display_changed, self.score.changed):
            signal.connect(self._remember.start)

    @property
    def images(self) -> dict[int, ShownImage]:
        """By id. One whose file cannot be found is absent."""
        return self._images

    @images.setter
    def images(self, images: dict[int, ShownImage]) -> None:
        self._images = images
        self.revision += 1
        self.setup_revision += 1
        self._follow_layout()

    @property
    def project_path(self) -> Path:
        return self.session.document.path

    @property
    def has_saved_view(self) -> bool:
        return "top_m" in self.session.document.record.view

    @property
    def drawn(self) -> Bools:
        """Which of the session's rows are drawn on the image."""
        status = self.session.rows.status
        return status != Status.THINNED if self.display.rejected else is_standing(status)

    @property
    def working_span_m(self) -> tuple[float, float]:
        """The selected depth range, or else what is in view, within the log."""
        geometry = self.session.geometry
        top_m, bottom_m = self.session.selected_span_m or (self.viewport.top_m, self.viewport.bottom_m)
        return max(top_m, geometry.top_m - geometry.step_m / 2), min(bottom_m, geometry.bottom_m + geometry.step_m / 2)

    @property
    def reference_table_id(self) -> int | None:
        reference = self.session.reference_in_use
        return None if reference is None else reference.table_id

    def snapshot(self) -> WellSnapshot:
        """The well as it stands, to draw from. It is the same one until something changes, as it caches its work."""
        if self._snapshot is None or not self._snapshot.is_of(self.session, self.images):
            self._snapshot = WellSnapshot.of_session(self.session, self.images)
        return self._snapshot

    def image_in(self, slot: Slot) -> ShownImage | None:
        """The image that a track shows. The picks' track always shows the one being worked on."""
        image = self.session.image if slot == "picks" else self.layout.image_painter(slot).image_of(self.snapshot())
        return self.images.get(image.id)

    @property
    def image_style(self) -> DisplayStyle:
        """That of the track on which picks are edited."""
        return self.layout.image_painter("picks").image_style

    def show_image(self, slot: Slot, image_id: int) -> None:
        """Pick on an image from now on, or show it in the clean track. An image that has a track already keeps it."""
        layout, well = self.layout, self.snapshot()
        shown_ids = [each.image_of(well).id for each in layout.of_class(ImagePainter).values() if not each.lacks(well)]
        if slot == "picks":
            if image_id != well.image.id:
                following = [number for number, each in layout.of_class(ImagePainter).items() if not each.image]
                self.change_tracks(following, contrast=None)  # it was set for another image
            self.session.work_on(image_id)
            self.change_display(image_id=image_id)
        elif image_id not in shown_ids and layout.clean_number is not None:
            self.change_tracks([layout.clean_number], image=image_name(well, image_id), contrast=None)
        elif image_id not in shown_ids:
            spec = spec_of(ImagePainter(image_name(well, image_id)))
            self.session.keep_layout(edits.with_track_added(layout.template, spec, layout.picks_number))

    def edit_layout(self, label: str, template: LogTemplate) -> None:
        """Change the layout, as a step that can be undone."""
        if template != ShownLayout.of_well(self.snapshot()).template:
            ShownLayout.of(template, self.snapshot())  # raises if it cannot be shown
            self.session.do(self.session.interpretation.changing(label, layout=template))
        else:
            self.preview_layout(None)

    def preview_layout(self, template: LogTemplate | None) -> None:
        """Show a layout without saving it, or with None the project's own again."""
        well = self.snapshot()
        self._show_layout(ShownLayout.of_well(well) if template is None else ShownLayout.of(template, well))

    def change_tracks(self, numbers: Iterable[int], **settings: Any) -> None:
        """Change how some tracks look. It is saved but is no step to undo, so that looking never costs a redo."""
        if (template := self.layout.with_settings(numbers, **settings)) != self.layout.template:
            self.session.keep_layout(template)

    def change_style(self, **settings: Any) -> None:
        """Change how the image is drawn in the track on which picks are edited."""
        self.change_tracks([self.layout.picks_number], **settings)

    def change_every_style(self, **settings: Any) -> None:
        self.change_tracks(self.layout.of_class(ImagePainter), **settings)

    @property
    def removes_dip(self) -> bool:
        """Whether the structure panel takes out structural dip. A lone tadpole track does as it does."""
        tadpoles = list(self.layout.of_class(TadpolePainter).values())
        return tadpoles[0].remove_dip if len(tadpoles) == 1 else self.display.remove_dip

    def set_removing_dip(self, removing: bool) -> None:
        if len(tadpoles := self.layout.of_class(TadpolePainter)) == 1:
            self.change_tracks(tadpoles, remove_dip=removing)
        else:
            self.change_display(remove_dip=removing)

    def say(self, text: str) -> None:
        """Show a message in the status bar."""
        self.message.emit(text)

    def change_display(self, **values: Any) -> None:
        self.display = replace(self.display, **values)
        self.display_changed.emit()

    def hide_picks(self, hidden: bool) -> None:
        if hidden != self.picks_hidden:
            self.picks_hidden = hidden
            self.display_changed.emit()

    def centre_selection(self) -> None:
        """Bring the nearest selected pick into view: to the centre, unless the log is wrapped."""
        if len(self.session.selected):
            depths_m = self.session.selection.depth_m
            self.viewport.follow(float(depths_m[np.abs(depths_m - self.viewport.centre_m).argmin()]))

    def depth_text(self, depth_m: float, decimals: int = 3) -> str:
        return format_length(depth_m, self.session.geometry.depth_unit, decimals)

    def depth_number(self, depth_m: float, decimals: int = 3) -> str:
        """A depth in the log's unit, without the unit's name."""
        number, _unit = self.depth_text(depth_m, decimals).split()
        return number

    def span_text(self, top_m: float, bottom_m: float) -> str:
        return f"{self.depth_number(top_m, 2)} to {self.depth_text(bottom_m, 2)}"

    def remember_view(self) -> None:
        """Save the view in the project. These keys are part of the file format."""
        session = self.session
        view = {
            "display": vars(self.display) | {"image_id": session.image.id},
            "top_m": self.viewport.top_m,
            "m_per_px": self.viewport.m_per_px,
            "order": self.review.order,
            "shown_from": session.shown_from,
            "current": session.selected[:1].tolist(),
            "comparison": self.score.comparison.name,
            "dials": vars(self.score.dials),
            "reference": self.reference_table_id,
        }
        if view != session.document.record.view:
            session.document.set_record(view=view)

    def close(self) -> None:
        self._remember.stop()
        self.session.listeners.clear()
        self.session.document.autosave.on_change = lambda: None
        self.score.close()
        self.session.document.close()

    def _restore(self, view: Any) -> None:
        if "top_m" not in view:
            return
        self.display = Display.from_plain(view["display"])
        self.session.work_on(self.display.image_id)
        self._follow_frame()
        self.viewport.top_m, self.viewport.m_per_px = view["top_m"], view["m_per_px"]
        self.review.order = view["order"]
        self.score.comparison = Comparison[view["comparison"]]
        self.score.dials = Tolerance(**view["dials"])
        self.session.use_reference(view["reference"])
        self.session.show_from(view["shown_from"])
        self.session.select(view["current"])

    def _on_change(self, change: Change) -> None:
        self.tasks.give_way()
        if change is Change.LAYOUT:
            self._follow_layout()
            return
        self.spotlight = None
        self._follow_frame()
        if change is not Change.SELECTION:
            self.revision += 1
        if Change.SETUP in change:
            self.setup_revision += 1
            self._follow_layout()
        if Change.PICKS in change:
            self.score.refresh()
        self.changed.emit(change)

    def _follow_layout(self) -> None:
        self._show_layout(ShownLayout.of_well(self.snapshot()))

    def _show_layout(self, layout: ShownLayout) -> None:
        self.layout = layout.reusing(self.layout)
        self.display_changed.emit()

    def _follow_frame(self) -> None:
        """Keep the same rock on screen: the same depths of another image, or the same rows of a corrected one."""
        viewport, image = self.viewport, self.session.image
        old, new, top_m = viewport.geometry, image.frame, viewport.top_m
        if new is old:
            return
        if image.id == self._viewport_image_id:
            viewport.m_per_px *= new.step_m / old.step_m
            top_m = new.same_rows_m(top_m, old)
        viewport.geometry, self._viewport_image_id = new, image.id
        viewport.jump_to(top_m)
