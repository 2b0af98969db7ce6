import pytest
from properties.stage import Stage


@pytest.fixture
def stage():
    return Stage()
