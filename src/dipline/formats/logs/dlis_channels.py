"""The channels of a DLIS frame, also where a file defines several under one name, origin and copy number.

The standard forbids that, and dlisio then links the frame to none of them. But programs do write it, most often as
one TDEP for each frame.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from dlisio import common, dlis
from numpy.typing import NDArray

from dipline.formats.las_items import Item

_MOST_LAYOUTS_TRIED = 256


class UnclearChannelsError(Exception):
    """The frame's rows cannot be decoded. The text says why."""


@dataclass(frozen=True)
class SampleLayout:
    """How one channel's values are stored in a row: their NumPy type and shape, and dlisio's code for the same."""

    dtype: np.dtype[Any]
    code: str


@dataclass(frozen=True)
class FrameChannels:
    """A frame's channels, in the order of its rows."""

    items: list[Item]
    layouts: Sequence[SampleLayout]


def frame_channels(frame: Any) -> FrameChannels:
    """Raises UnclearChannelsError if a channel is not defined, or its rival definitions cannot be told apart."""
    references = frame.attic["CHANNELS"].value if "CHANNELS" in frame.attic.keys() else None  # noqa: SIM118
    if not references:
        raise UnclearChannelsError("it lists no channels")
    definitions = [_definitions(frame.logicalfile, reference) for reference in references]
    definitions[0] = _in_unit_of_index(frame, definitions[0])
    layouts = _layouts(frame, definitions)
    items = [
        _item([channel for channel in rivals if _layout(channel) == layout])
        for rivals, layout in zip(definitions, layouts, strict=True)
    ]
    return FrameChannels(items, layouts)


def row_dtype(layouts: Sequence[SampleLayout]) -> np.dtype[Any]:
    """The type of a row: the frame number, then the fields "0", "1"… for the channels."""
    return np.dtype([("number", "i4"), *((str(index), layout.dtype) for index, layout in enumerate(layouts))])


def read_rows(frame: Any, layouts: Sequence[SampleLayout], records: list[int]) -> NDArray[Any]:
    """The rows in these records of the frame, with the fields of `row_dtype`."""
    # dlisio reads every record that its index lists for a frame, so it is shown only those that are wanted.
    index = frame.logicalfile.fdata_index
    all_records = index[frame.fingerprint]
    index[frame.fingerprint] = records
    try:
        row_code = "i" + "".join(layout.code for layout in layouts)
        return dlis.utils.curves(frame.logicalfile, frame, row_dtype(layouts), "", row_code, "")
    finally:
        index[frame.fingerprint] = all_records


def _definitions(logical_file: Any, reference: Any) -> list[Any]:
    """Every channel that this reference may mean."""
    namesakes = logical_file.find("CHANNEL", reference.id, matcher=dlis.exact)
    channels = [c for c in namesakes if (c.origin, c.copynumber) == (reference.origin, reference.copynumber)]
    if not channels:
        raise UnclearChannelsError(f"its channel {reference.id} is not defined")
    return channels


def _in_unit_of_index(frame: Any, channels: list[Any]) -> list[Any]:
    """Those definitions of the index channel whose unit the frame itself states, or else all of them."""
    stated = [label for label in ("INDEX-MIN", "INDEX-MAX") if label in frame.attic.keys()]  # noqa: SIM118
    units = {frame.attic[label].units for label in stated}
    return [channel for channel in channels if channel.units and channel.units in units] or channels


def _layout(channel: Any) -> SampleLayout:
    return SampleLayout(np.dtype(channel.dtype), channel.fmtstr())


def _layouts(frame: Any, definitions: list[list[Any]]) -> Sequence[SampleLayout]:
    """The layout of each channel. Of rival layouts, the one that fills the frame's first record exactly."""
    choices = [list(dict.fromkeys(map(_layout, rivals))) for rivals in definitions]
    candidates = list(islice(product(*choices), _MOST_LAYOUTS_TRIED + 1))
    if len(candidates) == 1:
        return candidates[0]
    if len(candidates) <= _MOST_LAYOUTS_TRIED:
        fitting = [layouts for layouts in candidates if _fills_first_record(frame, layouts)]
        if len(fitting) == 1:
            return fitting[0]
    names = [str(rivals[0].name) for rivals, layouts in zip(definitions, choices, strict=True) if len(layouts) > 1]
    raise UnclearChannelsError(
        f"the file has several channels named {', '.join(names)} that are stored differently, "
        "and does not say which is this frame's"
    )


def _fills_first_record(frame: Any, layouts: Sequence[SampleLayout]) -> bool:
    logical_file = frame.logicalfile
    records = logical_file.fdata_index.get(frame.fingerprint)
    if not records:
        return False
    # The default handler raises at a row of the wrong length, where ours would record damage to the file.
    own_handler, logical_file.error_handler = logical_file.error_handler, common.ErrorHandler()
    try:
        return len(read_rows(frame, layouts, records[:1])) == 1
    except RuntimeError:
        return False
    finally:
        logical_file.error_handler = own_handler


def _item(rivals: list[Any]) -> Item:
    """The channel's name, unit and description. Rival units are all named, so that none is taken for known."""
    units = dict.fromkeys(str(channel.units or "no unit") for channel in rivals)
    unit = " or ".join(units) if len(units) > 1 else str(rivals[0].units or "")
    descriptions = dict.fromkeys(channel.long_name for channel in rivals if isinstance(channel.long_name, str))
    return Item(str(rivals[0].name), unit, description=" or ".join(descriptions))
