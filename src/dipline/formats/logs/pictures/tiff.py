"""TIFF files through tifffile, for the layouts that Pillow refuses or cuts to 8 bits."""

from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from tifffile import EXTRASAMPLE, PHOTOMETRIC

from dipline.errors import DiplineError
from dipline.formats.logs.pictures.completeness import check_tiff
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

_PHOTOMETRIC_TAG = 262
_READABLE = (PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.RGB, PHOTOMETRIC.PALETTE)
_HIGHEST_NULL = -999
_LARGEST_VALUE = 1e29


def decode_tiff(path: Path, notes: list[str]) -> Picture:
    """The first picture that is no thumbnail, upright, with high values bright. Adds to `notes` what was done."""
    with tifffile.TiffFile(path) as file:
        full_pages = (page for page in file.pages if not page.aspage().is_reduced)
        page: Any = next(full_pages, file.pages.first)
        if next(full_pages, None) is not None or page.imagedepth > 1:
            notes.append(SEVERAL_PICTURES)
        tags = {tag.code: tag.value for tag in page.tags.values()}
        orientation = int(tags.get(ORIENTATION_TAG, 1))
        _check_page(page, orientation)
        check_tiff(path, tags)
        # The axes are planes, depth, rows, columns and interleaved channels. The first or the last has one entry.
        stored = page.asarray(squeeze=False, maxworkers=1)[:, 0]
        pixels = stored[0] if len(stored) == 1 else np.moveaxis(stored[..., 0], 0, -1)
        if pixels.dtype == bool:
            pixels = pixels.astype(np.uint8)
        if page.photometric == PHOTOMETRIC.PALETTE:
            pixels = page.colormap.T[pixels[..., 0]]
        else:
            pixels = _with_plain_alpha(pixels, page, notes)
    # tifffile takes a missing tag for white-is-zero, where most programs take it for black.
    if tags.get(_PHOTOMETRIC_TAG) == PHOTOMETRIC.MINISWHITE:
        notes.append(_invert(pixels[..., 0], page.bitspersample))
    notes += orientation_notes(orientation)
    return Picture.from_pixels(upright(pixels, orientation))


def _check_page(page: Any, orientation: int) -> None:
    if page.photometric not in _READABLE or page.dtype is None or page.dtype.kind not in "buif":
        raise DiplineError("This TIFF holds neither grey nor RGB values. Save it as one of those.")
    rows, columns = page.imagelength, page.imagewidth
    if orientation in SIDEWAYS_ORIENTATIONS:
        rows, columns = columns, rows
    check_picture_size(rows, columns, page.dtype.itemsize * page.samplesperpixel * page.imagedepth)


def _with_plain_alpha(pixels: Pixels, page: Any, notes: list[str]) -> Pixels:
    """The grey or RGB channels, then alpha if there is one. Values that were multiplied by alpha are divided again."""
    colour_channels = 3 if page.photometric == PHOTOMETRIC.RGB else 1
    # Some programs write a fourth channel without saying that it is alpha.
    first_extra = page.extrasamples[0] if page.extrasamples else EXTRASAMPLE.UNASSALPHA
    has_alpha = first_extra != EXTRASAMPLE.UNSPECIFIED and pixels.shape[2] > colour_channels
    kept_channels = colour_channels + 1 if has_alpha else colour_channels
    if pixels.shape[2] > kept_channels:
        notes.append(f"Of the picture's {pixels.shape[2]} channels, only the first {kept_channels} could be used.")
    pixels = pixels[..., :kept_channels]
    if has_alpha and first_extra == EXTRASAMPLE.ASSOCALPHA:
        opaque = 1.0 if pixels.dtype.kind == "f" else 2.0**page.bitspersample - 1
        alpha = pixels[..., -1]
        partly = (alpha > 0) & (alpha < opaque)
        pixels[partly, :-1] = pixels[partly, :-1] * (opaque / alpha[partly, None])
    return pixels


def _invert(grey: Pixels, bits: int) -> str:
    """Makes high values bright, in place, and returns a note that says how."""
    if grey.dtype.kind == "u" and bits <= 16:
        black = 2**bits - 1
        np.subtract(black, grey, out=grey)
    else:
        # Floats have no full scale, and that of 32 bits would swamp the values. Nulls must stay what they are.
        measured = (grey > _HIGHEST_NULL) & (grey < _LARGEST_VALUE)
        black = grey.max(where=measured, initial=0)
        np.subtract(black, grey, out=grey, where=measured)
    return f"The file stores white as zero, so each value was subtracted from {black:g}."
