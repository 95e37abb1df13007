from importlib.util import find_spec

import pytest

from dipline import resources
from dipline.picker import load_model


@pytest.fixture(scope="session")
def shipped():
    return load_model(device="cpu")


@pytest.fixture(scope="session", autouse=True)
def _one_thread():
    """Tests may run side by side, and torch's threads then only wait for each other."""
    if find_spec("torch"):
        import torch

        torch.set_num_threads(1)


@pytest.fixture
def network(shipped):
    from dipline.training.weights import load_network

    return load_network(shipped, resources.MODEL)
