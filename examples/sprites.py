"""A hero on a 4 by 4 sheet runs left, then attacks."""

import animkit as ak

FOOTSTEPS = [{"frame": 0, "name": "footstep"}, {"frame": 2, "name": "footstep"}]
HIT = [{"frame": 2, "name": "hitFrame"}]

sheet = ak.SpriteSheet(
    "sprites/hero.png",
    columns=4,
    rows=4,
    size=(2, 2),
    pivot=(0.5, 0),  # at the feet
    clips={
        "idle": {"range": [0, 3], "fps": 4},
        "run": {"range": [4, 7], "fps": 10, "events": FOOTSTEPS},
        "attack": {"range": [8, 11], "fps": 14, "loop": "once", "events": HIT},
    },
)

world = ak.World()
world.assets.update(sheet.clips)
kit = ak.Kit(world)
for name in sheet.clips:
    kit.register(name, id=name, group="Body")
hero = world.spawn("Hero", sheet=sheet)
rig = kit.attach_rig(hero)

hero.sprite.flip_x = True
rig.play("run").on_marker("footstep", lambda _: print("footstep"))
world.step(0.25)
print(f"running: frame {hero.sprite.frame}, uv {hero.sprite.uv}")

rig.play("attack").on_marker("hitFrame", lambda _: print("hit"))
world.step(5)
print(f"after the attack: frame {hero.sprite.frame}")
