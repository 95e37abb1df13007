"""The bytes of a DLIS file, as RP66 version 1 lays them out."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from dipline.formats.las_writer import las_text

# Representation codes.
FSINGL, FDOUBL, USHORT, UVARI, IDENT, ASCII, DTIME, OBNAME, UNITS = 2, 7, 15, 18, 19, 20, 21, 23, 27
ORIGIN = 1

_RECORD_TYPES = {"FILE-HEADER": 0, "ORIGIN": 1, "CHANNEL": 3, "FRAME": 4, "PARAMETER": 5}
_LONGEST_RECORD = 8192
_LONGEST_BODY = _LONGEST_RECORD - 8
_SHORTEST_BODY = 12
# The bits of a segment's header.
_EXPLICIT, _HAS_PREDECESSOR, _HAS_SUCCESSOR, _PADDED = 0x80, 0x40, 0x20, 0x01
# The first bytes of components, and the bits that say what follows an attribute's.
_SET, _OBJECT, _ATTRIBUTE, _ABSENT = b"\xf0", b"\x70", 0x20, b"\x00"
_LABEL, _COUNT, _CODE, _UNITS, _VALUE = 0x10, 0x08, 0x04, 0x02, 0x01


class DlisAttribute(NamedTuple):
    """Values that are already encoded in the representation `code`."""

    code: int
    values: Sequence[bytes]
    unit: str = ""


def storage_label() -> bytes:
    """The first 80 bytes of the file."""
    return f"   1V1.00RECORD{_LONGEST_RECORD:>5}{'Default Storage Set':<60}".encode()


def file_header(identifier: str) -> Iterator[bytes]:
    """The first record, whose layout and lengths are fixed."""
    template = b"".join(
        bytes([_ATTRIBUTE | _LABEL | _CODE]) + ident(label) + bytes([ASCII]) for label in ("SEQUENCE-NUMBER", "ID")
    )
    texts = f"{1:>10}", f"{identifier:<65.65}"
    values = b"".join(bytes([_ATTRIBUTE | _VALUE, len(text)]) + text.encode() for text in texts)
    body = _SET + ident("FILE-HEADER") + template + _OBJECT + object_name("0") + values
    return _records(body, _EXPLICIT, _RECORD_TYPES["FILE-HEADER"])


def object_set(set_type: str, objects: Mapping[str, Mapping[str, DlisAttribute]]) -> Iterator[bytes]:
    """The record of a set. `objects` holds each one's attributes by label, under its name."""
    labels = list(dict.fromkeys(label for attributes in objects.values() for label in attributes))
    parts = [_SET, ident(set_type), *(bytes([_ATTRIBUTE | _LABEL]) + ident(label) for label in labels)]
    for name, attributes in objects.items():
        parts += [_OBJECT, object_name(name)]
        parts += [_attribute(attributes[label]) if label in attributes else _ABSENT for label in labels]
    return _records(b"".join(parts), _EXPLICIT, _RECORD_TYPES[set_type])


def frame_row(frame_name: bytes, number: int, values: bytes) -> Iterator[bytes]:
    """The record of one row. The first has the number 1, and `frame_name` is from `object_name`."""
    return _records(frame_name + uvari(number) + values, 0, 0)


def uvari(number: int) -> bytes:
    if number < 0x80:
        return number.to_bytes(1)
    return (number | 0x8000).to_bytes(2) if number < 0x4000 else (number | 0xC0000000).to_bytes(4)


def ident(text: str) -> bytes:
    encoded = las_text(text).encode()[:255]
    return bytes([len(encoded)]) + encoded


def ascii_text(text: str) -> bytes:
    encoded = las_text(text).encode()
    return uvari(len(encoded)) + encoded


def object_name(name: str) -> bytes:
    return uvari(ORIGIN) + b"\0" + ident(name)


def _attribute(attribute: DlisAttribute) -> bytes:
    start = _ATTRIBUTE | _COUNT | _CODE | _VALUE | (_UNITS if attribute.unit else 0)
    unit = ident(attribute.unit) if attribute.unit else b""
    return bytes([start]) + uvari(len(attribute.values)) + bytes([attribute.code]) + unit + b"".join(attribute.values)


def _records(body: bytes, flags: int, record_type: int) -> Iterator[bytes]:
    """A logical record as visible records, each of one segment."""
    for start in range(0, len(body), _LONGEST_BODY):
        part, own_flags = body[start : start + _LONGEST_BODY], flags
        if start > 0:
            own_flags |= _HAS_PREDECESSOR
        if start + _LONGEST_BODY < len(body):
            own_flags |= _HAS_SUCCESSOR
        if padding := max(_SHORTEST_BODY - len(part), len(part) % 2):
            own_flags |= _PADDED
            part += bytes([padding]) * padding
        yield struct.pack(">HBBHBB", len(part) + 8, 0xFF, 1, len(part) + 4, own_flags, record_type) + part
