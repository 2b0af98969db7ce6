import pytest
from play.stage import Stage


@pytest.fixture
def stage():
    return Stage()
