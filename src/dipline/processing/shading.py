"""Removing the shading of an off-centre probe, and uneven lighting."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, median_filter

from dipline.geometry.medians import nan_median
from dipline.image_log.log import Values
from dipline.processing.lazy_image import LazyImage
from dipline.processing.levels import LevelScale
from dipline.processing.parameters import parameter
from dipline.processing.profiles import FAR_DEVIATIONS, DepthProfile
from dipline.processing.step import Step, StepInputs
from dipline.processing.wall_fit import column_angles, robust_fit

_WINDOWS_M = (0.1, 100)


@dataclass(frozen=True, kw_only=True)
class RemoveShading(Step):
    """Remove the one bright side and one dark side that an off-centre probe leaves. Breakouts stay."""

    name = "remove-shading"
    title = "Remove off-centre shading"

    window_m: float = parameter(
        "length", "Window", "the length of hole to measure the shading over", default=2.0, plausible=_WINDOWS_M
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        scale, angle = LevelScale.of(image), column_angles(image.columns)
        terms = np.stack([np.ones_like(angle), np.cos(angle), np.sin(angle)], axis=-1)

        def one_cycle(offsets: Values) -> Values:
            fit = robust_fit(terms[None], offsets[None])[0]
            return (terms[:, 1:] @ fit[1:]).astype(np.float32)

        return scale.without(image, DepthProfile(image, self.window_m, scale.column_offsets, one_cycle))


@dataclass(frozen=True, kw_only=True)
class EvenLighting(Step):
    """Even out broad changes of brightness, along the hole and round it. Thick beds lose contrast, and hue is kept."""

    name = "even-lighting"
    title = "Even out the lighting"

    window_m: float = parameter(
        "length", "Window", "the length of hole to measure the light over", default=1.0, plausible=_WINDOWS_M
    )
    arc_deg: float = parameter("angle", "Arc", "the arc of wall to measure it over", default=60.0, plausible=(5, 360))

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        scale = LevelScale.of(image)
        # The Gaussian that is as broad as an even average over the arc.
        sigma_columns = self.arc_deg / 360 * image.columns / np.sqrt(12)

        def excess_light(levels: Values) -> Values:
            filled = np.where(np.isfinite(levels), levels, nan_median(levels, axis=0))
            # A breakout is no shadow, and would get a halo.
            broad = median_filter(filled, image.columns // 2 | 1, mode="wrap")
            deviation = np.abs(filled - broad)
            filled = np.where(deviation > FAR_DEVIATIONS * np.median(deviation), broad, filled)
            return gaussian_filter1d(filled, sigma_columns, mode="wrap") - np.float32(scale.typical_level)

        return scale.without(image, DepthProfile(image, self.window_m, scale.of_block, excess_light))
