import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text, byte for byte, and give its path."""

    def save(text, name="table.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return save
