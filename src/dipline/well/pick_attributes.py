"""The JSON text that a project keeps with each pick. It has an entry for what was logged, and others for widths."""

from functools import cache
from itertools import starmap
from typing import Any

import msgspec
import numpy as np

from dipline.geometry.arrays import Ints, Objects
from dipline.picks.attributes import LoggedCodes
from dipline.well.pixels import PixelPicks

_LOGGED = "logged"


class _LoggedEntry(msgspec.Struct):
    logged: dict[str, str] = {}


_decode = msgspec.json.Decoder(_LoggedEntry).decode
_decode_entries = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def logged_codes(picks: PixelPicks) -> Objects:
    """For each pick, its (list name, code) pairs: the column that `Picks.attributes` is."""
    texts = picks.attributes.tolist()
    codes_by_text = {text: _codes_in(text) for text in set(texts)}
    return np.fromiter(map(codes_by_text.__getitem__, texts), object, len(texts))


def with_logged_codes(picks: PixelPicks, codes: Objects) -> PixelPicks:
    """The picks with these (list name, code) pairs in place of their own. Their widths stay."""

    @cache
    def logged(text: str, pairs: LoggedCodes) -> str:
        return with_entry(text, _LOGGED, dict(pairs) or None)

    return picks.changed(attributes=list(starmap(logged, zip(picks.attributes.tolist(), codes.tolist(), strict=True))))


def rows_with_entries(picks: PixelPicks, *names: str) -> Ints:
    """The rows that may have an entry of one of these names. No other row has."""
    texts = picks.attributes.tolist()
    found = {text for text in set(texts) for name in names if f'"{name}"' in text}
    if not found:
        return np.zeros(0, np.int64)
    return np.flatnonzero([text in found for text in texts])


def with_entry(text: str, name: str, value: msgspec.Struct | dict[str, str] | None) -> str:
    """The JSON text with one entry set, or removed if `value` is None."""
    if value is None and f'"{name}"' not in text:
        return text
    entries: dict[str, Any] = _decode_entries(text or "{}")
    entries.pop(name, None)
    if value is not None:
        entries[name] = value
    return msgspec.json.encode(entries, enc_hook=float, order="sorted").decode() if entries else ""


def _codes_in(text: str) -> LoggedCodes:
    """Text that is damaged gives no codes, and the pick itself still opens."""
    if f'"{_LOGGED}"' not in text:
        return ()
    try:
        return tuple(_decode(text).logged.items())
    except msgspec.DecodeError:
        return ()
