"""Banks and layers in a bundle, and registering them."""

import pickle
from pathlib import Path

import pytest
from formats.akb_by_hand import animation, chunk, clip, f64, file, layer, listed, text, times, u32
from formats.akb_samples import samples

import animkit as ak
from animkit._base.native import SECOND
from animkit.formats.akb import to_bytes
from animkit.scenario import Recorder, parse_scenario, run_scenario
from animkit.testing import KitMachine, search

STORED = Path(__file__).with_name("bank-v1.akb")  # never to be written again
MANNEQUIN = ak.builtin()


def character(clip, **fields):
    """Whose "Move" plays that clip of the mannequin, always under one id."""
    bank = {"Move": {"id": "move", "fade_in": 0, "group": "Body"}}
    return ak.Bundle(MANNEQUIN.skeleton, {"move": MANNEQUIN.clips[clip]}, bank=bank, **fields)


def test_a_file_written_from_the_manual_means_what_it_says(load):
    hit = listed([times(SECOND // 4) + text("Hit") + text("left")])
    content = file(
        clip(),
        chunk(b"KITS", u32(1)),
        layer(listed([text("Arm")]) + u32(0), flags=7, mode=2, space=1, weight=0.5),
        animation(
            layer=text("L"),
            added_markers=hit,
            speed=f64(2),
            fade_in=times(SECOND),
            loop=u32(2),
            priority=u32(-1),
            root_motion_axes=u32(3),
            root_motion_turns=u32(0),
            added_marker_ends=times(SECOND // 2),
            sync=listed([text("Left")]),
        ),
    )
    bundle = load(content)
    assert bundle.smooth_fades
    arm = {"mode": "add", "mask": "Arm", "weight": 0.5, "space": "model"}
    assert bundle.layers == {"L": arm | {"reference": bundle.clips["A"]}}
    assert bundle.bank["Walk"] == ak.AnimConfig(
        "A",
        layer="L",
        markers=[ak.Marker(0.25, "Hit", "left", until=0.5)],
        speed=2,
        fade_in=1,
        looped=True,
        priority="Core",
        root_motion_axes="xy",
        root_motion_turns=False,
        sync=["Left"],
    )
    assert to_bytes(bundle)[content.index(b"KITS") :] == content[content.index(b"KITS") :]


def test_the_stored_bank_opens_and_plays(world):
    bundle, kit = ak.load(STORED), ak.Kit(world)
    kit.register_bundle(bundle)
    assert bundle.smooth_fades
    assert {name: layer.mask for name, layer in kit.layers.items()} == {
        "Ärm": "足",
        "Lean": ("Kné", "足"),
        "Off": (),
    }
    assert bundle.layers["Lean"]["reference"] is bundle.clips["Cubic"]
    options = {"speed": -2, "fade_in": 0, "fade_out": 0.5, "hold": True, "resume": True}
    assert kit.config("Greet") == ak.AnimConfig(
        "Moves", "Idle", layer="Ärm", blend="inertial", **options
    )
    opened = []
    world.bus.subscribe("Anim.WindowOpened", lambda *event: opened.append(event[-1]))
    rig = kit.attach_rig(world.spawn("Hero", bundle.skeleton))
    rig.play("Walk")
    world.step(0.6)
    assert "Hit" in opened
    assert (rig.play("Greet").state, rig.layer_weight("Ärm")) == ("Plain", 0.5)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda bundle: bundle.bank.update(Bad=ak.AnimConfig("Plain", speed=1e30)),
        lambda bundle: bundle.layers.update(Bad={"mode": "multiply", "space": "model"}),
        lambda bundle: bundle.clips.update(Bad=None),
    ],
)
def test_a_bundle_with_one_mistake_changes_nothing(world, spoil):
    kit, bundle = ak.Kit(world), samples()["bank"]
    before = world.state_hash(), dict(world.assets)
    spoil(bundle)
    with pytest.raises(ak.AnimKitError):
        kit.register_bundle(bundle)
    assert (world.state_hash(), dict(world.assets)) == before


def test_it_takes_a_bundle_and_a_live_kit(world):
    kit = ak.Kit(world)
    with pytest.raises(ak.ArgumentError, match="must be a Bundle"):
        kit.register_bundle("hero.akb")
    kit.destroy()
    with pytest.raises(ak.DestroyedError):
        kit.register_bundle(character("Walk"))
    assert "move" not in world.assets


def test_two_characters_with_one_id_each_play_their_own_clip(world):
    kits = [ak.Kit(world) for _ in range(4)]
    names = ["Walk", "Run", "Walk", "Run"]
    for kit, name in zip(kits, names, strict=True):
        kit.register_bundle(character(name))
    for kit, name in zip(kits, names, strict=True):
        model = world.spawn("Hero", MANNEQUIN.skeleton)
        assert kit.attach_rig(model).play("Move").length == MANNEQUIN.clips[name].length
        assert world.assets[kit.config("Move").id] is MANNEQUIN.clips[name]
    assert MANNEQUIN.clips["Walk"].length != MANNEQUIN.clips["Run"].length
    assert len({kit.config("Move").id for kit in kits}) == 2


def test_a_new_bake_replaces_the_old_and_a_restore_brings_that_back(world):
    kit = ak.Kit(world)
    kit.register_bundle(character("Walk"))
    snapshot, before = world.snapshot(), world.state_hash()
    kit.register_bundle(character("Run", smooth_fades=True))
    assert (kit.config("Move").id, world.assets["move"].name) == ("move", "Run")
    world.restore(snapshot)
    assert (world.state_hash(), world.assets["move"].name) == (before, "Walk")


def test_a_fade_under_way_becomes_smooth_and_still_ends(world):
    kit = ak.Kit(world)
    rig = kit.attach_rig(world.spawn("Hero", MANNEQUIN.skeleton))
    look = rig.ik("Look", end_effector="Head", target=(1, 1, 1), fade_in=0.1)
    kit.register_bundle(character("Walk", smooth_fades=True))
    world.step(0.05)
    assert look.control.weight == pytest.approx(0.5)
    world.step(0.05)
    assert (look.control.weight, kit.loop_handle) == (1, None)
    kit.destroy()


def test_converting_as_it_loads_keeps_the_bank_on_its_joints(load):
    bundle = load(STORED.read_bytes(), scale=2, names={"足": "Foot"}, strip_namespaces=True)
    assert bundle.bank["Walk"].root_motion == "Hips"
    assert [layer["mask"] for layer in bundle.layers.values()] == ["Foot", ("Kné", "Foot"), ()]
    assert bundle.layers["Lean"]["reference"] is bundle.clips["Cubic"]
    assert bundle.smooth_fades


def test_a_pickle_and_the_editor_keep_the_bank(tmp_path):
    assert to_bytes(pickle.loads(pickle.dumps(ak.load(STORED)))) == to_bytes(ak.load(STORED))
    (path := tmp_path / "a.akb").write_bytes(STORED.read_bytes())
    ak.ClipEditor.open(path, clip="Cubic").save()
    assert ak.load(path).bank == ak.load(STORED).bank
    assert list(ak.load(path).clips) == ["Plain", "Cubic"]


def test_another_format_names_the_bank_that_it_loses(tmp_path, caplog):
    ak.save(tmp_path / "a.glb", character("Walk", layers={"Arm": {}}, smooth_fades=True))
    assert 'without the bank "Move"; the layers "Arm"; smooth_fades' in caplog.text


def test_a_recording_of_it_repeats_the_poses(tmp_path):
    arm = {"Arm": {"mode": "add", "reference": MANNEQUIN.clips["Idle"]}}
    bundle = character("Walk", layers=arm, smooth_fades=True)
    bundle.graphs["waving"] = ak.Graph([MANNEQUIN.clips["Wave"]])
    bundle.bank["Wave"] = ak.AnimConfig("waving", layer="Arm")
    ak.save(tmp_path / "hero.akb", bundle)
    with ak.World() as world:
        recorder, kit = Recorder(world), ak.Kit(world)
        kit.register_bundle(bundle := ak.load(tmp_path / "hero.akb"))
        rig = kit.attach_rig(world.spawn("Hero", bundle.skeleton))
        trace = world.record()
        rig.play("Move"), rig.play("Wave")
        rig.ik("Look", end_effector="Head", target=(3, 1, -1), fade_in=0.4)
        world.step(0.25)
        written = recorder.text(tmp_path)
    assert "hero.akb#move" in written
    again = run_scenario(parse_scenario(written, folder=tmp_path))
    assert again.poses("Hero")[-1].tobytes() == trace.poses("Hero")[-1].tobytes()


def test_a_machine_searches_a_bundle():
    played = set()

    def cleanup(self):
        played.update(track.name for rig in self.kit.rigs for track in rig.tracks.values())

    bundle = character("Walk", smooth_fades=True)
    machine = KitMachine.configured(baked=bundle, stock_rules=["play", "step"], cleanup=cleanup)
    assert search(machine, examples=3) is None
    assert (played, machine.smooth_fades) == ({"Move"}, True)
