"""Tables of text with one line per cell, in which each depth is repeated once per column of the image."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from dipline.errors import DiplineError
from dipline.formats.las import LineBlock
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array, words
from dipline.formats.logs.azimuth_labels import column_circle
from dipline.formats.logs.cells import RowParser
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.limits import FEWEST_COLUMNS, check_size
from dipline.geometry.arrays import Floats, Ints

_AZIMUTH_NAMES = ("azimuth", "azimuth deg", "azi", "azim", "angle", "theta")
_COUNTER_NAMES = ("sector", "bin", "column", "col", "index")


def read_long(
    parsed: ParsedLog,
    frame_name: str,
    columns: Sequence[Item],
    depth: int,
    labels: Sequence[int],
    parser: RowParser,
    blocks: Iterable[LineBlock],
) -> None:
    """A column that varies round the hole is an image. One that never does is an ordinary curve."""
    groups = _by_depth(((parser.parse(block), np.asarray(block.numbers)) for block in blocks), depth)
    first = next(groups, None)
    if first is None:
        return
    opening = first[0][0]
    place = _place_column(columns, opening)
    order = np.arange(len(opening)) if place is None else np.argsort(opening[:, place])
    left_edge = None if place is None else _left_edge_deg(columns[place], opening[order, place])
    kept = [i for i, column in enumerate(columns) if column.name and i not in (depth, place, *labels)]
    arrays = [Array(columns[i].name, columns[i].unit, "", len(opening), left_edge_deg=left_edge) for i in kept]
    frame = parsed.add_frame(frame_name, columns[depth].unit, [columns[i] for i in kept], arrays)
    varies = np.zeros(len(kept), bool)
    for cells, numbers in chain([first], groups):
        # The same pick written many times repeats its depth too, but then nothing varies.
        uneven = (cells[:, :, depth] != cells[:, :1, depth]).any(axis=1)
        whole_depths = uneven.argmax() if uneven.any() else len(cells)
        whole = cells[:whole_depths][:, :, kept]
        varies |= (np.fmax.reduce(whole, axis=1) > np.fmin.reduce(whole, axis=1)).any(axis=0)
        if uneven.any() and not varies.any():
            break
        if uneven.any():
            raise DiplineError(
                f"The depth on line {numbers[uneven.argmax()]} does not have {len(opening)} lines, as the first has."
            )
        if place is not None and (strays := (cells[:, :, place] != opening[:, place]).any(axis=1)).any():
            name = columns[place].name
            raise DiplineError(f"From line {numbers[strays.argmax()]}, {name} does not run as at the first depth.")
        frame.append(cells[:, 0, depth], whole[:, 0], list(np.moveaxis(whole[:, order], -1, 0)))
    for column, is_image in zip(kept, varies, strict=True):
        if is_image and column in parser.first_text:
            line, text = parser.first_text[column]
            raise DiplineError(f"Line {line}, column {columns[column].name}: {text[:40]!r} is not a number.")
    usable = parsed.usable([array for array, image in zip(arrays, varies, strict=True) if image])
    frame.arrays = [(array, spool) for array, spool in frame.arrays if array in usable]
    frame.hidden_curves = set(np.flatnonzero(varies).tolist())


def _by_depth(blocks: Iterator[tuple[Floats, Ints]], depth: int) -> Iterator[tuple[Floats, Ints]]:
    """[depths, lines of the first depth, columns], and the line on which each depth starts.

    Lines left over at the end come as a last depth, filled up with NaN.
    """
    width = 0
    rows, numbers = next(blocks, (np.empty((0, depth + 1)), np.empty(0, np.int64)))
    for following in chain(blocks, [None]):
        if not width and len(rows):
            width = int(np.argmax(rows[:, depth] != rows[0, depth]))
            if 0 < width < FEWEST_COLUMNS or np.isnan(rows[0, depth]):
                return
            check_size(0, width or len(rows))
        if width and following is None:
            rows = np.pad(rows, ((0, -len(rows) % width), (0, 0)), constant_values=np.nan)
        if width and (used := len(rows) // width * width):
            yield rows[:used].reshape(-1, width, rows.shape[1]), numbers[:used:width]
            rows, numbers = rows[used:], numbers[used:]
        if following is not None:
            rows, numbers = np.concatenate([rows, following[0]]), np.concatenate([numbers, following[1]])


def _place_column(columns: Sequence[Item], opening: Floats) -> int | None:
    """The column, if any, that says where round the hole each line lies."""
    for index, column in enumerate(columns):
        if words(column.name) in _AZIMUTH_NAMES + _COUNTER_NAMES and len(np.unique(opening[:, index])) > 1:
            return index
    return None


def _left_edge_deg(column: Item, places: Floats) -> float | None:
    """None where the `places` only count the columns."""
    in_degrees = words(column.name) in _AZIMUTH_NAMES
    if not in_degrees and (np.diff(places) == 1).all():
        return None
    circle = column_circle(places.tolist())
    if circle is None or not circle.columns == len(circle.places) == len(places):
        raise DiplineError(f"At the first depth, {column.name} does not go once round the hole in even steps.")
    return circle.left_edge_deg
