"""Edits that add an image to a project, correct its frame, or take another copy of its file.

One hole has one diameter and one direction, so the first image gives those to the others. All else in a frame is the
image's own, and changes only by an edit that names it.
"""

import math
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any, TypeVar

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, load_image
from dipline.geometry.hole import Caliper, Hole
from dipline.geometry.log_geometry import LogGeometry
from dipline.geometry.orientation import Orientation
from dipline.geometry.survey import Survey
from dipline.image_log import ImageLog, LogOptions
from dipline.picks.classes import renamed
from dipline.well.classes import opposite_classes
from dipline.well.frames import check_comparable
from dipline.well.images import FROM_FIRST_IMAGE, WellImage, is_regridded
from dipline.well.interpretation import Edit
from dipline.well.moving_steps import check_spliced_picks, following_parts
from dipline.well.other_runs import frame_before_steps, with_frame
from dipline.well.pixels import PixelPicks
from dipline.well.processed import FileFinder, WellFiles
from dipline.well.project import Project
from dipline.well.proposals import predictions_of
from dipline.well.shared_caliper import with_shared_caliper
from dipline.well.twisted_picks import with_twisted_traces
from dipline.well.unmeasured import unmeasured_rows
from dipline.well.verdicts import taken_unless_set_aside
from dipline.well_header import WellHeader

HOLE_OPTIONS = ("diameter_m", "survey", "vertical", "inclination_deg", "hole_azimuth_deg", "hole_north")
ZERO_OPTIONS = ("oriented_to", "north", "north_rule", "declination_deg")
_PARSE_OPTIONS = ("well", "columns", "null_value", "negative_depths", "painted_gaps")
# The hole's direction may come from the first image's own curves, which count from its north.
_REACH_OTHER_IMAGES = (*HOLE_OPTIONS, "north", "declination_deg")
_T = TypeVar("_T")


def image_of(log: ImageLog, fingerprint: str, options: LogOptions, image_id: int = 0) -> WellImage:
    """What a project keeps of an image that has been opened with these options."""
    return WellImage(
        id=image_id,
        label=log.name,
        fingerprint=fingerprint,
        options=replace(options, image=log.name),
        frame=log.geometry,
        sources=log.sources,
        kind=log.kind,
        high_is=log.high_is,
        high_is_known=log.high_is_known,
        synthetic=log.synthetic,
        unmeasured_rows=unmeasured_rows(log),
    )


def read_image(project: Project, image_id: int, file: LogFile, options: LogOptions) -> WellImage:
    """An image as its file and these options describe it now. One after the first lies in the first one's hole."""
    first = project.interpretation.images[0].unprocessed
    if image_id == first.id:
        return image_of(load_image(file.image(options.image), options), file.fingerprint, options, image_id)
    own = replace(options, **dict.fromkeys(HOLE_OPTIONS))
    log = load_image(file.image(options.image), replace(own, diameter_m=first.frame.hole.diameter_m))
    return _in_hole_of(first, image_of(log, file.fingerprint, own, image_id))


def read_again(project: Project, image: WellImage, file: LogFile) -> WellImage:
    """One of the project's images as its file describes it now, on the rows that its picks are counted in.

    It is without its steps.
    """
    image = image.unprocessed
    read = read_image(project, image.id, file, image.options)
    if image.framed and is_regridded(image.frame, read.frame):
        read = replace(read, frame=read.frame.with_rows(image.frame.rows))
    return replace(read, label=image.label)


def with_hole_options_of(first: WellImage, options: LogOptions) -> LogOptions:
    """Options for another image, with the first one's diameter and direction filled in, as a dialog shows them."""
    first = first.unprocessed
    orientation = first.frame.orientation
    direction = {"vertical": True} if orientation.vertical else {"survey": orientation.survey}
    return options.corrected(diameter_m=first.frame.hole.diameter_m, **direction)


def starting_options(first: WellImage, file: LogFile, given: LogOptions) -> LogOptions:
    """The options to offer for a new image. It is oriented as the first, unless its file or `given` says otherwise."""
    first = first.unprocessed
    inherited = ["depth_unit", *(_PARSE_OPTIONS if file.fingerprint == first.fingerprint else ())]
    unsaid = {name: getattr(first.options, name) for name in inherited}
    stated, ours = _stated_orientation(file, given.image, first), first.frame.orientation
    if {stated.oriented_to, given.oriented_to} <= {None, ours.oriented_to} and stated.north in (None, ours.north):
        unsaid |= {name: getattr(ours, name) for name in ZERO_OPTIONS if getattr(stated, name) is None}
    filled = {name: value for name, value in unsaid.items() if getattr(given, name) is None}
    return with_hole_options_of(first, replace(given, **filled))


def adding_image(project: Project, file: LogFile, options: LogOptions, at_any_depths: bool = False) -> Edit:
    """The edit that adds another image of the well. `at_any_depths` is for one that is known to be of this well."""
    interpretation, name = project.interpretation, file.image(options.image).name
    images, removed = interpretation.images, project.record.removed_images
    if any((image.fingerprint, image.name) == (file.fingerprint, name) for image in images):
        raise DiplineError(f"{name} is in this project already.")
    # An image that undo took away comes back under its id, and its runs with it.
    earlier_ids = [image.id for image in removed if (image.fingerprint, image.name) == (file.fingerprint, name)]
    image_id = earlier_ids[0] if earlier_ids else 1 + max(image.id for image in (*images, *removed))
    added = read_image(project, image_id, file, replace(options, image=name))
    if not at_any_depths and not any(_overlap(added.frame, image.frame) for image in images):
        raise DiplineError(f"{name} lies at other depths than this project's log. Open it on its own.")
    added = with_frame(replace(added, label=distinct_label(name, images)), frame_before_steps(added, images[0]))
    check_comparable([*images, added])
    return interpretation.changing("Add an image", images=(*images, with_shared_caliper(added, images)))


def correcting_image(
    project: Project, image: WellImage, file: LogFile, options: LogOptions, file_of: FileFinder | None = None
) -> Edit:
    """The edit that gives an image other options. Only the values of its frame that those bear on change.

    It is empty if the options are the same. `file_of` finds the other files that processing steps may need.
    """
    image = image.unprocessed
    options = replace(options, image=image.name)
    if image.id != project.interpretation.images[0].id:
        options = replace(options, **dict.fromkeys(HOLE_OPTIONS))
    named = [each.name for each in fields(options) if not _same(*_values_of(each.name, image.options, options))]
    if not named:
        return Edit("")
    if "negative_depths" in named:
        raise DiplineError(f"That would turn {image.label} upside down under its picks. Start a new project for it.")
    before, after = (read_image(project, image.id, file, each) for each in (image.options, options))
    frames = [before.frame, after.frame]
    if is_regridded(image.frame, before.frame):
        frames = [frame.with_rows(image.frame.rows) for frame in frames]
    frame = _changed_as(image.frame, *frames)
    changed_sources = {name: source for name, source in after.sources.items() if source != before.sources.get(name)}
    corrected = replace(image, options=after.options, frame=frame, sources={**image.sources, **changed_sources})
    if "high_is" in named:
        corrected = replace(corrected, high_is=after.high_is, high_is_known=after.high_is_known)
    reaches_others = any(name in _REACH_OTHER_IMAGES for name in named)
    header = replace(project.interpretation.header, well=options.well) if "well" in named and options.well else None
    return _replacing_image(project, "Correct the geometry", corrected, file_of or _only(file), reaches_others, header)


def rereading_image(project: Project, image: WellImage, file: LogFile, file_of: FileFinder | None = None) -> Edit:
    """The edit that takes an image's whole frame from its file again, under the options that it has."""
    read = read_again(project, image, file)
    return _replacing_image(project, "Read the geometry again", read, file_of or _only(file), reaches_others=True)


def relinking(project: Project, lost: str, file: LogFile) -> Edit:
    """The edit that takes another copy of a lost file, such as a fresh export, if it describes the same images."""
    images = []
    for image in project.interpretation.images:
        if image.fingerprint == lost:
            _check_same_image(project, image.unprocessed, file)
            image = replace(image, fingerprint=file.fingerprint)
        images.append(image)
    return project.interpretation.changing("Use another copy of the log", images=tuple(images))


def differences(ours: WellImage, theirs: WellImage) -> list[str]:
    """What two descriptions of an image differ in, of all that bears on depths, dips and classes."""
    old, new = ours.unprocessed.frame, theirs.unprocessed.frame
    ends_apart_m = max(abs(new.top_m - old.top_m), abs(new.bottom_m - old.bottom_m))
    same = {
        "depths": new.rows == old.rows and ends_apart_m <= old.step_m / 2,
        "diameter": math.isclose(new.hole.diameter_m, old.hole.diameter_m, rel_tol=0.005),
        "bit sizes": (new.hole.bit_sizes is None) == (old.hole.bit_sizes is None),
        "depth of investigation": math.isclose(new.hole.investigation_m, old.hole.investigation_m, abs_tol=1e-4),
        "orientation": all(_same(*_values_of(name, old.orientation, new.orientation)) for name in ZERO_OPTIONS),
        "left edge": (new.azimuth_offset_deg, new.anticlockwise) == (old.azimuth_offset_deg, old.anticlockwise),
        "polarity": theirs.high_is == ours.high_is,
    }
    return [what for what, is_same in same.items() if not is_same]


def _check_same_image(project: Project, image: WellImage, file: LogFile) -> None:
    differing = differences(image, read_image(project, image.id, file, image.options)) if image.framed else []
    # What the user said of the old file must not hide that the new one states something else.
    stated, ours = _stated_orientation(file, image.name, image), image.frame.orientation
    for name in ("oriented_to", "north"):
        if getattr(stated, name) not in (None, getattr(ours, name)) and "orientation" not in differing:
            differing.append("orientation")
    if differing:
        raise DiplineError(
            f"{file.path.name} cannot stand in for this project's log: {image.name} differs in its "
            f"{' and '.join(differing)}. If it is the same well, add it under File ▸ Add an image from another file."
        )


def _stated_orientation(file: LogFile, name: str | None, like: WellImage) -> Orientation:
    """How a file itself says that an image is oriented. Any depths and diameter will do for finding that out."""
    frame = like.frame
    lengths = LogOptions(top_m=frame.top_m, step_m=frame.step_m, diameter_m=frame.hole.diameter_m, investigation_m=0.0)
    return load_image(file.image(name), lengths).geometry.orientation


def _only(file: LogFile) -> FileFinder:
    return WellFiles.in_one_file((), file).file_of


def _replacing_image(
    project: Project,
    label: str,
    new: WellImage,
    file_of: FileFinder,
    reaches_others: bool,
    header: WellHeader | None = None,
) -> Edit:
    """The edit that puts `new`, which is without steps, in its namesake's place. Every image keeps its steps."""
    interpretation, old = project.interpretation, project.frames[new.id]
    images = [new if image.id == new.id else image.unprocessed for image in interpretation.images]
    if reaches_others and new.id == images[0].id:
        images[1:] = [_in_hole_of(new, image) for image in images[1:]]
    held = [project.frames[image.id] for image in images]
    images = [
        replace(image, steps=was.steps, twisted_traces=was.twisted_traces)
        for image, was in zip(images, held, strict=True)
    ]
    images = [with_twisted_traces(project, image) for image in WellFiles(images, file_of).with_frames()]
    new = next(image for image in images if image.id == new.id)
    check_comparable(images)
    check_spliced_picks(project, WellFiles(interpretation.images, file_of), images)
    parts: dict[str, Any] = {"images": tuple(images), **following_parts(project, images)}
    if header is not None:
        parts["header"] = header
    edit = interpretation.changing(label, **parts)
    return edit if new.high_is == old.high_is else edit.with_picks(_swapping_classes(project, new.id))


def _swapping_classes(project: Project, image_id: int) -> Edit:
    """The edit that swaps dark and bright wherever a model chose the class, on an image that is to be inverted."""
    predictions = PixelPicks.join([predictions_of(project, run) for run in project.runs if run.image_id == image_id])
    picks = project.interpretation.picks
    picks = picks.where(np.isin(picks.id, predictions.id))
    by_model = picks.class_name == predictions.with_ids(picks.id).class_name
    opposites = opposite_classes(project.interpretation.classes)
    opposite = renamed(picks.class_name, opposites)
    swapped = picks.changed(class_name=np.where(by_model, opposite, picks.class_name))
    # A class that the interpreter had put right may now be what the model says, so the status is found again.
    swapped_predictions = predictions.changed(class_name=renamed(predictions.class_name, opposites))
    swapped = taken_unless_set_aside(swapped, swapped_predictions)
    differs = (swapped.class_name != picks.class_name) | (swapped.status != picks.status)
    return Edit("", picks.where(differs), swapped.where(differs))


def _in_hole_of(first: WellImage, image: WellImage) -> WellImage:
    """An image with the first one's diameter, and with its direction unless only the image itself has one."""
    frame, theirs = image.frame, first.frame.orientation
    frame = replace(frame, hole=replace(first.frame.hole, investigation_m=frame.hole.investigation_m))
    sources = {**image.sources, "diameter_m": FROM_FIRST_IMAGE}
    if theirs.survey is not None or theirs.vertical or image.sources.get("survey") == FROM_FIRST_IMAGE:
        frame = replace(frame, orientation=replace(frame.orientation, survey=theirs.survey, vertical=theirs.vertical))
        sources["survey"] = FROM_FIRST_IMAGE
    return replace(image, frame=frame, sources=sources)


def _changed_as(value: _T, before: _T, after: _T) -> _T:
    """A frame, or a part of one, with only those values changed that differ between `before` and `after`."""
    if not isinstance(value, LogGeometry | Hole | Orientation):
        return value if _same(before, after) else after
    changed = {each.name: _changed_as(*_values_of(each.name, value, before, after)) for each in fields(value)}
    return replace(value, **changed)


def _values_of(name: str, *holders: object) -> list[Any]:
    return [getattr(holder, name) for holder in holders]


def _same(first: object, second: object) -> bool:
    if isinstance(first, Survey | Caliper) and type(second) is type(first):
        return all(_same(*_values_of(each.name, first, second)) for each in fields(first) if each.compare)
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray):
        return np.array_equal(first, second, equal_nan=True)
    return first == second


def _overlap(first: LogGeometry, second: LogGeometry) -> bool:
    return first.top_m <= second.bottom_m and second.top_m <= first.bottom_m


def distinct_label(name: str, images: Sequence[WellImage]) -> str:
    """The name, numbered if one of these images has it already."""
    taken = {image.label.casefold() for image in images}
    labels = [name, *(f"{name} ({copy})" for copy in range(2, len(images) + 2))]
    return next(label for label in labels if label.casefold() not in taken)
