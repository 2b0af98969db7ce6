import os
from pathlib import Path

import pytest
from hypothesis import settings

# The same examples on every run, and no deadline: speed belongs to the benchmarks.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def data():
    """The folder of public test files, which are not part of this repository."""
    folder = Path(os.environ.get("ANIMKIT_TEST_DATA", ROOT.parent / "shared/data")).resolve()
    if not folder.is_dir():
        reason = f"no test data at {folder}; set ANIMKIT_TEST_DATA"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return folder
