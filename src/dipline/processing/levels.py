"""The scale on which a shading adds to an image, so that it can be measured and taken away."""

import math
from dataclasses import dataclass, replace

import numpy as np

from dipline.geometry.medians import nan_median
from dipline.image_log.log import LUMA, Values
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.profiles import DepthProfile

_SAMPLES = 16
_SAMPLE_ROWS = 16
# Levels are those of the value plus this share of the typical one, so that black has a logarithm.
_FLOOR_SHARE = 0.02


@dataclass(frozen=True)
class LevelScale:
    """Light, echo and current are scaled by a gain, so their *level* is the logarithm of the value plus `floor`.

    An image in decibels, or with negative values, is shifted instead. Its `floor` is None, and a level is a value.
    """

    floor: float | None
    typical_level: float

    @classmethod
    def of(cls, image: LazyImage) -> "LevelScale":
        """The scale that suits an image, judged from rows all along it."""
        tops = np.unique(np.linspace(0, max(image.rows - _SAMPLE_ROWS, 0), _SAMPLES).astype(int)).tolist()
        sample = np.concatenate([image.read(top, min(top + _SAMPLE_ROWS, image.rows)).values for top in tops])
        sample = sample[np.isfinite(sample)]
        if image.unit.lower() == "db" or not sample.any() or sample.min() < 0:
            return cls(None, float(np.median(sample)) if len(sample) else 0.0)
        typical = float(np.median(sample[sample > 0]))
        return cls(_FLOOR_SHARE * typical, math.log((1 + _FLOOR_SHARE) * typical))

    def of_block(self, block: RowBlock) -> Values:
        """[rows, columns]: the levels, with NaN for a gap."""
        if self.floor is None:
            return block.values
        return np.log(np.maximum(block.values, 0) + np.float32(self.floor))

    def column_offsets(self, block: RowBlock) -> Values:
        """[rows, columns]: how far each level lies above its row's median."""
        levels = self.of_block(block)
        return levels - nan_median(levels, axis=1)[:, None]

    def without(self, image: LazyImage, excess: DepthProfile) -> LazyImage:
        """The image with a profile of [rows, columns] levels taken away."""
        return replace(image, read=lambda top, bottom: self.lowered(image.read(top, bottom), excess.at(top, bottom)))

    def lowered(self, block: RowBlock, by_levels: Values) -> RowBlock:
        """The block with its levels lowered. Colours keep their hue, and NaN in `by_levels` changes nothing."""
        by_levels = np.nan_to_num(by_levels).astype(np.float32)
        if self.floor is None:
            return RowBlock(block.values - by_levels, block.colours)
        gain = np.exp(-by_levels)
        if block.colours is None:
            return RowBlock(block.values * gain)
        colours = np.minimum(np.rint(block.colours * gain[..., None]), 255).astype(np.uint8)
        return RowBlock(brightness(colours, np.isnan(block.values)), colours)


def brightness(colours: np.ndarray, gaps: np.ndarray) -> Values:
    """[rows, columns]: the values that go with some colours, as a reader gives them."""
    return np.where(gaps, np.float32(np.nan), np.einsum("ijk,k->ij", colours, LUMA))
