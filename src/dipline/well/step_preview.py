"""A stretch of an image before and after some steps, without working out the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dipline.image_log import ImageLog
from dipline.processing.lazy_image import LazyImage
from dipline.processing.step import Step
from dipline.well.images import WellImage
from dipline.well.processed import WellFiles

_MOST_CELLS = 1 << 22


@dataclass(frozen=True)
class StepPreview:
    """An image as its file has it, and as processed."""

    original: LazyImage
    processed: LazyImage

    @classmethod
    def of(cls, files: WellFiles, image: WellImage, steps: Sequence[Step]) -> "StepPreview":
        """Raises DiplineError if a step does not suit the image."""
        changed = replace(image, steps=tuple(steps))
        files = replace(files, images=[changed if each.id == image.id else each for each in files.images])
        return cls(files.lazy(replace(image, steps=())), files.lazy(changed))

    @property
    def notes(self) -> list[str]:
        """What the steps have to tell."""
        return [note for note in dict.fromkeys(self.processed.notes) if note not in self.original.notes]

    @property
    def longest_m(self) -> float:
        """The most that is worth showing at once."""
        return _MOST_CELLS / self.original.columns * self.original.geometry.step_m

    def around(self, middle_m: float, length_m: float) -> tuple[ImageLog, ImageLog]:
        """The original and the processed image over some depths, or their nearest rows."""
        length_m = min(length_m, self.longest_m)
        return _excerpt(self.original, middle_m, length_m), _excerpt(self.processed, middle_m, length_m)


def _excerpt(image: LazyImage, middle_m: float, length_m: float) -> ImageLog:
    geometry = image.geometry
    rows = int(np.clip(length_m / geometry.step_m + 2, 2, image.rows))
    top = int(np.clip(geometry.row_at(middle_m) - rows / 2, 0, image.rows - rows))
    values, colours = image.read(top, top + rows)
    shown = replace(geometry, top_m=geometry.depth_at(top), rows=rows)
    return ImageLog(image.name, np.array(values), shown, image.kind, image.high_is, unit=image.unit, colours=colours)
