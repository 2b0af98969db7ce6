"""Where edits are saved, and that reopening finds them."""

import json
import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from studio.serving import Markers, serving, write_clip

import animkit as ak
from animkit.studio.document import AUTO_SAVE_DELAY, Document
from animkit.studio.storage import ChangedOnDiskError

RISE = {"Hips": {"translation": ak.Keys([0, 1], [[0, 0, 0], [0, 1, 0]])}}


def two_clips():
    return ak.Bundle(ak.Skeleton(["Hips"], [-1]), [ak.Clip("walk", RISE), ak.Clip("run", RISE)])


def write_model(path):
    """A glTF that another program has given a material, keeping the generator's name."""
    ak.save(path, two_clips())
    document = json.loads(path.read_bytes()) | {"materials": [{"name": "Skin"}]}
    path.write_text(json.dumps(document), encoding="utf-8")
    return path


def mark(path, name="step"):
    """Adds a marker to the first clip through a server, and saves. The status after that."""
    with serving(path, Markers) as server:
        status, answer = server.post({"mark": name, "save": False})
    assert (status, answer["unsaved"]) == (200, [])
    return answer


def markers(path, clip):
    return [marker.name for marker in Document(path).clip(clip).markers]


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("suffix", [".akb", ".glb", ".gltf"])
def test_our_own_file_is_saved_in_place_with_its_other_clips(tmp_path, suffix):
    ak.save(path := tmp_path / f"hero{suffix}", two_clips())
    assert mark(path)["notices"] == []
    bundle = ak.load(path)
    assert {name: len(clip.markers) for name, clip in bundle.clips.items()} == {"walk": 1, "run": 0}
    assert (list(bundle.skeleton.names), list(files(tmp_path))) == (["Hips"], [path.name])


@pytest.mark.parametrize("suffix", [".anim", ".akb", ".glb"])
def test_a_new_file_is_made_by_the_first_save_of_a_clip(tmp_path, suffix):
    document = Document(path := tmp_path / f"new{suffix}")
    document.save()
    assert (document.names, files(tmp_path)) == ([], {})
    for name in "one", "two":
        document.add_clip(name)
    assert document.unsaved == ["one", "two"]
    document.save()
    assert list(ak.load(path).clips) == (["one"] if suffix == ".anim" else ["one", "two"])
    assert Document(path).names == ["one", "two"]


def test_a_model_gets_a_copy_that_reopening_finds(tmp_path):
    original = (path := write_model(tmp_path / "hero.gltf")).read_bytes()
    assert "hero.walk.anim, and not in hero.gltf" in mark(path, "a")["notices"][0]
    mark(path, "b")
    mark(tmp_path / "hero.walk.anim", "c")
    assert (markers(path, "walk"), markers(path, "run")) == (["a", "b", "c"], [])
    assert (sorted(files(tmp_path)), path.read_bytes()) == (
        ["hero.gltf", "hero.walk.anim"],
        original,
    )
    assert list(Document(tmp_path / "hero.walk.anim").skeleton.names) == ["Hips"]


def test_a_copy_never_replaces_someone_elses_file(tmp_path):
    ak.save(path := tmp_path / "walk.bvh", two_clips().replace(clips=[ak.Clip("walk", RISE)]))
    write_clip(tmp_path / "walk.anim", height=5)
    (tmp_path / "walk.edited.anim").write_bytes(b"notes")
    before = files(tmp_path)
    assert mark(path, "a")["saves_to"] == {"clip_0": "walk.edited-2.anim"}
    shutil.copy(tmp_path / "walk.edited-2.anim", tmp_path / "walk2.anim")
    before["walk2.anim"] = files(tmp_path)["walk2.anim"]
    mark(path, "b")
    assert before.items() < files(tmp_path).items()
    assert markers(path, "clip_0") == ["a", "b"]


def test_a_copy_that_no_longer_reads_is_reported_and_kept(tmp_path):
    mark(path := write_model(tmp_path / "hero.gltf"))
    copy = tmp_path / "hero.walk.anim"
    copy.write_bytes(broken := copy.read_bytes()[:-20])
    document = Document(path)
    assert 'The saved edits of "walk" are left out' in document.notices[0]
    document.editor("walk").add_marker()
    with pytest.raises(ChangedOnDiskError):
        document.save()
    assert copy.read_bytes() == broken


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ("speed: 2", "it would lose the fields speed"),
        ('markers: [(time: 9, name: "late")]', "it would lose what could not be read"),
        ("", "it is read-only"),
    ],
)
def test_a_clip_that_cannot_be_written_back_whole_gets_a_copy(tmp_path, extra, reason):
    text = f'(name: "a: // b", duration: 1, tracks: [], {extra})'
    (path := tmp_path / "a.anim").write_text(text, encoding="utf-8")
    path.chmod(0o644 if extra else 0o444)
    assert mark(path)["notices"] == [
        f"Edits are saved in a.edited.anim, and not in a.anim: {reason}"
    ]
    assert (path.read_text(encoding="utf-8"), markers(path, "a: // b")) == (text, ["step"])


def test_comments_are_warned_of_before_any_edit(tmp_path):
    path = write_clip(tmp_path / "walk.anim")
    path.write_bytes(b"// to do: feet\n" + path.read_bytes())
    assert Document(path).notices == ["walk.anim has comments, which saving it drops"]


def test_a_joints_easing_is_kept_and_what_is_not_is_said(tmp_path):
    document = Document(path := write_model(tmp_path / "hero.gltf"))
    for name, easing in ("walk", "BounceOut"), ("run", "cubic"):
        editor = document.editor(name)
        editor.set_easing(easing, editor.keys("translation", target="Hips")[0])
    document.editor("run").add_marker("hit", 0.5, "left")
    document.save()
    _, values, curves = document.notices
    assert "hero.run.anim" in values
    assert "the values of markers" in values
    assert 'hero.run.anim cannot hold the curves of Hips.translation in "run"' in curves
    keys = (
        each.editor("walk").keys("translation", target="Hips")
        for each in (document, Document(path))
    )
    assert next(keys) == next(keys)


def test_keys_from_rest_are_copied_as_glb(tmp_path):
    clip = ak.Clip("wave", RISE, from_rest=True, looped=True)
    ak.save(path := tmp_path / "wave.akb", clip)
    path.chmod(0o444)
    assert mark(path)["saves_to"] == {"wave": "wave.edited.glb"}
    again = Document(path).clip("wave")
    assert (again.from_rest, again.looped, len(again.markers)) == (True, True, 1)


def test_a_clip_that_anim_has_no_type_for_is_copied_as_glb_and_its_loss_said(tmp_path):
    scroll = {"": {"offset": ak.Keys([0, 1], [[0, 0], [1, 1]])}}
    ak.save(path := tmp_path / "belt.akb", ak.Clip("belt", RISE | scroll))
    path.chmod(0o444)
    assert (
        'belt.edited.glb: saved as glTF without the properties "offset"' in mark(path)["notices"][1]
    )
    assert markers(path, "belt") == ["step"]


def test_a_skeleton_comes_from_another_file_or_is_the_mannequins(tmp_path):
    path, model = write_clip(tmp_path / "walk.anim"), write_model(tmp_path / "hero.gltf")
    assert Document(path).skeleton is None
    ak.save(tmp_path / "run.anim", ak.builtin().clips["Run"])
    assert Document(tmp_path / "run.anim").skeleton.names == ak.builtin().skeleton.names
    assert list(Document(path, str(model), root=tmp_path).skeleton.names) == ["Hips"]


def test_a_scenarios_clips_go_to_their_own_files_or_to_copies(tmp_path):
    (tmp_path / "clips").mkdir()
    walk = write_clip(tmp_path / "clips" / "walk.anim")
    text = """format = 1
    models.Hero = {}
    assets = { stroll = "clips/walk.anim#walk" }
    bank.A.id = "stroll"
    bank.B.id = "clips/walk.anim#walk"
    bank.C.id = "builtin#Run"
    graphs.Moves = { clips = { walk = "stroll" } }
    """
    (path := tmp_path / "hero.toml").write_text(text, encoding="utf-8")
    document = Document(path)
    assert document.names == ["stroll", "builtin#Run"]
    for name in document.names:
        document.editor(name).add_marker("mine", 0)
    bundle = document.bundle()
    assert bundle.graphs["Moves"].clips["walk"].markers[0].name == "mine"
    assert bundle.clips["clips/walk.anim#walk"].markers[0].name == "mine"
    document.save()
    assert markers(walk, "walk") == ["mine"]
    assert "mine" in markers(path, "builtin#Run")
    assert Document(path).clip("builtin#Run").looped
    assert path.read_text(encoding="utf-8") == text
    id = document.notices[1].split('"')[1]
    path.write_text(text.replace("builtin#Run", id), encoding="utf-8")
    assert "mine" in [
        m.name for m in ak.scenario.bake(ak.scenario.read_scenario(path)).clips[id].markers
    ]


def test_a_state_machines_clips_go_to_the_files_beside_it(tmp_path):
    walk = write_clip(tmp_path / "walk.anim").rename(tmp_path / "take1.anim")
    ak.save(path := tmp_path / "moves.animsm", ak.Graph(ak.load(walk).clips))
    machine = path.read_bytes()
    assert mark(path)["saves_to"] == {"walk": "take1.anim"}
    assert (markers(walk, "walk"), path.read_bytes()) == (["step"], machine)


def test_auto_save_waits_for_a_pause_and_can_be_turned_off(tmp_path):
    document = Document(path := write_clip(tmp_path / "walk.anim"))
    document.editor("walk").add_marker("a")
    document.tick(time.monotonic())
    assert document.dirty
    document.auto_save = False
    document.tick(time.monotonic() + AUTO_SAVE_DELAY)
    assert markers(path, "walk") == []
    document.auto_save = True
    document.tick(time.monotonic() + AUTO_SAVE_DELAY)
    assert (document.dirty, markers(path, "walk")) == (False, ["a"])
    document.editor("walk").undo()
    assert document.dirty


def test_a_change_is_found_by_content_and_reloading_takes_it(tmp_path):
    document = Document(path := write_clip(tmp_path / "walk.anim"))
    os.utime(path, ns=(10**18, 10**18))
    assert document.changed_on_disk == []
    os.utime(write_clip(path, height=5), ns=(10**18, 10**18))  # of the same size and time
    document.editor("walk").add_marker()
    document.auto_save_now()
    assert "changed by another program" in document.status()["error"]
    document.reload()
    assert not document.dirty
    assert document.clip("walk").channels["Hips"]["translation"].values[1, 1] == 5


@pytest.mark.parametrize("name", ["walk.anim", "hero.gltf", "new.anim"])
def test_two_editors_of_one_file_do_not_undo_each_other(tmp_path, name):
    write_clip(tmp_path / "walk.anim"), write_model(tmp_path / "hero.gltf")
    first, second = Document(tmp_path / name), Document(tmp_path / name)
    for document, marker in (first, "first"), (second, "second"):
        if not document.names:
            document.add_clip("walk")
        document.editor("walk").add_marker(marker)
    first.save()
    with pytest.raises(ChangedOnDiskError):
        second.save()
    assert markers(tmp_path / name, "walk") == ["first"]
    second.save(overwrite=True)
    assert markers(tmp_path / name, "walk") == ["second"]


def test_a_full_disk_leaves_the_file_whole_and_the_edit_unsaved(tmp_path, monkeypatch):
    def write_half(path, contents):
        with path.open("wb") as stream:
            stream.write(contents[: len(contents) // 2])
        raise OSError(28, "No space left on device")

    path = write_clip(tmp_path / "walk.anim")
    before = files(tmp_path)
    with serving(path, Markers) as server:
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", write_half)
            status, answer = server.post({"auto_save": False, "mark": "step", "save": False})
        assert (status, "No space left" in answer["error"]) == (400, True)
        assert (files(tmp_path), server.post({})[1]["unsaved"]) == (before, ["walk"])
        assert server.post({"save": False})[1]["unsaved"] == []


@pytest.mark.parametrize("pattern", ["Fox.glb", "*.fbx"])
def test_a_real_models_copy_poses_as_the_original_did(data, tmp_path, pattern):
    source = min(data.rglob(pattern), key=lambda path: path.stat().st_size)
    path = Path(shutil.copy(source, tmp_path))
    name = next(iter(mark(path)["saves_to"]))
    original, again = ak.load(source), Document(path)
    assert (path.read_bytes(), again.clip(name).markers[0].name) == (source.read_bytes(), "step")
    times = np.linspace(0, original.clips[name].length, 7)
    poses = (
        ak.sample(c, original.skeleton, times) for c in (again.clip(name), original.clips[name])
    )
    np.testing.assert_allclose(*poses, atol=1e-3)
