import pytest

import animkit as ak


@pytest.fixture
def play():
    """Starts one of a sheet's clips on a new sprite, and gives the model and the track."""

    def start(sheet, name, **config):
        world = ak.World()
        world.assets.update(sheet.clips)
        kit = ak.Kit(world)
        kit.register(name, id=name, **config)
        model = world.spawn("Hero", sheet=sheet)
        return model, kit.attach_rig(model).play(name)

    return start
