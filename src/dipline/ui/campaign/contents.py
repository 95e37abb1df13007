"""What the window knows of a campaign's holes, read in the background."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from dipline.campaign.folder import Campaign
from dipline.campaign.holes import HoleSummary
from dipline.campaign.scores import CampaignScore, CampaignScorer
from dipline.campaign.shared import SharedSettings
from dipline.errors import DiplineError
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress
from dipline.ui.tasks import Task, Tasks


class CampaignContents(QObject):
    """The holes come first, since the list needs no more. The wells and the scores follow."""

    holes_read = Signal()
    wells_read = Signal()
    scores_read = Signal()

    def __init__(self, parent: QObject, campaign: Campaign, tasks: Tasks) -> None:
        super().__init__(parent)
        self.campaign, self._tasks = campaign, tasks
        self.holes: list[HoleSummary] = []
        self.wells: dict[Path, InterpretedWell] = {}
        self.score: CampaignScore | None = None
        self.shared = SharedSettings()
        self.problem = ""
        """Why the folder or its shared file cannot be read, or ""."""
        self._scorer = CampaignScorer(campaign)
        self._task: Task | None = None

    def refresh(self) -> None:
        """Read again whatever has changed on disk."""
        self.stop()
        self._start("" if self.holes else "Reading the holes", self._read_holes, self._take_holes)

    def stop(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def _start(self, title: str, job: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._task = self._tasks.start(title, job, done, self._fail)

    def _read_holes(self, progress: Progress) -> tuple[list[HoleSummary], SharedSettings | DiplineError]:
        holes = self.campaign.holes(progress)
        try:
            return holes, self.campaign.shared
        except DiplineError as error:
            return holes, error

    def _take_holes(self, found: tuple[list[HoleSummary], SharedSettings | DiplineError]) -> None:
        self.holes, shared = found
        self.shared = shared if isinstance(shared, SharedSettings) else SharedSettings()
        self.problem = "" if isinstance(shared, SharedSettings) else str(shared)
        self.holes_read.emit()
        self._start("", self._read_wells, self._take_wells)

    def _read_wells(self, progress: Progress) -> dict[Path, InterpretedWell]:
        # The list already names each project that cannot be read.
        return self.campaign.wells_by_path(progress=progress, on_problem=lambda _path, _error: None)

    def _take_wells(self, wells: dict[Path, InterpretedWell]) -> None:
        self.wells = wells
        self.wells_read.emit()
        if not self.problem:
            self._start("" if self.score else "Scoring", self._scorer.score_in_force, self._take_score)

    def _take_score(self, score: CampaignScore) -> None:
        self.score = score
        self.scores_read.emit()

    def _fail(self, error: DiplineError) -> None:
        self.problem = str(error)
        self.holes_read.emit()
