"""Images in DLIS files: every array channel of every frame that is indexed by depth."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from dlisio import common, dlis

from dipline.errors import DiplineError
from dipline.formats.delimited import is_depth_name
from dipline.formats.las_items import Item
from dipline.formats.logs.arrays import Array, listing, wrong_index
from dipline.formats.logs.depth_column import depth_curve
from dipline.formats.logs.dlis_channels import UnclearChannelsError, frame_channels, read_rows, row_dtype
from dipline.formats.logs.frames import ParsedLog
from dipline.formats.logs.limits import FEWEST_COLUMNS, MOST_COLUMNS, check_size
from dipline.progress import Progress, stage

_BLOCK_BYTES = 1 << 21
_MOST_PARAMETER_VALUES = 16
_LOADING_SHARE = 0.15
# An origin's attributes, under the mnemonics that LAS has for them.
_ORIGIN_ITEMS = {"WELL": "well_name", "COMP": "company", "FLD": "field_name", "SRVC": "producer_name"}


def read_dlis(path: Path, parsed: ParsedLog, progress: Progress) -> None:
    if parsed.options.first_bytes is not None:
        path = _copy_of_start(path, parsed.options.first_bytes, parsed.folder)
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
                parsed.parameters[group] = _parameters(file)
        if not frames:
            raise DiplineError("This is not a DLIS file, or it is damaged before its first frame.")
        progress = stage(progress, _LOADING_SHARE, 1)
        for index, (group, frame) in enumerate(frames):
            name = f"{group + 1}/{frame.name}" if len(logical_files) > 1 else str(frame.name)
            _read_frame(frame, name, group, parsed, stage(progress, index / len(frames), (index + 1) / len(frames)))
    well_names = (item.value for items in parsed.parameters.values() for item in items if item.name == "WELL")
    parsed.well = next(well_names, "")
    if faults and parsed.options.first_bytes is None:
        _note_damage(parsed, faults[0], _ends_in_zeros(path))


def _copy_of_start(path: Path, size_bytes: int, folder: Path) -> Path:
    """dlisio indexes all of a file before it gives a row, so it is shown one that has been cut short."""
    copy = folder / "start.dlis"
    with path.open("rb") as source, copy.open("wb") as target:
        for start in range(0, size_bytes, _BLOCK_BYTES):
            target.write(source.read(min(_BLOCK_BYTES, size_bytes - start)))
    return copy


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # dlisio raises many types for a damaged file
        raise DiplineError(
            f"This is not a DLIS file, or it is too damaged to read ({_problem(str(error))})."
        ) from error


def _read_frame(frame: Any, name: str, group: int, parsed: ParsedLog, progress: Progress) -> None:
    """Adds the frame's arrays and ordinary curves to `parsed`, if it is indexed by depth."""
    with _library_errors():
        try:
            channels = frame_channels(frame)
        except UnclearChannelsError as error:
            parsed.notes.append(f"Frame {name} was left out: {error}.")
            parsed.holdings.append(f"frame {name}, which cannot be read: {error}")
            return
        items = channels.items
        row_bytes = row_dtype(channels.layouts).itemsize
        records = frame.logicalfile.fdata_index.get(frame.fingerprint, [])
        index_type = str(frame.index_type or "")
    # The shape of each numeric channel's values at one depth. That of an ordinary curve is empty.
    shapes = {
        index: [size for size in layout.dtype.shape if size > 1]
        for index, layout in enumerate(channels.layouts)
        if layout.dtype.base.kind in "fiu"
    }
    candidates = [
        Array(items[index].name, items[index].unit, items[index].description, shape[0], [index])
        for index, shape in shapes.items()
        if len(shape) == 1 and FEWEST_COLUMNS <= shape[0] <= MOST_COLUMNS
    ]
    depth = depth_curve(parsed, items, candidates, usual=0)
    wrong_kind = (wrong_index(items[depth]) or "") if depth else _wrong_index_kind(index_type, items[0])
    parsed.holdings.append(_frame_summary(name, len(records), items, shapes, wrong_kind))
    problem = f"indexed by {wrong_kind}, not by depth along the hole" if wrong_kind else None
    arrays = parsed.usable(candidates, problem)
    if problem or shapes.get(depth) != []:
        return
    check_size(len(records), max((array.columns for array in arrays), default=1))
    curve_indices = [index for index, shape in shapes.items() if index != depth and not shape]
    target = parsed.add_frame(name, items[depth].unit, [items[index] for index in curve_indices], arrays, group=group)
    block_rows = max(1, _BLOCK_BYTES // row_bytes)
    for start in range(0, len(records), block_rows):
        progress(start / len(records))
        with _library_errors():
            rows = read_rows(frame, channels.layouts, records[start : start + block_rows])
        if len(rows):
            curves = np.array([rows[str(index)].ravel() for index in curve_indices], float).T
            images = [rows[str(array.sources[0])].reshape(len(rows), array.columns) for array in arrays]
            target.append(rows[str(depth)].ravel(), curves, images)


def _frame_summary(name: str, rows: int, items: list[Item], shapes: dict[int, list[int]], wrong_kind: str) -> str:
    """Such as "frame MAIN (921 rows, 2 channels: TDEP, IMG[360])"."""
    names = [item.name + "".join(f"[{size}]" for size in shapes.get(index, ())) for index, item in enumerate(items)]
    indexed = f", indexed by {wrong_kind}" if wrong_kind else ""
    return f"frame {name} ({rows:,} rows, {len(items)} channels{indexed}: {listing(names)})"


def _wrong_index_kind(index_type: str, first: Item) -> str:
    """What the frame is indexed by, such as "time". Empty if that is depth along the hole."""
    kind = index_type.upper().replace("_", "-")
    if kind == "BOREHOLE-DEPTH" or (is_depth_name(first.name) and kind in ("", "DEPTH", "NON-STANDARD")):
        return ""
    return wrong_index(first) or kind.lower().replace("-", " ") or "frame number"


def _parameters(file: Any) -> list[Item]:
    items = [
        Item(mnemonic, value=str(value).strip())
        for origin in file.origins
        for mnemonic, attribute in _ORIGIN_ITEMS.items()
        if (value := getattr(origin, attribute))
    ]
    items += [Item("TOOL", value=f"{tool.name} {tool.trademark_name or ''}") for tool in file.tools]
    for parameter in file.parameters:
        # The raw attribute carries the unit, and does not fail where the stated dimensions are wrong.
        if "VALUES" in parameter.attic.keys():  # noqa: SIM118
            attribute = parameter.attic["VALUES"]
            for value in (attribute.value or [])[:_MOST_PARAMETER_VALUES]:
                text = _number_text(value) if isinstance(value, float) else str(value).strip()
                items.append(Item(str(parameter.name), str(attribute.units or ""), text))
    return items


def _number_text(value: float) -> str:
    """Seven digits hide the noise of a single float, but a map coordinate needs its millimetres."""
    return f"{value:.3f}" if 1e4 <= abs(value) < 1e9 else f"{value:.7g}"


def _problem(message: str) -> str:
    """The one line of a dlisio report that says what is wrong."""
    found = re.search(r"Problem:\s*(.*)", message)
    return " ".join((found[1] if found else message).split())[:120].rstrip(".")


def _ends_in_zeros(path: Path) -> bool:
    with path.open("rb") as stream:
        stream.seek(-16, os.SEEK_END)
        return not any(stream.read())


def _note_damage(parsed: ParsedLog, fault: str, zero_filled: bool) -> None:
    parsed.notes.append(f"The file is damaged or cut off ({_problem(fault)}). It was read as far as it goes.")
    parsed.holdings.append("nothing more that can be read, since it is damaged or cut off")
    for frame in parsed.frames:
        frame.damaged = True
        if zero_filled and frame.depths:  # the zeros may start inside the last row
            frame.depths[-1] = frame.depths[-1][:-1]
