"""The training loop. Each step's patches depend only on the seed and the step, so a resumed run ends the same."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from dipline.errors import DiplineError
from dipline.option_names import option
from dipline.progress import Progress
from dipline.training.batch import Batch
from dipline.training.config import TrainingConfig
from dipline.training.losses import set_loss
from dipline.training.network import SinusoidDetr
from dipline.training.simulator import simulate
from dipline.training.weights import read_arrays, write_arrays

DrawBatch = Callable[[int, int], Batch]
"""Returns a batch, given its size and a seed."""

_SAVE_EVERY_S = 10.0
_WEIGHT_DECAY = 0.02


@dataclass(frozen=True)
class Checkpoint:
    """`job` is a digest of all that decides the result. A file left by another job is not resumed."""

    path: Path
    job: bytes


class Trainer:
    def __init__(
        self, network: SinusoidDetr, config: TrainingConfig, device: str, reviewed: DrawBatch | None = None
    ) -> None:
        # A few patches from one well would spoil the statistics that the normalisation layers have learned.
        self.network = network.to(device).train(config.from_scratch)
        self.config, self.device, self._reviewed = config, device, reviewed
        self._optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_WEIGHT_DECAY)
        self.losses: list[float] = []

    def run(self, checkpoint: Checkpoint, progress: Progress) -> None:
        saved_at = time.monotonic()
        while len(self.losses) < self.config.steps:
            self.step()
            if time.monotonic() - saved_at > _SAVE_EVERY_S or len(self.losses) == self.config.steps:
                self.save(checkpoint)
                saved_at = time.monotonic()
            progress(len(self.losses) / self.config.steps)

    def step(self) -> None:
        config, step = self.config, len(self.losses)
        # Never below 2³², where the seeds of the patches that models are scored on lie.
        seed = 2**32 + int(np.random.SeedSequence([config.seed, step]).generate_state(1)[0])
        simulated = config.batch_size if self._reviewed is None else config.simulated_patches_beside_reviewed
        batches = [simulate(simulated, seed, self.device)]
        if self._reviewed is not None:
            batches.append(self._reviewed(config.batch_size - simulated, seed).to(self.device))
        self._optimiser.zero_grad()
        total = 0.0
        for batch in batches:
            loss = set_loss(self.network(batch.image), batch) * len(batch.image) / config.batch_size
            loss.backward()
            total += float(loss.detach())
        if not torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0).isfinite():
            raise DiplineError(f"Training diverged at step {step + 1}. Try a lower {option('rate')}.")
        self._optimiser.param_groups[0]["lr"] = _learning_rate(config, step)
        self._optimiser.step()
        self.losses.append(total)

    def save(self, checkpoint: Checkpoint) -> None:
        arrays = {f"network/{name}": values for name, values in self.network.state_dict().items()}
        for number, state in self._optimiser.state_dict()["state"].items():
            arrays |= {f"optimiser/{number}/{name}": values for name, values in state.items()}
        run_state = {
            "job": torch.tensor(list(checkpoint.job)),
            "losses": torch.tensor(self.losses, dtype=torch.float64),
        }
        write_arrays(checkpoint.path, arrays | run_state)

    def resume(self, checkpoint: Checkpoint) -> bool:
        """Load the checkpoint if it is this job's, and return whether it was."""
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


def _learning_rate(config: TrainingConfig, step: int) -> float:
    """A linear warm-up, times a cosine decay."""
    warm_up_steps = min(100, config.steps / 10)
    warm_up = min((step + 1) / warm_up_steps, 1)
    decay = 0.01 + math.cos(step / config.steps * math.pi / 2) ** 2
    return config.learning_rate * warm_up * decay


def new_network(seed: int) -> SinusoidDetr:
    with torch.random.fork_rng([]):
        torch.manual_seed(seed)
        return SinusoidDetr()


def torch_device(wanted: str) -> str:
    """Torch's name for the device, where `wanted` is auto, cpu or gpu."""
    if wanted != "cpu" and torch.cuda.is_available():
        return "cuda"
    if wanted == "gpu":
        raise DiplineError(f"No GPU can be used: this torch finds no CUDA device. Use {option('device', 'cpu')}.")
    return "cpu"
