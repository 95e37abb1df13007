"""An image as DLIS: one frame, indexed by TDEP, with the image as an array channel."""

import struct
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from dipline.files import replacing
from dipline.formats.image_export import rp66
from dipline.formats.image_export.description import (
    BRIGHTNESS_ONLY,
    HeaderParameter,
    channel_name,
    depths_of,
    hole_curves,
    parameters_of,
    row_blocks,
    well_parameters,
)
from dipline.formats.image_export.rp66 import DlisAttribute
from dipline.formats.logs.arrays import BOREHOLE_IMAGE
from dipline.image_log import ImageLog
from dipline.progress import Progress
from dipline.units import in_unit
from dipline.well_header import WellHeader

_NULL = -9999.0
_FRAME = "IMAGE"
_GREENWICH = 0x20


def write_dlis_image(log: ImageLog, path: Path, progress: Progress) -> list[str]:
    """Every value reads back exactly. Returns notes on what is lost."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.writelines(_header(log))
        file.writelines(_rows(log, progress))
    return [] if log.colours is None else [f"A DLIS file {BRIGHTNESS_ONLY}"]


def _header(log: ImageLog) -> Iterator[bytes]:
    geometry, name, unit = log.geometry, channel_name(log), log.geometry.depth_unit
    channels = {"TDEP": _channel("Measured depth", unit)}
    channels |= {item.name: _channel(item.description, item.unit) for item in hole_curves(geometry, np.empty(0))}
    channels[name] = _channel(BOREHOLE_IMAGE, log.unit, rp66.FSINGL, log.columns)
    frame = {
        "CHANNELS": DlisAttribute(rp66.OBNAME, [rp66.object_name(each) for each in channels]),
        "INDEX-TYPE": DlisAttribute(rp66.IDENT, [rp66.ident("BOREHOLE-DEPTH")]),
        "DIRECTION": DlisAttribute(rp66.IDENT, [rp66.ident("INCREASING")]),
        "SPACING": _number(in_unit(geometry.step_m, unit), unit),
        "INDEX-MIN": _number(in_unit(geometry.top_m, unit), unit),
        "INDEX-MAX": _number(in_unit(geometry.bottom_m, unit), unit),
    }
    yield rp66.storage_label()
    yield from rp66.file_header(name)
    yield from rp66.object_set("ORIGIN", {"DEFINING_ORIGIN": _origin(name, log.header)})
    parameters = (*parameters_of(log), *well_parameters(log))
    yield from rp66.object_set("PARAMETER", {each.name: _parameter(each) for each in parameters})
    yield from rp66.object_set("CHANNEL", channels)
    yield from rp66.object_set("FRAME", {_FRAME: frame})


def _rows(log: ImageLog, progress: Progress) -> Iterator[bytes]:
    frame_name = rp66.object_name(_FRAME)
    for rows in row_blocks(log, progress):
        depth_m, depth = depths_of(log.geometry, rows)
        curves = np.column_stack([depth, *hole_curves(log.geometry, depth_m).values()])
        curves, image = np.nan_to_num(curves, nan=_NULL), np.nan_to_num(log.values[rows], nan=_NULL)
        table = np.hstack([curves.astype(">f8").view(np.uint8), np.ascontiguousarray(image, ">f4").view(np.uint8)])
        for number, row in enumerate(table, rows.start + 1):
            yield from rp66.frame_row(frame_name, number, row.tobytes())


def _origin(file_id: str, header: WellHeader) -> dict[str, DlisAttribute]:
    now = datetime.now(UTC)
    time = bytes([now.year - 1900, _GREENWICH | now.month, now.day, now.hour, now.minute, now.second, 0, 0])
    origin = {
        "FILE-ID": _text(file_id),
        "FILE-SET-NUMBER": DlisAttribute(rp66.UVARI, [rp66.uvari(int(now.timestamp()) % 2**30)]),
        "FILE-NUMBER": DlisAttribute(rp66.UVARI, [rp66.uvari(1)]),
        "PRODUCT": _text("Dipline"),
        "CREATION-TIME": DlisAttribute(rp66.DTIME, [time]),
    }
    names = {
        "WELL-NAME": header.well,
        "FIELD-NAME": header.site,
        "PRODUCER-NAME": header.contractor,
        "COMPANY": header.client,
    }
    return origin | {label: _text(name) for label, name in names.items() if name}


def _channel(description: str, unit: str, code: int = rp66.FDOUBL, columns: int = 1) -> dict[str, DlisAttribute]:
    size = DlisAttribute(rp66.UVARI, [rp66.uvari(columns)])
    return {
        "LONG-NAME": _text(description),
        "REPRESENTATION-CODE": DlisAttribute(rp66.USHORT, [bytes([code])]),
        "UNITS": DlisAttribute(rp66.UNITS, [rp66.ident(unit)]),
        "DIMENSION": size,
        "ELEMENT-LIMIT": size,
    }


def _parameter(parameter: HeaderParameter) -> dict[str, DlisAttribute]:
    value = parameter.value
    return {
        "LONG-NAME": _text(parameter.description),
        "DIMENSION": DlisAttribute(rp66.UVARI, [rp66.uvari(1)]),
        "VALUES": _text(value) if isinstance(value, str) else _number(value, parameter.unit),
    }


def _text(text: str) -> DlisAttribute:
    return DlisAttribute(rp66.ASCII, [rp66.ascii_text(text)])


def _number(value: float, unit: str) -> DlisAttribute:
    return DlisAttribute(rp66.FDOUBL, [struct.pack(">d", value)], unit)
