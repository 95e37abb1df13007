"""Passing settings between a campaign and its holes. No hole changes before the user has seen what differs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from dipline.campaign.differences import SHARED_PARTS, Difference, SharedPart, differences, shared_change
from dipline.campaign.folder import Campaign
from dipline.campaign.holes import HoleSummary
from dipline.campaign.saving import apply_shared
from dipline.campaign.shared import SharedSettings
from dipline.campaign.sharing import PART_TITLES, shareable_parts, with_parts_of
from dipline.errors import DiplineError
from dipline.picker import load_model
from dipline.progress import Progress
from dipline.project import read_project
from dipline.ui.campaign.shared_dialogs import DifferencesDialog, ask_parts_to_share
from dipline.ui.tasks import Tasks
from dipline.ui.well_view import WellView
from dipline.ui.widgets import accepted, warn
from dipline.well import Project
from dipline.wording import counted

_NOTICE = "campaign"
# The layout changes with every track that is dragged, so it is shared only when the user asks.
_WATCHED: tuple[SharedPart, ...] = ("classes", "attribute_lists", "sets", "header", "agreement")

HoleDifferences = dict[HoleSummary, list[Difference]]


class CampaignSharing(QObject):
    """`open_hole` gives the hole of this campaign that is on screen, if one is."""

    said = Signal(str)
    changed = Signal()
    """The campaign's file or one of its projects has been written."""

    def __init__(
        self, page: QWidget, campaign: Campaign, tasks: Tasks, open_hole: Callable[[], WellView | None]
    ) -> None:
        super().__init__(page)
        self._page, self._campaign, self._tasks, self._open_hole = page, campaign, tasks, open_hole
        self._watched: dict[SharedPart, object] = {}
        self._edited: set[SharedPart] = set()

    def follow(self, well_view: WellView) -> None:
        """Say in a hole that has just opened if it differs, and later if it gains what the others lack."""
        self._watched, self._edited = _watched_parts(well_view.session.document.project), set()
        well_view.view_model.changed.connect(lambda: self._on_edit(well_view))
        self._tell_of_differences(well_view)

    def share_from_hole(self) -> None:
        """Ask which of the open hole's settings to share, and then offer them to the other holes."""
        if (well_view := self._open_hole()) is None:
            raise DiplineError("Open one of the campaign's holes first. Its settings can then be shared.")
        project = well_view.session.document.project
        if not (offered := shareable_parts(self._campaign.shared, project)):
            self.said.emit("The campaign already shares all that this hole has.")
        elif parts := ask_parts_to_share(well_view, offered, self._edited or offered):
            self._edited -= set(parts)
            well_view.notice(_NOTICE, "")
            self.change(lambda shared: with_parts_of(shared, project, parts), lambda: self.compare(parts))

    def choose_model(self, model: Path | None) -> None:
        """Make this ONNX file the campaign's model, or with None the shipped one."""

        def with_model(shared: SharedSettings) -> SharedSettings:
            load_model(model, "cpu")
            return replace(shared, model=model)

        name = model.name if model else "the shipped model"
        self.change(with_model, lambda: self.said.emit(f"New runs in this campaign use {name}. Earlier runs stay."))

    def change(self, changed: Callable[[SharedSettings], SharedSettings], then: Callable[[], object]) -> None:
        """Rewrite the campaign's file from what it holds now."""

        def done(_: None) -> None:
            self.changed.emit()
            then()

        self._tasks.start("", lambda _: self._campaign.set_shared(changed(self._campaign.shared)), done)

    def compare(self, parts: Collection[SharedPart] = SHARED_PARTS, only: Path | None = None) -> None:
        """Show how the holes differ in these parts, and apply what is shared to those that the user ticks."""
        well_view = self._open_hole()
        on_screen = {well_view.view_model.project_path: well_view.session.document.project} if well_view else {}

        def find(progress: Progress) -> tuple[SharedSettings, HoleDifferences]:
            shared, found = self._campaign.shared, {}
            holes = [hole for hole in self._campaign.holes() if not hole.problem and only in (None, hole.path)]
            for done, hole in enumerate(holes):
                progress(done / len(holes))
                project = on_screen.get(hole.path) or read_project(hole.path)
                if own := list(shared_change(shared, project, parts).differences):
                    found[hole] = own
            return shared, found

        self._tasks.start("Comparing the holes", find, lambda found: self._offer(parts, *found))

    def _offer(self, parts: Collection[SharedPart], shared: SharedSettings, found: HoleDifferences) -> None:
        if not found:
            self.said.emit("No hole differs from what is shared.")
            return
        dialog = DifferencesDialog(self._page.window(), found)
        if accepted(dialog) and dialog.ticked:
            self._apply(shared, parts, dialog.ticked)

    def _apply(self, shared: SharedSettings, parts: Collection[SharedPart], paths: Sequence[Path]) -> None:
        well_view, closed = self._open_hole(), list(paths)
        if well_view is not None and well_view.view_model.project_path in paths:
            closed.remove(well_view.view_model.project_path)
            self._apply_on_screen(well_view, shared, parts)

        def apply_to_closed(progress: Progress) -> list[str]:
            problems = []
            for done, path in enumerate(closed):
                progress(done / len(closed))
                try:
                    apply_shared(path, shared, parts)
                except DiplineError as error:
                    problems.append(f"{path.stem} was not changed. {error}")
            return problems

        def done(problems: list[str]) -> None:
            self.changed.emit()
            self.said.emit(f"Applied the campaign's settings to {counted(len(paths) - len(problems), 'hole')}.")
            if problems:
                warn(self._page.window(), "\n".join(problems[:10]))

        self._tasks.start("Applying the settings", apply_to_closed, done)

    def _apply_on_screen(self, well_view: WellView, shared: SharedSettings, parts: Collection[SharedPart]) -> None:
        session = well_view.session
        change = shared_change(shared, session.document.project, parts)
        session.do(change.edit)
        if change.agreement is not None:
            session.agree(change.agreement)
        self._edited -= set(parts)
        well_view.notice(_NOTICE, "")

    def _tell_of_differences(self, well_view: WellView) -> None:
        project, path = well_view.session.document.project, well_view.view_model.project_path

        def tell(found: list[Difference]) -> None:
            texts = [each.text for each in found if each.applies and each.part in _WATCHED]
            if texts and well_view is self._open_hole():
                more = f" There {'is 1' if len(texts) == 2 else f'are {len(texts) - 1}'} more." if texts[1:] else ""
                text = f"This hole differs from the campaign. {texts[0]}{more}"
                self._notice(well_view, text, "Compare…", lambda: self.compare(only=path))

        # A fault in the campaign's file is told on the list of holes, and must not hold up this one.
        self._tasks.start("", lambda _: differences(self._campaign.shared, project), tell, lambda _: None)

    def _on_edit(self, well_view: WellView) -> None:
        project = well_view.session.document.project
        now = _watched_parts(project)
        edited = {part for part in _WATCHED if now[part] is not self._watched[part]}
        self._watched = now
        if not edited:
            return
        self._edited |= edited

        def tell(offered: list[SharedPart]) -> None:
            titles = [PART_TITLES[part] for part in offered if part in self._edited]
            if well_view is self._open_hole():
                text = f"The campaign lacks your change to this hole's {', '.join(titles)}." if titles else ""
                self._notice(well_view, text, "Share…", lambda: well_view.run_action("share"))

        self._tasks.start("", lambda _: shareable_parts(self._campaign.shared, project), tell, lambda _: None)

    def _notice(self, well_view: WellView, text: str, title: str, run: Callable[[], object]) -> None:
        well_view.notice(_NOTICE, text, **{title: run, "Close": lambda: well_view.notice(_NOTICE, "")})


def _watched_parts(project: Project) -> dict[SharedPart, object]:
    return {part: getattr(project.record if part == "agreement" else project.interpretation, part) for part in _WATCHED}
