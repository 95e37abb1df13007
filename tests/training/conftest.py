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
    from dipline.training.weights import network_of

    return network_of(shipped, resources.MODEL)
