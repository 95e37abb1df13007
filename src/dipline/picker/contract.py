"""The metadata, inputs and outputs that an ONNX picker must have. docs/picker.md states them for users."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry

KEEP_FROM = 0.2
"""Predictions are kept from this probability up, so that a lower threshold needs no new run."""

BATCH_AXIS = "batch"
"""The name of the free first dimension in the models that Dipline exports."""

_FORMAT = "1"
_KEYS = ("format", "name", "version", "input_size", "classes", "threshold")
_SIDES = range(32, 1025)
_MOST_QUERIES = 2000
_ClassNames = Annotated[tuple[Annotated[str, msgspec.Meta(pattern=r"\S")], ...], msgspec.Meta(min_length=1)]


class ContractError(Exception):
    """How a model breaks the contract, as the end of a sentence."""


class RowDepths(NamedTuple):
    """The depths at which an image's rows lie."""

    top_m: float
    step_m: float
    rows: int

    @classmethod
    def of(cls, geometry: LogGeometry) -> "RowDepths":
        return cls(geometry.top_m, geometry.step_m, geometry.rows)


@dataclass(frozen=True, eq=False)
class TrainedDepths:
    """Depths of one image that a model learned from, or chose its threshold on. No fair score counts them."""

    well: str
    fingerprint: str
    image: str
    spans_m: Floats
    axis: RowDepths | None = None
    """Where the image's rows lay at the time, if the model says."""

    def spans_on(self, geometry: LogGeometry) -> Floats:
        """The same rows of the same image, at the depths that it has now."""
        if self.axis is None:
            return self.spans_m
        return geometry.same_rows_m(self.spans_m, replace(geometry.on_source_rows, **self.axis._asdict()))


@dataclass(frozen=True)
class Description:
    """A model's metadata. `rows` and `columns` are the size of the tiles that it takes."""

    name: str
    version: str
    rows: int
    columns: int
    classes: tuple[str, ...]
    threshold: float
    trained_on: tuple[TrainedDepths, ...] = ()
    weighing: float = 1.0
    """From 0 to 1: how far a faint trace loses confidence. A model that has learned to leave laminae needs less."""


class Detections(NamedTuple):
    """The outputs for one tile. Each query has (z, a, b) in pixels, and a probability for each class and sector."""

    curves: Floats
    probability: Floats
    visible: Floats


class _AxisEntry(msgspec.Struct):
    top_m: float
    step_m: Annotated[float, msgspec.Meta(gt=0)]
    rows: int


class _TrainedEntry(msgspec.Struct):
    """`TrainedDepths` as the metadata holds it."""

    well: str
    fingerprint: str
    image: str
    spans_m: list[tuple[float, float]]
    axis: _AxisEntry | None = None

    def __post_init__(self) -> None:
        if not all(top_m <= bottom_m for top_m, bottom_m in self.spans_m):
            raise ValueError("a span's top must lie above its bottom")
        if self.axis is not None and not np.isfinite([self.axis.top_m, self.axis.step_m]).all():
            raise ValueError("an axis must be finite")

    def depths(self) -> TrainedDepths:
        spans_m = intervals.union(np.array(self.spans_m, float).reshape(-1, 2))
        axis = None if self.axis is None else RowDepths(self.axis.top_m, self.axis.step_m, self.axis.rows)
        return TrainedDepths(self.well, self.fingerprint, self.image, spans_m, axis)


def describe(metadata: Mapping[str, str]) -> Description:
    """The description in a model's metadata. Raises ContractError if a key is missing or wrong."""
    if missing := [f"dipline.{key}" for key in _KEYS if f"dipline.{key}" not in metadata]:
        raise ContractError(f"its metadata lacks {', '.join(missing)}")
    texts = {key: metadata[f"dipline.{key}"].strip() for key in _KEYS}
    if texts["format"] != _FORMAT:
        raise ContractError(f"its dipline.format is {texts['format']!r}, and this version reads {_FORMAT!r}")
    return Description(
        texts["name"],
        texts["version"],
        *_input_size(texts["input_size"]),
        _classes(texts["classes"]),
        _number("threshold", texts["threshold"], KEEP_FROM),
        _trained_on(metadata.get("dipline.trained_on", "[]")),
        _number("weighing", metadata.get("dipline.weighing", "1"), 0),
    )


def metadata_of(description: Description) -> dict[str, str]:
    """The metadata from which `describe` gives this description."""
    trained_on = [
        _TrainedEntry(
            each.well,
            each.fingerprint,
            each.image,
            each.spans_m.tolist(),
            None if each.axis is None else _AxisEntry(*each.axis),
        )
        for each in description.trained_on
    ]
    return {
        "dipline.format": _FORMAT,
        "dipline.name": description.name,
        "dipline.version": description.version,
        "dipline.input_size": f"{description.rows}x{description.columns}",
        "dipline.classes": json.dumps(description.classes),
        "dipline.threshold": f"{description.threshold:g}",
        "dipline.trained_on": json.dumps(msgspec.to_builtins(trained_on, enc_hook=np.generic.item)),
        "dipline.weighing": f"{description.weighing:g}",
    }


def _input_size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{2,4})x(\d{2,4})", text)
    if size is None or int(size[1]) not in _SIDES or int(size[2]) not in _SIDES or int(size[1]) % 4:
        raise ContractError(
            f"its dipline.input_size must be ROWSxCOLUMNS, each from {_SIDES[0]} to {_SIDES[-1]}, "
            "with ROWS a multiple of 4"
        )
    return int(size[1]), int(size[2])


def _classes(text: str) -> tuple[str, ...]:
    try:
        return msgspec.json.decode(text, type=_ClassNames)
    except msgspec.DecodeError:
        raise ContractError("its dipline.classes must be a JSON list of names") from None


def _number(key: str, text: str, least: float) -> float:
    try:
        number = float(text)
    except ValueError:
        number = np.nan
    if not least <= number <= 1:
        raise ContractError(f"its dipline.{key} must be a number from {least} to 1")
    return number


def _trained_on(text: str) -> tuple[TrainedDepths, ...]:
    try:
        entries = msgspec.convert(json.loads(text), list[_TrainedEntry], strict=False)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise ContractError(
            "its dipline.trained_on must be a JSON list of objects with the texts well, fingerprint and image, "
            f"spans_m, a list of [top, bottom], and optionally an axis with top_m, step_m and rows ({error})"
        ) from None
    return tuple(entry.depths() for entry in entries)


def output_names(session: Any, description: Description) -> list[str]:
    """The names of the outputs to ask a session for. Raises ContractError if it lacks one, or takes other input."""
    shape = [1, 2, description.rows, description.columns]
    if not _takes_only_an_image(session.get_inputs(), shape):
        raise ContractError(f"it must take one float input, `image`, of shape {shape}")
    offered = {each.name for each in session.get_outputs() if each.type == "tensor(float)"}
    if not {"curves", "probability"} <= offered:
        raise ContractError("it must have the float outputs `curves` and `probability`")
    return [name for name in Detections._fields if name in offered]


def _takes_only_an_image(inputs: Sequence[Any], shape: list[int]) -> bool:
    if [(each.name, each.type, len(each.shape)) for each in inputs] != [("image", "tensor(float)", 4)]:
        return False
    # A free dimension has a name, or None, in place of its size.
    return all(size == ours for size, ours in zip(inputs[0].shape, shape, strict=True) if isinstance(size, int))


def read_detections(outputs: Sequence[Any], description: Description) -> Detections:
    """The detections in the outputs for a batch of one tile. Raises ContractError if they make no sense."""
    curves, probability, *rest = (np.asarray(output, float) for output in outputs)
    if curves.ndim != 3 or curves.shape[::2] != (1, 3) or curves.shape[1] > _MOST_QUERIES:
        raise ContractError(f"its `curves` has shape {list(curves.shape)}, not [1, up to {_MOST_QUERIES} queries, 3]")
    shape = [*curves.shape[:2], len(description.classes)]
    if list(probability.shape) != shape:
        raise ContractError(f"its `probability` has shape {list(probability.shape)}, not {shape}")
    visible = rest[0] if rest else np.ones((*shape[:2], 1))
    if visible.ndim != 3 or visible.shape[:2] != curves.shape[:2] or not visible.shape[2]:
        raise ContractError(f"its `visible` has shape {list(visible.shape)}, not [1, {shape[1]}, sectors]")
    if not all(np.isfinite(output).all() for output in (curves, probability, visible)):
        raise ContractError("it gives values that are not finite")
    if (probability < 0).any() or (probability.sum(-1) > 1.001).any() or (np.abs(visible - 0.5) > 0.501).any():
        raise ContractError("its `probability` and `visible` must be probabilities, with classes summing to 1 or less")
    return Detections(curves[0], probability[0], visible[0])
