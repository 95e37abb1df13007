"""Removing the stripes that run along the hole."""

from dataclasses import dataclass

from dipline.processing.lazy_image import LazyImage
from dipline.processing.levels import LevelScale
from dipline.processing.parameters import parameter
from dipline.processing.profiles import DepthProfile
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
        return scale.without(image, DepthProfile(image, self.window_m, scale.column_offsets))
