"""Rojo's rules, on projects that the tests write."""

import json
import struct

import pytest
from formats import roblox_writer as w
from system import link

import animkit as ak
from animkit.luau.project import read_project


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def project(tree, **settings):
    return {"default.project.json": {"name": "Game", "tree": tree, **settings}}


def read(folder, files):
    return read_project(write(folder, files)).roots[0]


def outline(record):
    return {f"{each.name}:{each.class_name}": outline(each) for each in record.children}


SRC = {"$path": "src"}


def test_files_are_named_and_classed_by_their_endings(tmp_path):
    names = [
        "a.server.lua",
        "b.client.luau",
        "c.spec.lua",
        "d.json",
        "e.toml",
        "f.txt",
        "g.csv",
        "h.yml",
        "i.png",
    ]
    root = read(tmp_path, project(SRC) | {f"src/{name}": "" for name in names})
    assert list(outline(root)) == [
        *("a:Script", "b:LocalScript", "c.spec:ModuleScript", "d:ModuleScript", "e:ModuleScript"),
        *("f:StringValue", "g:LocalizationTable", "h:ModuleScript"),
    ]
    assert (root.name, root.children[0].path) == ("Game", "src/a.server.lua")


def test_init_and_meta_files_describe_their_folder(tmp_path):
    files = {
        "src/Sword/init.meta.json": {"className": "Tool", "properties": {"Tags": ["Sharp"]}},
        "src/Sword/Swing/init.client.luau": "print(1)",
        "src/Sword/Swing/Off.server.lua": "",
        "src/Sword/Swing/Off.meta.json": {"properties": {"Disabled": True}, "attributes": {"N": 2}},
    }
    root = read(tmp_path, project(SRC) | files)
    assert outline(root) == {"Sword:Tool": {"Swing:LocalScript": {"Off:Script": {}}}}
    (sword,) = root.children
    (swing,) = sword.children
    assert (sword.tags, swing.source) == (["Sharp"], "print(1)")
    assert swing.children[0].get("Disabled") is True
    assert swing.children[0].attributes == {"N": ("number", 2)}


def test_services_nested_projects_optional_paths_and_ignores(tmp_path):
    tree = {
        "$className": "DataModel",
        "StarterPlayer": {"StarterCharacterScripts": SRC},
        "Absent": {"$path": {"optional": "nowhere"}},
    }
    files = {
        "src/Kept.spec.lua": "",
        "src/Move.client.lua": "",
        "src/Move.spec.lua": "",
        "src/lib/default.project.json": {"name": "Lib", "tree": {"$path": "code"}},
        "src/lib/code/init.lua": "",
        "src/lib/code/Run.client.lua": "",
        "src/lib/code/Run.spec.lua": "",
    }
    settings = {"globIgnorePaths": ["**/*.spec.{lua,luau}", "!*Kept*"], "emitLegacyScripts": False}
    scripts = {"Kept.spec:ModuleScript": {}, "Move:Script": {}}
    scripts["Lib:ModuleScript"] = {"Run:LocalScript": {}}
    assert outline(read(tmp_path, project(tree, **settings) | files)) == {
        "StarterPlayer:StarterPlayer": {"StarterCharacterScripts:StarterCharacterScripts": scripts}
    }


def test_sync_rules(tmp_path):
    rules = [{"pattern": "*.mod.txt", "use": "moduleScript", "suffix": ".mod.txt"}]
    root = read(tmp_path, project(SRC, syncRules=rules) | {"src/A.mod.txt": ""})
    assert outline(root) == {"A:ModuleScript": {}}


def test_values_with_and_without_types_and_references(tmp_path):
    frame = {"position": [1, 2, 3], "orientation": [[0, 1, 0], [-1, 0, 0], [0, 0, 1]]}
    properties = {"Size": [1, 2, 3], "CFrame": {"CFrame": frame}, "Material": {"Enum": 256}}
    model = {
        "ClassName": "Model",
        "attributes": {"Rojo_Target_PrimaryPart": "it"},
        "Children": [{"className": "Part", "id": "it", "properties": properties}],
    }
    (made,) = read(tmp_path, project(SRC) | {"src/Rig.model.json": model}).children
    (part,) = made.children
    assert made.get("PrimaryPart") is part
    assert part.properties == {
        "Size": ("numbers", [1, 2, 3]),
        "CFrame": ("CFrame", [1, 2, 3, 0, 1, 0, -1, 0, 0, 0, 0, 1]),
        "Material": ("EnumItem", ["", 256]),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_trailing_commas_and_windows_text(tmp_path, encoding):
    text = '// a\r\n{"name": "é//,]", /* "b" */ "tree": {"$path": "src\\\\A.lua",},}'
    files = {"default.project.json": text, "src/A.lua": "a\r\nb"}
    root = read(tmp_path, {name: each.encode(encoding) for name, each in files.items()})
    assert (root.name, root.source) == ("é//,]", "a\nb")


@pytest.mark.parametrize(("name", "encode"), [("a.rbxm", w.as_binary), ("a.rbxmx", w.as_xml)])
def test_scripts_inside_models(tmp_path, name, encode):
    script = w.Item("LocalScript", "Go", Source="print(1)", Tags=b"x\0y")
    (tmp_path / name).write_bytes(encode(w.Item("ObjectValue", "Top", script, Value=script)))
    (top,) = read_project(tmp_path / name).roots
    (go,) = top.children
    assert (go.source, go.path, go.tags) == ("print(1)", f"{name}/Top/Go", ["x", "y"])
    assert top.get("Value") is go


def test_content_and_small_types_in_both_encodings(tmp_path):
    properties = """<Content name="AnimationId"><url>rbxassetid://5</url></Content>
        <NumberRange name="Range">1 2 </NumberRange><UDim name="Pad"><S>1</S><O>-3</O></UDim>"""
    xml = f'<roblox><Item class="A"><Properties>{properties}</Properties></Item></roblox>'
    columns = {
        "AnimationContent": b"\x22\0\0\0\x02\x01\0\0\0" + w.string("rbxassetid://5") + bytes(8),
        "Range": b"\x17" + struct.pack("<2f", 1, 2),
        "Pad": b"\x06\x7f\0\0\0\0\0\0\x05",
    }
    binary = w.container(
        w.chunk(b"INST", w.class_chunk(0, "A", [0])),
        *(w.chunk(b"PROP", bytes(4) + w.string(name) + each) for name, each in columns.items()),
        w.chunk(b"PRNT", w.parent_chunk([-1])),
    )
    for record in read(tmp_path, {"a.rbxmx": xml, "b.rbxm": binary}).children:
        assert record.properties == {
            "AnimationId": ("string", "rbxassetid://5"),
            "Range": ("NumberRange", (1, 2)),
            "Pad": ("UDim", (1, -3)),
        }


def test_packages_that_are_not_installed_are_named(tmp_path):
    wally = {"wally.toml": '[dependencies]\nSignal = "a/signal@1"', "src/init.lua": ""}
    (note,) = read_project(write(tmp_path, project(SRC) | wally)).notes
    assert "Packages lacks Signal" in note
    assert "wally install" in note
    installed = read_project(write(tmp_path, {"Packages/Signal.lua": ""}))
    assert ([each.name for each in installed.roots], installed.notes) == (["Game", "Signal"], [])


def test_a_folder_that_git_dropped_is_empty(tmp_path):
    found = read_project(write(tmp_path, project({"$className": "DataModel", "Lighting": SRC})))
    assert outline(found.roots[0]) == {"Lighting:Lighting": {}}
    assert 'tree.Lighting.$path: there is no "src"' in found.notes[0]


def test_it_is_read_again_only_after_a_change(tmp_path):
    first = read_project(write(tmp_path, project(SRC) | {"src/A.lua": "1"}))
    assert read_project(tmp_path) is first
    assert read(tmp_path, {"src/A.lua": "22"}).children[0].source == "22"
    assert len(read(tmp_path, {"src/B.lua": ""}).children) == 2


@pytest.mark.parametrize("name", ["by_path", "by_link", "plain"])
def test_paths_and_links_stay_inside_unless_root_allows(tmp_path, name):
    write(tmp_path, {"lib/A.lua": ""})
    write(tmp_path / "by_path", project({"$path": "../lib"}))
    write(tmp_path / "by_link", project(SRC))
    (tmp_path / "plain").mkdir()
    if name != "by_path":
        link(tmp_path / "by_link/src", tmp_path / "lib")
        link(tmp_path / "plain/A.lua", tmp_path / "lib/A.lua")
    with pytest.raises(ak.FormatError, match=r"leads outside.*root="):
        read_project(tmp_path / name)
    assert outline(read_project(tmp_path / name, tmp_path).roots[0]) == {"A:ModuleScript": {}}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"default.project.json": "/*\n*/ {\n,,}"}, "default.project.json: line 3"),
        (project({"$path": "."}), "includes itself"),
        (project({"$path": "a.lua"}), r'tree.\$path: there is no "a.lua"'),
        (project({"$className": "Folder", "A": {}}), "tree.A: it needs"),
        (project({"$className": "Tool", "$path": "a.txt"}) | {"a.txt": ""}, "must be a folder"),
        (project({"$className": "A", "$attributes": {"B": [1, 2]}}), "B: an attribute needs"),
        ({"a.toml": "x ="}, "a.toml: invalid TOML"),
        ({"a.yaml": "&a [*a]"}, "a.yaml: the data is nested too deeply"),
        ({"a.rbxm": w.as_binary(w.Item("A", "A"), w.Item("A", "B"))}, "one top instance"),
    ],
)
def test_mistakes_name_their_file_and_place(tmp_path, files, message):
    with pytest.raises(ak.FormatError, match=message):
        read(tmp_path, files)


def test_localization_tables(tmp_path):
    found = read_project(write(tmp_path, {"a.csv": 'Key,es\nHi,"Sí, no"', "b.csv": "Key;es\nA;B"}))
    contents = json.loads(found.roots[0].children[0].get("Contents"))
    assert contents == [{"key": "Hi", "values": {"es": "Sí, no"}}]
    assert "b.csv: line 1: the table is empty" in found.notes[0]
