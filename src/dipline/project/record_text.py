"""How a record of a project file becomes JSON text, and comes back."""

import json
import zlib
from dataclasses import fields
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec.structs import asdict

from dipline.processing.step import Step

# What reading a value raises when it is not what we wrote.
UNREADABLE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    OverflowError,
    RecursionError,
    zlib.error,
    msgspec.MsgspecError,
)
Spans = list[tuple[float, float]]

_LARGEST_ARRAY_BYTES = 2**28
_T = TypeVar("_T")


class Record(msgspec.Struct, forbid_unknown_fields=True):
    """A field that this version does not know is refused, since saving would lose it."""


def to_text(value: Any, record_type: Any) -> str:
    """A value as the JSON of a record. A value that the record could not read back is refused here."""
    plain = json.loads(json.dumps(value, default=_plain))
    record = msgspec.convert(plain, record_type, str_keys=True)
    # The standard library can write half of a UTF-16 pair, which a text field or a file name may hold.
    return json.dumps(msgspec.to_builtins(record), separators=(",", ":"))


def from_text(text: str, record_type: type[_T]) -> _T:
    """The record in some JSON. Raises one of UNREADABLE if it is not one."""
    return msgspec.convert(json.loads(text), record_type, str_keys=True)


def inflated(packed: bytes) -> bytes:
    """The bytes in some zlib data, up to a limit that no project reaches."""
    return zlib.decompressobj().decompress(packed, _LARGEST_ARRAY_BYTES)


def fields_of(record: Record, **converted: Any) -> dict[str, Any]:
    """A record's fields as keyword arguments, with some of them converted."""
    return asdict(record) | converted


def _plain(value: Any) -> Any:
    """What JSON cannot hold by itself: a curve, an array of intervals, a NumPy number or a dataclass."""
    if isinstance(value, np.ndarray) and value.ndim == 1:
        return msgspec.to_builtins(zlib.compress(value.astype("<f8").tobytes(), 1))
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Step):
        return {"name": value.name, "values": vars(value)}
    # A field that is not compared, such as a survey's file, is no part of the value.
    return {each.name: getattr(value, each.name) for each in fields(value) if each.compare}
