"""Images that are worked out from a file's, kept in the cache beside the parsed ones."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dipline.formats.logs import cache
from dipline.formats.logs.store import add_pyramid, map_levels
from dipline.image_log.log import Colours, Values
from dipline.progress import Progress, stage

Levels = tuple[dict[int, Values], dict[int, Colours]]
_VALUES, _COLOURS = "values", "colours"
_WORKING_SHARE = 0.8


def cached_levels(
    key: str, shape: tuple[int, int], blocks: Iterable[tuple[Values, Colours | None]], progress: Progress
) -> Levels:
    """An image's values and colours, each under 1 with its pyramid, mapped from disk.

    `blocks` are its rows from the top down. They are asked for only if the cache has nothing under `key`.
    """
    for folder, manifest in cache.entries(key, {}):
        try:
            return _mapped(folder, shape, manifest["files"])
        except (OSError, ValueError):  # some of its files are gone or cut short
            cache.discard(folder)
    with cache.new_entry(key) as folder:
        with cache.flushing(folder):
            _write(folder, shape, blocks, progress)
        files = [path.name for path in folder.iterdir()]
        cache.finish(folder, {"options": {}, "files": files})
        levels = _mapped(folder, shape, files)
    cache.trim()
    return levels


def _write(
    folder: Path, shape: tuple[int, int], blocks: Iterable[tuple[Values, Colours | None]], progress: Progress
) -> None:
    rows_done = 0
    for values, colours in blocks:
        _append(folder / _VALUES, np.ascontiguousarray(values, np.float32))
        if colours is not None:
            _append(folder / _COLOURS, np.ascontiguousarray(colours, np.uint8))
        rows_done += len(values)
        progress(_WORKING_SHARE * rows_done / shape[0])
    if (folder / _COLOURS).exists():
        colours = np.memmap(folder / _COLOURS, np.uint8, "r", shape=(*shape, 3))
        add_pyramid(folder / _COLOURS, np.asarray(colours), stage(progress, _WORKING_SHARE, 0.9))
    values = np.memmap(folder / _VALUES, np.float32, "r", shape=shape)
    add_pyramid(folder / _VALUES, np.asarray(values), stage(progress, 0.9, 1))


def _append(path: Path, rows: NDArray[Any]) -> None:
    with path.open("ab") as stream:
        stream.write(rows.data)


def _mapped(folder: Path, shape: tuple[int, int], files: list[str]) -> Levels:
    colours = map_levels(folder / _COLOURS, np.uint8, (*shape, 3), False) if _COLOURS in files else {}
    return map_levels(folder / _VALUES, np.float32, shape, False), colours
