"""A well's images after their processing steps."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from dipline.errors import DiplineError
from dipline.formats.logs import LogFile, cache, load_image
from dipline.formats.logs.derived import cached_levels
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.processing.chain import apply_steps, digest
from dipline.processing.lazy_image import LazyImage
from dipline.progress import Progress, no_progress
from dipline.well.images import FROM_FIRST_IMAGE, WellImage, is_regridded
from dipline.well.other_runs import (
    frame_before_steps,
    has_own_caliper,
    has_own_survey,
    splice_of,
    with_frame,
    with_later_ties,
)
from dipline.well.shared_caliper import with_shared_calipers

FileFinder = Callable[[WellImage], LogFile]
"""Gives the file that holds an image, or raises DiplineError."""


@dataclass(frozen=True)
class WellFiles:
    """A well's images, with a way to find their files. A step's second input comes from these."""

    images: Sequence[WellImage]
    file_of: FileFinder

    @classmethod
    def in_one_file(cls, images: Sequence[WellImage], file: LogFile) -> "WellFiles":
        """For a caller that has only this file at hand."""

        def file_of(image: WellImage) -> LogFile:
            if image.fingerprint != file.fingerprint:
                raise DiplineError(f"A processing step needs the file of {image.label}, which is not open.")
            return file

        return cls(images, file_of)

    def lazy(self, image: WellImage, waiting: tuple[int, ...] = ()) -> LazyImage:
        """An image after its steps, with no pixel worked out yet. `waiting` are the ids of those that need it."""
        file = self.file_of(image)
        source = self._source(open_source(image, file), image, file)
        return apply_steps(source, image.steps, _Inputs(self, image, file, (*waiting, image.id)))

    def open(self, image: WellImage, file: LogFile, progress: Progress = no_progress) -> ImageLog:
        """An image after its steps, mapped from the cache with its pyramid. Slow only the first time."""
        log, image = open_source(image, file), with_later_ties(image, self.images)
        if not image.steps:
            return log if image.source_frame is None else replace(log, geometry=image.frame.with_rows(len(log.values)))
        source = self._source(log, image, file)
        after = apply_steps(source, image.steps, _Inputs(self, image, file, (image.id,)))
        # A step of another image may have turned this one or measured its caliper, which the project's frame knows.
        geometry = replace(after.geometry, azimuth_offset_deg=image.frame.azimuth_offset_deg, hole=image.frame.hole)
        return processed_log(log, source, replace(after, geometry=geometry), progress)

    def with_frames(self) -> tuple[WellImage, ...]:
        """The images, each with the frame that its steps give."""
        return with_shared_calipers([with_frame(image, self._frame(image)) for image in self.images])

    def _frame(self, image: WellImage) -> LogGeometry:
        turn_deg, image = self._spliced_turn_deg(image), with_later_ties(image, self.images)
        frame = self.lazy(image).geometry if image.steps else frame_before_steps(image, self.images[0])
        return replace(frame, azimuth_offset_deg=(frame.azimuth_offset_deg + turn_deg) % 360) if turn_deg else frame

    def _spliced_turn_deg(self, run: WellImage) -> float:
        """How far a run is turned where it is spliced into another image. Its own picks turn by as much."""
        if (found := splice_of(run, self.images)) is None:
            return 0.0
        host, step = found
        turn_deg, _ = step.turn_of(self.lazy(host), self.lazy(run, (host.id,)))
        return turn_deg + self._spliced_turn_deg(host)

    def _source(self, log: ImageLog, image: WellImage, file: LogFile) -> LazyImage:
        first = self.images[0] if self.images else image
        source = _lazy_source(log, image, file)
        geometry = frame_before_steps(image, first).with_rows(source.rows)
        own_caliper, own_survey = has_own_caliper(image, first), has_own_survey(image, first)
        return replace(source, geometry=geometry, own_caliper=own_caliper, own_survey=own_survey)


def processed_log(log: ImageLog, source: LazyImage, after: LazyImage, progress: Progress) -> ImageLog:
    """The log that `source` was made from, as it is `after` some steps. New pixels are mapped from the cache."""
    log = replace(log, geometry=after.geometry, kind=after.kind, high_is=after.high_is, unit=after.unit)
    log = replace(log, curves=after.curves, notes=after.notes)
    if after.read is source.read:
        return log
    blocks = (after.read(top, bottom) for top, bottom in after.spans())
    values, colours = cached_levels(after.key, (after.rows, after.columns), blocks, progress)
    pixels, colour_pixels = values.pop(1), colours.pop(1, None)
    return replace(log, values=pixels, colours=colour_pixels, pyramid=values, colour_pyramid=colours)


def cached_table(key: str, shape: tuple[int, int], blocks: Iterable[Values]) -> Values:
    """As `StepInputs.remembered`."""
    levels, _ = cached_levels(key, shape, ((block, None) for block in blocks), no_progress)
    return levels[1]


def open_source(image: WellImage, file: LogFile) -> ImageLog:
    """A project's image before its steps, in the frame and with the polarity that the project holds for it."""
    frame, channel = image.unprocessed.frame, file.image(image.name)
    if not image.framed:
        raise DiplineError(f"The project does not hold the geometry of {image.label} yet.")
    options = image.options
    if image.sources.get("diameter_m") == FROM_FIRST_IMAGE:
        options = replace(options, diameter_m=frame.hole.diameter_m)
    log = load_image(channel, options)
    if channel.rows != frame.rows and not is_regridded(frame, log.geometry):
        if image.part is not None:
            raise DiplineError(
                f"The project was closed before {file.path.name} had been read to its end. "
                "Open it in the window, and let the reading finish."
            )
        raise DiplineError(f"{file.path.name} has {channel.rows:,} rows, but the project has {frame.rows:,}.")
    frame = frame.with_rows(channel.rows)
    return replace(log, geometry=frame, high_is=image.high_is, high_is_known=image.high_is_known, sources=image.sources)


def _lazy_source(log: ImageLog, image: WellImage, file: LogFile) -> LazyImage:
    return LazyImage.of(log, digest(cache.key_of(file.path, file.fingerprint, ""), log.name, image.options))


@dataclass(frozen=True)
class _Inputs:
    """What the steps of the image `own`, which is in `file`, may ask for."""

    well: WellFiles
    own: WellImage
    file: LogFile
    waiting: tuple[int, ...]

    def image(self, name: str) -> LazyImage:
        for other in self.well.images:
            if other.label.casefold() != name.casefold():
                continue
            if other.id in self.waiting:
                raise DiplineError(f"A step of {self.own.label} names {other.label}, which needs that step's result.")
            return self.well.lazy(other, self.waiting)
        for channel in self.file.images:
            if channel.name.casefold() == name.casefold():
                return self._from_same_file(channel.name)
        names = [other.label for other in self.well.images] + [channel.name for channel in self.file.images]
        others = [each for each in dict.fromkeys(names) if each not in (self.own.label, self.own.name)]
        raise DiplineError(f"There is no image named '{name}'. The others are: {', '.join(others) or 'none'}.")

    def remembered(self, key: str, shape: tuple[int, int], blocks: Iterable[Values]) -> Values:
        return cached_table(key, shape, blocks)

    def _from_same_file(self, name: str) -> LazyImage:
        """An image that the project does not hold, read with what the user has said of its neighbour."""
        hole = self.own.unprocessed.frame.hole
        options = replace(self.own.options, image=name, high_is=None, diameter_m=hole.diameter_m)
        log = load_image(self.file.image(name), replace(options, investigation_m=hole.investigation_m))
        return _lazy_source(log, self.own, self.file)
