"""A model on the CPU: the judge of whether a file keeps the contract, and of whether a GPU is right."""

import os

import numpy as np

from dipline.errors import DiplineError
from dipline.geometry.arrays import Floats
from dipline.image_log.log import Values
from dipline.picker.contract import (
    BATCH_AXIS,
    ContractError,
    Description,
    Detections,
    describe,
    output_names,
    read_detections,
)
from dipline.picker.providers import CPU, brief

_MOST_THREADS = 8


class CpuSession:
    """Runs one tile at a time, from any number of threads. A model that does not fit raises DiplineError."""

    def __init__(self, content: bytes, file_name: str) -> None:
        self.content = content
        self._file_name = file_name
        try:
            self._session = CPU.open(content, BATCH_AXIS, 1)
            self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
            self.description = describe(self.metadata)
            self.outputs = output_names(self._session, self.description)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise self._refusal(error) from error
        self.test_image = _test_image(self.description)
        self.test_detections = self.run(self.test_image)

    def run(self, image: Values) -> Detections:
        try:
            return read_detections(self._session.run(self.outputs, {"image": image}), self.description)
        except Exception as error:
            raise self._refusal(error) from error

    def _refusal(self, error: Exception) -> DiplineError:
        cause = str(error) if isinstance(error, ContractError) else f"onnxruntime cannot run it ({brief(error)})"
        return DiplineError(f"{self._file_name} is not a model that Dipline can use: {cause}.")


def picking_threads() -> int:
    """How many tiles the CPU picks at once: one for each core that this process may use, up to a limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def _test_image(description: Description) -> Values:
    """A noisy tile with a bed boundary, a dark line and a bright line, so that a model has something to be sure of."""
    rows, columns = description.rows, description.columns
    angle_rad = (np.arange(columns) + 0.5) * 2 * np.pi / columns

    def rows_below(centre: float, amplitude: float, phase_rad: float) -> Floats:
        return np.arange(rows)[:, None] - rows * (centre + amplitude * np.cos(angle_rad - phase_rad))

    value = np.random.default_rng(0).normal(0, 0.4, (rows, columns))
    value += np.tanh(rows_below(0.25, 0.03, 1))
    value -= 3 * np.exp(-((rows_below(0.5, 0.12, 3) / 1.5) ** 2))
    value += 3 * np.exp(-((rows_below(0.75, 0.08, 5) / 1.5) ** 2))
    return np.stack([np.arcsinh(value - value.mean()), np.ones_like(value)], dtype=np.float32)[None]
