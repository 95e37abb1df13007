"""What a reader hands over: frames of rows, spooled to disk in the file's own order with nulls turned into NaN."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.formats.las import Item
from dipline.formats.logs.arrays import Array, listing, why_unusable
from dipline.formats.logs.limits import check_size
from dipline.formats.logs.raw import cells_of, checked_arrays
from dipline.geometry.arrays import Floats
from dipline.plugins import RawImage

_USUAL_NULLS = (-999.25, -999.0, -9999.0, -9999.25, -99999.0)
_NULL_TOLERANCE = 1e-5  # relative: a null that has been through a unit conversion and back is a little off
_LARGEST_VALUE = 1e29
_BLOCK_ROWS = 1024


class Spool:
    """Rows on their way to a file."""

    def __init__(self, path: Path, columns: int, dtype: type[np.floating[Any]], nulls: tuple[float, ...]) -> None:
        self.path, self.columns, self.dtype, self._nulls = path, columns, dtype, nulls
        self.rows = 0
        self.null_counts: Counter[float] = Counter()

    def append(self, block: NDArray[Any]) -> None:
        check_size(self.rows + len(block), self.columns)
        with np.errstate(over="ignore", invalid="ignore"):
            values = np.array(block, self.dtype, order="C")
        if values.size:
            self._mask(values)
        with self.path.open("ab") as stream:
            stream.write(values.data)
        self.rows += len(values)

    def mapped(self) -> NDArray[Any]:
        return np.memmap(self.path, self.dtype, "r", shape=(self.rows, self.columns))

    def _mask(self, values: NDArray[Any]) -> None:
        least, most = (float(extreme.reduce(values, axis=None)) for extreme in (np.fmin, np.fmax))
        if max(-least, most) > _LARGEST_VALUE:
            values[np.abs(values) > _LARGEST_VALUE] = np.nan
        for null in sorted(self._nulls):
            slack = abs(null) * _NULL_TOLERANCE
            if least <= null + slack and most >= null - slack and abs(null) <= _LARGEST_VALUE:
                found = values <= null + slack
                if least < null - slack:
                    found &= values >= null - slack
                if count := int(np.count_nonzero(found)):
                    self.null_counts[null] += count
                    np.copyto(values, np.nan, where=found)
                    least = float(np.fmin.reduce(values, axis=None))


@dataclass(eq=False)
class SpooledFrame:
    """Arrays and ordinary curves that share a depth column. A picture's frame has none.

    Frames of one `group` belong together: an image takes its curves and parameters from its own group.
    """

    name: str
    group: int
    depth_unit: str | None
    declared_null: float | None
    nulls: tuple[float, ...]
    curves: list[Item]
    curve_spool: Spool
    arrays: list[tuple[Array, Spool]]
    hidden_curves: set[int] = field(default_factory=set)
    damaged: bool = False
    depths: list[Floats] = field(default_factory=list)

    def append(self, depth: Floats, curves: NDArray[Any], arrays: Sequence[NDArray[Any]]) -> None:
        self.depths.append(np.array(depth, float))
        if self.curves:
            self.curve_spool.append(curves)
        for (_, spool), block in zip(self.arrays, arrays, strict=True):
            spool.append(block)


class ParsedLog:
    """All that was read from one file. `holdings` describes it, for a message that says it has no image."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.well = ""
        self.frames: list[SpooledFrame] = []
        self.parameters: dict[int, list[Item]] = {}
        self.notes: list[str] = []
        self.holdings: list[str] = []
        self._unusable: dict[str, list[str]] = {}

    def usable(self, arrays: Sequence[Array], problem: str | None = None) -> list[Array]:
        """Those that may be wall images. The others are noted, all of them if their frame has a `problem`."""
        kept = []
        for array in arrays:
            if reason := why_unusable(array) or problem:
                self._unusable.setdefault(reason, []).append(array.name)
            else:
                check_size(0, array.columns)
                kept.append(array)
        return kept

    def refusals(self) -> list[str]:
        return [f"{listing(names)}: {reason}." for reason, names in self._unusable.items()]

    def add_image(self, image: RawImage) -> None:
        """A whole image, in a group of its own."""
        values, depth, curves = checked_arrays(image)
        check_size(*values.shape[:2])
        array = Array(
            image.name, image.unit, image.description, values.shape[1], coloured=values.ndim == 3, measured=True
        )
        if not self.usable([array]):
            return
        group, depth_unit = len(self.frames), None if image.depth is None else image.depth_unit
        self.parameters[group] = [
            Item(name.upper(), unit, str(value)) for name, (value, unit) in image.parameters.items()
        ]
        self.well = self.well or next((item.value for item in self.parameters[group] if item.name == "WELL"), "")
        items = [Item(name, unit) for name, (_, unit) in image.curves.items()]
        frame = self.add_frame("", depth_unit, items, [array], group=group)
        for start in range(0, len(depth), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            frame.append(depth[rows], curves[rows], [cells_of(values[rows])])

    def add_frame(
        self,
        name: str,
        depth_unit: str | None,
        curves: Sequence[Item],
        arrays: Sequence[Array],
        null: float | None = None,
        group: int = 0,
    ) -> SpooledFrame:
        nulls = _USUAL_NULLS if null is None or null in _USUAL_NULLS or np.isnan(null) else (null, *_USUAL_NULLS)
        stem = self.folder / str(len(self.frames))
        spools = [Spool(stem.with_suffix(f".{i}"), array.columns, np.float32, nulls) for i, array in enumerate(arrays)]
        curve_spool = Spool(stem.with_suffix(".rows"), len(curves), np.float64, nulls)
        spooled = list(zip(arrays, spools, strict=True))
        self.frames.append(SpooledFrame(name, group, depth_unit, null, nulls, list(curves), curve_spool, spooled))
        return self.frames[-1]
