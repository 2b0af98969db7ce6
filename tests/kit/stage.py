"""A one-joint character, so that a pose is one number that can be worked out by hand."""

import animkit as ak

SKELETON = ak.Skeleton(["Root"], [-1])

BANK = {
    "Idle": {"id": "idle", "group": "Locomotion", "looped": True},
    "Walk": {"id": "walk", "group": "Locomotion", "looped": True},
    "Run": {"id": "run", "group": "Locomotion", "looped": True},
    "Swing": {"id": "swing", "markers": ["Impact"]},
    "Wave": {"id": "wave", "speed": 1.25, "fade_in": 0.2},
    "Slide": {"id": "slide", "fade_in": 0},
}


def holding(x, length=1, **options):
    """A clip that keeps the joint at x."""
    keys = ak.Keys([0], [[x, 0, 0]])
    return ak.Clip("Hold", {"Root": {"translation": keys}}, length=length, **options)


ASSETS = {
    "idle": holding(2, priority="Movement"),
    "walk": holding(10, priority="Movement"),
    "run": holding(20, priority="Movement"),
    "swing": holding(30, markers=[ak.Marker(0.25, "Whoosh"), ak.Marker(0.5, "Impact", "heavy")]),
    "wave": holding(40, length=4),
    # x is the time, for ten seconds.
    "slide": ak.Clip("Slide", {"Root": {"translation": ak.Keys([0, 10], [[0, 0, 0], [10, 0, 0]])}}),
}


def stocked_kit(world, **options):
    world.assets.update(ASSETS)
    kit = ak.Kit(world, **options)
    kit.register_bank(BANK)
    return kit


def x_of(model):
    return float(model.pose()[0, 0, 3])


def weights(rig):
    return {name: track.weight_current for name, track in rig.tracks.items()}


def playing(rig):
    return [name for name, track in rig.tracks.items() if track.is_playing]


def listen(world, topic):
    """A list that gains ``(topic, *payload)`` at each delivery."""
    heard = []
    world.bus.subscribe(topic, lambda *message: heard.append(message))
    return heard
