"""Running the model in the background, from the depths on screen outward."""

from collections import deque
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QObject, QTimer, Signal

from dipline.campaign.folder import campaign_of
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.picker import Device, PickedBlock
from dipline.picks import Picks
from dipline.plugins import Picker
from dipline.progress import Progress
from dipline.session.pickers import PLUGIN_CHOICE, ChosenPicker
from dipline.ui.settings import settings
from dipline.ui.tasks import Task
from dipline.ui.view_model import WellViewModel
from dipline.well.runs import new_run

# Each delivery rebuilds the table of proposals, so a long log gets them in larger lots.
_DELIVER_EVERY_MS = 150
_MS_PER_PREDICTION = 0.05


def chosen_picker() -> str:
    """The picker in use, as ChosenPicker takes it."""
    return str(settings().value("model", ""))


def chosen_model() -> Path | None:
    """The user's ONNX file, if one is in use."""
    choice = chosen_picker()
    return Path(choice) if choice and not choice.startswith(PLUGIN_CHOICE) else None


def chosen_device() -> Device:
    """The device that the user has chosen for ONNX models."""
    chosen = settings().value("device")
    return next((device for device in get_args(Device) if device == chosen), "auto")


def _campaign_model(project_path: Path) -> str:
    """The file of the model that the project's campaign names, or ""."""
    campaign = campaign_of(project_path)
    model = campaign.shared.model if campaign else None
    return str(model or "")


class ModelRun(QObject):
    changed = Signal()

    def __init__(self, view_model: WellViewModel) -> None:
        super().__init__(view_model)
        self._view_model = view_model
        self._task: Task | None = None
        self._blocks: deque[PickedBlock] = deque()
        self._begun = False
        self._earlier_notes: tuple[str, ...] = ()
        self.model: Picker | None = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._deliver_in_turn)

    @property
    def running(self) -> bool:
        return self._task is not None

    def start(self, device: Device | None = None, earlier_notes: tuple[str, ...] = ()) -> None:
        """Pick on `device`, or on the chosen one. `earlier_notes` are told with this run's own when it ends."""
        device = device or chosen_device()
        self._earlier_notes = earlier_notes
        view_model, image, choice = self._view_model, self._view_model.image_in("picks"), chosen_picker()
        if image is None:
            raise DiplineError("The model needs the image. Locate the log first.")
        view_model.session.document.check_log_is_read()
        self._log = image.log
        self._image = view_model.session.image
        self._begun = False
        blocks = self._blocks = deque()
        project_path = view_model.project_path

        def run(progress: Progress) -> bool:
            """Returns False if a GPU failed on the way."""
            chosen = ChosenPicker(_campaign_model(project_path) or choice, device)
            progress(0)
            self.model = chosen.picker
            for block in chosen.blocks(image.log, lambda: view_model.viewport.centre_m):
                if chosen.gpu_failed:
                    return False
                blocks.append(block)
                progress(block.share_done)
            return True

        self._task = view_model.tasks.start("Picking", run, self._finish, self._fail)
        self._timer.start(_DELIVER_EVERY_MS // 3)
        self.changed.emit()

    def stop(self) -> None:
        """Stop the run, and keep what has been picked so far."""
        if self._task is not None:
            self._task.cancel()
            self._deliver()

    @property
    def _has_image(self) -> bool:
        """Whether the image is still in the project, from which undo can take it."""
        return any(image.id == self._image.id for image in self._view_model.session.interpretation.images)

    def _deliver_in_turn(self) -> None:
        """Beginning a run and adding to it each rebuild the proposals, so the window answers in between."""
        if self._blocks and not self._begun and self._has_image:
            self._begin()
        else:
            self._deliver()

    def _begin(self) -> None:
        session, model = self._view_model.session, self.model
        assert model is not None
        project = session.document.project
        trained_m = model.trained_m(project.well_name, project.record.paths.keys(), self._log)
        session.begin_run(
            new_run(session.document.new_id(), self._image, model, model.threshold, trained_m), self._image
        )
        self._begun = True

    def _deliver(self) -> None:
        session = self._view_model.session
        if self._task is not None and not self._has_image:
            self._task.cancel()
        elif blocks := [self._blocks.popleft() for _ in range(len(self._blocks))]:
            if not self._begun:
                self._begin()
            spans_m = intervals.union([(block.top_m, block.bottom_m) for block in blocks])
            session.extend_run(spans_m, Picks.join([block.picks for block in blocks]))
            self._timer.start(round(_DELIVER_EVERY_MS + _MS_PER_PREDICTION * len(session.proposals.all_predictions)))
            self.changed.emit()
        if self._task is not None and self._task.cancelled:
            self._end("Picking stopped. The proposals so far are kept.")

    def _finish(self, is_whole: bool) -> None:
        if not is_whole and self.model is not None:
            self.start("cpu", tuple(self.model.notes))  # its proposals replace those of the GPU
            return
        self._deliver()
        proposals = self._view_model.session.proposals
        waiting = int((proposals.above_threshold & ~proposals.has_verdict).sum())
        advice = f"{waiting:,} proposals to review: A accepts, X rejects, E accepts the page, ? lists the keys."
        self._end(advice if waiting else "No new proposals. U visits likely misses, and O picks with one click.")

    def _fail(self, error: DiplineError) -> None:
        self._deliver()
        self._end("")
        self._view_model.tasks.failed.emit(str(error))

    def _end(self, message: str) -> None:
        self._timer.stop()
        self._task = None
        notes = self.model.notes if self.model else ()
        self._view_model.say(" ".join([*self._earlier_notes, *notes, message]))
        self.changed.emit()
