"""From spooled frames to the arrays of a cache entry, and the manifest that describes them.

Files are written, never mapped for writing: a full disk must be an error, not a crash.
"""

import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.errors import DiplineError
from dipline.formats.logs.arrays import Array, is_doubtful
from dipline.formats.logs.cache import Manifest
from dipline.formats.logs.colours import to_8_bits, unpacked_colours
from dipline.formats.logs.depths import DepthGrid, even_grid, rising_order
from dipline.formats.logs.frame_checks import downward_depths, mask_undeclared_nulls, repeats_differ
from dipline.formats.logs.frames import NO_IMAGE, ParsedLog, Spool, SpooledFrame
from dipline.formats.logs.limits import FEWEST_COLUMNS, check_size
from dipline.formats.logs.questions import ParseOptions
from dipline.geometry.arrays import Floats, Ints
from dipline.image_log.log import LUMA, gaps_per_row, nearly_empty
from dipline.image_log.pyramid import level_rows, pyramid_pieces
from dipline.plugins.registry import Plugin
from dipline.progress import Progress, stage
from dipline.units import in_unit, metres_per

_READING_SHARE = 0.8
_BLOCK_CELLS = 1 << 18


def parse(reader: Plugin, path: Path, folder: Path, options: ParseOptions, progress: Progress) -> Manifest:
    """Read a file into a cache folder, and return its manifest. Raises DiplineError if there is no image."""
    parsed = ParsedLog(folder, options)
    with reader.guarded():
        reader.load().read(path, parsed, stage(progress, 0, _READING_SHARE))
    images, tables = _store_frames(parsed, stage(progress, _READING_SHARE, 1))
    if not images:
        raise _no_image_error(parsed)
    _make_names_unique(images, parsed)
    return {
        "well": parsed.well,
        "notes": [f"Left out: {refusal}" for refusal in parsed.refusals()],
        "images": images,
        "tables": tables,
        "parameters": {str(group): items for group, items in parsed.parameters.items()},
        "options": {name: getattr(options, name) for name in sorted(parsed.decisive_options)},
        "files": [part[key] for part in images + tables for key in ("file", "colour_file") if key in part],
    }


def _store_frames(parsed: ParsedLog, progress: Progress) -> tuple[list[Manifest], list[Manifest]]:
    """The manifest's entries for the images, and for the tables of curves."""
    images: list[Manifest] = []
    tables: list[Manifest] = []
    count = sum(len(frame.arrays) for frame in parsed.frames)
    if not count:
        return images, tables
    for index, frame in enumerate(parsed.frames):
        depth, sign_notes = downward_depths(parsed, frame)
        order, order_notes = rising_order(depth, (), repeats_differ(frame, depth))
        if len(order) < 2:
            parsed.usable([array for array, _ in frame.arrays], "fewer than two depths")
            continue
        mask_undeclared_nulls(parsed, frame)
        if frame.curves:
            tables.append(_store_curves(frame, depth, order) | {"frame": index})
        if not frame.arrays:
            continue
        grid = even_grid(depth, order)
        frame_notes = [*parsed.notes, *_end_note(frame, depth), *sign_notes, *order_notes, *grid.notes]
        for array, spool in frame.arrays:
            image = _store_image(array, spool, grid, stage(progress, len(images) / count, (len(images) + 1) / count))
            image["notes"] = [*frame_notes, *_null_notes(frame, spool), *image["notes"]]
            images.append(image | {"frame": index, "group": frame.group, "depth_unit": frame.depth_unit})
    return images, tables


def _no_image_error(parsed: ParsedLog) -> DiplineError:
    sentences = [f"{NO_IMAGE}."]
    sentences += parsed.refusals() or [f"That would take {FEWEST_COLUMNS} or more values round the hole at each depth."]
    if parsed.holdings:
        sentences.append(f"It holds {'; '.join(parsed.holdings[:12])}.")
    return DiplineError(" ".join(sentences))


def stored_array(path: Path, dtype: type[Any], shape: tuple[int, ...], in_memory: bool = False) -> NDArray[Any]:
    """The array in a file: mapped or else `in_memory`, which leaves the file free to be deleted."""
    if in_memory:
        return np.fromfile(path, dtype, math.prod(shape)).reshape(shape)
    return np.asarray(np.memmap(path, dtype, "r", shape=shape))


def map_levels(
    path: Path, dtype: type[Any], shape: tuple[int, ...], upward: bool, in_memory: bool = False
) -> dict[int, NDArray[Any]]:
    """An image, under 1, and its pyramid, which follows it in the same file."""
    rows = {1: shape[0]} | level_rows(shape[0])
    whole = stored_array(path, dtype, (sum(rows.values()), *shape[1:]), in_memory)
    levels = dict(zip(rows, np.split(whole, np.cumsum(list(rows.values()))[:-1]), strict=True))
    if upward:
        levels[1] = levels[1][::-1]
    return levels


def _store_curves(frame: SpooledFrame, depth: Floats, order: Ints) -> Manifest:
    """One curve after another, depth first, so that each can be read alone."""
    path = frame.curve_spool.path.with_suffix(".curves")
    rows = frame.curve_spool.mapped()
    measured = np.zeros(len(frame.curves), bool)
    with path.open("wb") as stream:
        stream.write(depth[order].data)
        for part in _blocks(len(order), min(len(frame.curves), 64)):
            block = np.ascontiguousarray(rows[order[part]].T)
            measured |= np.isfinite(block).any(axis=1)
            for index, curve in enumerate(block, 1):
                stream.seek((index * len(order) + part.start) * curve.itemsize)
                stream.write(curve.data)
    measured[list(frame.hidden_curves)] = False
    curves = [curve if kept else None for curve, kept in zip(frame.curves, measured, strict=True)]
    return {
        "file": path.name,
        "rows": len(order),
        "group": frame.group,
        "depth_unit": frame.depth_unit,
        "curves": curves,
    }


def _store_image(array: Array, spool: Spool, grid: DepthGrid, progress: Progress) -> Manifest:
    check_size(grid.rows, array.columns)
    shape = (grid.rows, array.columns)
    image: Manifest = {"name": array.name, "unit": array.unit, "description": array.description, "shape": shape}
    image |= {"top": grid.top, "step": grid.step, "left_edge_deg": array.left_edge_deg, "doubtful": is_doubtful(array)}
    image["measured"] = array.measured
    # Most logs are on an even step already. Their spool is kept, and read backward if they were logged upward.
    steps = np.diff(grid.order)
    as_spooled = grid.position is None and len(grid.order) == spool.rows and (steps == steps[0]).all()
    if as_spooled and not array.coloured:
        path, upward = spool.path, bool(steps[0] < 0)
    else:
        path, upward = spool.path.with_name(f"{spool.path.name}.values"), False
        _rewrite(array, spool, grid, path, stage(progress, 0, 0.3))
        progress = stage(progress, 0.3, 1)
    if array.coloured:
        image["colour_file"] = path.with_suffix(".colours").name
        add_pyramid(
            path.with_suffix(".colours"),
            np.memmap(path.with_suffix(".colours"), np.uint8, "r", shape=(*shape, 3)),
            stage(progress, 0, 0.7),
        )
        progress = stage(progress, 0.7, 1)
    values = np.asarray(np.memmap(path, np.float32, "r", shape=shape))[:: -1 if upward else 1]
    add_pyramid(path, values, stage(progress, 0, 0.8))
    image |= {"file": path.name, "upward": upward} | _statistics(values, stage(progress, 0.8, 1))
    image["notes"] += array.notes
    if image["doubtful"]:
        image["notes"].append("By its name or description this is an array of another kind, not an image of the wall.")
    return image


def _rewrite(array: Array, spool: Spool, grid: DepthGrid, path: Path, progress: Progress) -> None:
    source = spool.mapped()
    for part in _blocks(grid.rows, array.columns):
        progress(part.start / grid.rows)
        values = _rows_on_grid(source, grid, part, nearest=array.coloured)
        if array.coloured:
            gap = ~(values >= 0)
            channels = unpacked_colours(np.where(gap, 0, values), 16 if array.deep_colour_range else 8)
            values = np.where(gap, np.float32(np.nan), np.einsum("ijk,k->ij", channels, LUMA))
            colours = to_8_bits(channels, *array.deep_colour_range) if array.deep_colour_range else channels
            with path.with_suffix(".colours").open("ab") as stream:
                stream.write(colours.data)
        with path.open("ab") as stream:
            stream.write(values.data)


def _rows_on_grid(source: NDArray[Any], grid: DepthGrid, part: slice, nearest: bool) -> NDArray[np.float32]:
    if grid.position is None:
        return source[grid.order[part]]
    position = np.nan_to_num(grid.position[part])
    rows = source[grid.order[np.rint(position).astype(int)]]
    if not nearest:
        above, below = (source[grid.order[side(position).astype(int)]] for side in (np.floor, np.ceil))
        blend = above + (below - above) * (position % 1).astype(np.float32)[:, None]
        rows = np.where(np.isnan(blend), rows, blend)
    rows[np.isnan(grid.position[part])] = np.nan
    return rows


def add_pyramid(path: Path, image: NDArray[Any], progress: Progress) -> None:
    rows = level_rows(len(image))
    starts = dict(zip(rows, np.cumsum([len(image), *rows.values()]).tolist(), strict=False))
    with path.open("rb+") as stream:
        for factor, first, piece in pyramid_pieces(image, progress):
            stream.seek((starts[factor] + first) * image[0].nbytes)
            stream.write(piece.data)


def _statistics(values: NDArray[np.float32], progress: Progress) -> Manifest:
    least = most = np.float32(np.nan)
    gaps = sparse_rows = 0
    columns = values.shape[1]
    for part in _blocks(*values.shape):
        progress(part.start / len(values))
        block = values[part]
        least, most = np.fmin(least, np.fmin.reduce(block, axis=None)), np.fmax(most, np.fmax.reduce(block, axis=None))
        empty = gaps_per_row(block)
        gaps += int(empty.sum())
        sparse_rows += int(np.count_nonzero(nearly_empty(empty, columns)))
    notes = [f"Rows that are almost wholly gaps: {sparse_rows:,}."] if sparse_rows else []
    if gaps == values.size:
        return {"range": None, "gap_fraction": 1.0, "notes": ["Every value is a null."]}
    # Through text, so that 2.3706 is not reported as 2.37059998512.
    return {"range": [float(str(least)), float(str(most))], "gap_fraction": gaps / values.size, "notes": notes}


def _end_note(frame: SpooledFrame, depth: Floats) -> list[str]:
    """Where a damaged frame ends."""
    if not frame.damaged:
        return []
    last = depth[~np.isnan(depth)][-1]
    unit = frame.depth_unit or ""
    if unit_m := metres_per(unit):
        end = f"{last * unit_m:.3f} m ({in_unit(last * unit_m, 'ft'):.2f} ft)"
    else:
        end = f"{last:g} {unit}"
    return [f"The last row that could be read is at {end}."]


def _null_notes(frame: SpooledFrame, spool: Spool) -> list[str]:
    """A count of each null value, unless the only one is that which the file declares."""
    if spool.null_counts.keys() <= {frame.declared_null}:
        return []
    notes = []
    for null, count in spool.null_counts.items():
        remark = "" if null == frame.declared_null else ", though the file does not declare it"
        notes.append(f"Values of {null:g} are gaps{remark}: {count:,}.")
    return notes


def _make_names_unique(images: list[Manifest], parsed: ParsedLog) -> None:
    """Add the frame's name where that tells namesakes apart, and a number where it does not."""
    names = Counter(image["name"].casefold() for image in images)
    framed = Counter((image["name"].casefold(), parsed.frames[image["frame"]].name) for image in images)
    taken = set()
    for image in images:
        stem, frame = image["name"], parsed.frames[image["frame"]].name
        if names[stem.casefold()] > framed[stem.casefold(), frame]:
            stem = f"{frame}/{stem}"
        image["name"], copy = stem, 1
        while image["name"].casefold() in taken:
            copy += 1
            image["name"] = f"{stem}.{copy}"
        taken.add(image["name"].casefold())


def _blocks(rows: int, columns: int) -> Iterator[slice]:
    size = max(1, _BLOCK_CELLS // columns)
    return (slice(start, start + size) for start in range(0, rows, size))
