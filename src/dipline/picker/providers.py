"""onnxruntime, and the providers through which it reaches a CPU or a GPU."""

import os
import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dipline.picker.adapters import Adapter, webgpu_adapter

ALLOW_SOFTWARE = "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER"
"""With this environment variable set to 1, WebGPU may run on a driver that only imitates a GPU."""

_ERROR_END_CHARACTERS = 100


@dataclass(frozen=True)
class Provider:
    """`label` is for users, and `name` is onnxruntime's. `hardware` identifies the GPUs that it has listed."""

    label: str
    name: str
    options: dict[str, str] = field(default_factory=dict)
    hardware: str = ""

    def adapter(self) -> Adapter | None:
        """The GPU that this would use, or None if there is none. It may load a driver."""
        return Adapter(f"the default {self.label} device")

    def open(self, content: bytes, batch_axis: str | None, batch_size: int) -> Any:
        """A session for a model. Fixing the size of its batch axis lets every shape be worked out once, here."""
        options = runtime().SessionOptions()
        # Tiles run side by side instead. That is faster, and leaves onnxruntime no pool of threads to spin.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # errors reach the user as exceptions
        options.add_session_config_entry("session.load_model_format", "ONNX")
        if batch_axis is not None:
            options.add_free_dimension_override_by_name(batch_axis, batch_size)
        providers = self._select(options)
        session = runtime().InferenceSession(
            content, options, providers=providers, read_config_from_model=False, enable_fallback=False
        )
        session.disable_fallback()
        # A provider whose libraries are missing is dropped without an error.
        if self.name not in session.get_providers():
            raise RuntimeError("its driver or libraries did not load")
        return session

    def _select(self, options: Any) -> list[tuple[str, dict[str, str]]] | None:
        """Set this provider up in a session's options, and return the session's `providers` argument."""
        if self.name == _CUDA.name:
            runtime().preload_dlls()
        options.enable_mem_pattern = self.name != _DIRECTML.name
        return [(self.name, self.options)]


class _WebGpu(Provider):
    """Microsoft's plugin, which runs on Direct3D 12, Vulkan or Metal."""

    def adapter(self) -> Adapter | None:
        return webgpu_adapter([each.device.metadata for each in _webgpu_devices()])

    def _select(self, options: Any) -> None:
        # The plugin takes the system's fastest adapter, whichever of the devices it is given.
        options.add_provider_for_devices(_webgpu_devices()[:1], self.options)


CPU = Provider("CPU", "CPUExecutionProvider")
_CUDA = Provider("CUDA", "CUDAExecutionProvider", {"use_tf32": "0"})  # TF32 would change the picks
_DIRECTML = Provider("DirectML", "DmlExecutionProvider")
_COREML = Provider("CoreML", "CoreMLExecutionProvider")
_WEBGPU_NAME = "WebGpuExecutionProvider"


def gpu_providers() -> list[Provider]:
    """Those that are installed and may have a GPU, in order of preference. This is quick, and loads no driver."""
    offered = runtime().get_available_providers()
    providers = [each for each in (_CUDA, _DIRECTML, _COREML) if each.name in offered]
    if devices := _webgpu_devices():
        ids = [f"{each.device.vendor_id:x}:{each.device.device_id:x}" for each in devices]
        hardware = " ".join([devices[0].ep_metadata.get("version", ""), *sorted(ids)])
        providers.append(_WebGpu("WebGPU", _WEBGPU_NAME, {"enableInt64": "1"}, hardware))
    return providers


def runtime() -> Any:
    """The onnxruntime module, with its telemetry off."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # the only switch that the WebGPU plugin's own telemetry obeys
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    onnxruntime.set_default_logger_severity(4)  # a provider that cannot load gets a plain note of ours instead
    return onnxruntime


@cache
def _webgpu_devices() -> list[Any]:
    onnxruntime = runtime()
    try:
        import onnxruntime_ep_webgpu

        onnxruntime.register_execution_provider_library("dipline-webgpu", onnxruntime_ep_webgpu.get_library_path())
    except Exception:  # there is no plugin for this system, or onnxruntime is too old for it
        return []
    return [each for each in onnxruntime.get_ep_devices() if each.ep_name == _WEBGPU_NAME]


def brief(error: Exception) -> str:
    """An error of onnxruntime's, cut to fit in a sentence. The middle of a long one is C++ source, and is left out."""
    text = " ".join(str(error).split()).rstrip(".") or type(error).__name__
    text = re.sub(r"^\[ONNXRuntimeError\] : \d+ : \w+ : ", "", text)
    if len(text) > 2 * _ERROR_END_CHARACTERS:
        return f"{text[:_ERROR_END_CHARACTERS]} … {text[-_ERROR_END_CHARACTERS:]}"
    return text
