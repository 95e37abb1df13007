"""Putting a new project in the campaign's folder. One that anybody has worked on is never replaced."""

import os
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from dipline.campaign.folder import Campaign
from dipline.campaign.import_record import MadeProject, read_import_record, updating
from dipline.campaign.importing.logs import BuiltProject
from dipline.campaign.importing.names import file_stem_for
from dipline.errors import DiplineError
from dipline.files import PROJECT_SUFFIX
from dipline.formats.tables.hole_names import name_key
from dipline.image_log import LogOptions
from dipline.project import ProjectFile, create_project, read_project
from dipline.project.records import PARTS
from dipline.project.store import summarise_project
from dipline.well import Project
from dipline.well_header import WellHeader


@dataclass(frozen=True)
class PlacedHole:
    """Where a hole's project is. `left_out` are the routes of its logs that the project there does not hold."""

    path: Path
    is_new: bool
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Present:
    """A project in the folder. `made` is None unless an import made it."""

    name_key: str
    fingerprints: set[str]
    made: MadeProject | None


def is_untouched(project: Project) -> bool:
    """Whether a project holds nothing but its logs and a model's runs. It must have been read with its history."""
    record, interpretation = project.record, project.interpretation
    has_work = project.history or len(interpretation.picks) or project.tables or project.finished_blind
    return not (has_work or record.blind or record.seen or record.scores_seen)


class ProjectPlaces:
    """The projects in a folder, as an import adds to them. `routes` are the logs that it is about to import."""

    def __init__(self, folder: Path, routes: set[str]) -> None:
        self._folder, self._routes = folder, routes
        self._present: dict[Path, _Present] = {}
        self._damaged: dict[str, str] = {}
        made = read_import_record(folder).projects
        for path in Campaign(folder).project_paths:
            try:
                summary = summarise_project(path)
                ours = made.get(path.name)
                name = ours.well if ours else read_project(path, with_history=True).well_name or path.stem
            except DiplineError as error:
                self._damaged[path.name.casefold()] = str(error)
            else:
                self._present[path] = _Present(name_key(name), summary.fingerprints, ours)

    def place(self, built: BuiltProject, collar: WellHeader, is_further: bool) -> PlacedHole:
        """Save a project, unless the folder has its like. `is_further` marks a hole's second project, or its third.

        An import's own earlier project is replaced if its files or options have changed and it is untouched.
        """
        stem = file_stem_for(built.project.well_name)
        if damage := self._damaged.get(f"{stem}{PROJECT_SUFFIX}".casefold()):
            raise DiplineError(damage)
        earlier = {path: read_project(path, with_history=True) for path in self._rivals(built, is_further)}
        for path, project in earlier.items():
            if _is_same(project, built.project, collar):
                return PlacedHole(path, is_new=False)
        for path, project in earlier.items():
            if not self._may_replace(path, project, built):
                return _kept(path, project, built)
        for path in earlier:
            self._remove(path, built)
        notes = [f"It replaces {path.name}, which was made from other files or options." for path in earlier]
        return PlacedHole(self._create(stem, built), is_new=True, notes=tuple(notes))

    def _rivals(self, built: BuiltProject, is_further: bool) -> list[Path]:
        """The projects that stand for this hole already, or hold one of its logs under another name."""
        key, fingerprints = name_key(built.project.well_name), set(built.logs.values())
        sharing, namesakes = [], []
        for path, present in self._present.items():
            is_namesake, shares_log = present.name_key == key, bool(present.fingerprints & fingerprints)
            if present.made is None or is_namesake:
                is_rival = shares_log or (present.made is not None and bool(present.made.logs.keys() & built.logs))
            else:
                is_rival = bool(present.made.logs.keys() & built.logs) and not built.of_shared_file
            if is_rival:
                sharing.append(path)
            elif (
                is_namesake and not is_further and (present.made is None or not present.made.logs.keys() & self._routes)
            ):
                namesakes.append(path)
        return sharing or namesakes

    def _may_replace(self, path: Path, project: Project, built: BuiltProject) -> bool:
        made = self._present[path].made
        if made is None or made.identity != project.record.identity or not is_untouched(project):
            return False
        fingerprints = set(built.logs.values())
        loses_no_log = all(route in self._routes or old in fingerprints for route, old in made.logs.items())
        keeps_signature = project.record.agreement in ("", built.project.record.agreement)
        return loses_no_log and _whereabouts(project) <= _whereabouts(built.project) and keeps_signature

    def _remove(self, path: Path, built: BuiltProject) -> None:
        with closing(ProjectFile(path)) as file:  # which fails if a window has it
            if not self._may_replace(path, file.opened_with, built):
                raise DiplineError(f"{path.name} was changed during the import, and is left as it is.")
        try:
            path.unlink()
        except OSError as error:
            raise DiplineError(f"Cannot replace {path}: {error.strerror}.") from error
        del self._present[path]
        with updating(self._folder) as record:
            record.projects.pop(path.name, None)

    def _create(self, stem: str, built: BuiltProject) -> Path:
        # A folder may be copied to a system on which BH1 and bh1 are one name.
        taken = {*self._damaged, *(path.name.casefold() for path in self._present)}
        names = (
            f"{stem}{PROJECT_SUFFIX}" if number == 1 else f"{stem} ({number}){PROJECT_SUFFIX}" for number in count(1)
        )
        name = next(name for name in names if name.casefold() not in taken and not os.path.lexists(self._folder / name))
        path, project = self._folder / name, built.project
        made = MadeProject(project.well_name, project.record.identity, dict(built.logs))
        # It is recorded first, so that a project is never there without the mark that its model is still to run.
        with updating(self._folder) as record:
            record.projects[name] = made
        create_project(path, project)
        self._present[path] = _Present(name_key(project.well_name), set(built.logs.values()), made)
        return path


def _whereabouts(project: Project) -> set[str]:
    """What a project has from its tables. It must not lose that because a table has gone, or cannot be read today."""
    orientation = project.interpretation.images[0].frame.orientation
    has = {
        "direction": orientation.survey is not None or orientation.vertical,
        "collar": project.interpretation.header.easting_m is not None,
    }
    return {name for name, is_there in has.items() if is_there}


def _is_same(project: Project, built: Project, collar: WellHeader) -> bool:
    """Whether the project has these images and this collar. What a campaign shares is no reason to make it again."""
    header = project.interpretation.header
    has_collar = all(value in (None, "", getattr(header, name)) for name, value in vars(collar).items())
    return has_collar and _images_text(project) == _images_text(built)


def _images_text(project: Project) -> str:
    """The images' files, pixels and frames. It is the same whichever options led to those."""
    images = []
    for image in project.interpretation.images:
        of_pixels = LogOptions(image.name, null_value=image.options.null_value, painted_gaps=image.options.painted_gaps)
        images.append(replace(image, options=of_pixels, sources={}))
    return PARTS["images"].text(images)


def _kept(path: Path, project: Project, built: BuiltProject) -> PlacedHole:
    held = {image.fingerprint for image in project.interpretation.images}
    left_out = tuple(route for route, fingerprint in built.logs.items() if fingerprint not in held)
    note = (
        f"{path.name} differs from what these files and options give, and is left as it is, so that nothing is lost. "
        "Correct it in the window, or move it out of the folder and import again."
    )
    return PlacedHole(path, False, (note,), left_out)
