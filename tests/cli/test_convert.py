import inspect

import pytest

import animkit as ak


def test_convert_bakes_the_same_bytes_as_save(animkit, tmp_path):
    result = animkit("convert", "builtin", "a.akb")
    joints = len(ak.builtin().skeleton)
    assert (result.exit_code, result.stdout) == (0, f"Wrote a.akb: {joints} joints, 5 clips\n")
    ak.save("b.akb", ak.builtin())
    assert animkit("convert", "a.akb", "a.akb").exit_code == 0
    assert (tmp_path / "a.akb").read_bytes() == (tmp_path / "b.akb").read_bytes()


def test_clip_picks_clips_in_the_order_given(animkit, write_gltf):
    write_gltf("in.gltf", "Hips", ["A", "B", "C"])
    assert animkit("convert", "in.gltf", "a.akb", "--clip", "C", "--clip", "A").exit_code == 0
    assert list(ak.load("a.akb").clips) == ["C", "A"]


def test_both_commands_pass_their_flags_to_load(animkit, tmp_path):
    (tmp_path / "in.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{"name": "Prop"}]}')
    for command in (["inspect", "in.gltf"], ["convert", "in.gltf", "a.akb"]):
        assert "no skeleton" in animkit(*command).stdout
        assert "1 joint" in animkit(*command, "--all-nodes").stdout


def test_flags_convert_lengths_axes_and_names(animkit, write_gltf):
    write_gltf("in.gltf", "rig:Hips", ["A"])  # moves one metre along X
    flags = ["--units", "cm", "--scale", 2, "--file-up", "x", "--up", "z"]
    assert animkit("convert", "in.gltf", "a.akb", *flags, "--strip-namespaces").exit_code == 0
    assert animkit("convert", "a.akb", "b.akb", "--names", "Hips=Pelvis").exit_code == 0
    baked = ak.load("b.akb")
    assert ak.load("a.akb").skeleton.names[-1] == "Hips"
    pose = ak.sample(baked.clips["A"], baked.skeleton, [0.5])[0, baked.skeleton.index("Pelvis")]
    assert pose[:3, 3] == pytest.approx([0, 0, 200], abs=1e-3)


def test_every_option_of_load_has_a_flag(animkit):
    _, *options = inspect.signature(ak.load).parameters
    words = animkit("convert", "--help").stdout.split()
    assert [name for name in options if f"--{name.replace('_', '-')}" not in words] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.glb", "a.akb"], "missing.glb: no such file"),
        (["missing.glb", "a.fbx"], "a.fbx: the extension must be .akb"),
        (["builtin", "nowhere/a.akb"], "there is no folder nowhere"),
        (["builtin", "a.akb", "--clip", "Wlak"], 'did you mean "Walk"?'),
        (["builtin", "a.akb", "--all-nodes"], "apply to files"),
        (["in.gltf", "a.akb", "--names", "Hips"], "takes OLD=NEW"),
        (["in.gltf", "a.akb", "--names", "Hips=A", "--names", "Hips=B"], "two new names"),
        (["in.gltf", "a.akb", "--scale", "nan"], "scale must be"),
        (["in.gltf", "a.akb", "--bvh-positions", "both"], "bvh_positions must be"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(animkit, write_gltf, tmp_path, words, message):
    write_gltf("in.gltf", "Hips", ["A"])
    result = animkit("convert", *words)
    assert result.exit_code == 2
    assert message in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.gltf"]
