"""The same states and transitions drive a sprite sheet and a skeleton."""

import animkit as ak

world = ak.World()
kit = ak.Kit(world)


def on_state_changed(topic: str, model: ak.Model, animation: str, old: str, new: str) -> None:
    print(f"{model.name}: {old} to {new}")


def on_marker(topic: str, model: ak.Model, animation: str, event: str, state: str) -> None:
    print(f"{model.name}: {event}")


world.bus.subscribe("Anim.StateChanged", on_state_changed)
world.bus.subscribe("Anim.Marker", on_marker)


def run_then_attack(model: ak.Model, clips: dict[str, ak.Clip], states: dict) -> None:
    world.assets[model.name] = ak.Graph(
        clips,
        params={"speed": 0},
        triggers=["attack"],
        states=states,
        transitions=[
            {"from": ["idle", "run"], "to": "attack", "trigger": "attack"},
            {"from": "attack", "to": "idle", "exit_time": 1},
            {"from": "idle", "to": "run", "when": {"speed": {"gt": 0.1}}},
            {"from": "run", "to": "idle", "when": {"speed": {"lte": 0.1}}},
        ],
    )
    kit.register(model.name, id=model.name)
    track = kit.attach_rig(model).play(model.name)
    for frame in range(120):
        track.set_parameter("speed", 5 if frame < 20 else 0)
        if frame == 20:
            track.trigger("attack")
        world.step(1 / 60)


sheet = ak.SpriteSheet(
    "hero.png",
    columns=4,
    rows=4,
    clips={
        "idle": {"range": [0, 3], "fps": 4},
        "run": {"range": [4, 7], "fps": 10},
        "attack": {"range": [8, 11], "fps": 14, "loop": "once"},
    },
)
run_then_attack(
    world.spawn("Sprite", sheet=sheet),
    sheet.clips,
    {
        "idle": {},
        "run": {"events": [{"frame": 0, "name": "footstep"}, {"frame": 2, "name": "footstep"}]},
        "attack": {"events": [{"frame": 2, "name": "hit"}]},
    },
)

mannequin = ak.builtin()
run_then_attack(
    world.spawn("Mannequin", mannequin.skeleton),
    mannequin.clips,
    {
        "idle": "Idle",
        "run": {"clip": "Run", "events": [{"at": 0.15, "name": "footstep"}]},
        "attack": {"clip": "Swing", "loop": "once", "events": [{"at": 0.4, "name": "hit"}]},
    },
)
