"""Pictures of the unrolled wall: the first row is the shallowest, and the columns go once round the hole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from dipline.errors import DiplineError
from dipline.formats.logs.arrays import Array
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.limits import FEWEST_COLUMNS, MOST_PICTURE_PIXELS, check_size
from dipline.progress import Progress

_FORMATS = ("PNG", "TIFF", "JPEG", "BMP")
_BLOCK_ROWS = 1024


def read_picture(path: Path, contents: ParsedLog, progress: Progress) -> None:
    with _own_size_limit(), _decoded(path, contents) as picture:
        deep = picture.mode.startswith(("I", "F"))
        coloured = not deep and any((strip[..., :2] != strip[..., 1:3]).any() for strip in _strips(picture, deep))
        frame = contents.add_frame("", None, [], [Array(path.stem, "", "", picture.width, coloured=coloured)])
        for index, strip in enumerate(_strips(picture, deep)):
            top = index * _BLOCK_ROWS
            progress(top / picture.height)
            values = strip if deep else _cells(strip, coloured)
            frame.append(np.arange(top, top + len(strip), dtype=float), np.empty(0), [values])


@contextmanager
def _own_size_limit() -> Iterator[None]:
    """Pillow's limit is below a long televiewer run."""
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = usual


@contextmanager
def _decoded(path: Path, contents: ParsedLog) -> Iterator[Image.Image]:
    with path.open("rb") as stream:
        try:
            picture = Image.open(stream, formats=_FORMATS)
            _check(picture)
            if getattr(picture, "is_animated", False):
                contents.notes.append("The file holds several pictures. Only the first was read.")
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
            picture.crop((0, 0, 1, 1)).convert("RGBA")
        except DiplineError:
            raise
        except UnidentifiedImageError:
            raise DiplineError("This is not a PNG, TIFF, JPEG or BMP picture of a kind that can be read.") from None
        except Exception as error:  # Pillow's decoders raise many types for a damaged file
            raise DiplineError(f"The picture cannot be decoded: {error}.") from error
        yield picture


def _check(picture: Image.Image) -> None:
    check_size(picture.height, picture.width)
    if picture.height * picture.width > MOST_PICTURE_PIXELS:
        size = f"{picture.height:,} × {picture.width:,}"
        raise DiplineError(f"The picture has {size} pixels; Dipline opens up to {MOST_PICTURE_PIXELS:,}.")
    if picture.width < FEWEST_COLUMNS:
        raise DiplineError(f"The picture has {picture.width} columns; an image log has at least {FEWEST_COLUMNS}.")


def _strips(picture: Image.Image, deep: bool) -> Iterator[NDArray[Any]]:
    """Grey values of more than 8 bits as they are, since converting them would clip. Anything else as RGBA."""
    for top in range(0, picture.height, _BLOCK_ROWS):
        strip = picture.crop((0, top, picture.width, min(top + _BLOCK_ROWS, picture.height)))
        yield np.asarray(strip if deep else strip.convert("RGBA"))


def _cells(rgba: NDArray[np.uint8], coloured: bool) -> NDArray[np.float32]:
    """A transparent pixel is a gap."""
    values = (rgba.view(">u4")[..., 0] >> 8 if coloured else rgba[..., 0]).astype(np.float32)
    values[rgba[..., 3] == 0] = np.nan
    return values
