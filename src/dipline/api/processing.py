"""`dipline.process`, `set_steps`, `cross_section` and `write_image`."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from dipline.arguments import checked, refuse_value
from dipline.errors import DiplineError
from dipline.formats import image_export
from dipline.image_log import ImageLog
from dipline.image_log.log import Values
from dipline.option_names import option
from dipline.processing import hole_shape
from dipline.processing.chain import apply_steps
from dipline.processing.hole_shape import CrossSection
from dipline.processing.lazy_image import LazyImage
from dipline.processing.step import Step
from dipline.processing.step_text import as_steps
from dipline.progress import Progress, no_progress
from dipline.project.images import image_labelled
from dipline.session.document import editing_project
from dipline.session.processing import set_image_steps
from dipline.well.processed import cached_table, processed_log


@checked()
def process(
    log: ImageLog, steps: Sequence[Step | str], others: Sequence[ImageLog] = (), *, progress: Progress = no_progress
) -> ImageLog:
    """A log after some steps, which are from `dipline.steps` or are text as in a command. `log` does not change.

    A step may name one of `others` as its second image. The result is mapped from the cache, however long it is.

    >>> import dipline
    >>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
    >>> clean = process(log, [dipline.steps.RemoveStripes(window_m=2), "repair"])
    >>> clean.values.shape == log.values.shape
    True
    """
    source = _lazy(log)
    after = apply_steps(source, _checked_steps(steps), _GivenInputs(others))
    inputs = tuple(path for each in (log, *others) for path in each.inputs)
    return replace(processed_log(log, source, after, progress), inputs=inputs)


@checked()
def set_steps(project: str | Path, steps: Sequence[Step | str], image: str | None = None) -> None:
    """Give an image of a project these steps, in place of those it has. Undo in the window takes that back.

    `image` is needed if the project has several. The project must not be open in the window.

    >>> import dipline
    >>> from dipline.cli import main
    >>> main(["pick", str(dipline.resources.EXAMPLE_LOG), "--to", "1501m", "-o", "cleaned.dipline"])
    0
    >>> set_steps("cleaned.dipline", ["remove-stripes"])
    >>> dipline.open_project("cleaned.dipline").images[0].steps
    (RemoveStripes(window_m=5.0),)
    """
    wanted = _checked_steps(steps)
    with editing_project(Path(project)) as document:
        set_image_steps(document, image_labelled(document.project, image), wanted)


@checked()
def cross_section(radii: ImageLog, depth_m: float) -> CrossSection:
    """The hole's outline and diameters at one depth, from a log of radii such as the step `radius` gives.

    >>> import dipline
    >>> log = dipline.open_log(dipline.resources.EXAMPLE_LOG)
    >>> radii = replace(log, values=np.full_like(log.values, 110), unit="mm")
    >>> round(cross_section(radii, 1501).diameter_m, 4)
    0.22
    """
    return hole_shape.cross_section(LazyImage.of(radii), depth_m)


@checked()
def write_image(
    log: ImageLog, path: str | Path, *, overwrite: bool = False, progress: Progress = no_progress
) -> list[str]:
    """Write an image with its geometry, as .las, .dlis or .png. Returns notes on what that format cannot hold.

    Without `overwrite`, only an image that Dipline exported is replaced.

    >>> import dipline
    >>> write_image(dipline.open_log(dipline.resources.EXAMPLE_LOG), "example.dlis")
    []
    >>> dipline.open_log("example.dlis").geometry.top_m
    1500.0
    """
    return image_export.write_image(log, Path(path), overwrite, progress)


def _checked_steps(steps: Sequence[Step | str]) -> tuple[Step, ...]:
    if isinstance(steps, str):
        refuse_value("steps", steps, "a list")
    return as_steps(steps)


def _lazy(log: ImageLog) -> LazyImage:
    """The log under a key that comes from its pixels, since the caller may have changed those of its file."""
    image, hashed = LazyImage.of(log), hashlib.sha256(ascii((log.values.shape, log.unit, log.high_is)).encode())
    for top, bottom in image.spans():
        for pixels in image.read(top, bottom):
            if pixels is not None:
                hashed.update(np.ascontiguousarray(pixels).data)
    return replace(image, key=hashed.hexdigest())


@dataclass(frozen=True)
class _GivenInputs:
    others: Sequence[ImageLog]

    def image(self, name: str) -> LazyImage:
        for log in self.others:
            if log.name.casefold() == name.casefold():
                return _lazy(log)
        names = ", ".join(log.name for log in self.others) or "none"
        raise DiplineError(f"There is no image named '{name}' among {option('others')}, which are: {names}.")

    def remembered(self, key: str, shape: tuple[int, int], blocks: Iterable[Values]) -> Values:
        return cached_table(key, shape, blocks)
