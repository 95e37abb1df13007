"""The settings of a training run."""

from dataclasses import dataclass

from dipline.errors import DiplineError
from dipline.option_names import option

STEPS = 200
BATCH_SIZE = 6
LEARNING_RATE = 3e-4
LEARNING_RATE_FROM_SCRATCH = 2e-3

_MOST_STEPS = 1_000_000
_LARGEST_BATCH = 512


@dataclass(frozen=True)
class TrainingConfig:
    """`batch_size` counts patches. `learning_rate` is the peak of the schedule."""

    steps: int = STEPS
    batch_size: int = BATCH_SIZE
    learning_rate: float = LEARNING_RATE
    seed: int = 0
    from_scratch: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.steps <= _MOST_STEPS:
            raise DiplineError(f"{option('steps')} must be from 1 to {_MOST_STEPS:,}, not {self.steps:,}.")
        if not 2 <= self.batch_size <= _LARGEST_BATCH:
            raise DiplineError(f"{option('batch')} must be from 2 to {_LARGEST_BATCH}, not {self.batch_size:,}.")
        if not 0 < self.learning_rate <= 0.1:
            raise DiplineError(f"{option('rate')} must be above 0 and at most 0.1, not {self.learning_rate:g}.")
        if not 0 <= self.seed < 2**32:
            raise DiplineError(f"{option('seed')} must be from 0 to {2**32 - 1}, not {self.seed}.")

    @property
    def simulated_patches_beside_reviewed(self) -> int:
        """A third of a batch stays simulated when there are reviewed wells, so that other rock is not forgotten."""
        return round(self.batch_size / 3)
