"""Files with names beyond ASCII, under locales that spell them in other ways or not at all."""

import os
import shutil
import subprocess
import sys

import pytest
from formats.gltf_writer import slide

SCENARIO = """
format = 1
duration = 0.5
models.Hero.skeleton = "yürü.BVH"
bank.Walk.id = "yürü.BVH#clip_0"
bank.Slide.id = "épée.GLTF#Slide"
at = [{ time = 0.0, call = "play", name = "Walk" }]
"""
BVH = """HIERARCHY
ROOT I\u015f\u0131k
{
OFFSET 0 0 0
CHANNELS 1 XPOSITION
}
MOTION
FRAMES: 1
FRAME TIME: 0.5
1.5
"""
SCRIPT = r"""
import locale, animkit as ak
locale.setlocale(locale.LC_ALL, "")
ak.run("walk.toml")
print(ak.load("copy.bvh").clips["clip_0"].channels["I\u015f\u0131k"]["translation"].values[0, 0])
"""


@pytest.mark.parametrize("locale", ["C", "tr_TR.ISO-8859-9"])
def test_a_scenario_finds_its_files_and_their_buffers(tmp_path, locale):
    if locale != "C":
        command = ["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", tmp_path / locale]
        if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode:
            pytest.skip("this system cannot build a Turkish locale")
    files = {
        "walk.toml": SCENARIO.encode("utf-16"),
        "yürü.BVH": BVH.encode(),
        "copy.bvh": BVH.encode(),
        "épée.GLTF": slide().text("cl%C3%A9%201.bin").encode(),
        "clé 1.bin": slide().data,
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    env = os.environ | {"LOCPATH": str(tmp_path), "LC_ALL": locale, "PYTHONUTF8": "0"}
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=env)
    assert float(printed) == 1.5
