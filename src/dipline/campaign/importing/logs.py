"""The part of an import that reads logs. Each public function runs in a child process, so a crash stops one file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dipline.campaign.saving import started_with_shared
from dipline.campaign.shared import SharedSettings
from dipline.errors import DiplineError, MissingInformationError
from dipline.formats.logs import ImageChannel, LogFile, ScanQuestion, load_image, scan_log
from dipline.formats.logs.header_values import DEFAULT, UNSTATED, SourcedValue
from dipline.formats.logs.resolving import ResolvedOptions
from dipline.geometry import intervals
from dipline.image_log import LogOptions
from dipline.image_log.option_table import LOG_OPTIONS
from dipline.processing.step_text import as_steps
from dipline.progress import Progress
from dipline.project.log_paths import routes_to
from dipline.project.starting import new_project
from dipline.well import Project
from dipline.well.image_edits import adding_image
from dipline.well.step_edits import changing_steps
from dipline.well_header import WellHeader

DIRECTION_KEYWORDS = ("vertical", "inclination_deg", "hole_azimuth_deg")
READING_KEYWORDS = ("depth_unit", *(keyword for keyword, each in LOG_OPTIONS.items() if each.for_parsing))
"""These say how to read a file, and overrule nothing that it states."""

_SAME_DIAMETER = 0.005
_NOTABLE_REACH_M = 0.1


@dataclass(frozen=True)
class LogFacts:
    """What a log says for itself. `lacks` holds the keywords for which it has no value of its own.

    `likeness` is equal for files that one answer may serve. A log is `one_of_several` wells in its file.
    """

    well: str
    lacks: frozenset[str]
    likeness: tuple[object, ...]
    rows: int
    diameter_m: float | None
    is_travel_time: bool
    one_of_several: bool = False


@dataclass(frozen=True, eq=False)
class LogCheck:
    """A log can be imported once it has no `question`. `optional` are the options that true dips still need."""

    question: MissingInformationError | None
    optional: tuple[str, ...] = ()
    true_dips_need: str = ""


@dataclass(frozen=True, eq=False)
class ReadyLog:
    route: str
    path: Path
    options: LogOptions
    steps: tuple[str, ...] = ()


@dataclass(eq=False)
class BuiltProject:
    """A project that is not saved yet. `logs` holds the fingerprint of each of its logs by route.

    It is `of_shared_file` if one of them holds other wells too.
    """

    project: Project
    logs: dict[str, str]
    notes: list[str]
    of_shared_file: bool = False


def examine_log(path: Path, keywords: Mapping[str, Any], progress: Progress) -> list[LogFacts]:
    """The facts of each well in a file. Only a table of several wells has more than one."""
    # With a top and a step, a grid of numbers need not say which of its columns is the depth.
    bearing = (*READING_KEYWORDS, "top_m", "step_m")
    options = LogOptions(**{keyword: keywords[keyword] for keyword in bearing if keyword in keywords})
    try:
        return [_facts(scan_log(path, progress, options), options, keywords.get("image"))]
    except ScanQuestion as question:
        if question.options != ("well",) or options.well is not None:
            raise
        wells = [answer.value for answer in question.answers]
    several = [examine_log(path, {**keywords, "well": well}, progress)[0] for well in wells]
    return [replace(facts, well=well, one_of_several=True) for facts, well in zip(several, wells, strict=True)]


def _facts(file: LogFile, options: LogOptions, image_name: str | None) -> LogFacts:
    image = _likeliest_image(file, image_name)
    values = ResolvedOptions(image, LogOptions(depth_unit=options.depth_unit)).values
    lacks = {keyword for keyword, each in values.items() if each.value is None or _is_assumed(each)}
    if image.depth_unit is not None:  # it has depths, even if their unit is still to be given
        lacks -= {"top_m", "step_m"}
    if "survey" not in lacks:
        lacks -= set(DIRECTION_KEYWORDS)
    must_choose = len(file.images) > 1 or image.doubtful
    if must_choose:
        lacks.add("image")
    names = tuple(each.name for each in file.images) if must_choose else ()
    likeness = (file.path.suffix.lower(), image.tool.name, image.kind, image.columns, names)
    is_travel_time = image.kind == "acoustic" and image.tool.high_is == "dark"
    return LogFacts(image.well, frozenset(lacks), likeness, image.rows, values["diameter_m"].value, is_travel_time)


def _is_assumed(value: SourcedValue) -> bool:
    return value.source.startswith(DEFAULT) or value.source.endswith(UNSTATED)


def _likeliest_image(file: LogFile, name: str | None) -> ImageChannel:
    try:
        return file.image(name)
    except MissingInformationError:
        return min(file.images, key=lambda image: image.doubtful)


def check_log(log: ReadyLog, progress: Progress) -> LogCheck:
    """What a log still asks under its options. Raises DiplineError for a value that cannot be right."""
    try:
        resolved = ResolvedOptions(scan_log(log.path, progress, log.options).image(log.options.image), log.options)
    except MissingInformationError as question:
        return LogCheck(question)
    orientation, optional = resolved.orientation, []
    if orientation.oriented_to is None:
        optional += ["oriented_to", *(["north"] if orientation.north is None else [])]
    if orientation.survey is None and not orientation.vertical and orientation.oriented_to != "high-side":
        optional.append("vertical")
    if not optional and orientation.oriented_to == "north" and resolved.true_dips_need:
        optional.append("north_rule" if orientation.lacks is None else "declination_deg")
    try:
        resolved.geometry()
    except MissingInformationError as question:
        return LogCheck(question, tuple(optional))
    return LogCheck(None, tuple(optional), resolved.true_dips_need or "")


def build_projects(
    folder: Path, logs: Sequence[ReadyLog], header: WellHeader, shared: SharedSettings, progress: Progress
) -> list[BuiltProject]:
    """One hole's project. It gets a second only for logs that cannot share a frame, as under another bit size."""
    place = folder / "new.dipline"
    built: list[BuiltProject] = []
    files: dict[str, LogFile] = {}
    for log in logs:
        file = scan_log(log.path, progress, log.options)
        image_log = load_image(file.image(log.options.image), log.options)
        notes = [f"{log.path.name}: {note}" if len(logs) > 1 else note for note in image_log.notes]
        if twin := next((each for each in built if file.fingerprint in each.logs.values()), None):
            twin.logs[log.route] = file.fingerprint
            twin.notes.append(f"{log.path.name} is a copy of {files[file.fingerprint].path.name}.")
            continue
        files[file.fingerprint] = file
        reasons: list[str] = []
        for home in built:
            try:
                home.project = _with_image(home.project, place, file, log.options, image_log.geometry.hole.diameter_m)
                break
            except DiplineError as error:
                reasons.append(f"{log.path.name} has a project of its own. {error}")
        else:
            home = BuiltProject(
                _started(new_project(place, file, image_log, log.options), header, shared), {}, reasons[:1]
            )
            built.append(home)
        home.project = _with_steps(home.project, log.steps, files)
        home.logs[log.route] = file.fingerprint
        home.notes += [*notes, *_note_on_reach(home.project)]
    return built


def _note_on_reach(project: Project) -> list[str]:
    """A sentence, if the newest image has depths that the first lacks."""
    first, newest = project.interpretation.images[0], project.interpretation.images[-1]
    if intervals.length_m(intervals.subtract(newest.frame.logged_m, first.frame.logged_m)) < _NOTABLE_REACH_M:
        return []
    return [
        f"{newest.label} has depths that {first.label} lacks. Exports hold both, but the window and the report show "
        "one image's depths at a time. Runs that overlap can be spliced into one."
    ]


def _started(project: Project, header: WellHeader, shared: SharedSettings) -> Project:
    """What the collar table says of a hole goes before the campaign's defaults."""
    project = started_with_shared(project, shared)
    stated = {name: value for name, value in vars(header).items() if value not in (None, "")}
    if header.grid and shared.header.grid and header.grid.casefold() != shared.header.grid.casefold():
        stated.setdefault("convergence_deg", None)  # the campaign's is that of another grid
    interpretation = replace(project.interpretation, header=replace(project.interpretation.header, **stated))
    return replace(project, interpretation=interpretation)


def _with_image(project: Project, place: Path, file: LogFile, options: LogOptions, diameter_m: float) -> Project:
    first_m = project.interpretation.images[0].frame.hole.diameter_m
    if not math.isclose(diameter_m, first_m, rel_tol=_SAME_DIAMETER):
        raise DiplineError(
            f"Its diameter is {diameter_m * 1000:.4g} mm and not {first_m * 1000:.4g} mm, and a project has only one."
        )
    interpretation = project.interpretation.after(adding_image(project, file, options, at_any_depths=True))
    paths = {**project.record.paths, file.fingerprint: routes_to(file.path, place)}
    return replace(project, interpretation=interpretation, record=replace(project.record, paths=paths))


def _with_steps(project: Project, steps: Sequence[str], files: Mapping[str, LogFile]) -> Project:
    """The project, with these steps on its newest image."""
    newest = project.interpretation.images[-1]
    edit = changing_steps(project, newest, as_steps(steps), lambda image: files[image.fingerprint])
    return replace(project, interpretation=project.interpretation.after(edit))
