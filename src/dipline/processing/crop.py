"""Cutting the margins off a picture."""

from dataclasses import dataclass, replace

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.pixel_moves import ColumnCrop, RowMove, Turn
from dipline.processing.lazy_image import LazyImage, RowBlock
from dipline.processing.parameters import parameter
from dipline.processing.step import Step, StepInputs
from dipline.units import format_length

_FEWEST_LEFT = 8
# With less, the fit between a pick's curve and the same curve after the crop would mean nothing.
_LEAST_SHARE_OF_WIDTH = 0.25
_ANY_MARGIN = (0, 100_000_000)


@dataclass(frozen=True, kw_only=True)
class Crop(Step):
    """Cut off margins. The columns that are left make the whole turn, and the rows keep their depths."""

    name = "crop"
    title = "Crop the margins"

    left_columns: int = parameter(
        "integer", "Left columns", "columns to cut on the left", default=0, plausible=_ANY_MARGIN
    )
    right_columns: int = parameter(
        "integer", "Right columns", "columns to cut on the right", default=0, plausible=_ANY_MARGIN
    )
    top_rows: int = parameter("integer", "Top rows", "rows to cut at the top", default=0, plausible=_ANY_MARGIN)
    bottom_rows: int = parameter(
        "integer", "Bottom rows", "rows to cut at the bottom", default=0, plausible=_ANY_MARGIN
    )

    def apply(self, image: LazyImage, inputs: StepInputs) -> LazyImage:
        if self.left_columns or self.right_columns:
            image = self._cut_sides(image)
        if self.top_rows or self.bottom_rows:
            image = self._cut_ends(image)
        return image

    def _cut_sides(self, image: LazyImage) -> LazyImage:
        columns = image.columns - self.left_columns - self.right_columns
        if columns < max(_FEWEST_LEFT, _LEAST_SHARE_OF_WIDTH * image.columns):
            raise DiplineError(
                f"That would leave {max(columns, 0):,} of the {image.columns:,} columns of {image.name}. "
                f"A crop must leave a quarter of them, and at least {_FEWEST_LEFT}."
            )
        if any(isinstance(move, Turn) for move in image.geometry.moves):
            raise DiplineError("Crop the sides before turning the image: afterwards its margins are no longer there.")
        kept = np.s_[:, self.left_columns : self.left_columns + columns]

        def read(top: int, bottom: int) -> RowBlock:
            block = image.read(top, bottom)
            return RowBlock(block.values[kept], None if block.colours is None else block.colours[kept])

        column_deg = 360 / image.columns
        geometry = image.geometry.moved(ColumnCrop(self.left_columns * column_deg, columns * column_deg))
        return replace(image, geometry=geometry, columns=columns, read=read)

    def _cut_ends(self, image: LazyImage) -> LazyImage:
        rows = image.rows - self.top_rows - self.bottom_rows
        if rows < _FEWEST_LEFT:
            raise DiplineError(
                f"That would leave {max(rows, 0):,} of the {image.rows:,} rows of {image.name}. "
                f"A crop must leave at least {_FEWEST_LEFT}."
            )

        def read(top: int, bottom: int) -> RowBlock:
            return image.read(top + self.top_rows, bottom + self.top_rows)

        top_m = image.geometry.depth_at(float(self.top_rows))
        geometry = image.geometry.moved(RowMove.shift(-self.top_rows), top_m=top_m, rows=rows)
        ends = (format_length(depth_m, geometry.depth_unit, 2) for depth_m in (top_m, geometry.bottom_m))
        note = f"The rows keep their depths, so the cropped image runs from {' to '.join(ends)}."
        return replace(image, geometry=geometry, read=read).noting(note)
