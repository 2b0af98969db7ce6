import pytest
from kit.stage import SKELETON, stocked_kit


@pytest.fixture
def kit(world):
    return stocked_kit(world)


@pytest.fixture
def hero(world):
    return world.spawn("Hero", SKELETON)


@pytest.fixture
def rig(kit, hero):
    return kit.attach_rig(hero)


@pytest.fixture
def preview(world, kit):
    """The rig of a model that has an Animator and no parent."""
    return kit.attach_rig(world.spawn("Preview", SKELETON, in_workspace=False))


@pytest.fixture
def warnings(caplog):
    """A function that lists what the animkit logger has warned of."""
    return lambda: [record.getMessage() for record in caplog.records if record.name == "animkit"]
