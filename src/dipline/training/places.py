"""The files that go with a model."""

from pathlib import Path


def weights_beside(model: Path) -> Path:
    return model.with_name(f"{model.stem}-weights.npz")


def card_beside(model: Path) -> Path:
    return model.with_name(f"{model.stem}-card.md")


def checkpoint_beside(model: Path) -> Path:
    """It exists only while the model's training is unfinished."""
    return model.with_name(f"{model.stem}-checkpoint.npz")
