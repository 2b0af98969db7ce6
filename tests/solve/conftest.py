import pytest
from solve.limbs import NAMES, named


@pytest.fixture(params=NAMES)
def limb(request):
    return named(request.param, request)
