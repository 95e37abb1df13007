"""What a model must say about itself, take and give. docs/picker.md states the same for users."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from dipline.geometry import intervals
from dipline.geometry.arrays import Floats
from dipline.geometry.log_geometry import LogGeometry
from dipline.picks.placing import regauged_depths

KEEP_FROM = 0.2
"""Predictions are kept from this probability up, so that a lower threshold needs no new run."""

BATCH_AXIS = "batch"
"""The name of the free first dimension in the models that Dipline exports."""

_FORMAT = "1"
_KEYS = ("format", "name", "version", "input_size", "classes", "threshold")
_SIDES = range(32, 1025)
_MOST_QUERIES = 2000


class UnfitError(Exception):
    """Why a model does not fit, as the end of a sentence."""


class DepthAxis(NamedTuple):
    top_m: float
    step_m: float
    rows: int

    @classmethod
    def of(cls, geometry: LogGeometry) -> "DepthAxis":
        return cls(geometry.top_m, geometry.step_m, geometry.rows)


@dataclass(frozen=True, eq=False)
class TrainedDepths:
    """Depths of one image that a model learned from, or chose its threshold on. No fair score counts them."""

    well: str
    fingerprint: str
    image: str
    spans_m: Floats
    axis: DepthAxis | None = None
    """Where the image's rows lay at the time, if the model says."""

    def spans_on(self, geometry: LogGeometry) -> Floats:
        """The same rows of the same image, at the depths that it has now."""
        if self.axis is None:
            return self.spans_m
        return regauged_depths(self.spans_m, replace(geometry, **self.axis._asdict()), geometry)


@dataclass(frozen=True)
class Description:
    name: str
    version: str
    rows: int
    columns: int
    classes: tuple[str, ...]
    threshold: float
    trained_on: tuple[TrainedDepths, ...] = ()
    weighing: float = 1.0
    """From 0 to 1: how far a faint trace loses confidence. A model that has learned to leave laminae needs less."""


class Answer(NamedTuple):
    """A row for each query: (z, a, b) in pixels, a probability for each class, and one for each sector."""

    curves: Floats
    probability: Floats
    visible: Floats


def describe(metadata: Mapping[str, str]) -> Description:
    if missing := [f"dipline.{key}" for key in _KEYS if f"dipline.{key}" not in metadata]:
        raise UnfitError(f"its metadata lacks {', '.join(missing)}")
    said = {key: metadata[f"dipline.{key}"].strip() for key in _KEYS}
    if said["format"] != _FORMAT:
        raise UnfitError(f"its dipline.format is {said['format']!r}, and this version reads {_FORMAT!r}")
    return Description(
        said["name"],
        said["version"],
        *_input_size(said["input_size"]),
        _classes(said["classes"]),
        _number("threshold", said["threshold"], KEEP_FROM),
        _trained_on(metadata.get("dipline.trained_on", "[]")),
        _number("weighing", metadata.get("dipline.weighing", "1"), 0),
    )


def metadata_of(description: Description) -> dict[str, str]:
    """What `describe` reads."""
    trained_on = [
        vars(each) | {"spans_m": each.spans_m.tolist(), "axis": each.axis and each.axis._asdict()}
        for each in description.trained_on
    ]
    return {
        "dipline.format": _FORMAT,
        "dipline.name": description.name,
        "dipline.version": description.version,
        "dipline.input_size": f"{description.rows}x{description.columns}",
        "dipline.classes": json.dumps(description.classes),
        "dipline.threshold": f"{description.threshold:g}",
        "dipline.trained_on": json.dumps(trained_on),
        "dipline.weighing": f"{description.weighing:g}",
    }


def _input_size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{2,4})x(\d{2,4})", text)
    if size is None or int(size[1]) not in _SIDES or int(size[2]) not in _SIDES or int(size[1]) % 4:
        raise UnfitError(
            f"its dipline.input_size must be ROWSxCOLUMNS, each from {_SIDES[0]} to {_SIDES[-1]}, "
            "with ROWS a multiple of 4"
        )
    return int(size[1]), int(size[2])


def _classes(text: str) -> tuple[str, ...]:
    try:
        names = json.loads(text)
    except (ValueError, RecursionError):
        names = None
    if not (isinstance(names, list) and names and all(isinstance(name, str) and name.strip() for name in names)):
        raise UnfitError("its dipline.classes must be a JSON list of names")
    return tuple(names)


def _number(key: str, text: str, least: float) -> float:
    try:
        number = float(text)
    except ValueError:
        number = np.nan
    if not least <= number <= 1:
        raise UnfitError(f"its dipline.{key} must be a number from {least} to 1")
    return number


def _trained_on(text: str) -> tuple[TrainedDepths, ...]:
    try:
        entries = json.loads(text)
        if not isinstance(entries, list):
            raise TypeError
        return tuple(_trained_depths(entry) for entry in entries)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise UnfitError(
            "its dipline.trained_on must be a JSON list of objects with the texts well, fingerprint and image, "
            "spans_m, a list of [top, bottom], and optionally an axis with top_m, step_m above 0, and rows"
        ) from None


def _trained_depths(entry: Any) -> TrainedDepths:
    names = [entry[key] for key in ("well", "fingerprint", "image")]
    spans_m = np.array([(top_m, bottom_m) for top_m, bottom_m in entry["spans_m"]], float).reshape(-1, 2)
    if not (all(isinstance(name, str) for name in names) and (np.diff(spans_m) >= 0).all()):
        raise ValueError
    return TrainedDepths(names[0], names[1], names[2], intervals.union(spans_m), _axis(entry.get("axis")))


def _axis(said: Any) -> DepthAxis | None:
    if said is None:
        return None
    axis = DepthAxis(float(said["top_m"]), float(said["step_m"]), int(said["rows"]))
    if not (np.isfinite(axis[:2]).all() and axis.step_m > 0):
        raise ValueError
    return axis


def output_names(session: Any, description: Description) -> list[str]:
    """The outputs to ask for, once the session is known to take our input."""
    shape = [1, 2, description.rows, description.columns]
    inputs = session.get_inputs()
    if [(each.name, each.type, len(each.shape)) for each in inputs] != [("image", "tensor(float)", 4)] or any(
        isinstance(theirs, int) and theirs != ours for theirs, ours in zip(inputs[0].shape, shape, strict=True)
    ):
        raise UnfitError(f"it must take one float input, `image`, of shape {shape}")
    offered = {each.name for each in session.get_outputs() if each.type == "tensor(float)"}
    if not {"curves", "probability"} <= offered:
        raise UnfitError("it must have the float outputs `curves` and `probability`")
    return [name for name in Answer._fields if name in offered]


def read_answer(outputs: Sequence[Any], description: Description) -> Answer:
    curves, probability, *rest = (np.asarray(output, float) for output in outputs)
    if curves.ndim != 3 or curves.shape[::2] != (1, 3) or curves.shape[1] > _MOST_QUERIES:
        raise UnfitError(f"its `curves` has shape {list(curves.shape)}, not [1, up to {_MOST_QUERIES} queries, 3]")
    shape = [*curves.shape[:2], len(description.classes)]
    if list(probability.shape) != shape:
        raise UnfitError(f"its `probability` has shape {list(probability.shape)}, not {shape}")
    visible = rest[0] if rest else np.ones((*shape[:2], 1))
    if visible.ndim != 3 or visible.shape[:2] != curves.shape[:2] or not visible.shape[2]:
        raise UnfitError(f"its `visible` has shape {list(visible.shape)}, not [1, {shape[1]}, sectors]")
    if not all(np.isfinite(output).all() for output in (curves, probability, visible)):
        raise UnfitError("it gives values that are not finite")
    if (probability < 0).any() or (probability.sum(-1) > 1.001).any() or (np.abs(visible - 0.5) > 0.501).any():
        raise UnfitError("its `probability` and `visible` must be probabilities, with the classes summing to 1 or less")
    return Answer(curves[0], probability[0], visible[0])
