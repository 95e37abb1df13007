"""What a reader hands over: frames of rows, spooled to disk in the file's own order with nulls turned into NaN."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.formats.delimited import NULLS
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array, listing, why_unusable
from dipline.formats.logs.limits import check_size
from dipline.formats.logs.nulls import NULL_TOLERANCE
from dipline.formats.logs.questions import ParseOptions
from dipline.formats.logs.raw import cells_of, checked_arrays
from dipline.geometry.arrays import Floats
from dipline.plugins import RawImage

NO_IMAGE = "There is no borehole image in this file"
"""How the refusal of a sound file of another kind begins."""
_LARGEST_VALUE = 1e29
_BLOCK_ROWS = 1024


class Spool:
    """Rows on their way to a file. `least` and `most` are the extremes of the values in it."""

    def __init__(self, path: Path, columns: int, dtype: type[np.floating[Any]], nulls: tuple[float, ...]) -> None:
        self.path, self.columns, self.dtype, self._nulls = path, columns, dtype, nulls
        self.rows = 0
        self.least, self.most = np.inf, -np.inf
        self.null_counts: Counter[float] = Counter()

    def append(self, block: NDArray[Any]) -> None:
        check_size(self.rows + len(block), self.columns)
        with np.errstate(over="ignore", invalid="ignore"):
            values = np.array(block, self.dtype, order="C")
        if values.size:
            self._mask(values, self._nulls)
        with self.path.open("ab") as stream:
            stream.write(values.data)
        self.rows += len(values)

    def mapped(self) -> NDArray[Any]:
        return np.memmap(self.path, self.dtype, "r", shape=(self.rows, self.columns))

    def add_null(self, null: float) -> None:
        """Turn one more value into gaps, in the rows that have been written."""
        self.least, self.most = np.inf, -np.inf
        block_bytes = _BLOCK_ROWS * self.columns * np.dtype(self.dtype).itemsize
        with self.path.open("rb+") as stream:
            while block := bytearray(stream.read(block_bytes)):
                self._mask(np.frombuffer(block, self.dtype), (null,))
                stream.seek(-len(block), os.SEEK_CUR)
                stream.write(block)

    def _mask(self, values: NDArray[Any], nulls: tuple[float, ...]) -> None:
        least, most = _least(values), _most(values)
        if max(-least, most) > _LARGEST_VALUE:
            values[np.abs(values) > _LARGEST_VALUE] = np.nan
            least, most = _least(values), _most(values)
        for null in sorted(nulls):
            slack = abs(null) * NULL_TOLERANCE
            if least <= null + slack and most >= null - slack and abs(null) <= _LARGEST_VALUE:
                is_null = values <= null + slack
                if least < null - slack:
                    is_null &= values >= null - slack
                if count := int(np.count_nonzero(is_null)):
                    self.null_counts[null] += count
                    np.copyto(values, np.nan, where=is_null)
                    least = _least(values)
                    most = _most(values) if most <= null + slack else most
        self.least, self.most = float(np.fmin(self.least, least)), float(np.fmax(self.most, most))


def _least(values: NDArray[Any]) -> float:
    return float(np.fmin.reduce(values, axis=None))


def _most(values: NDArray[Any]) -> float:
    return float(np.fmax.reduce(values, axis=None))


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
    """All that was read from one file. `holdings` describes it, for a message that says it has no image.

    `decisive_options` names the `options` on which the outcome depends. The cache entry serves any value of the others.
    """

    def __init__(self, folder: Path, options: ParseOptions) -> None:
        self.folder = folder
        self.options = options
        self.decisive_options = {"depth_column", "null_value"}
        self.well = ""
        self.frames: list[SpooledFrame] = []
        self.parameters: dict[int, list[Item]] = {}
        self.notes: list[str] = []
        self.holdings: list[str] = []
        self._unusable: dict[str, list[str]] = {}

    @property
    def is_exported(self) -> bool:
        """Whether Dipline wrote the file, so that its depths rise down the hole and its gaps are all marked."""
        return any(item.name == "EXPORTED" and item.value.startswith("Dipline") for item in self.parameters.get(0, ()))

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
        """A sentence for each reason why arrays were left out."""
        return [f"{listing(names)}: {reason}." for reason, names in self._unusable.items()]

    def add_image(self, image: RawImage) -> None:
        """A whole image, in a group of its own."""
        values, depth, curves = checked_arrays(image)
        check_size(*values.shape[:2])
        array = Array(image.name, image.unit, image.description, values.shape[1], coloured=values.ndim == 3)
        array.measured = array.has_own_gaps = True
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
        """A new, empty frame. `null` is the value that the file declares for a gap."""
        nulls = _with_null(NULLS, null)
        given = self.options.null_value
        image_nulls = _with_null(nulls, given)
        # A null such as 0 or 255 is the image's alone: a curve may hold it as an angle or a diameter.
        if given is not None and not 0 <= given <= 360:
            nulls = image_nulls
        stem = self.folder / str(len(self.frames))
        spools = [
            Spool(
                stem.with_suffix(f".{i}"),
                array.columns,
                np.float64 if array.deep_colour_range else np.float32,
                image_nulls,
            )
            for i, array in enumerate(arrays)
        ]
        curve_spool = Spool(stem.with_suffix(".rows"), len(curves), np.float64, nulls)
        spooled = list(zip(arrays, spools, strict=True))
        self.frames.append(SpooledFrame(name, group, depth_unit, null, nulls, list(curves), curve_spool, spooled))
        return self.frames[-1]


def _with_null(nulls: tuple[float, ...], null: float | None) -> tuple[float, ...]:
    return nulls if null is None or null in nulls or np.isnan(null) else (null, *nulls)
