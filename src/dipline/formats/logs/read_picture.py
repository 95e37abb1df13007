"""Pictures of the unrolled wall: the first row is the shallowest, and the columns go once round the hole."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dipline.formats.logs.arrays import BOREHOLE_IMAGE, Array
from dipline.formats.logs.colours import packed_deep_colours, to_8_bits
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.pictures.caption import caption_of
from dipline.formats.logs.pictures.decoding import decoded_picture
from dipline.formats.logs.pictures.margins import margins_note
from dipline.formats.logs.pictures.painted_gaps import find_paint
from dipline.formats.logs.pictures.picture import Picture, Pixels
from dipline.option_names import option
from dipline.progress import Progress

_STRIP_ROWS = 1024
_FULL_16_BITS = (0.0, 65535.0)


def read_picture(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    """Adds the file's picture to `parsed`. One whose channels are all equal is grey.

    Transparent pixels are gaps, and so are pad gaps that are painted white or black.
    A PNG that Dipline exported gives its own depths, geometry and scale.
    """
    parsed.decisive_options.add("painted_gaps")
    with decoded_picture(path, parsed.notes) as picture:
        caption = caption_of(picture, parsed.notes)
        said = parsed.options.painted_gaps or ("none" if caption else None)
        paint, painted = find_paint(picture, said), 0
        # Beside painted gaps, a plain side is as likely to be one of them.
        if caption is None and paint is None and (note := margins_note(picture)):
            parsed.notes.append(note)
        coloured = any(_has_colour(pixels) for _, pixels in _strips(picture))
        deep_colour = coloured and picture.strip(0, 1).dtype != np.uint8
        colour_range = _colour_range(picture, parsed.notes) if deep_colour else None
        array = Array(path.stem, "", "", picture.columns, coloured=coloured)
        if picture.strip(0, 1).dtype == np.uint16:
            array.deep_colour_range = colour_range
        if caption:
            array.name, array.unit, array.description = caption.name, caption.unit, BOREHOLE_IMAGE
            caption.add_header(parsed)
        frame = parsed.add_frame("", caption.depth_unit if caption else None, [], [array])
        for top, pixels in _strips(picture):
            progress(top / picture.rows)
            values, depth = _values(pixels, array, colour_range), np.arange(top, top + len(pixels), dtype=float)
            if paint is not None:
                painted_gaps = paint.gaps(picture, top, top + len(pixels))
                values[painted_gaps] = np.nan
                painted += int(np.count_nonzero(painted_gaps))
            if caption:
                depth = caption.top + caption.step * depth
                values = values if coloured else caption.offset + caption.scale * values.astype(float)
            frame.append(depth, np.empty(0), [values])
    if paint is not None:
        parsed.notes.append(
            f"Bands of {paint.colour}, {painted / (picture.rows * picture.columns):.0%} of the picture, are taken "
            f"for gaps between pads. To keep them, give {option('painted_gaps', 'none')}."
        )
    elif said in ("white", "black"):
        parsed.notes.append(f"No gaps painted {said} were found.")


def _values(pixels: Pixels, array: Array, colour_range: tuple[float, float] | None) -> NDArray[np.floating]:
    """[rows, columns]: grey values or packed colours, with NaN where a pixel is transparent."""
    values: NDArray[np.floating]
    if array.deep_colour_range:
        values = packed_deep_colours(pixels)
    elif colour_range:
        values = _packed_colours(to_8_bits(pixels, *colour_range))
    elif array.coloured:
        values = _packed_colours(pixels)
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            values = pixels[..., 0].astype(np.float32)
    values[_gaps(pixels)] = np.nan
    return values


def _strips(picture: Picture) -> Iterator[tuple[int, Pixels]]:
    """The first row of each strip, and its pixels."""
    for top in range(0, picture.rows, _STRIP_ROWS):
        yield top, picture.strip(top, top + _STRIP_ROWS)


def _gaps(pixels: Pixels) -> NDArray[np.bool_]:
    """[rows, columns]: whether each pixel is wholly transparent, or is no number."""
    has_alpha = pixels.shape[2] in (2, 4)
    gaps = pixels[..., -1] == 0 if has_alpha else np.zeros(pixels.shape[:2], bool)
    if pixels.dtype.kind == "f":
        gaps |= ~np.isfinite(pixels).all(axis=2)
    return gaps


def _has_colour(pixels: Pixels) -> bool:
    """Whether red, green and blue differ in any pixel that can be seen."""
    if pixels.shape[2] < 3:
        return False
    differ = (pixels[..., 0] != pixels[..., 1]) | (pixels[..., 1] != pixels[..., 2])
    return bool((differ & ~_gaps(pixels)).any())


def _colour_range(picture: Picture, notes: list[str]) -> tuple[float, float]:
    """The values to show as black and as white, in a colour picture of more than 8 bits.

    A picture that uses little of its scale is stretched, since its top 8 bits alone would hold next to nothing.
    """
    lowest, highest = np.inf, -np.inf
    for _, pixels in _strips(picture):
        seen = pixels[..., :3][~_gaps(pixels)]
        if seen.size:
            lowest = min(lowest, float(seen.min()))
            highest = max(highest, float(seen.max()))
    if picture.strip(0, 1).dtype == np.uint16 and highest - lowest > _FULL_16_BITS[1] / 2:
        return _FULL_16_BITS
    notes.append(f"Colour values from {lowest:g} to {highest:g} were stretched to run from black to white.")
    return lowest, highest


def _packed_colours(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """[rows, columns]: 65536·R + 256·G + B."""
    if pixels.shape[2] == 3:
        pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 1)))
    rgba = np.ascontiguousarray(pixels).view(">u4")[..., 0]
    return (rgba >> 8).astype(np.float32)
