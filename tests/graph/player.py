"""A character that plays one graph, and a log of what the bus says."""

from play.stage import SKELETON, slide

import animkit as ak

# Each holds the joint at its own X, for one second a lap.
CLIPS = {name: slide(1, x, x) for name, x in (("a", 0), ("b", 10), ("c", 100))}


def go(source, to, **fields):
    return {"from": source, "to": to, **fields}


class Player:
    def __init__(self, clips=CLIPS, *, body=SKELETON, config=None, **fields):
        self.world = world = ak.World()
        world.assets["graph"] = clips if isinstance(clips, ak.Graph) else ak.Graph(clips, **fields)
        is_sheet = isinstance(body, ak.SpriteSheet)
        self.hero = world.spawn("Hero", sheet=body) if is_sheet else world.spawn("Hero", body)
        self.kit = ak.Kit(world)
        self.kit.register("Graph", id="graph", fade_in=0, **(config or {}))
        self.changes, self.markers, self.finishes = [], [], []
        for topic, log in (
            ("Anim.StateChanged", self.changes),
            ("Anim.Marker", self.markers),
            ("Anim.Finished", self.finishes),
        ):
            world.bus.subscribe(topic, lambda *payload, log=log: log.append(payload[3:]))
        self.rig = self.kit.attach_rig(self.hero)
        self.track = self.rig.play("Graph")

    def step(self, dt=0, times=1, **parameters):
        """Returns the state that it ends in."""
        for name, value in parameters.items():
            self.rig.set_parameter("Graph", name, value)
        for _ in range(times):
            self.world.step(dt)
        return self.track.state

    def jump(self, state, dt=0, **options):
        self.track.jump(state, **options)
        self.step(dt)

    @property
    def heard(self):
        return [name for name, _ in self.markers]

    @property
    def x(self):
        return float(self.hero.pose()[0, 0, 3])
