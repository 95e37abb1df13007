"""Refusing pictures that hold fewer rows than they declare. The decoders fill the rest with black or grey in silence.

Each check starts with a cheap test, so that a whole file is not read twice.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ExifTags, Image

from dipline.errors import DiplineError

_READ_BYTES = 1 << 14  # inflates to at most 17 MB
_PNG_CHANNELS_BY_COLOUR_TYPE = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}
# First row, first column, row step and column step of each pass of an interlaced PNG.
_ADAM7_PASSES = ((0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1))
_JPEG_START_OF_SCAN = b"\xff\xda"
_JPEG_END = b"\xff\xd9"
# Arbitrary coded data, before and after each of the eight restart markers.
_JPEG_FILLER = b"".join(bytes(range(1, 255)) + bytes([0xFF, 0xD0 + marker % 8]) for marker in range(9))


def check_png(path: Path, loaded: Image.Image) -> None:
    """Raises DiplineError if the compressed pixels end early, or their checksums show damage."""
    # Rows that were never decoded are zeros. An interlaced picture ends on one of the last two.
    last_rows = np.asarray(loaded.crop((0, loaded.height - 2, loaded.width, loaded.height)))
    may_be_short = not all(row.any() for row in last_rows)
    inflater = zlib.decompressobj()
    held_bytes = 0
    declared_bytes = _png_declared_bytes(path)
    for piece in _png_compressed_pixels(path):
        if may_be_short and held_bytes < declared_bytes:
            held_bytes += len(inflater.decompress(piece))
    if may_be_short and held_bytes < declared_bytes:
        held_rows = loaded.height * held_bytes // declared_bytes
        raise _cut_short(f"it holds the data of {held_rows:,} of its {loaded.height:,} rows")


def check_jpeg(path: Path, loaded: Image.Image) -> None:
    """Raises DiplineError if the data ends before the last block of pixels.

    Missing blocks are decoded as middle grey. They are told from a picture that really ends in that grey by adding
    data before the end marker, which changes the picture only if the decoder still wanted some.
    """
    if _jpeg_ends_in_zeros(path):
        raise _cut_short("its data gives way to zeros")
    last_pixel = np.asarray(loaded.getpixel((loaded.width - 1, loaded.height - 1)), float)
    if np.abs(last_pixel - 128).max() > 1:
        return
    content = path.read_bytes()
    lengthened = content.rpartition(_JPEG_END)[0] + _JPEG_FILLER + _JPEG_END
    if _JPEG_END in content and _jpeg_preview(content) != _jpeg_preview(lengthened):
        raise _cut_short(f"its data ends before the last of its {loaded.height:,} rows")


def check_gif(opened: Any) -> None:
    """Raises DiplineError if the first frame leaves part of the picture to a background colour."""
    _, top, _, bottom = extents = opened.tile[0][1]
    if extents != (0, 0, *opened.size) and "transparency" not in opened.info:
        raise _cut_short(f"its first frame covers only part of it, in {bottom - top:,} of its {opened.height:,} rows")


def check_tiff(path: Path, tags: Mapping[int, Any]) -> None:
    """Raises DiplineError unless every strip or tile that the tags call for lies within the file."""
    tag = ExifTags.Base
    rows, columns = tags[tag.ImageLength], tags[tag.ImageWidth]
    channels = tags.get(tag.SamplesPerPixel, 1)
    planes = channels if tags.get(tag.PlanarConfiguration) == 2 else 1
    if tag.TileOffsets in tags:
        offsets, byte_counts = tags[tag.TileOffsets], tags.get(tag.TileByteCounts)
        pieces = math.ceil(rows / tags[tag.TileLength]) * math.ceil(columns / tags[tag.TileWidth])
    else:
        offsets, byte_counts = tags[tag.StripOffsets], tags.get(tag.StripByteCounts)
        pieces = math.ceil(rows / (tags.get(tag.RowsPerStrip) or rows))
    offsets = np.array(offsets, np.int64, ndmin=1)
    problem = _cut_short(f"it lacks the data of some of its {rows:,} rows")
    if len(offsets) < pieces * planes or not offsets.all():
        raise problem
    if byte_counts is None:  # old programs leave these out
        return
    byte_counts = np.array(byte_counts, np.int64, ndmin=1)
    if len(byte_counts) < len(offsets) or not byte_counts.all():
        raise problem
    uncompressed = tags.get(tag.Compression, 1) == 1
    if not uncompressed and (offsets + byte_counts[: len(offsets)]).max() > path.stat().st_size:
        raise problem
    pixel_bits = channels * int(np.min(tags.get(tag.BitsPerSample, 1)))
    if uncompressed and min(int(byte_counts.sum()), path.stat().st_size) * 8 < rows * columns * pixel_bits:
        raise problem


def png_bit_depth(path: Path) -> int:
    with path.open("rb") as stream:
        return stream.read(25)[24]


def _cut_short(evidence: str) -> DiplineError:
    return DiplineError(f"The picture is cut short: {evidence}. Copy or export it again.")


def _png_declared_bytes(path: Path) -> int:
    """How many bytes the pixels take once inflated, with the filter byte that starts each row."""
    with path.open("rb") as stream:
        columns, rows, bits, colour_type, interlaced = struct.unpack(">16xIIBB2xB", stream.read(29))
    pixel_bits = bits * _PNG_CHANNELS_BY_COLOUR_TYPE[colour_type]
    total = 0
    for first_row, first_column, row_step, column_step in _ADAM7_PASSES if interlaced else [(0, 0, 1, 1)]:
        row_bytes = math.ceil(len(range(first_column, columns, column_step)) * pixel_bits / 8)
        total += len(range(first_row, rows, row_step)) * (1 + row_bytes)
    return total


def _png_compressed_pixels(path: Path) -> Iterator[bytes]:
    """The content of the IDAT chunks, in small pieces. Pillow does not test their checksums, so this does."""
    with path.open("rb") as stream:
        stream.seek(8)
        while len(head := stream.read(8)) == 8:
            length, kind = struct.unpack(">I4s", head)
            if kind == b"IEND":
                return
            if kind != b"IDAT":
                stream.seek(length + 4, io.SEEK_CUR)
                continue
            checksum = zlib.crc32(kind)
            while piece := stream.read(min(length, _READ_BYTES)):
                length -= len(piece)
                checksum = zlib.crc32(piece, checksum)
                yield piece
            if stream.read(4) != checksum.to_bytes(4, "big"):
                raise DiplineError("The picture is damaged: its pixels fail their checksum. Copy or export it again.")


def _jpeg_ends_in_zeros(path: Path) -> bool:
    """Whether zeros stand in place of the end marker, as in a broken copy. They would be decoded as pixels."""
    with path.open("rb") as stream:
        stream.seek(-2, io.SEEK_END)
        if any(stream.read()):
            return False
    content = path.read_bytes()
    return content.rfind(_JPEG_END) < content.rfind(_JPEG_START_OF_SCAN)


def _jpeg_preview(content: bytes) -> bytes:
    """The picture's brightness at an eighth of its size, which decodes quickly."""
    picture = Image.open(io.BytesIO(content), formats=["JPEG"])
    picture.draft("L", (1, 1))
    return picture.tobytes()
