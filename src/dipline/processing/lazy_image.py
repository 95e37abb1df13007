"""An image whose rows are worked out only when they are asked for. It is what a step takes and gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.log_geometry import LogGeometry
from dipline.image_log import Curve, HighIs, ImageKind, ImageLog
from dipline.image_log.log import Colours, Values

_BLOCK_CELLS = 1 << 21


class RowBlock(NamedTuple):
    """Some rows of an image: `values`, [rows, columns] with NaN for a gap, and `colours` if it has any.

    The arrays may be views of the source, so never write to them.
    """

    values: Values
    colours: Colours | None = None

    def rows(self, top: int, bottom: int) -> "RowBlock":
        """The rows from `top` up to `bottom`, counted from this block's first."""
        return RowBlock(self.values[top:bottom], None if self.colours is None else self.colours[top:bottom])


@dataclass(frozen=True, eq=False)
class LazyImage:
    """`read(top, bottom)` gives the rows from `top` up to `bottom`, which must lie within the image.

    A row is the same whichever block it is read in. A step returns `replace(image, ...)` with what it changes.
    A step that moves pixels says how with `geometry.moved`, so that picks can follow.
    `own_caliper` and `own_survey` are whether those were logged with the image, and so move with its depths.
    `key` names the pixels in the cache. The chain sets it, and a step leaves it alone.
    """

    name: str
    geometry: LogGeometry
    columns: int
    coloured: bool
    read: Callable[[int, int], RowBlock]
    kind: ImageKind = "other"
    high_is: HighIs = "bright"
    unit: str = ""
    curves: tuple[Curve, ...] = ()
    notes: tuple[str, ...] = ()
    own_caliper: bool = True
    own_survey: bool = False
    key: str = ""

    @classmethod
    def of(cls, log: ImageLog, key: str = "") -> "LazyImage":
        """An opened log, as the input of a first step."""
        whole = RowBlock(log.values, log.colours)
        shown = {name: getattr(log, name) for name in ("kind", "high_is", "unit", "curves", "notes")}
        shown["own_survey"] = log.sources.get("survey", "").startswith("curves ")
        return cls(log.name, log.geometry, log.columns, log.colours is not None, whole.rows, key=key, **shown)

    @property
    def rows(self) -> int:
        return self.geometry.rows

    def curve(self, name: str) -> Curve:
        """A curve that was logged with the image. Raises a DiplineError that lists those there are."""
        for curve in self.curves:
            if curve.name.casefold() == name.casefold():
                return curve
        names = ", ".join(curve.name for curve in self.curves) or "none"
        raise DiplineError(f"No curve named '{name}' was logged with {self.name}. Its curves are: {names}.")

    def spans(self) -> Iterator[tuple[int, int]]:
        """(top, bottom) of blocks that cover the image, each small enough to hold in memory."""
        size = max(1, _BLOCK_CELLS // self.columns)
        return ((top, min(top + size, self.rows)) for top in range(0, self.rows, size))

    def read_padded(self, top: int, bottom: int) -> RowBlock:
        """As `read`, with gaps for the rows that lie beyond the image's ends."""
        values = np.full((bottom - top, self.columns), np.nan, np.float32)
        colours = np.zeros((*values.shape, 3), np.uint8) if self.coloured else None
        first, last = max(top, 0), min(bottom, self.rows)
        if first < last:
            inside = self.read(first, last)
            values[first - top : last - top] = inside.values
            if colours is not None and inside.colours is not None:
                colours[first - top : last - top] = inside.colours
        return RowBlock(values, colours)

    def filtered(self, change: Callable[[RowBlock], RowBlock], margin_rows: int) -> "LazyImage":
        """The image after `change`, in which a row depends only on those within `margin_rows` of it."""

        def read(top: int, bottom: int) -> RowBlock:
            changed = change(self.read_padded(top - margin_rows, bottom + margin_rows))
            return changed.rows(margin_rows, margin_rows + bottom - top)

        return replace(self, read=read)

    def noting(self, *notes: str) -> "LazyImage":
        """The image with more notes for the user."""
        return replace(self, notes=(*self.notes, *notes))
