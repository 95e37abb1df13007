"""The training loop. Each step's patches depend only on the seed and the step, so a resumed run ends the same."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from dipline.errors import DiplineError
from dipline.progress import Progress
from dipline.training.batch import Batch
from dipline.training.losses import set_loss
from dipline.training.network import SinusoidDetr
from dipline.training.recipe import Recipe
from dipline.training.simulator import simulate
from dipline.training.weights import read_arrays, write_arrays

Draw = Callable[[int, int], Batch]
"""Gives a number of patches from a seed."""

_SAVE_EVERY_S = 10.0
_WEIGHT_DECAY = 0.02


@dataclass(frozen=True)
class Checkpoint:
    """`job` is a digest of all that decides the result. A file left by another job is not resumed."""

    path: Path
    job: bytes


class Trainer:
    def __init__(self, network: SinusoidDetr, recipe: Recipe, device: str, reviewed: Draw | None = None) -> None:
        # A few patches from one well would spoil the statistics that the normalisation layers have learned.
        self.network = network.to(device).train(recipe.from_scratch)
        self.recipe, self.device, self._reviewed = recipe, device, reviewed
        self._optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY)
        self.losses: list[float] = []

    def run(self, checkpoint: Checkpoint, progress: Progress) -> None:
        saved_at = time.monotonic()
        while len(self.losses) < self.recipe.steps:
            self.step()
            if time.monotonic() - saved_at > _SAVE_EVERY_S or len(self.losses) == self.recipe.steps:
                self.save(checkpoint)
                saved_at = time.monotonic()
            progress(len(self.losses) / self.recipe.steps)

    def step(self) -> None:
        recipe, step = self.recipe, len(self.losses)
        # Never below 2³², where the seeds of the patches that models are scored on lie.
        seed = 2**32 + int(np.random.SeedSequence([recipe.seed, step]).generate_state(1)[0])
        simulated = recipe.patches if self._reviewed is None else recipe.simulated_among_reviewed
        batches = [simulate(simulated, seed, self.device)]
        if self._reviewed is not None:
            batches.append(self._reviewed(recipe.patches - simulated, seed).to(self.device))
        self._optimiser.zero_grad()
        total = 0.0
        for batch in batches:
            loss = set_loss(self.network(batch.image), batch) * len(batch.image) / recipe.patches
            loss.backward()
            total += float(loss.detach())
        if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0).isfinite():
            raise DiplineError(f"Training went astray at step {step + 1}. Try a lower --rate.")
        warmed = min((step + 1) / min(100, recipe.steps / 10), 1)
        fading = 0.01 + math.cos(step / recipe.steps * math.pi / 2) ** 2
        self._optimiser.param_groups[0]["lr"] = recipe.rate * warmed * fading
        self._optimiser.step()
        self.losses.append(total)

    def save(self, checkpoint: Checkpoint) -> None:
        arrays = {f"network/{name}": values for name, values in self.network.state_dict().items()}
        for number, state in self._optimiser.state_dict()["state"].items():
            arrays |= {f"optimiser/{number}/{name}": values for name, values in state.items()}
        facts = {"job": torch.tensor(list(checkpoint.job)), "losses": torch.tensor(self.losses, dtype=torch.float64)}
        write_arrays(checkpoint.path, arrays | facts)

    def resume(self, checkpoint: Checkpoint) -> bool:
        """Go on from the checkpoint, if it is this job's."""
        arrays = read_arrays(checkpoint.path)
        if "job" not in arrays or arrays["job"].tolist() != list(checkpoint.job):
            return False
        self.network.load_state_dict({name: arrays[f"network/{name}"] for name in self.network.state_dict()})
        optimiser = self._optimiser.state_dict()
        for key, values in arrays.items():
            if key.startswith("optimiser/"):
                _, number, name = key.split("/")
                optimiser["state"].setdefault(int(number), {})[name] = values
        self._optimiser.load_state_dict(optimiser)
        self.losses = arrays["losses"].tolist()
        return True


def new_network(seed: int) -> SinusoidDetr:
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        return SinusoidDetr()


def torch_device(wanted: str) -> str:
    """`wanted` is auto, cpu or gpu."""
    if wanted != "cpu" and torch.cuda.is_available():
        return "cuda"
    if wanted == "gpu":
        raise DiplineError("No GPU can be used: this torch finds no CUDA device. Use --device auto or cpu.")
    return "cpu"
