"""Choosing between the CPU and a GPU, and going back to the CPU when a GPU fails."""

import os
import threading
from collections.abc import Sequence
from contextlib import closing
from typing import Literal

from dipline.errors import DiplineError
from dipline.image_log.log import Values
from dipline.option_names import option
from dipline.picker import providers, speeds
from dipline.picker.contract import Detections
from dipline.picker.cpu import CpuSession
from dipline.picker.gpu import GpuError, GpuSession, NoAdapterError
from dipline.picker.providers import ALLOW_SOFTWARE, Provider
from dipline.picker.speeds import GpuTrial

Device = Literal["auto", "cpu", "gpu"]

_FIRST_TRIAL_WAIT_S = 10


class Devices:
    """The CPU, and at most one GPU, for one model.

    `gpu` is None until one is ready, and again once it has failed. `notes` tells the user of each failure.
    """

    def __init__(self, cpu: CpuSession, model_sha256: str, wanted: Device) -> None:
        self.gpu: GpuSession | None = None
        self.gpu_failed = False
        self.notes: tuple[str, ...] = ()
        self._cpu = cpu
        self._sha256 = model_sha256
        self._lock = threading.Lock()
        self._starting: threading.Thread | None = None
        if wanted == "gpu":
            self._require_gpu()
        elif wanted == "auto":
            self._start_choosing()

    def run(self, images: Sequence[Values]) -> list[Detections]:
        """The detections on some tiles. If the GPU fails, or fails a check, the CPU does these and all later ones."""
        if images and (gpu := self.gpu) is not None:
            try:
                return gpu.run(images)
            except GpuError as error:
                self._give_up(gpu, error)
        return [self._cpu.run(image) for image in images]

    def wait(self, timeout_s: float | None = None) -> None:
        """Wait until `auto` has made its choice."""
        if self._starting is not None:
            self._starting.join(timeout_s)

    def try_gpus(self) -> dict[str, GpuTrial]:
        """Test and time each provider afresh, and remember the results. They are returned by the provider's label."""
        trials = {}
        for provider in providers.gpu_providers():
            try:
                with closing(GpuSession(provider, self._cpu, _software_is_allowed())) as gpu:
                    trials[provider.label] = speeds.measure(gpu, self._cpu)
            except GpuError as error:
                trials[provider.label] = _failed_trial(error)
            speeds.remember(self._sha256, provider, trials[provider.label])
        return trials

    def _require_gpu(self) -> None:
        for provider in providers.gpu_providers():
            try:
                self.gpu = GpuSession(provider, self._cpu, _software_is_allowed())
                return
            except GpuError as error:
                self.notes += (f"{provider.label} cannot be used: {error}.",)
        cause = " ".join(self.notes) or "None was found."
        raise DiplineError(f"No GPU can be used. {cause} Use {option('device', 'auto')} or {option('device', 'cpu')}.")

    def _start_choosing(self) -> None:
        """Start a GPU in the background, so that the CPU can pick meanwhile.

        Only a first trial is waited for, since picking would disturb its timing.
        """
        hopeful = []
        is_first_trial = False
        for provider in providers.gpu_providers():
            trial = speeds.recall(self._sha256, provider)
            if trial is None:
                is_first_trial = True
                trial = GpuTrial()
                speeds.remember(self._sha256, provider, trial)  # so that a driver that hangs is waited for only once
            if trial.rules_gpu_out:
                self._note_problem(provider, trial)
            else:
                hopeful.append((provider, trial))
        if hopeful:
            self._starting = threading.Thread(target=self._take_a_faster_gpu, args=(hopeful,), daemon=True)
            self._starting.start()
            self.wait(_FIRST_TRIAL_WAIT_S if is_first_trial else 0)

    def _take_a_faster_gpu(self, hopeful: list[tuple[Provider, GpuTrial]]) -> None:
        for provider, trial in hopeful:
            try:
                gpu = GpuSession(provider, self._cpu, allow_software=False)
                if not trial.is_measured:
                    trial = speeds.measure(gpu, self._cpu)
                if not trial.is_faster:
                    gpu.close()
            except GpuError as error:
                if not threading.main_thread().is_alive():
                    return  # the program is ending, and has stopped the GPU's process itself
                trial = _failed_trial(error)
            speeds.remember(self._sha256, provider, trial)
            self._note_problem(provider, trial)
            if trial.is_faster:
                self.gpu = gpu
                return

    def _note_problem(self, provider: Provider, trial: GpuTrial) -> None:
        if trial.problem and not trial.is_absent:
            self.notes += (f"{provider.label} cannot be used: {trial.problem}.",)

    def _give_up(self, gpu: GpuSession, error: GpuError) -> None:
        with self._lock:
            if self.gpu_failed:
                return
            self.notes += (f"{gpu.provider.label} failed, so the CPU redid its work and took over: {error}.",)
            self.gpu = None
            self.gpu_failed = True
        gpu.close()
        speeds.remember(self._sha256, gpu.provider, _failed_trial(error))


def _failed_trial(error: GpuError) -> GpuTrial:
    return GpuTrial(problem=str(error), is_absent=isinstance(error, NoAdapterError))


def _software_is_allowed() -> bool:
    return os.environ.get(ALLOW_SOFTWARE) == "1"
