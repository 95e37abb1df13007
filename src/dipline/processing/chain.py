"""Steps applied one after another."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace

import numpy as np

from dipline.image_log.log import Values
from dipline.processing.lazy_image import LazyImage
from dipline.processing.step import Step, StepInputs, naming_step, with_step_name

_REVISION = 1  # raise it whenever the same step would give other pixels


def apply_steps(image: LazyImage, steps: Iterable[Step], inputs: StepInputs) -> LazyImage:
    """The image after the steps. No pixel is worked out yet. Its `key` changes whenever its pixels might."""
    for step in steps:
        watched = _WatchedInputs(inputs)
        with naming_step(type(step)):
            after = step.apply(image, watched)
        notes = [note if note in image.notes else with_step_name(note, type(step)) for note in after.notes]
        after = replace(after, notes=tuple(notes))
        if after.read is not image.read:
            after = replace(after, key=digest(_REVISION, image.key, image.geometry, step.name, step, watched.used))
        image = after
    return image


def digest(*values: object) -> str:
    """A short name for some values, which may hold dataclasses and arrays."""
    hashed = hashlib.sha256()
    for part in _parts(values):
        hashed.update(part + b"\0")
    return hashed.hexdigest()[:24]


def _parts(value: object) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield value.tobytes()
    elif is_dataclass(value):
        yield from _parts([getattr(value, each.name) for each in fields(value) if each.compare])
    elif isinstance(value, Mapping):
        yield from _parts(sorted(value.items()))
    elif isinstance(value, list | tuple):
        yield b"%d" % len(value)
        for item in value:
            yield from _parts(item)
    else:
        yield ascii(value.item() if isinstance(value, np.generic) else value).encode()


class _WatchedInputs:
    """Keeps a list of what a step asks for."""

    def __init__(self, inputs: StepInputs) -> None:
        self._inputs = inputs
        self.used: list[object] = []

    def image(self, name: str) -> LazyImage:
        image = self._inputs.image(name)
        self.used.append((image.key, image.geometry))
        return image

    def remembered(self, key: str, shape: tuple[int, int], blocks: Iterable[Values]) -> Values:
        return self._inputs.remembered(digest(_REVISION, key), shape, blocks)
