"""The samples of a page form one program. A comment `# prints ...` is a promise."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from system import need_c_compiler

import animkit as ak

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# The files that samples name, and which public file stands in for each.
STAND_INS = {
    "Knight.glb": "gltf/Knight.glb",
    "walk.bvh": "bvh/cmu_12_01_walk.bvh",
    "hero.fbx": "fbx/maya_kenney_character_7700_binary.fbx",
    "animations/run.fbx": "fbx/maya_kenney_character_7700_binary.fbx",
}

# What the C fragments take as given.
C_GIVENS = """ak_world *world, ak_rig_id rig, ak_pose_query query, ak_bundle *bundle,
              ak_error error, const void *bytes, size_t size"""


def samples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.S)


def pages_with(language, but=None):
    pages = [page for page in PAGES if samples(page, language) and page.name != but]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with("python")
def test_python_samples_run_and_print_what_they_say(page, request, tmp_path, monkeypatch, capsys):
    program = "".join(samples(page, "python"))
    shutil.copy(ROOT / "examples/sun.anim", tmp_path)
    for name, public in STAND_INS.items():
        if f'"{name.partition("/")[0]}"' in re.sub("  # .*", "", program):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            shutil.copy(request.getfixturevalue("data") / public, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    exec(compile(program, page.name, "exec"), {"__name__": "samples"})
    printed = capsys.readouterr().out
    if promised := re.findall(r"# prints (.*)", program):
        assert printed.splitlines() == promised
    elif "print(search(" in program or "print(failure)" in program:
        assert "no_bind_pose_leak" in printed


def test_python_samples_pass_mypy(tmp_path):
    """Without the checks for None: a sample knows that its file has a skeleton, and so on."""
    for page in PAGES:
        program = tmp_path / f"{page.stem.replace('-', '_')}_md.py"
        program.write_text("".join(samples(page, "python")), encoding="utf-8")
    options = ["--check-untyped-defs", "--no-strict-optional", "--follow-imports=silent"]
    result = subprocess.run(
        [sys.executable, "-m", "mypy", *options, "."],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(("name", "count"), [("README.md", 1), ("docs/testing.md", 2)])
def test_the_sample_specs_pass(pytester, name, count):
    pytester.makepyfile("".join(s for s in samples(ROOT / name, "python") if "def test_" in s))
    pytester.runpytest().assert_outcomes(passed=count)


@pages_with("c", but="tutorial-c.md")  # test_tutorials.py builds and runs that one
def test_c_samples_compile(page):
    need_c_compiler()
    for sample in samples(page, "c"):
        if "#include" not in sample:
            sample = f"#include <animkit/animkit.h>\nvoid sample({C_GIVENS}) {{{{\n{sample}}}}}"
        command = [os.environ.get("CC", "cc"), "-fsyntax-only", "-Werror", "-xc", "-"]
        subprocess.run([*command, f"-I{ROOT}/csrc/include"], input=sample, text=True, check=True)


def test_the_sample_state_machine_loads(tmp_path):
    (text,) = samples(ROOT / "docs/anim.md", "ron")
    (tmp_path / "hero.animsm").write_text(text, encoding="utf-8")
    assert list(ak.load_graph(tmp_path / "hero.animsm", ak.builtin().clips).states) == [
        "rest",
        "move",
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_within_the_repository_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
