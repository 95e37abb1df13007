"""The files that go with a model, and how to know those that training wrote."""

import re
from pathlib import Path

from dipline.files import OutputKind, archive_sizes, read_head, read_tail

_MOST_METADATA_BYTES = 2**20
_FIRST_WEIGHTS = "backbone.stem.0.conv.weight.npy"
_CARD_START = re.compile(rb"# Model card: .*\s+SHA-256 of the model: `[0-9a-f]{64}`")


def weights_beside(model: Path) -> Path:
    return model.with_name(f"{model.stem}-weights.npz")


def card_beside(model: Path) -> Path:
    return model.with_name(f"{model.stem}-card.md")


def checkpoint_beside(model: Path) -> Path:
    """It exists only while the model's training is unfinished."""
    return model.with_name(f"{model.stem}-checkpoint.npz")


def model_outputs(model: Path) -> dict[Path, OutputKind]:
    """Every file that training a model of this name writes, with the kind of file that it may replace."""
    return {
        model: OutputKind("a trained model", _is_trained_model),
        weights_beside(model): OutputKind("the weights of a model", _is_weights),
        card_beside(model): OutputKind("a model card", _is_card),
        checkpoint_beside(model): OutputKind("a training checkpoint", is_checkpoint),
    }


def is_checkpoint(path: Path) -> bool:
    return {"job.npy", "losses.npy", f"network/{_FIRST_WEIGHTS}"} <= archive_sizes(path).keys()


def _is_trained_model(path: Path) -> bool:
    """An ONNX file ends with its metadata, and only training records the digest of the weights there."""
    return b"\x16dipline.weights_sha256\x12\x40" in read_tail(path, _MOST_METADATA_BYTES)


def _is_weights(path: Path) -> bool:
    return _FIRST_WEIGHTS in archive_sizes(path)


def _is_card(path: Path) -> bool:
    return _CARD_START.match(read_head(path)) is not None
