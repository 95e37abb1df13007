import pytest
from plugins.packages import forgetting


@pytest.fixture(autouse=True)
def _forget_plugins():
    with forgetting():
        yield
