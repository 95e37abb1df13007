import pytest

from dipline.picker import load_model


@pytest.fixture(scope="session")
def model():
    return load_model(device="cpu")
