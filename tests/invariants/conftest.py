import pytest

import animkit as ak


@pytest.fixture
def rig():
    """The mannequin, with its gaits in one group."""
    with ak.World() as world:
        kit = ak.Kit(world)
        for name in ("Idle", "Walk", "Run"):
            kit.register(name, id=f"builtin#{name}", group="Locomotion")
        kit.register("Swing", id="builtin#Swing", group="Arms", markers=["Impact"])
        kit.register("Wave", id="builtin#Wave")
        yield kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton))
