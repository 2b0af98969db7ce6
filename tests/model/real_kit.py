"""The real world and kit, behind the calls of the model."""

from functools import partial

from model.bank import BANK, CLIPS, SECOND

import animkit as ak

SKELETON = ak.Skeleton(["Root"], [-1])
KEYS = ("Energy", "Lean")
GROUPS = ("Legs", "Arms")


def seconds(flicks):
    return None if flicks is None else flicks / SECOND


def real_clip(clip):
    channels = {"Root": {"translation": ak.Keys([0], [[1, 0, 0]])}}
    markers = [ak.Marker(seconds(at), name) for at, name in clip.markers]
    return ak.Clip("Clip", channels, length=seconds(clip.length), markers=markers)


def real_config(config):
    fades = {"fade_in": seconds(config.fade_in), "fade_out": seconds(config.fade_out)}
    return config._asdict() | fades


ASSETS = {name: real_clip(clip) for name, clip in CLIPS.items()}


class RealKit:
    def __init__(self, role, skip_loop, hear):
        self.world = ak.World(role)
        self.world.assets.update(ASSETS)
        self.world.bus.subscribe("*", self._on_topic)
        self.skip_loop, self.hear = skip_loop, hear
        self.folder = self.world.create("Folder", parent=self.world.workspace)
        self.post = self.world.create("Part", "post", self.world.workspace)
        self.scenery = self.world.live_counts()["nodes"]
        self.kit = None
        self.bodies, self.rigs, self.declared, self.watched = {}, {}, {}, set()
        self.renew_kit()

    def call(self, name, *arguments):
        return getattr(self, name)(*arguments)

    def _note_handles(self):
        for slot, rig in self.rigs.items():
            known = self.declared[slot]
            self.declared[slot] = [h for h in rig.ik_handles.values() if h not in known] + known

    def _on_topic(self, topic, model, name, *details):
        self._note_handles()  # a handler may use a handle that rig.ik has yet to return
        kept = details[:1] if topic in ("Anim.Marker", "IK.Faded") else ()
        self.hear((topic, int(model.name), name, *kept))

    def snapshot(self):
        slots = dict(self.bodies), dict(self.rigs), dict(self.declared)
        return self.world.snapshot(), self.kit, self.folder, slots

    def restore(self, saved):
        snapshot, self.kit, self.folder, slots = saved
        self.bodies, self.rigs, self.declared = map(dict, slots)
        self.world.restore(snapshot)

    # The kit and the tree

    def register(self, name, like):
        self.kit.register(name, real_config(BANK[like]))

    def destroy_kit(self):
        self.kit.destroy()

    def renew_kit(self):
        if self.kit is None or not self.kit.alive:
            self.kit = ak.Kit(self.world, skip_loop=self.skip_loop)
            self.kit.register_bank({name: real_config(config) for name, config in BANK.items()})

    def spawn(self, slot, controller, animator, player, parent):
        if slot in self.bodies:
            self.destroy_model(slot)
        options = {"controller": controller, "animator": animator and bool(controller)}
        self.bodies[slot] = self.world.spawn(
            str(slot), SKELETON, in_workspace=False, player=player, **options
        )
        self.move(slot, parent)

    def attach(self, slot):
        rig = self.kit.attach_rig(self.bodies[slot])
        if rig != self.rigs.get(slot):
            self.rigs[slot], self.declared[slot] = rig, []

    def add_animator(self, slot):
        body = self.bodies[slot]
        if body.alive and body.children and not body.find("Animator", recursive=True):
            self.world.create("Animator", parent=body.children[0])

    def move(self, slot, parent):
        self.bodies[slot].parent = self._place(parent)

    def move_folder(self, parent):
        self.folder.parent = self._place(parent)

    def replace_folder(self):
        self.folder.destroy()
        self.folder = self.world.create("Folder", parent=self.world.workspace)

    def destroy_model(self, slot):
        self.bodies[slot].destroy()

    def destroy_rig(self, slot):
        self.rigs[slot].destroy()

    def _place(self, name):
        return self.folder if name == "folder" else name and getattr(self.world, name)

    # Tracks

    def play(self, slot, name, fade, speed, weight):
        rig = self.rigs[slot]
        return rig.play(name, fade=seconds(fade), speed=speed, weight=weight) is not None

    def set_parameter(self, slot, name, key, value):
        self.rigs[slot].set_parameter(name, key, value)

    def stop(self, slot, name, fade):
        self.rigs[slot].stop(name, seconds(fade))

    def stop_all(self, slot, fade):
        self.rigs[slot].stop_all(seconds(fade))

    def set_speed(self, slot, name, speed):
        self.rigs[slot].set_speed(name, speed)

    def destroy_track(self, slot, name):
        if track := self.rigs[slot].track(name):
            track.destroy()

    # IK

    def ik(self, slot, name, target, weight, fade_in):
        options = {"target": self._target(target), "weight": weight, "fade_in": seconds(fade_in)}
        self.rigs[slot].ik(name, **options)
        self._note_handles()

    def set_weight(self, slot, age, weight, fade):
        for handle in self.declared[slot][age : age + 1]:
            handle.set_weight(weight, seconds(fade))

    def set_target(self, slot, age, target):
        for handle in self.declared[slot][age : age + 1]:
            handle.set_target(self._target(target))

    def release(self, slot, age, fade):
        for handle in self.declared[slot][age : age + 1]:
            handle.release(seconds(fade))

    def destroy_control(self, slot, age):
        for handle in self.declared[slot][age : age + 1]:
            handle.control.destroy()

    def _target(self, target):
        return self.post if target == "post" else target

    # Time

    def step_fades(self, dt):
        self.kit._step(seconds(dt))

    def step(self, dt):
        self.world.step(seconds(dt))

    # What is compared

    def state(self):
        counts = self.world.live_counts()
        counts["nodes"] -= self.scenery
        return {
            "time": round(self.world.time * SECOND),
            "stepping": self.kit.loop_handle is not None,
            "jobs": self.world.scheduler.job_count,
            "connected": counts.pop("connections") > 0,
            **counts,
            **{slot: self._rig_state(slot, rig) for slot, rig in self.rigs.items() if rig.alive},
        }

    def _rig_state(self, slot, rig):
        return {
            "animator": rig.animator is not None,
            "queue": [(call.name, call.key) for call in rig.queued],
            "holders": {group: name for group in GROUPS if (name := rig.group_holder(group))},
            "tracks": [self._track_state(slot, *named) for named in rig.tracks.items()],
            "handles": {name: self._handle_state(h) for name, h in rig.ik_handles.items()},
        }

    def _track_state(self, slot, name, track):
        if track not in self.watched:
            self.watched.add(track)
            track.on_stopped(partial(self.hear, ("Stopped", slot, name)))
            track.on_ended(partial(self.hear, ("Ended", slot, name)))
            track.on_loop(partial(self.hear, ("DidLoop", slot, name)))
        info = track._info()  # one read in place of five
        parameters = {key: v for key in KEYS if (v := track.get_parameter(key)) is not None}
        weights = info.weight_current, info.weight_target
        return name, bool(info.is_playing), info.position, info.speed, *weights, parameters

    def _handle_state(self, handle):
        control, helper = handle.control, handle.helper
        target = control.target
        if helper is not None:
            assert target == helper
            assert helper.in_workspace
        aim = helper.position if helper else target and target.name
        flags = control.enabled, handle.is_fading, handle.is_releasing
        return control.weight, handle.weight_target, *flags, aim
