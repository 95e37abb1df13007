"""The ONNX picker as a plugin, and any picker as the window runs it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from dipline import resources
from dipline.errors import DiplineError
from dipline.geometry import intervals
from dipline.image_log import ImageLog
from dipline.picker import KEEP_FROM, Device, PickedBlock, load_model, stream_picks
from dipline.picker.trained import trained_spans_m
from dipline.picks import Status
from dipline.plugins import Block, Picker
from dipline.plugins.checks import placed, require
from dipline.plugins.registry import find

PLUGIN_CHOICE = "plugin:"
_LONGEST_CARD = 100_000
_TEXTS = ("name", "version", "card", "sha256", "device")


class OnnxPicker(Picker):
    """The shipped model, or the one in a file. `card` is its metadata, followed by the model card beside the file."""

    def __init__(self, path: Path | None = None, device: Device = "auto") -> None:
        self._model = model = load_model(path, device)
        self.name, self.version, self.threshold, self.sha256 = model.name, model.version, model.threshold, model.sha256
        properties = {"file": path or resources.MODEL, "SHA-256": model.sha256, **dict(sorted(model.metadata.items()))}
        self.card = "\n".join(f"{key}: {str(value)[:2000]}" for key, value in properties.items())
        card = resources.MODEL_CARD if path is None else path.with_name(f"{path.stem}-card.md")
        if card.is_file():
            with suppress(OSError), card.open(encoding="utf-8", errors="replace") as stream:
                self.card += f"\n\n{stream.read(_LONGEST_CARD)}"

    # A GPU can fail on another thread at any moment, so these are never copied.
    @property
    def device(self) -> str:  # type: ignore[override]
        return self._model.device

    @property
    def notes(self) -> tuple[str, ...]:  # type: ignore[override]
        return self._model.notes

    @property
    def gpu_failed(self) -> bool:
        return self._model.devices.gpu_failed

    def trained_m(self, well: str, fingerprints: Collection[str], log: ImageLog) -> Sequence[Sequence[float]]:
        return trained_spans_m(self._model.trained_on, well, fingerprints, log).tolist()

    def propose(self, log: ImageLog, focus_m: Callable[[], float]) -> Iterator[Block]:
        for block in stream_picks(log, self._model, focus_m=focus_m):
            yield Block(block.top_m, block.bottom_m, block.picks)


class ChosenPicker:
    """`choice` is "" for the shipped model, an ONNX file, or PLUGIN_CHOICE and a plugin's name. Making one is slow.

    `device` is for ONNX models. A plugin's picker chooses its own.
    """

    def __init__(self, choice: str, device: Device = "auto") -> None:
        is_plugin = choice.startswith(PLUGIN_CHOICE)
        name = choice.removeprefix(PLUGIN_CHOICE) if is_plugin else "onnx"
        if (plugin := find("pickers", name)) is None:
            raise DiplineError(f"The picker '{name}' is no longer installed. Choose another under Picker ▸ Models.")
        self._plugin = plugin
        with plugin.guarded():
            picker_class = plugin.load()
            path = Path(choice) if choice else None
            self.picker: Picker = picker_class() if is_plugin else picker_class(path, device)
            self._check_description()

    @property
    def gpu_failed(self) -> bool:
        """Whether a GPU went wrong during the run, which puts its earlier blocks in doubt too."""
        return isinstance(self.picker, OnnxPicker) and self.picker.gpu_failed

    def blocks(self, log: ImageLog, focus_m: Callable[[], float]) -> Iterator[PickedBlock]:
        """The picker's blocks of proposals, each checked. An invalid one raises an error that ends the run."""
        geometry, done_m = log.geometry, intervals.union()
        first_m, last_m = geometry.top_m - geometry.step_m, geometry.bottom_m + geometry.step_m
        with self._plugin.guarded():
            for top, bottom, picks in self.picker.propose(log, focus_m):
                top_m, bottom_m = float(top), float(bottom)
                require(first_m <= top_m <= bottom_m <= last_m, f"a block, {top_m:g} to {bottom_m:g} m, is off the log")
                span_m = intervals.union([top_m, bottom_m])
                require(intervals.length_m(intervals.intersect(done_m, span_m)) < 1e-6, "its blocks overlap")
                picks = placed(picks, geometry, top_m, bottom_m).changed(status=Status.PROPOSED)
                require(((picks.confidence >= 0) & (picks.confidence <= 1)).all(), "a confidence is not from 0 to 1")
                self._check_description()
                done_m = intervals.union(done_m, span_m)
                share = min(intervals.length_m(done_m) / (geometry.bottom_m - geometry.top_m), 1.0)
                yield PickedBlock(
                    top_m, bottom_m, picks[np.flatnonzero(picks.confidence >= KEEP_FROM)].by_depth(), share
                )

    def _check_description(self) -> None:
        picker = self.picker
        texts = [*(getattr(picker, name) for name in _TEXTS), *picker.notes]
        require(all(isinstance(text, str) for text in texts), f"its {', '.join(_TEXTS)} and notes must be text")
        picker.threshold = float(picker.threshold)
        require(KEEP_FROM <= picker.threshold <= 1, f"its threshold is not from {KEEP_FROM} to 1")
