"""Ties each place that must know of a bank option to the table of them."""

import dataclasses
import re
from pathlib import Path
from typing import get_type_hints

import pytest

import animkit as ak
from animkit._base.native import ffi, lib
from animkit.assets.bank.config import OPTIONS, AnimKeywords, write_def
from animkit.assets.bank.option_kinds import Memory
from animkit.scenario import Recorder, parse_scenario

ROOT = Path(__file__).parents[2]
MEMBERS = {name for name, _ in ffi.typeof("ak_anim_def").fields} - {"size"}

PLAIN = ak.AnimConfig("builtin#Swing")
# Values of each option that differ from its default and from one another.
EXAMPLES = {
    "id": ["builtin#Run"],
    "priority": ["Idle", "Action2"],
    "speed": [-2.0, 0.0],
    "fade_in": [0.0, 0.5],
    "looped": [False, True],
    "group": ["Legs", "Arms"],
    "markers": [
        ["Impact"],
        [ak.Marker(0.25, "Footstep")],
        [ak.Marker(0.5, "Footstep")],
        [ak.Marker(0.5, "Footstep", "left")],
        [ak.Marker(0.25, "Footstep", until=0.5)],
        [ak.Marker(0.25, "Footstep", until=0.75)],
    ],
    "loop": ["pingpong"],
    "fade_out": [0.0, 0.5],
    "hold": [True],
    "resume": [True],
    "layer": ["Legs", "Arms"],
    "root_motion": ["Hips", "Spine"],
    "root_motion_axes": ["y", "xyz"],
    "root_motion_turns": [False],
    "blend": ["inertial"],
    "sync": [["Left"], ["Left", "Right"]],
    "transform_space": ["parent"],
}
each_option = pytest.mark.parametrize("option", OPTIONS)


def configs(option):
    return [dataclasses.replace(PLAIN, **{option: value}) for value in EXAMPLES[option]]


def hash_with(config):
    with ak.World() as world:
        ak.Kit(world).register("Walk", config)
        return world.state_hash()


def test_every_member_of_the_c_struct_belongs_to_an_option():
    written = {"name"}
    for option, kind in OPTIONS.items():
        for config in configs(option):
            written |= kind.write(option, getattr(config, option), Memory()).keys()
    assert written == MEMBERS


def test_register_takes_every_option_as_a_typed_keyword():
    wanted = {name: hint | None for name, hint in get_type_hints(ak.AnimConfig).items()}
    assert get_type_hints(AnimKeywords) == wanted | {"id": str}


def test_the_manual_gives_the_baked_layout_of_every_member():
    page = (ROOT / "docs/akb.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"`(\w+)`", page[page.index("### `ANIM`") :]))
    assert {name for name in MEMBERS - listed if not name.endswith("_count")} == {
        "name",
        "id",
        "has_priority",
    }


def test_the_c_driver_sets_every_member():
    source = (ROOT / "tests/c/driver/actions.c").read_text(encoding="utf-8")
    assert set(re.findall(r"defs\[\w\]\.(\w+) =", source)) >= MEMBERS


def test_python_and_c_have_the_same_defaults():
    written, defaults = ffi.new("ak_anim_def *"), ffi.new("ak_anim_def *")
    write_def(written, "Walk", PLAIN, memory := Memory())
    lib.ak_anim_def_init(defaults, ffi.sizeof("ak_anim_def"))
    for option in OPTIONS.keys() - {"id", "markers"}:
        assert OPTIONS[option].read(option, written) == OPTIONS[option].read(option, defaults)
    memory.clear()


@each_option
def test_peers_whose_banks_differ_in_one_option_have_different_hashes(option):
    hashes = [hash_with(config) for config in (PLAIN, *configs(option))]
    assert len(set(hashes)) == len(hashes)


@each_option
def test_the_kit_keeps_a_copy_of_its_own(world, option):
    kit = ak.Kit(world)
    for config in configs(option):
        write_def(definition := ffi.new("ak_anim_def *"), "Walk", config, memory := Memory())
        world._gate.call(lib.ak_kit_register, kit._id, definition, 1)
        for block in memory:
            ffi.buffer(block)[:] = bytes(ffi.sizeof(block))
        assert getattr(kit.config("Walk"), option) == getattr(config, option)


@each_option
def test_a_recorded_scenario_keeps_it(option):
    for config in configs(option):
        with ak.World() as world:
            recorder, kit = Recorder(world), ak.Kit(world)
            for layer in EXAMPLES["layer"]:
                kit.register_layer(layer)
            kit.register("Walk", config)
            read = ak.AnimConfig(**parse_scenario(recorder.text()).bank["Walk"])
            assert read == kit.config("Walk")


@each_option
def test_a_baked_file_keeps_it_and_so_does_a_scenario_that_uses_the_file(option, tmp_path):
    layers = {layer: {} for layer in EXAMPLES["layer"]}
    for config in configs(option):
        ak.save(tmp_path / "a.akb", ak.Bundle(bank={"Walk": config}, layers=layers))
        table = parse_scenario('format = 1\nbundle = "a.akb"', folder=tmp_path).bank["Walk"]
        with ak.World() as world:
            typed, baked, read = ak.Kit(world), ak.Kit(world), ak.Kit(world)
            typed.register("Walk", config)
            baked.register_bundle(ak.load(tmp_path / "a.akb"))
            read.register("Walk", table)
            assert baked.bank == typed.bank == read.bank


def test_one_entry_is_read_without_the_rest(kit):
    assert kit.config("Wave") == ak.AnimConfig("wave", speed=1.25, fade_in=0.2)
    assert kit.config("Nothing") is None
    kit.destroy()
    assert kit.config("Wave") is None


def test_a_set_of_markers_is_put_in_order():
    assert ak.AnimConfig("run", markers={"b", "c", "a"}).markers == ("a", "b", "c")
