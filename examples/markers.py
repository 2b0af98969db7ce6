"""Deal damage when a swing lands, without holding its track."""

import animkit as ak

world = ak.World()
kit = ak.Kit(world)
# Impact is in the clip, at 0.4 s. Trail is added by the bank.
trail = ak.Marker(0.2, "Trail", "sparks")
kit.register("Swing", id="builtin#Swing", markers=["Impact", trail])

hero = world.spawn("Hero", ak.builtin().skeleton)
rig = kit.attach_rig(hero)


def on_marker(topic: str, model: ak.Model, animation: str, marker: str, value: str) -> None:
    if marker == "Trail":
        print(f"{world.time:.2f} s: {model.name}'s blade trails {value}")
    elif (model, animation, marker) == (hero, "Swing", "Impact"):
        print(f"{world.time:.2f} s: the blow lands")


world.bus.subscribe("Anim.Marker", on_marker)

rig.play("Swing")
world.run(2)

# A feint: the arm still moves as the swing fades out, but nothing lands.
rig.play("Swing")
world.run(0.3)
rig.stop("Swing", fade=0.5)
print(f"{world.time:.2f} s: the second swing is cancelled")
world.run(2)
