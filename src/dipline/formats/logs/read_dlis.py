"""Images in DLIS files: every array channel of every frame that is indexed by depth."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from dlisio import common, dlis
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.formats.las import Item
from dipline.formats.logs.arrays import Array, is_depth, listing, wrong_index
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.limits import FEWEST_COLUMNS, MOST_COLUMNS, check_size
from dipline.progress import Progress, stage

_BLOCK_BYTES = 1 << 21
_MOST_PARAMETER_VALUES = 16
_LOADING_SHARE = 0.15


def read_dlis(path: Path, contents: ParsedLog, progress: Progress) -> None:
    faults: list[str] = []
    ignore = common.Actions.SWALLOW
    handler = common.ErrorHandler(info=ignore, minor=ignore, major=ignore, critical=faults.append)
    common.set_encodings(["cp1252", "latin1"])
    with _library_errors():
        physical_file = dlis.load(str(path), error_handler=handler)
    with physical_file as logical_files:
        with _library_errors():
            frames = [(group, frame) for group, file in enumerate(logical_files) for frame in file.frames]
            for group, file in enumerate(logical_files):
                contents.parameters[group] = _parameters(file)
        if not frames:
            raise DiplineError("This is not a DLIS file, or it is damaged before its first frame.")
        progress = stage(progress, _LOADING_SHARE, 1)
        for index, (group, frame) in enumerate(frames):
            name = f"{group + 1}/{frame.name}" if len(logical_files) > 1 else str(frame.name)
            _read_frame(frame, name, group, contents, stage(progress, index / len(frames), (index + 1) / len(frames)))
    contents.well = next((i.value for items in contents.parameters.values() for i in items if i.name == "WELL"), "")
    if faults:
        _note_damage(contents, faults[0], _ends_in_zeros(path))


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # dlisio raises many types for a damaged file
        raise DiplineError(
            f"This is not a DLIS file, or it is too damaged to read ({_problem(str(error))})."
        ) from error


def _read_frame(frame: Any, name: str, group: int, contents: ParsedLog, progress: Progress) -> None:
    with _library_errors():
        channels = frame.channels
        if not channels or any(channel is None for channel in channels):
            contents.notes.append(f"Frame {name} was left out: its channels are not all defined.")
            return
        items = [Item(str(c.name), str(c.units or ""), description=_long_name(c)) for c in channels]
        dtype = frame.dtype(strict=False)
        records = frame.logicalfile.fdata_index.get(frame.fingerprint, [])
        problem = _index_problem(str(frame.index_type or ""), items[0])
    fields = dtype.names[1:]  # the first is the frame number
    numeric = [i for i, field in enumerate(fields) if dtype[field].base.kind in "fiu"]
    shapes = {i: [size for size in dtype[fields[i]].shape if size > 1] for i in numeric}
    found = [
        Array(items[i].name, items[i].unit, items[i].description, shape[0], [i])
        for i, shape in shapes.items()
        if len(shape) == 1 and FEWEST_COLUMNS <= shape[0] <= MOST_COLUMNS
    ]
    names = listing([item.name + "".join(f"[{size}]" for size in shapes.get(i, ())) for i, item in enumerate(items)])
    indexed = f", {problem.partition(',')[0]}" if problem else ""
    contents.holdings.append(f"frame {name} ({len(records):,} rows, {len(items)} channels{indexed}: {names})")
    arrays = contents.usable(found, problem)
    if problem or shapes.get(0) != []:
        return
    check_size(len(records), max((array.columns for array in arrays), default=1))
    scalars = [i for i, shape in shapes.items() if i and not shape]
    target = contents.add_frame(name, items[0].unit, [items[i] for i in scalars], arrays, group=group)
    for rows in _blocks(frame, records, max(1, _BLOCK_BYTES // dtype.itemsize), progress):
        curves = np.array([rows[fields[i]].ravel() for i in scalars], float).T
        images = [rows[fields[array.sources[0]]].reshape(len(rows), array.columns) for array in arrays]
        target.append(rows[fields[0]].ravel(), curves, images)


def _blocks(frame: Any, records: list[int], size: int, progress: Progress) -> Iterator[NDArray[Any]]:
    """dlisio reads all the records that its index lists for a frame, so it is shown a few at a time."""
    for start in range(0, len(records), size):
        progress(start / len(records))
        with _library_errors():
            frame.logicalfile.fdata_index[frame.fingerprint] = records[start : start + size]
            rows = frame.curves(strict=False)
        if len(rows):
            yield rows


def _index_problem(index_type: str, first: Item) -> str | None:
    kind = index_type.upper().replace("_", "-")
    if kind == "BOREHOLE-DEPTH" or (is_depth(first.name) and kind in ("", "DEPTH", "NON-STANDARD")):
        return None
    index = wrong_index(first) or kind.lower().replace("-", " ") or "frame number"
    return f"indexed by {index}, not by depth along the hole"


def _parameters(file: Any) -> list[Item]:
    items = [Item("WELL", value=str(origin.well_name).strip()) for origin in file.origins if origin.well_name]
    items += [Item("TOOL", value=f"{tool.name} {tool.trademark_name or ''}") for tool in file.tools]
    for parameter in file.parameters:
        # The raw attribute carries the unit, and does not fail where the stated dimensions are wrong.
        if "VALUES" in parameter.attic.keys():  # noqa: SIM118
            attribute = parameter.attic["VALUES"]
            for value in (attribute.value or [])[:_MOST_PARAMETER_VALUES]:
                text = f"{value:.7g}" if isinstance(value, float) else str(value).strip()
                items.append(Item(str(parameter.name), str(attribute.units or ""), text))
    return items


def _long_name(channel: Any) -> str:
    return channel.long_name if isinstance(channel.long_name, str) else ""


def _problem(message: str) -> str:
    found = re.search(r"Problem:\s*(.*)", message)
    return " ".join((found[1] if found else message).split())[:120].rstrip(".")


def _ends_in_zeros(path: Path) -> bool:
    with path.open("rb") as stream:
        stream.seek(-16, os.SEEK_END)
        return not any(stream.read())


def _note_damage(contents: ParsedLog, fault: str, zero_filled: bool) -> None:
    contents.notes.append(f"The file is damaged or cut off ({_problem(fault)}). It was read as far as it goes.")
    contents.holdings.append("nothing more that can be read, since it is damaged or cut off")
    for frame in contents.frames:
        frame.damaged = True
        if zero_filled and frame.depths:  # the zeros may start inside the last row
            frame.depths[-1] = frame.depths[-1][:-1]
