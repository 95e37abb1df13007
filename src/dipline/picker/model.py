"""Loading an ONNX model."""

import hashlib
import re
from pathlib import Path
from typing import get_args

from dipline import resources
from dipline.errors import DiplineError
from dipline.image_log.log import Values
from dipline.picker.contract import Detections
from dipline.picker.cpu import CpuSession
from dipline.picker.devices import Device, Devices

_LARGEST_BYTES = 2**30
# A tensor kept in another file has the key "location", after its length as a protobuf varint.
_EXTERNAL_DATA = re.compile(rb"(?:\x08|\x88\x80{0,8}\x00)location")


class Model:
    """A model that keeps the contract, ready to run from any thread."""

    def __init__(self, content: bytes, file_name: str, device: Device) -> None:
        # The CPU judges the file first, so that a bad model is never blamed on a GPU.
        self._cpu = CpuSession(content, file_name)
        self.sha256 = hashlib.sha256(content).hexdigest()
        self.metadata = self._cpu.metadata
        self.description = self._cpu.description
        self.name = self.description.name
        self.version = self.description.version
        self.classes = self.description.classes
        self.threshold = self.description.threshold
        self.trained_on = self.description.trained_on
        self.devices = Devices(self._cpu, self.sha256, device)

    @property
    def device(self) -> str:
        """What picks now: "CPU", or a GPU's provider, such as "WebGPU". It changes when a GPU starts or fails."""
        gpu = self.devices.gpu
        return "CPU" if gpu is None else gpu.provider.label

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for the user about each GPU that has failed."""
        return self.devices.notes

    def run(self, image: Values) -> Detections:
        """The detections on one tile, [1, 2, rows, columns], by the CPU."""
        return self._cpu.run(image)


def load_model(path: Path | None = None, device: Device = "auto") -> Model:
    """The model in an ONNX file, or the shipped one. `gpu` fails where none works; `auto` takes the faster device."""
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
