"""A decoded picture, whichever library decoded it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.formats.logs.limits import FEWEST_COLUMNS, MOST_PICTURE_PIXELS, check_size

Pixels = NDArray[Any]
"""[rows, columns, channels]. The 1 to 4 channels are grey, grey and alpha, RGB, or RGB and alpha."""

SEVERAL_PICTURES = "The file holds several pictures. Only the first was read."
ORIENTATION_TAG = 274
SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
_CHANGE_BY_ORIENTATION = {
    2: "mirrored left to right",
    3: "turned by 180°",
    4: "mirrored top to bottom",
    5: "mirrored along its diagonal",
    6: "turned 90° clockwise",
    7: "mirrored along its other diagonal",
    8: "turned 90° anticlockwise",
}
_USUAL_PIXEL_BYTES = 4


@dataclass(frozen=True)
class Picture:
    """`strip(top, bottom)` gives the pixels of those rows, so that the whole picture is never copied.

    `texts` are a PNG's text chunks, by keyword.
    """

    rows: int
    columns: int
    strip: Callable[[int, int], Pixels]
    texts: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_pixels(cls, pixels: Pixels) -> "Picture":
        return cls(pixels.shape[0], pixels.shape[1], lambda top, bottom: pixels[top:bottom])


def check_picture_size(rows: int, columns: int, pixel_bytes: int = _USUAL_PIXEL_BYTES) -> None:
    """Raises DiplineError past the limits. Pixels of more than 4 bytes lower the limit in proportion."""
    check_size(rows, columns)
    most_pixels = MOST_PICTURE_PIXELS * _USUAL_PIXEL_BYTES // max(pixel_bytes, _USUAL_PIXEL_BYTES)
    if rows * columns > most_pixels:
        raise DiplineError(f"The picture has {rows:,} × {columns:,} pixels; Dipline opens up to {most_pixels:,}.")
    if columns < FEWEST_COLUMNS:
        raise DiplineError(f"The picture has {columns} columns; an image log has at least {FEWEST_COLUMNS}.")


def upright(pixels: Pixels, orientation: int) -> Pixels:
    """A view of the pixels as a viewer shows them, for an EXIF or TIFF orientation from 1 to 8."""
    if orientation in SIDEWAYS_ORIENTATIONS:
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return pixels


def orientation_notes(orientation: int) -> list[str]:
    """A note if the tag turns or mirrors the picture, since that changes every azimuth."""
    if orientation not in _CHANGE_BY_ORIENTATION:
        return []
    return [f"The picture was {_CHANGE_BY_ORIENTATION[orientation]}, as its orientation tag asks."]
