"""Measuring a GPU against the CPU, and remembering the result for a model and a driver."""

import hashlib
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import msgspec

from dipline.errors import DiplineError
from dipline.files import replacing, user_folder
from dipline.picker.adapters import driver_versions
from dipline.picker.cpu import CpuSession, picking_threads
from dipline.picker.gpu import GpuSession
from dipline.picker.providers import Provider, runtime

_RETRY_AFTER_S = 24 * 3600  # a GPU may have failed only because another program held its memory


class GpuTrial(msgspec.Struct, frozen=True):
    """How a GPU did with a model. The speeds are of the network alone, and are 0 until they have been measured."""

    adapter: str = ""
    gpu_tiles_per_s: float = 0.0
    cpu_tiles_per_s: float = 0.0
    problem: str = ""
    """Why it could not be used, if it could not."""
    is_absent: bool = False
    """Whether the problem is only that there is no GPU."""
    made_at: float = msgspec.field(default_factory=time.time)

    @property
    def is_measured(self) -> bool:
        return self.gpu_tiles_per_s > 0

    @property
    def is_faster(self) -> bool:
        return self.gpu_tiles_per_s > self.cpu_tiles_per_s

    @property
    def rules_gpu_out(self) -> bool:
        if self.problem:
            return 0 <= time.time() - self.made_at < _RETRY_AFTER_S
        return self.is_measured and not self.is_faster


def measure(gpu: GpuSession, cpu: CpuSession) -> GpuTrial:
    """Time both on the test tile, the CPU with all the threads that picking uses."""
    threads = picking_threads()
    seconds = []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(3):
            started = time.perf_counter()
            list(pool.map(cpu.run, [cpu.test_image] * 2 * threads))
            seconds.append(time.perf_counter() - started)
    return GpuTrial(gpu.adapter.name, gpu.tiles_per_s(), 2 * threads / min(seconds))


def recall(model_sha256: str, provider: Provider) -> GpuTrial | None:
    """The last trial of this model on this provider, with the present drivers and number of cores."""
    try:
        return msgspec.json.decode(_file(model_sha256, provider).read_bytes(), type=GpuTrial)
    except (OSError, msgspec.DecodeError):
        return None


def remember(model_sha256: str, provider: Provider, trial: GpuTrial) -> None:
    path = _file(model_sha256, provider)
    with suppress(OSError, DiplineError):  # it will only be measured again
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(msgspec.json.encode(trial))


def _file(model_sha256: str, provider: Provider) -> Path:
    facts = [
        model_sha256,
        provider.name,
        provider.hardware,
        runtime().__version__,
        driver_versions(),
        picking_threads(),
    ]
    return user_folder("cache") / "devices" / f"{hashlib.sha256(repr(facts).encode()).hexdigest()[:32]}.json"
