import pytest

import animkit as ak
from animkit.renzora import AnimationLayer, AnimatorComponent, ClipSlot, LuaScript, Player


def level(name, value, *markers):
    """A clip of one second that holds the model's "level" at a value."""
    keys = {"": {"level": ak.Keys([0, 1], [value, value])}}
    return ak.Clip(name, keys, markers=[ak.Marker(time, marker) for time, marker in markers])


SLOTS = {
    "idle": ClipSlot(level("a", 0, (0.75, "breath"))),
    "run": ClipSlot(level("b", 10, (0.25, "footstep")), blend_out=0.5),
    "attack": ClipSlot(level("c", 20, (0.5, "hit")), looping=False, blend_in=0.1),
    "sprint": ClipSlot(level("d", 30), speed=2),
}


@pytest.fixture
def attach(world):
    def attach(source="", *, machine=False, layers=False, **options):
        graph = ak.Graph(
            {name: slot.clip for name, slot in SLOTS.items()},
            params={"speed": 0},
            triggers=["jump"],
            transitions=[
                {"from": "idle", "to": "run", "when": {"speed": {"gt": 0.1}}, "fade": 0.2},
                {"from": "run", "to": "attack", "trigger": "jump"},
            ],
            latch_triggers=True,
            open_params=True,
        )
        stack = [AnimationLayer("base"), AnimationLayer("top", weight=0, current_clip="sprint")]
        component = AnimatorComponent(
            SLOTS,
            default_clip="idle",
            state_machine=graph if machine else None,
            layers=stack if layers else (),
        )
        player = Player(component, ak.Kit(world), world.spawn("Hero"))
        return LuaScript(player, source, name="hero.lua", **options)

    return attach
