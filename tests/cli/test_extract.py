import numpy as np

import animkit as ak


def test_one_clip_is_extracted_and_poses_as_before(animkit):
    assert "--clip with one of Idle" in animkit("convert", "builtin", "a.anim").stderr
    assert animkit("convert", "builtin", "a.anim", "--clip", "Walk").exit_code == 0
    bundles, times = (ak.load("a.anim"), ak.builtin()), np.linspace(0, 1, 50)
    poses = [ak.sample(b.clips["Walk"], ak.builtin().skeleton, times) for b in bundles]
    np.testing.assert_allclose(*poses, atol=1e-2)


def test_every_clip_gets_its_own_file_inside_the_folder(animkit, write_gltf, tmp_path):
    names = {"run": "run", "Run_2": "Run", "___up": "../up", "nul_2": "nul", "rig_走": "rig|走"}
    write_gltf("in.gltf", "Hips", list(names.values()))
    assert animkit("convert", "in.gltf", "out/").exit_code == 0
    assert {p.stem: next(iter(ak.load(p).clips)) for p in (tmp_path / "out").iterdir()} == names


def test_a_clip_from_rest_takes_its_skeleton_from_another_file(animkit):
    rise = {"Head": {"translation": ak.Keys([0, 1], [[0, 0, 0], [0, 1, 0]])}}
    clip, skeleton = ak.Clip("Rise", rise, from_rest=True), ak.builtin().skeleton
    ak.save("in.akb", clip)
    assert "--skeleton" in animkit("convert", "in.akb", "a.anim").stderr
    assert animkit("convert", "in.akb", "a.anim", "--skeleton", "builtin").exit_code == 0
    poses = [ak.sample(c, skeleton, 0.5) for c in (clip, ak.load("a.anim").clips["Rise"])]
    np.testing.assert_allclose(*poses, atol=1e-5)
