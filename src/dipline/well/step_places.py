"""Where an image's ties, or a splice, stand among its steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from dipline.processing.depth_matching import MatchDepths
from dipline.processing.orienting import TurnTo
from dipline.processing.splicing import Splice
from dipline.processing.step import Step

_S = TypeVar("_S", bound=Step)


@dataclass(frozen=True)
class StepPlace(Generic[_S]):
    """A place in a chain: the steps `before` and `after` it, and the one that is there now, if any."""

    before: tuple[Step, ...]
    step: _S | None
    after: tuple[Step, ...]

    def filled(self, step: _S | None) -> tuple[Step, ...]:
        """The chain with this step in the place, or with none."""
        return (*self.before, *([] if step is None else [step]), *self.after)


def place_of_ties(steps: Sequence[Step]) -> StepPlace[MatchDepths]:
    """The image's ties since its last splice. New ones go last, but before a turn, which reads the survey by depth."""
    steps = tuple(steps)
    first = max((at + 1 for at, step in enumerate(steps) if isinstance(step, Splice)), default=0)
    for at, step in reversed(list(enumerate(steps))[first:]):
        if isinstance(step, MatchDepths):
            return StepPlace(steps[:at], step, steps[at + 1 :])
    at = next((at for at in range(first, len(steps)) if isinstance(steps[at], TurnTo)), len(steps))
    return StepPlace(steps[:at], None, steps[at:])


def place_of_splice(steps: Sequence[Step], run: str) -> StepPlace[Splice]:
    """The splice of the run with this label. A new one goes last."""
    steps = tuple(steps)
    for at, step in enumerate(steps):
        if isinstance(step, Splice) and step.run.casefold() == run.casefold():
            return StepPlace(steps[:at], step, steps[at + 1 :])
    return StepPlace(steps, None, ())
