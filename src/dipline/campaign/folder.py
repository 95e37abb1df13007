"""A campaign's folder, and what can be read from it. Reading changes no file in it."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from dipline.arguments import checked
from dipline.campaign.holes import Attention, HoleSummary
from dipline.campaign.import_state import with_imports
from dipline.campaign.shared import SharedSettings
from dipline.campaign.shared_file import SHARED_FILE, read_shared, write_shared
from dipline.campaign.summaries import summaries
from dipline.errors import DiplineError
from dipline.files import is_project
from dipline.picks.interpreted_well import InterpretedWell
from dipline.progress import Progress, no_progress
from dipline.project import read_project
from dipline.project.store import project_stamp
from dipline.well import PlacedProject


class Campaign:
    """The projects in one folder. Each property and method gives what the folder holds at that moment."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._wells: dict[tuple[Path, bool], tuple[str, InterpretedWell]] = {}

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def project_paths(self) -> list[Path]:
        """In order of name, with BH2 before BH10. Folders inside the campaign's are not searched."""
        return _projects_in(self.folder)

    @property
    def shared(self) -> SharedSettings:
        """What campaign.toml holds. A folder without that file shares nothing."""
        return read_shared(self.folder)

    def set_shared(self, shared: SharedSettings) -> None:
        """Write campaign.toml. No hole changes until `dipline.campaign.saving.apply_shared` is called on it."""
        write_shared(self.folder, shared)

    def holes(self, progress: Progress = no_progress) -> list[HoleSummary]:
        """A summary of each hole, including those that cannot be read. No image is loaded."""
        try:
            shared = self.shared
        except DiplineError:  # the holes can still be worked on, and `shared` tells what is wrong
            shared = SharedSettings()
        holes = _with_duplicates_marked(summaries(self.project_paths, shared, progress))
        return with_imports(self.folder, holes)

    def next_with_work(self, after: Path | None = None) -> HoleSummary | None:
        """The first hole with work left that follows the project `after`, going round the list, or None."""
        return next_with_work(self.holes(), after)

    def wells(self, include_proposed: bool = False, progress: Progress = no_progress) -> list[InterpretedWell]:
        """Each hole's finished work, and perhaps its undecided proposals. A project that cannot be read is an error."""
        return list(self.wells_by_path(include_proposed, progress).values())

    def wells_by_path(
        self,
        include_proposed: bool = False,
        progress: Progress = no_progress,
        on_problem: Callable[[Path, DiplineError], None] | None = None,
    ) -> dict[Path, InterpretedWell]:
        """`wells`, by the path of each project. Given `on_problem`, one that cannot be read goes to it instead.

        Holes of one name get their files' names as well, so that nothing takes them for one hole.
        """
        paths = self.project_paths
        wells = {}
        for done, path in enumerate(paths):
            progress(done / len(paths))
            try:
                wells[path] = self._well(path, include_proposed)
            except DiplineError as error:
                if on_problem is None:
                    raise
                on_problem(path, error)
        self._wells = {key: kept for key, kept in self._wells.items() if key[0] in wells}
        counts = Counter(well.name.casefold() for well in wells.values())
        for path, well in wells.items():
            if counts[well.name.casefold()] > 1:
                wells[path] = replace(well, header=replace(well.header, well=f"{well.name} ({path.name})"))
        return wells

    def _well(self, path: Path, include_proposed: bool) -> InterpretedWell:
        """A project is read again only once it has changed."""
        stamp = project_stamp(path)
        kept = self._wells.get((path, include_proposed))
        if kept is None or kept[0] != stamp:
            kept = stamp, PlacedProject(read_project(path)).interpreted_well(path.stem, include_proposed)
            self._wells[path, include_proposed] = kept
        return kept[1]

    def __repr__(self) -> str:
        return f"Campaign {self.name}, holes: {len(self.project_paths):,}"


@checked()
def open_campaign(folder: str | Path) -> Campaign:
    """The campaign in a folder, with its `project_paths`, `holes()`, `wells()` and what is `shared`.

    Reading it changes no file in the folder, which need not hold any project yet.

    >>> from dipline import resources
    >>> from dipline.cli import main
    >>> Path("campaign").mkdir()
    >>> main(["pick", str(resources.EXAMPLE_LOG), "--to", "1501m", "-o", "campaign/BH1.dipline"])
    0
    >>> [(hole.picks, hole.has_work) for hole in open_campaign("campaign").holes()]
    [(0, True)]
    """
    if not os.path.isdir(folder):  # noqa: PTH112
        raise DiplineError(f"Cannot open the campaign {folder}: there is no such folder.")
    return Campaign(Path(folder))


def is_campaign(path: Path) -> bool:
    """Whether this is a folder that holds campaign.toml or a project."""
    return os.path.isdir(path) and (os.path.isfile(path / SHARED_FILE) or bool(_projects_in(path)))  # noqa: PTH112, PTH113


def campaign_of(project_path: Path) -> Campaign | None:
    """The campaign whose campaign.toml lies beside a project, or None."""
    return Campaign(project_path.parent) if os.path.isfile(project_path.with_name(SHARED_FILE)) else None  # noqa: PTH113


def next_with_work(holes: Sequence[HoleSummary], after: Path | None = None) -> HoleSummary | None:
    """The first hole with work left that follows the project `after`, going round the list. It is never that one."""
    paths = [hole.path for hole in holes]
    if after is not None and after.resolve() in paths:
        place = paths.index(after.resolve())
        holes = [*holes[place + 1 :], *holes[:place]]
    return next((hole for hole in holes if hole.has_work), None)


def natural_order(name: str) -> list[str | int]:
    """A key that sorts BH2 before BH10."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _with_duplicates_marked(holes: Sequence[HoleSummary]) -> list[HoleSummary]:
    files_by_name = defaultdict(list)
    for hole in holes:
        files_by_name[hole.name.casefold()].append(hole.path.name)
    marked = []
    for hole in holes:
        if len(files := files_by_name[hole.name.casefold()]) > 1:
            other = files[1] if files[0] == hole.path.name else files[0]
            hole = hole.needing(Attention("duplicate name", f"{other} is of a hole called {hole.name} too."))
        marked.append(hole)
    return marked


def _projects_in(folder: Path) -> list[Path]:
    try:
        paths = [path for path in folder.iterdir() if is_project(path) and not path.name.startswith(".")]
    except OSError as error:
        raise DiplineError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    return sorted(paths, key=lambda path: (natural_order(path.stem), path.name))
