"""The images of a format 1 project, which stored only the first one's frame and nothing of their tools."""

import json
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from dipline.errors import DiplineError
from dipline.formats.las_items import Item
from dipline.formats.logs import LogFile, load_image
from dipline.formats.logs.tools import Tool, recognise
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog, LogOptions
from dipline.progress import Progress
from dipline.project.image_records import FrameRecord, ImageFileRecord, frame_from, options_from
from dipline.project.images import find_log
from dipline.well import ReviewRecord, WellImage
from dipline.well.image_edits import ZERO_OPTIONS, distinct_label
from dipline.well.images import FROM_FIRST_IMAGE

_STORED = "a project in format 1"
_PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg")


class OldImages:
    """Makes a project's images as they were at any step of its history. An image's id is its place in the list."""

    def __init__(self, project: Path, record: ReviewRecord, progress: Progress) -> None:
        self._project, self._record, self._progress = project, record, progress
        self._files: dict[str, LogFile | None] = {}
        self._made: dict[str, tuple[WellImage, ...]] = {}

    def at(self, old_fields: dict[str, Any]) -> tuple[WellImage, ...]:
        """The images, given the format 1 fields `geometry` and `images`."""
        key = json.dumps([old_fields["geometry"], old_fields["images"]])
        if key not in self._made:
            frame = frame_from(msgspec.convert(old_fields["geometry"], FrameRecord))
            first_source, *other_sources = msgspec.convert(old_fields["images"], list[ImageFileRecord])
            images = [self._first(first_source, frame)]
            for source in other_sources:
                images.append(self._other(source, images))
            self._made[key] = tuple(images)
        return self._made[key]

    def _first(self, source: ImageFileRecord, frame: LogGeometry) -> WellImage:
        image = _stored_image(0, source, frame)
        log = self._log(image, image.options)
        # Format 1 wrote "true" wherever nothing had been said.
        stated_true = image.options.north == "true" or (log is not None and log.geometry.orientation.north == "true")
        if frame.orientation.north == "true" and not stated_true:
            image = replace(image, frame=replace(frame, orientation=replace(frame.orientation, north=None)))
        return self._with_tool(image, log)

    def _other(self, source: ImageFileRecord, earlier: list[WellImage]) -> WellImage:
        """An image after the first, which had the first one's hole and orientation whatever its file said."""
        first = earlier[0]
        image = _stored_image(len(earlier), source, first.frame)
        log = self._log(image, replace(image.options, diameter_m=first.frame.hole.diameter_m))
        frame, options = first.frame, image.options
        if log is not None:
            hole = replace(frame.hole, investigation_m=log.geometry.hole.investigation_m)
            frame = replace(log.geometry, hole=hole, orientation=frame.orientation)
        if log is None or log.geometry.orientation.oriented_to is None:
            options = replace(options, **{name: getattr(frame.orientation, name) for name in ZERO_OPTIONS})
        sources = {**image.sources, **dict.fromkeys(("diameter_m", "survey"), FROM_FIRST_IMAGE)}
        label = distinct_label(image.name, earlier)
        image = replace(image, label=label, options=options, frame=frame, sources=sources, framed=log is not None)
        return self._with_tool(image, log)

    def _log(self, image: WellImage, options: LogOptions) -> ImageLog | None:
        """The image as its file describes it today, or None if that cannot be had."""
        with suppress(DiplineError):
            if image.fingerprint not in self._files:
                self._files[image.fingerprint] = None
                self._files[image.fingerprint] = find_log(self._project, self._record, image, self._progress)
            if (file := self._files[image.fingerprint]) is not None:
                return load_image(file.image(image.name), options)
        return None

    def _with_tool(self, image: WellImage, log: ImageLog | None) -> WellImage:
        """The image with its kind and polarity. Without its log, only its name can tell those."""
        given = image.options.high_is
        if log is None:
            tool = self._tool_by_name(image)
            known = (given or tool.high_is) is not None
            return replace(image, kind=tool.kind, high_is=given or tool.high_is or "bright", high_is_known=known)
        image = replace(image, kind=log.kind, high_is=log.high_is, high_is_known=log.high_is_known)
        file = self._files[image.fingerprint]
        assert file is not None
        if given is None and not log.unit and "resistivity" in file.image(image.name).description.lower():
            # Version 0.2.0 drew any such image bright, and the stored classes go with that.
            image = replace(image, high_is="bright", high_is_known=log.high_is == "bright")
        return replace(image, synthetic=log.synthetic)

    def _tool_by_name(self, image: WellImage) -> Tool:
        routes = self._record.paths.get(image.fingerprint, [])
        picture = any(route.lower().endswith(_PICTURE_SUFFIXES) for route in routes)
        return recognise(Item(image.name), [], coloured=False, picture=picture)


def _stored_image(image_id: int, source: ImageFileRecord, frame: LogGeometry) -> WellImage:
    options = options_from(source.options)
    sources = {each.name: _STORED if getattr(options, each.name) is None else "given" for each in fields(options)}
    if frame.top_m < 0 and options.top_m is None:
        options = replace(options, negative_depths="above")  # as version 0.2.0 took them
    return WellImage(image_id, options.image or "", source.fingerprint, options, frame, sources)
