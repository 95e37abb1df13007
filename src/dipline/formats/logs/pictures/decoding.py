"""Choosing a decoder: Pillow for ordinary pictures, libpng and tifffile where Pillow would lose bits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image, ImageOps, TiffImagePlugin, UnidentifiedImageError

from dipline.errors import DiplineError
from dipline.formats.logs.pictures.completeness import check_gif, check_jpeg, check_png, check_tiff, png_bit_depth
from dipline.formats.logs.pictures.picture import (
    ORIENTATION_TAG,
    SEVERAL_PICTURES,
    SIDEWAYS_ORIENTATIONS,
    Picture,
    Pixels,
    check_picture_size,
    orientation_notes,
    upright,
)

_FORMATS = ("PNG", "TIFF", "JPEG", "GIF", "BMP")
_THUMBNAIL_BIT = 1


@contextmanager
def decoded_picture(path: Path, notes: list[str]) -> Iterator[Picture]:
    """The file's picture, as a viewer shows it. Adds to `notes` what was done. A damaged file is a DiplineError."""
    with _without_pillows_size_limit(), path.open("rb") as stream:
        try:
            picture = _decode(path, stream, notes)
            picture.strip(0, 1)  # some faults show only when pixels are converted
        except DiplineError:
            raise
        except Exception as error:  # the decoders raise many types for a damaged file
            raise DiplineError(f"The picture cannot be decoded: {error}.") from error
        yield picture


@contextmanager
def _without_pillows_size_limit() -> Iterator[None]:
    """Pillow's limit is below a long televiewer run."""
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = usual


def _decode(path: Path, stream: BinaryIO, notes: list[str]) -> Picture:
    is_tiff = stream.read(4) in TiffImagePlugin.PREFIXES
    try:
        opened = Image.open(stream, formats=_FORMATS)
    except UnidentifiedImageError:
        if not is_tiff:
            raise DiplineError("This is not a PNG, TIFF, JPEG, GIF or BMP picture that can be read.") from None
        opened = None
    if opened is None or (is_tiff and not _pillow_reads_tiff(opened)):
        from dipline.formats.logs.pictures.tiff import decode_tiff  # slow to import

        return decode_tiff(path, notes)
    if getattr(opened, "is_animated", False):
        notes.append(SEVERAL_PICTURES)
    return _decode_with_pillow(path, opened, notes)


def _pillow_reads_tiff(opened: Any) -> bool:
    """Whether Pillow gives this TIFF's first page its right values, and that page is the picture."""
    tag, tags = ExifTags.Base, opened.tag_v2
    if opened.mode == "CMYK":  # a print, which holds no measured values
        return True
    is_thumbnail = tags.get(tag.NewSubfileType, 0) & _THUMBNAIL_BIT
    is_deep = max(tags.get(tag.BitsPerSample, [1])) > 8
    is_signed = max(tags.get(tag.SampleFormat, [1])) > 1
    # Pillow inverts a picture that lacks this tag, and fails to invert one that is stored in planes.
    photometric = tags.get(tag.PhotometricInterpretation)
    misjudges_white = photometric is None or (photometric == 0 and tags.get(tag.PlanarConfiguration) == 2)
    return not (is_thumbnail or is_deep or is_signed or misjudges_white)


def _decode_with_pillow(path: Path, opened: Any, notes: list[str]) -> Picture:
    # A PNG's own `getexif` would decode it, before its size is checked.
    orientation = Image.Image.getexif(opened).get(ORIENTATION_TAG, 1)
    columns, rows = opened.size
    if orientation in SIDEWAYS_ORIENTATIONS and opened.format != "TIFF":  # a TIFF's size is upright already
        rows, columns = columns, rows
    png_bits = png_bit_depth(path) if opened.format == "PNG" else None
    needs_libpng = png_bits == 16 and (opened.mode != "I;16" or "transparency" in opened.info)
    check_picture_size(rows, columns, pixel_bytes=8 if needs_libpng else 4)
    _load_whole(path, opened)
    if opened.format == "PNG" and "exif" in opened.info:  # it may follow the pixels
        opened.getexif().load(opened.info["exif"])
        orientation = opened.getexif().get(ORIENTATION_TAG, 1)
    notes += orientation_notes(orientation)
    if needs_libpng:
        opened.close()
        picture = Picture.from_pixels(upright(_deep_png_pixels(path), orientation))
    else:
        if png_bits in (2, 4) and opened.mode == "L" and "transparency" in opened.info:
            # Pillow scales the pixels to 8 bits, but not the transparent value.
            opened.info["transparency"] *= 255 // (2**png_bits - 1)
        ImageOps.exif_transpose(opened, in_place=True)
        picture = Picture(opened.height, opened.width, partial(_pillow_strip, opened))
    check_picture_size(picture.rows, picture.columns)
    # A turned picture no longer fits what its texts say.
    texts = {key: value for key, value in opened.info.items() if isinstance(value, str) and orientation == 1}
    return replace(picture, texts=texts)


def _load_whole(path: Path, opened: Any) -> None:
    """Decodes the pixels, and raises DiplineError if some are missing."""
    if opened.format == "TIFF":
        check_tiff(path, opened.tag_v2)
    elif opened.format == "GIF":
        check_gif(opened)
    opened.load()
    if opened.format == "PNG":
        check_png(path, opened)
    elif opened.format in ("JPEG", "MPO"):
        check_jpeg(path, opened)


def _deep_png_pixels(path: Path) -> Pixels:
    """All 16 bits of each channel. A transparent value comes back as an alpha channel."""
    import imagecodecs  # slow to import

    return np.atleast_3d(imagecodecs.png_decode(path.read_bytes()))


def _pillow_strip(loaded: Image.Image, top: int, bottom: int) -> Pixels:
    """Plain grey as it is, since converting it would clip it to 8 bits. Anything else as RGBA."""
    strip = loaded.crop((0, top, loaded.width, min(bottom, loaded.height)))
    if strip.mode in ("L", "I;16") and "transparency" not in strip.info:
        return np.asarray(strip)[..., None]
    return np.asarray(strip.convert("RGBA"))
