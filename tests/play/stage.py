"""A world with one character of one joint, whose position shows what is playing."""

import animkit as ak

SKELETON = ak.Skeleton(["Root"], [-1])


def slide(length=1, start=0, end=10, **options):
    """A clip that moves the joint along X at a steady rate."""
    keys = ak.Keys([0, length], [[start, 0, 0], [end, 0, 0]])
    return ak.Clip("Slide", {"Root": {"translation": keys}}, **options)


def still(x, **options):
    """A clip of length 0."""
    return ak.Clip("Still", {"Root": {"translation": ak.Keys([0], [[x, 0, 0]])}}, **options)


def markers(**times):
    return [ak.Marker(time, name) for name, time in times.items()]


def listen(track, *marker_names):
    """A list that gains the name of each signal or marker that the track sends."""
    heard = []
    for name in marker_names:
        track.on_marker(name, lambda _, name=name: heard.append(name))
    track.on_loop(lambda: heard.append("loop"))
    track.on_stopped(lambda: heard.append("stopped"))
    track.on_ended(lambda: heard.append("ended"))
    return heard


def timeline(trace):
    """Each event as (time, the marker's name or else the topic's last word)."""
    return [(event.time, event.name or event.topic.split(".")[-1]) for event in trace.events]


class Stage:
    def __init__(self):
        self.world = ak.World()
        self.hero = self.world.spawn("Hero", SKELETON)
        self.animator = self.hero.find("Animator", recursive=True)
        self.kit = ak.Kit(self.world)
        self.rig = self.kit.attach_rig(self.hero)

    def load(self, clip, loop=None):
        """A track outside the kit."""
        self.world.assets["clip"] = clip
        track = self.animator.load_animation("clip")
        if loop is not None:
            track.loop = loop
        return track

    def register(self, name, clip, **config):
        """Banks a clip, with all its markers published."""
        self.world.assets[name] = clip
        self.kit.register(name, id=name, markers=sorted({m.name for m in clip.markers}), **config)

    def step(self, dt, times=1):
        for _ in range(times):
            self.world.step(dt)

    def each_step(self, dt, times):
        for _ in range(times):
            yield self.world.step(dt)

    @property
    def x(self):
        return float(self.hero.pose()[0, 0, 3])
