"""Weights on disk, as a NumPy archive of plain arrays. Reading one runs no code."""

import hashlib
import zipfile
import zlib
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from dipline.errors import DiplineError
from dipline.files import replacing
from dipline.picker import Model
from dipline.picker.model_files import weights_beside
from dipline.training.network import SinusoidDetr

DIGEST_KEY = "dipline.weights_sha256"

_LARGEST_BYTES = 2**26


def write_arrays(path: Path, arrays: Mapping[str, Tensor]) -> None:
    plain: dict[str, Any] = {name: values.cpu().numpy() for name, values in arrays.items()}
    with replacing(path) as scratch:
        np.savez(scratch, **plain)


def read_arrays(path: Path) -> dict[str, Tensor]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_BYTES:
                raise ValueError("it holds more than 64 MiB")
            return {
                name.removesuffix(".npy"): torch.tensor(
                    np.lib.format.read_array(archive.open(name), allow_pickle=False)
                )
                for name in archive.namelist()
            }
    except OSError as error:
        raise DiplineError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, TypeError, ValueError) as error:
        raise DiplineError(f"{path.name} is not a file of weights that Dipline wrote: {error}.") from error


def digest(weights: Mapping[str, Tensor]) -> str:
    """The SHA-256 of the weights, which is the same in any file and on any device."""
    hashed = hashlib.sha256()
    for name in sorted(weights):
        hashed.update(f"{name} {list(weights[name].shape)}".encode() + weights[name].cpu().numpy().tobytes())
    return hashed.hexdigest()


def interpolate_weights(first: SinusoidDetr, last: SinusoidDetr, share: float) -> SinusoidDetr:
    """A network whose weights lie this share of the way from the first one's to the last one's."""
    network = deepcopy(last)
    with torch.no_grad():
        for own, theirs in zip(network.parameters(), first.parameters(), strict=True):
            own.lerp_(theirs, 1 - share)
    return network


def load_network(model: Model, model_path: Path) -> SinusoidDetr:
    """The network from which a model was exported."""
    path = weights_beside(model_path)
    if DIGEST_KEY not in model.metadata:
        raise DiplineError(f"{model_path.name} was not written by `dipline train`, so training cannot go on from it.")
    if not path.is_file():
        raise DiplineError(f"Training cannot go on from {model_path.name} without its weights, {path}.")
    weights, network = read_arrays(path), SinusoidDetr()
    if digest(weights) != model.metadata[DIGEST_KEY]:
        raise DiplineError(f"{path.name} holds the weights of another model than {model_path.name}.")
    try:
        network.load_state_dict(weights)
    except RuntimeError as error:
        raise DiplineError(f"{model_path.name} has another network than the one that this version trains.") from error
    return network.eval()
