"""Loading an ONNX model, and running it on the best device that works."""

import hashlib
import os
import re
import threading
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from dipline import resources
from dipline.errors import DiplineError
from dipline.image_log.log import Values
from dipline.picker.contract import BATCH_AXIS, ContractError, Detections, describe, output_names, read_detections

Device = Literal["auto", "cpu", "gpu"]

_CPU = "CPUExecutionProvider"
# In order of preference: the label, and the provider's options. TF32 would make CUDA's picks differ from the CPU's.
_GPUS: dict[str, tuple[str, dict[str, str]]] = {
    "CUDAExecutionProvider": ("CUDA", {"use_tf32": "0"}),
    "DmlExecutionProvider": ("DirectML", {}),
    "CoreMLExecutionProvider": ("CoreML", {}),
}
_LARGEST_BYTES = 2**30
# A tensor kept in another file has the key "location", after its length as a protobuf varint.
_EXTERNAL_DATA = re.compile(rb"(?:\x08|\x88\x80{0,8}\x00)location")


class Model:
    """A model that fits, ready to run from any thread. `notes` tells the user of each device that failed."""

    def __init__(self, content: bytes, file_name: str, device: Device) -> None:
        self._content, self._file_name = content, file_name
        self._lock = threading.Lock()
        self._gpu: Any = None
        self.sha256 = hashlib.sha256(content).hexdigest()
        self.device = "CPU"
        self.notes: tuple[str, ...] = ()
        # The CPU judges the file, so that a bad model is never blamed on a GPU.
        try:
            self._cpu = _open_session(content, _CPU, {})
            self.metadata: dict[str, str] = self._cpu.get_modelmeta().custom_metadata_map
            self.description = describe(self.metadata)
            self._outputs = output_names(self._cpu, self.description)
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise self._refusal(error) from error
        self.name, self.version = self.description.name, self.description.version
        self.classes, self.threshold = self.description.classes, self.description.threshold
        self.trained_on = self.description.trained_on
        trial = np.ones((1, 2, self.description.rows, self.description.columns), np.float32)
        trial[0, 0] = np.random.default_rng(0).normal(size=trial.shape[2:])
        self.run(trial)
        if device != "cpu":
            self._start_gpu(trial)
        if device == "gpu" and self._gpu is None:
            cause = " ".join(self.notes) or "This onnxruntime has no CUDA, DirectML or CoreML provider."
            raise DiplineError(f"No GPU can be used. {cause} Use --device auto or cpu.")

    def run(self, image: Values) -> Detections:
        # DirectML allows one run at a time.
        with self._lock:
            if self._gpu is not None:
                try:
                    return self._ask(self._gpu, image)
                except Exception as error:
                    self.notes += (f"{self.device} failed, so the run went on with the CPU: {_brief(error)}.",)
                    self._gpu, self.device = None, "CPU"
        try:
            return self._ask(self._cpu, image)
        except Exception as error:
            raise self._refusal(error) from error

    def _ask(self, session: Any, image: Values) -> Detections:
        return read_detections(session.run(self._outputs, {"image": image}), self.description)

    def _start_gpu(self, trial: Values) -> None:
        offered = _runtime().get_available_providers()
        for provider, (label, options) in _GPUS.items():
            if provider not in offered:
                continue
            try:
                session = _open_session(self._content, provider, options)
                # A provider whose libraries are missing is dropped without an error.
                if provider not in session.get_providers():
                    raise RuntimeError("its driver or libraries did not load")
                self._ask(session, trial)
            except Exception as error:
                self.notes += (f"{label} could not start: {_brief(error)}.",)
            else:
                self._gpu, self.device = session, label
                return

    def _refusal(self, error: Exception) -> DiplineError:
        cause = str(error) if isinstance(error, ContractError) else f"onnxruntime cannot run it ({_brief(error)})"
        return DiplineError(f"{self._file_name} is not a model that Dipline can use: {cause}.")


def load_model(path: Path | None = None, device: Device = "auto") -> Model:
    """The model in an ONNX file, or the shipped one. `gpu` fails where none works; `auto` then takes the CPU."""
    if device not in get_args(Device):
        raise DiplineError(f"The device must be auto, cpu or gpu, not {device!r}.")
    path = resources.MODEL if path is None else Path(path)
    try:
        if not path.is_file():
            raise DiplineError(f"There is no model file {path}.")
        if path.stat().st_size > _LARGEST_BYTES:
            raise DiplineError(f"{path.name} is larger than the limit for a model, 1 GiB.")
        content = path.read_bytes()
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    if b"location" in content and _EXTERNAL_DATA.search(content):
        raise DiplineError(f"{path.name} keeps weights in other files. Save the model as one file.")
    return Model(content, path.name, device)


def _runtime() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)  # a provider that cannot load gets a plain note of ours instead
    return onnxruntime


def _open_session(content: bytes, provider: str, provider_options: dict[str, str]) -> Any:
    runtime = _runtime()
    if provider == "CUDAExecutionProvider":
        runtime.preload_dlls()
    options = runtime.SessionOptions()
    # Tiles run side by side instead. That is faster, and leaves onnxruntime no pool of threads to spin.
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = provider != "DmlExecutionProvider"
    # Tiles come one at a time. Saying so lets every shape be worked out once, here, and not on the CPU in each run.
    options.add_free_dimension_override_by_name(BATCH_AXIS, 1)
    options.log_severity_level = 4  # errors reach the user as exceptions
    options.add_session_config_entry("session.load_model_format", "ONNX")
    session = runtime.InferenceSession(
        content, options, providers=[(provider, provider_options)], read_config_from_model=False, enable_fallback=False
    )
    session.disable_fallback()
    return session


def _brief(error: Exception) -> str:
    return " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
