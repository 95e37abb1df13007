"""Picking tiles on a pool of threads: singly on the CPU, and in batches on a GPU."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from dipline.image_log import ImageLog
from dipline.picker.candidates import Candidate, candidates_of
from dipline.picker.cpu import picking_threads
from dipline.picker.excerpt import RunBrightness
from dipline.picker.gpu import BATCH_TILES
from dipline.picker.model import Model
from dipline.picker.tiles import Level, cut_tile

TileKey = tuple[Level, int]
"""A tile's level, and its number from the top of the log."""

_REMEMBERED_TILES = 256
_MOST_GPU_BATCHES = 4  # each holds its tiles' rows of the log in memory, and more gain nothing


class TileQueue:
    """The tiles of one log that have been started. While one thread waits for a GPU, others cut and refit tiles."""

    def __init__(self, log: ImageLog, model: Model) -> None:
        self._log = log
        self._model = model
        self._brightness = RunBrightness(log)
        self._threads = picking_threads()
        self._cpu_pool = ThreadPoolExecutor(self._threads, "picker")
        self._gpu_batches = min(self._threads + 1, _MOST_GPU_BATCHES)
        self._gpu_pool = ThreadPoolExecutor(self._gpu_batches, "picker-gpu")
        self._started: dict[TileKey, Future[dict[TileKey, list[Candidate]]]] = {}
        self._gpu_had_failed = model.devices.gpu_failed

    def candidates(self, needed: Sequence[TileKey], upcoming: Iterable[TileKey]) -> list[Candidate]:
        """The candidates of the needed tiles. The first few upcoming tiles are started too, so that no thread idles."""
        self._start(needed, upcoming)
        candidates = [each for key in needed for each in self._started[key].result()[key]]
        if self._model.devices.gpu_failed and not self._gpu_had_failed:
            # Even the batches that passed their checks are now in doubt.
            self._gpu_had_failed = True
            for future in self._started.values():
                future.cancel()
            self._started.clear()
            return self.candidates(needed, ())
        for key in needed:
            self._started[key] = self._started.pop(key)  # the most recently used come last
        for key in list(self._started)[:-_REMEMBERED_TILES]:
            del self._started[key]
        return candidates

    def close(self) -> None:
        for pool in (self._cpu_pool, self._gpu_pool):
            pool.shutdown(wait=False, cancel_futures=True)

    def _start(self, needed: Sequence[TileKey], upcoming: Iterable[TileKey]) -> None:
        if self._model.devices.gpu is None:
            pool, batch_tiles, batches_ahead = self._cpu_pool, 1, self._threads + 2
        else:
            # The test tile takes one place in each batch.
            pool, batch_tiles, batches_ahead = self._gpu_pool, BATCH_TILES - 1, self._gpu_batches + 1
        wanted = dict.fromkeys(needed)
        for key in upcoming:
            if len(wanted) >= len(needed) + batches_ahead * batch_tiles:
                break
            wanted[key] = None
        missing = [key for key in wanted if key not in self._started]
        for first in range(0, len(missing), batch_tiles):
            batch = missing[first : first + batch_tiles]
            if len(batch) == batch_tiles or batch[0] in needed:
                self._started |= dict.fromkeys(batch, pool.submit(self._pick, batch))

    def _pick(self, keys: Sequence[TileKey]) -> dict[TileKey, list[Candidate]]:
        columns = self._model.description.columns
        tiles = {key: tile for key in keys if (tile := cut_tile(self._log, self._brightness, *key, columns))}
        found = self._model.devices.run([tile.image for tile in tiles.values()])
        candidates: dict[TileKey, list[Candidate]] = {key: [] for key in keys}
        for (key, tile), detections in zip(tiles.items(), found, strict=True):
            candidates[key] = candidates_of(tile, detections, self._model.classes)
        return candidates
