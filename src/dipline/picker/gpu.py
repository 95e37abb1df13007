"""A model on a GPU. The driver runs in a process of its own, and the CPU checks every batch that comes back."""

import random
import threading
import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from dipline.child import ChildError, ChildProcess
from dipline.geometry.arrays import Bools
from dipline.image_log.log import Values
from dipline.picker.adapters import Adapter
from dipline.picker.contract import BATCH_AXIS, KEEP_FROM, ContractError, Detections, read_detections
from dipline.picker.cpu import CpuSession
from dipline.picker.providers import Provider, brief

BATCH_TILES = 16
"""At this size the shipped model's largest tensor is half of the 128 MiB that WebGPU promises a buffer."""

_BATCH_PIXELS = BATCH_TILES * 256 * 128
_SOFTWARE_BATCH_TILES = 4  # it gains nothing from a batch, and pays for every empty place in one
_DRIVER_TIMEOUT_S = 30
_COMPILING_TIMEOUT_S = 180
_LEAST_RUN_TIMEOUT_S = 20
_CLOSE_PX = 0.05
_CLOSE_PROBABILITY = 0.01
_LEAST_SHARE_ALIKE = 0.75


class GpuError(Exception):
    """Why a GPU cannot be used. The message can follow a colon."""


class NoAdapterError(GpuError):
    """The provider is installed, but there is no GPU for it."""


class GpuSession:
    """A GPU that has given the CPU's detections on the test tile. Any thread may use it. Failures raise GpuError."""

    def __init__(self, provider: Provider, cpu: CpuSession, allow_software: bool) -> None:
        self.provider = provider
        self._cpu = cpu
        self._lock = threading.Lock()
        self._random = random.Random()
        self._timeout_s: float = _COMPILING_TIMEOUT_S
        try:
            self._child = ChildProcess()
        except ChildError as error:
            raise GpuError(str(error)) from error
        try:
            self.adapter = self._find_adapter(allow_software)
            self._batch_tiles = self._call(
                _open, provider, cpu.content, self._largest_batch(), timeout_s=self._timeout_s
            )
            self._timeout_s = _LEAST_RUN_TIMEOUT_S + 10 * self._test() * self._batch_tiles
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._child.close()

    def run(self, images: Sequence[Values]) -> list[Detections]:
        """The detections on some tiles, once they have passed the checks.

        The test tile goes with them, in a random place. The CPU also runs one of them, chosen at random, and any for
        which the GPU gave only zeros.
        """
        place = self._random.randrange(len(images) + 1)
        found = self._run_unchecked([*images[:place], self._cpu.test_image, *images[place:]])
        self._check_test_tile(found.pop(place))
        sampled = self._random.randrange(len(images))
        for index, detections in enumerate(found):
            is_blank = not (detections.curves.any() and detections.probability.any())
            if (index == sampled or is_blank) and not same_picks(detections, self._cpu.run(images[index])):
                raise GpuError("its results differ from the CPU's on a tile of this log")
        return found

    def tiles_per_s(self) -> float:
        """Its speed on full batches, with the copying to and from its process."""
        return 1 / min(self._test() for _ in range(3))

    def _find_adapter(self, allow_software: bool) -> Adapter:
        adapter: Adapter | None = self._call(self.provider.adapter, timeout_s=_DRIVER_TIMEOUT_S)
        if adapter is None:
            raise NoAdapterError("no Vulkan driver offers a GPU")
        if adapter.is_software and not allow_software:
            raise NoAdapterError(f"its only adapter, {adapter.name}, is software")
        return adapter

    def _largest_batch(self) -> int:
        fitting = max(1, _BATCH_PIXELS // self._cpu.test_image[0, 0].size)
        return min(fitting, _SOFTWARE_BATCH_TILES if self.adapter.is_software else BATCH_TILES)

    def _test(self) -> float:
        """Check the test tile in every place of a batch, and return the seconds that a tile took."""
        started = time.perf_counter()
        found = self._run_unchecked([self._cpu.test_image] * self._batch_tiles)
        seconds = time.perf_counter() - started
        for detections in found:
            self._check_test_tile(detections)
        return seconds / len(found)

    def _check_test_tile(self, detections: Detections) -> None:
        expected = self._cpu.test_detections
        # A model may be sure of nothing on this tile, so its doubtful queries count too.
        if not same_picks(detections, expected) or not _mostly_alike(detections, expected):
            raise GpuError("its results differ from the CPU's on a test tile")

    def _run_unchecked(self, images: Sequence[Values]) -> list[Detections]:
        outputs = self._call(_run, images, self._cpu.outputs, self._batch_tiles, timeout_s=self._timeout_s)
        try:
            return [
                read_detections([output[index : index + 1] for output in outputs], self._cpu.description)
                for index in range(len(images))
            ]
        except ContractError as error:
            raise GpuError(str(error)) from error

    def _call(self, function: Any, *arguments: Any, timeout_s: float) -> Any:
        try:
            with self._lock:
                return self._child.call(function, *arguments, timeout_s=timeout_s)
        except (ChildError, OSError) as error:
            raise GpuError(brief(error)) from error


def same_picks(first: Detections, second: Detections) -> bool:
    """Whether each query of either that could become a pick has its like in the other.

    Their order does not count, nor do hopeless queries: where votes tie, rounding decides which of those are seeded.
    """
    if [each.shape for each in first] != [each.shape for each in second]:
        return False
    alike = _alike(first, second)
    first_matched = alike[first.probability.sum(1) >= KEEP_FROM].any(1)
    second_matched = alike[:, second.probability.sum(1) >= KEEP_FROM].any(0)
    return bool(first_matched.all() and second_matched.all())


def _mostly_alike(found: Detections, expected: Detections) -> bool:
    matched = _alike(found, expected).any(0)
    return bool(matched.sum() >= _LEAST_SHARE_ALIKE * len(expected.curves))


def _alike(first: Detections, second: Detections) -> Bools:
    """[first's queries, second's queries]: whether the two give the same curve and the same probabilities."""
    alike = np.abs(first.curves[:, None] - second.curves).max(-1) <= _CLOSE_PX
    ours, theirs = alike.nonzero()
    for mine, other in ((first.probability, second.probability), (first.visible, second.visible)):
        alike[ours, theirs] &= np.abs(mine[ours] - other[theirs]).max(-1) <= _CLOSE_PROBABILITY
    return alike


# The rest runs in the child process.

_session: Any = None


def _open(provider: Provider, content: bytes, largest_batch: int) -> int:
    """Open the model, and return the size of batch that it must be given."""
    global _session
    _session = provider.open(content, BATCH_AXIS, largest_batch)
    batch = _session.get_inputs()[0].shape[0]
    return batch if isinstance(batch, int) else largest_batch


def _run(images: Sequence[Values], outputs: list[str], batch_tiles: int) -> list[Values]:
    """Each output, for all the images. The last batch is filled up with copies, whose outputs come last."""
    filled = np.concatenate([*images, *[images[-1]] * (-len(images) % batch_tiles)])
    batches = [_session.run(outputs, {"image": batch}) for batch in np.split(filled, len(filled) // batch_tiles)]
    return [np.concatenate(parts) for parts in zip(*batches, strict=True)]
