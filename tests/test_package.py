import subprocess
import sys
from importlib import metadata
from pathlib import Path

import animkit as ak


def test_the_library_and_the_package_agree_on_the_version():
    assert ak.__version__ == metadata.version("animkit")


def test_the_top_of_the_package_holds_few_modules():
    assert len(list(Path(ak.__file__).parent.glob("*.py"))) <= 8


def test_an_unknown_name_is_an_attribute_error():
    assert not any(hasattr(ak, name) for name in ("nothing", "a.b", "", "__main__"))


def output_of(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True)


def test_importing_the_package_loads_neither_numpy_nor_the_library():
    modules = output_of("import sys, animkit, animkit.testing; print(*sys.modules)").split()
    assert not {"numpy", "animkit._cffi"} & set(modules)


def test_playing_a_clip_leaves_the_harness_and_the_readers_unloaded():
    modules = output_of("""if True:
        import sys, animkit as ak
        kit = ak.Kit(world := ak.World())
        kit.register("Walk", id="builtin#Walk")
        kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton)).play("Walk")
        world.step(0.1)
        print(*sys.modules)
    """).split()
    ours = ("scenario", "renzora", "viz", "show", "inspector", "testing", "formats.loader")
    others = ("hypothesis", "matplotlib", "PIL", "rich", "lz4", "zstandard", "defusedxml")
    assert not {*(f"animkit.{name}" for name in ours), *others} & set(modules)


def test_the_package_needs_no_fork(tmp_path):
    printed = output_of(f"""if True:
        import os
        for name in "fork", "register_at_fork":
            vars(os).pop(name, None)
        from animkit import *
        os.chdir({str(tmp_path)!r})
        save("a.akb", builtin())
        print("Walk" in load("a.akb").clips, run().failures)
    """)
    assert printed == "True []\n"
