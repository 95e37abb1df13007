"""An image as PNG, with transparent gaps, and with its geometry and scale in a text chunk."""

import json
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.formats.image_export.description import depths_of, hole_curves, parameters_of, row_blocks, well_parameters
from dipline.formats.logs.pictures.caption import CAPTION_KEYWORD, Caption, CaptionCurve
from dipline.formats.logs.pictures.picture import check_picture_size
from dipline.image_log import ImageLog
from dipline.image_log.log import LUMA
from dipline.progress import Progress, stage
from dipline.units import in_unit

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_HAS_COLOUR, _HAS_ALPHA = 2, 4
_FILTER_UP = 2
_COMPRESSION = 3
_LARGEST_CODE = 65535
_CURVE_SPACING_M = 0.02
_CURVE_DECIMALS = 6
_MEASURING_SHARE = 0.1


class _Coding(NamedTuple):
    """A grey pixel stands for `offset` plus `scale` times its code. `error` is the most that a value changes by."""

    bits: int
    has_gaps: bool
    offset: float = 0.0
    scale: float = 1.0
    error: float = 0.0


def write_png_image(log: ImageLog, path: Path, progress: Progress) -> list[str]:
    """Colours, and whole numbers from 0 to 65,535, read back exactly. Returns notes on what is lost."""
    coding = _coding(log, stage(progress, 0, _MEASURING_SHARE))
    try:
        check_picture_size(len(log.values), log.columns, pixel_bytes=8 if coding.bits == 16 and coding.has_gaps else 4)
    except DiplineError as error:
        raise DiplineError(f"{error} Write it as DLIS, or crop it.") from None
    colour_type = (0 if log.colours is None else _HAS_COLOUR) | (_HAS_ALPHA if coding.has_gaps else 0)
    header = struct.pack(">IIBBBBB", log.columns, len(log.values), coding.bits, colour_type, 0, 0, 0)
    caption = json.dumps(msgspec.to_builtins(_caption(log, coding)), separators=(",", ":"))
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(_SIGNATURE + _chunk(b"IHDR", header))
        file.write(_chunk(b"tEXt", f"{CAPTION_KEYWORD}\0{caption}".encode("ascii")))
        for data in _compressed(log, coding, stage(progress, _MEASURING_SHARE, 1)):
            file.write(_chunk(b"IDAT", data))
        file.write(_chunk(b"IEND", b""))
    if not coding.error:
        return []
    if log.colours is not None:
        return ["The PNG holds 8 bits for each of red, green and blue, and the brightness is worked out from those."]
    change = f"{coding.error:.2g} {log.unit}".rstrip()
    return [f"A PNG holds 65,536 levels, so values have changed by up to {change}. LAS and DLIS hold them exactly."]


def _coding(log: ImageLog, progress: Progress) -> _Coding:
    least, most, has_gaps, is_whole, is_luma = np.inf, -np.inf, False, True, True
    for rows in row_blocks(log, progress):
        measured = np.isfinite(log.values[rows])
        values = log.values[rows][measured]
        has_gaps |= not measured.all()
        least, most = min(least, float(values.min(initial=np.inf))), max(most, float(values.max(initial=-np.inf)))
        is_whole &= bool((values == np.rint(values)).all())
        if log.colours is not None:
            is_luma &= np.allclose(log.colours[rows][measured] @ LUMA, values, atol=1e-3)
    if log.colours is not None:
        return _Coding(8, has_gaps, error=0.0 if is_luma else np.inf)
    if is_whole and least >= 0 and most <= _LARGEST_CODE:
        return _Coding(8 if most <= 255 else 16, has_gaps)
    if least == most or (is_whole and most - least <= _LARGEST_CODE):
        return _Coding(16, has_gaps, offset=least)
    scale = (most - least) / _LARGEST_CODE
    return _Coding(16, has_gaps, least, scale, error=scale / 2)


def _caption(log: ImageLog, coding: _Coding) -> Caption:
    geometry, unit = log.geometry, log.geometry.depth_unit
    every = max(1, int(_CURVE_SPACING_M / geometry.step_m))
    depth_m, depth = depths_of(geometry, slice(0, geometry.rows + every - 1, every))
    curves = [
        CaptionCurve(item.name, item.unit, item.description, _numbers(values))
        for item, values in hole_curves(geometry, depth_m).items()
    ]
    return Caption(
        parameters=[(each.name, each.unit, each.text) for each in (*parameters_of(log), *well_parameters(log))],
        name=log.name,
        well=log.well,
        unit=log.unit,
        rows=geometry.rows,
        columns=log.columns,
        offset=coding.offset,
        scale=coding.scale,
        depth_unit=unit,
        top=in_unit(geometry.top_m, unit),
        step=in_unit(geometry.step_m, unit),
        curve_depths=depth.tolist() if curves else [],
        curves=curves,
    )


def _numbers(values: np.ndarray) -> list[float | None]:
    return [None if value != value else value for value in values.round(_CURVE_DECIMALS).tolist()]


def _compressed(log: ImageLog, coding: _Coding, progress: Progress) -> Iterator[bytes]:
    compressor, above = zlib.compressobj(_COMPRESSION), np.zeros((), np.uint8)
    for rows in row_blocks(log, progress):
        lines = _pixels(log, rows, coding).view(np.uint8).reshape(rows.stop - rows.start, -1)
        differences, above = np.diff(lines, axis=0, prepend=above), lines[-1:]
        yield compressor.compress(np.insert(differences, 0, _FILTER_UP, axis=1).tobytes())
    yield compressor.flush()


def _pixels(log: ImageLog, rows: slice, coding: _Coding) -> np.ndarray:
    """[rows, columns, channels], in the order of bytes that PNG has."""
    values = log.values[rows]
    if log.colours is None:
        pixels = np.rint(np.nan_to_num((values.astype(float) - coding.offset) / coding.scale))[..., None]
    else:
        pixels = log.colours[rows]
    if coding.has_gaps:
        pixels = np.dstack([pixels, np.isfinite(values) * (2**coding.bits - 1)])
    return np.ascontiguousarray(pixels, ">u2" if coding.bits == 16 else np.uint8)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
