"""From a log to its project, and the edits that add, correct or relink a project's images."""

from dataclasses import replace
from pathlib import Path

from dipline.edits import Edit, Source, Work
from dipline.edits.project_wide import correct_geometry
from dipline.errors import DiplineError
from dipline.formats.logs import ImageChannel, LogFile, load_image, resolve_options
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import LogOptions
from dipline.project import Project, create_project, places, read_project
from dipline.project.images import project_image
from dipline.session.document import Document, rerouted
from dipline.session.stored import new_contents

# One hole has one diameter and one direction, so the first image of a project speaks for the others.
SHARED_OPTIONS = (
    "diameter_m",
    "oriented_to",
    "north",
    "north_rule",
    "declination_deg",
    "survey",
    "vertical",
    "inclination_deg",
    "hole_azimuth_deg",
)


def start_project(file: LogFile, options: LogOptions, beside_log: bool = True) -> Document:
    """Make a log's project beside it or, where that cannot be done, in the user's documents."""
    log = load_image(file.image(options.image), options)

    def start_at(path: Path) -> Document:
        create_project(path, new_contents(path, file.path, file.fingerprint, log, options))
        return Document(Project(path))

    free = [path for path in places.places_beside(file.path, file.fingerprint) if beside_log and not path.exists()]
    if free:
        try:
            return start_at(free[0])
        except DiplineError:
            if free[0].exists():
                raise
    places.make_documents_folder()
    return start_at(places.place_in_documents(file.path, file.fingerprint))


def copy_to_documents(path: Path) -> Path:
    """A copy of a read-only project, where opening its log will find it. An earlier copy is kept and used."""
    contents = read_project(path)
    first = contents.work.images[0].fingerprint
    routes = contents.records.paths.get(first) or [path.name]
    copy = places.place_in_documents(Path(routes[0]), first)
    if copy.exists() and read_project(copy).records.identity != contents.records.identity:
        # That is another interpretation of the same log.
        copy = places.place_in_documents(path, contents.records.identity)
    if not copy.exists():
        places.make_documents_folder()
        create_project(copy, replace(contents, records=rerouted(contents.records, path, copy)))
    return copy


def adding_image(work: Work, file: LogFile, options: LogOptions) -> Edit:
    """The edit that adds an image of the same logging run."""
    found = file.image(options.image)
    source = Source(file.fingerprint, replace(options, image=found.name, **dict.fromkeys(SHARED_OPTIONS)))
    if any((other.fingerprint, other.name) == (source.fingerprint, source.name) for other in work.images):
        raise DiplineError(f"{found.name} is in this project already.")
    _check_same_zero(work, found)
    edit = work.changing("Add an image", images=(*work.images, source))
    added = project_image(work.after(edit), len(work.images), file).geometry
    if added.bottom_m < work.geometry.top_m or added.top_m > work.geometry.bottom_m:
        raise DiplineError(f"{found.name} lies at other depths than this project's log. Open it on its own.")
    return edit


def correcting_image(work: Work, index: int, file: LogFile, options: LogOptions) -> Edit:
    """The edit that gives an image other options. Images that lie in step with the first one move with it."""
    old = work.images[index]
    sources = list(work.images)
    sources[index] = Source(old.fingerprint, replace(options, image=old.name))
    if index > 0:
        edit = work.changing("Correct the geometry", images=tuple(sources))
        project_image(work.after(edit), index, file)
        return edit
    geometry = load_image(file.image(old.name), options).geometry
    for other, source in enumerate(sources[1:], 1):
        if source.fingerprint == old.fingerprint and _in_step(file.image(source.name), file.image(old.name)):
            own = project_image(work, other, file).geometry
            sources[other] = replace(source, options=_following(source.options, own, work.geometry, geometry))
    return correct_geometry(work, geometry, tuple(sources))


def _following(options: LogOptions, own: LogGeometry, old: LogGeometry, new: LogGeometry) -> LogOptions:
    """An image's options once it has been moved as the first image was, from wherever it lay."""
    if (old.top_m, old.step_m) != (new.top_m, new.step_m):
        top_m = new.depth_at(old.row_at(own.top_m))
        options = replace(options, top_m=top_m, step_m=own.step_m * new.step_m / old.step_m)
    if (old.azimuth_offset_deg, old.anticlockwise) != (new.azimuth_offset_deg, new.anticlockwise):
        offset_deg = float(new.azimuth_at(old.column_angle_at(own.azimuth_offset_deg)))
        mirrored = old.anticlockwise != new.anticlockwise
        options = replace(options, azimuth_offset_deg=offset_deg, anticlockwise=own.anticlockwise != mirrored)
    return options


def relinking(work: Work, lost: str, file: LogFile) -> Edit:
    """The edit that takes another copy of a lost file, such as a fresh export, if its rows lie at the same depths."""
    sources = tuple(replace(s, fingerprint=file.fingerprint) if s.fingerprint == lost else s for s in work.images)
    for source in sources:
        if source.fingerprint == file.fingerprint:
            file.image(source.name)
    if work.images[0].fingerprint == lost:
        old, new = work.geometry, load_image(file.image(sources[0].name), sources[0].options).geometry
        if new.rows != old.rows or max(abs(new.top_m - old.top_m), abs(new.bottom_m - old.bottom_m)) > old.step_m / 2:
            raise DiplineError(f"{file.path.name} is not this project's log: it covers other depths.")
    return work.changing("Use another copy of the log", images=sources)


def _in_step(first: ImageChannel, second: ImageChannel) -> bool:
    return (first.top, first.step, first.rows) == (second.top, second.step, second.rows)


def _check_same_zero(work: Work, found: ImageChannel) -> None:
    values, ours = resolve_options(found, LogOptions()), work.geometry.orientation
    if values["oriented_to"].value is None or ours.oriented_to is None:
        return
    known_norths = {values["north"].value, ours.north} - {None}
    if values["oriented_to"].value != ours.oriented_to or len(known_norths) > 1:
        raise DiplineError(f"{found.name} measures azimuth from another direction than this project's first image.")
