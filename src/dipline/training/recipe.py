"""How a model is trained."""

from dataclasses import dataclass

from dipline.errors import DiplineError

STEPS, PATCHES = 200, 6
RATE, RATE_FROM_SCRATCH = 3e-4, 2e-3

_MOST_STEPS, _MOST_PATCHES = 1_000_000, 512


@dataclass(frozen=True)
class Recipe:
    """`patches` are seen in each step. `rate` is the highest that the learning rate gets."""

    steps: int = STEPS
    patches: int = PATCHES
    rate: float = RATE
    seed: int = 0
    from_scratch: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.steps <= _MOST_STEPS:
            raise DiplineError(f"--steps must be from 1 to {_MOST_STEPS:,}, not {self.steps:,}.")
        if not 2 <= self.patches <= _MOST_PATCHES:
            raise DiplineError(f"--batch must be from 2 to {_MOST_PATCHES}, not {self.patches:,}.")
        if not 0 < self.rate <= 0.1:
            raise DiplineError(f"--rate must be above 0 and at most 0.1, not {self.rate:g}.")
        if not 0 <= self.seed < 2**32:
            raise DiplineError(f"--seed must be from 0 to {2**32 - 1}, not {self.seed}.")

    @property
    def simulated_among_reviewed(self) -> int:
        """Beside reviewed patches a third are simulated, so that the model does not forget other rock."""
        return round(self.patches / 3)
