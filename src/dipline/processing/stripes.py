"""Removing the stripes that run along the hole."""

from dataclasses import dataclass, replace

import numpy as np

from dipline.processing.lazy_image import Block, LazyImage
from dipline.processing.levels import LevelScale
from dipline.processing.parameters import parameter
from dipline.processing.profiles import DepthProfile, nan_median
from dipline.processing.step import Step, StepInputs


@dataclass(frozen=True, kw_only=True)
class RemoveStripes(Step):
    """Level each column with the others, over a long window. Breakouts longer than half of it fade too."""

    name = "remove-stripes"
    title = "Remove stripes"

    window_m: float = parameter(
        "length", "Window", "the length of hole to level over", default=5.0, plausible=(0.1, 100)
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        scale = LevelScale.of(image)

        def column_offsets(block: Block) -> np.ndarray:
            levels = scale.of_block(block)
            return levels - nan_median(levels, axis=1)[:, None]

        stripes = DepthProfile(image, self.window_m, column_offsets)

        def read(top: int, bottom: int) -> Block:
            return scale.lowered(image.read(top, bottom), stripes.at(top, bottom))

        return replace(image, read=read)
