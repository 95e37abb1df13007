import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

PUBLIC_DATA = Path(os.environ.get("DIPLINE_TEST_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of public logs, which is not part of the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public test files are absent; set DIPLINE_TEST_DATA to their folder")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def file_cases(data):
    """The folder of small, awkward files that lies beside the public logs."""
    folder = data.parent / "file-cases"
    if not folder.is_dir():
        pytest.skip("the folder file-cases is absent from beside the public test files")
    return folder
