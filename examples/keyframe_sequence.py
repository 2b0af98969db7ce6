"""Builds a Roblox KeyframeSequence in Python, and plays it on the mannequin."""

import animkit as ak
from animkit import Keyframe, KeyframeMarker, KeyframeSequence, Pose


def at_height(height: float, direction: str = "In") -> list[Pose]:
    torso = Pose("LowerTorso", (0, height, 0), easing_style="CubicV2", easing_direction=direction)
    return [Pose("HumanoidRootPart", poses=[torso], weight=0)]


hop = KeyframeSequence(
    [
        Keyframe(0, at_height(0, "Out")),
        Keyframe(0.5, at_height(2), [KeyframeMarker("Apex")]),
        Keyframe(1, at_height(0)),
    ],
    name="Hop",
    loop=False,
)

with ak.World() as world:
    world.assets["rbxassetid://123"] = ak.load_keyframe_sequence(hop)
    kit = ak.Kit(world)
    kit.register("Hop", id="rbxassetid://123", markers=["Apex"])
    world.bus.subscribe("Anim.Marker", lambda _topic, _model, _name, marker, _value: print(marker))

    hero = world.spawn("Hero", ak.builtin().skeleton)
    standing = hero.joint("Head").position[1]
    kit.attach_rig(hero).play("Hop", fade=0)
    for _ in range(3):
        world.step(0.25)
        print(f"{world.time:.2f} s: {hero.joint('Head').position[1] - standing:.2f} studs up")
