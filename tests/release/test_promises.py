"""The promises hold, and planted changes show that each kind of break would be seen."""

import importlib.util
import sys

import pytest
from release.c_surface import c_surface
from release.cli_surface import cli_surface
from release.promise import LIBRARY, PROMISED, SURFACES, broken, read, update
from release.python_surface import python_surface

HEADER = """
#include <stddef.h>
#include <stdint.h>
#define AK_LIMIT (2 * 4)
typedef int64_t ak_time;
typedef enum ak_mode { AK_ONCE, AK_LOOP } ak_mode;
typedef struct ak_fixed { double at; float weight; } ak_fixed;
typedef struct ak_def { size_t size; float speed; const char *name; } ak_def;
double ak_to_seconds(ak_time time);
"""

MODULE = """
__all__ = ["Rig", "load"]
def load(path, scale=1, *, strict=False): ...
class Track:
    def stop(self, fade=0.1): ...
class Rig(dict):
    def __init__(self, model):
        self.model = model
    def play(self, name) -> "Track": ...
    speed = property(lambda self: 1, lambda self, value: None)
"""

COMMANDS = """
import typer
app = typer.Typer(add_completion=False)
@app.command()
def run(file: str, seed: int = 0, plot: bool = False): ...
@app.command()
def init(): ...
"""


@pytest.mark.parametrize("name", SURFACES)
def test_what_was_promised_still_holds(name):
    promised = read(PROMISED / name)
    assert promised
    assert broken(promised, SURFACES[name]()) == []


@pytest.fixture(scope="module")
def surface_of(tmp_path_factory):
    known = {}

    def measure(original, text):
        path = tmp_path_factory.mktemp("planted") / ("a.h" if original is HEADER else "a.py")
        path.write_text(text, encoding="utf-8")
        if original is HEADER:
            return c_surface(path, LIBRARY)
        name = f"planted{len(known)}"  # sources are cached by the module's name
        spec = importlib.util.spec_from_file_location(name, path)
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        if original is COMMANDS:
            return cli_surface("tool", module.app)
        return [line.replace(name, "planted") for line in python_surface([module])]

    def surface(original, old="", new=""):
        assert old in original
        text = original.replace(old, new)
        if text not in known:
            known[text] = measure(original, text)
        return known[text]

    return surface


def short(value):
    return {HEADER: "c", MODULE: "python", COMMANDS: "cli"}.get(value, value)


@pytest.mark.parametrize(
    ("original", "old", "new", "named"),
    [
        (HEADER, "double ak_to_seconds(ak_time time);", "", "ak_to_seconds"),
        (HEADER, "(ak_time time)", "(int32_t time)", "ak_to_seconds"),
        (HEADER, "int64_t ak_time", "uint64_t ak_time", "ak_time"),
        (HEADER, "AK_ONCE,", "AK_ONCE, AK_HOLD,", "AK_LOOP = 1"),
        (HEADER, "2 * 4", "2 * 5", "AK_LIMIT 8"),
        (HEADER, "float speed", "float rate", "float speed"),
        (HEADER, "float speed", "int32_t speed", "float speed"),
        (HEADER, "float speed;", "_Alignas(16) float speed;", "at byte 16: const char *name"),
        (HEADER, "float speed;", "float speed; float in_padding;", "const char *name"),
        (HEADER, "float weight;", "float weight; float in_padding;", "ak_fixed ends"),
        (MODULE, ', "load"', "", "load("),
        (MODULE, "path,", "file,", "load("),
        (MODULE, "path,", "path, /,", "load("),
        (MODULE, "scale=1, *", "*, scale=1", "load("),
        (MODULE, "scale=1", "unit=None, scale=1", "load("),
        (MODULE, "scale=1", "scale=2", "load("),
        (MODULE, "scale=1", "scale", "load("),
        (MODULE, "strict=False", "strict=False, unit", "load("),
        (MODULE, "def play", "def start", "Rig.play("),
        (MODULE, "self, model", "self, model, kit", "Rig(model)"),
        (MODULE, "self.model", "self._model", "Rig.model"),
        (MODULE, ", lambda self, value: None", "", "Rig.speed can be set"),
        (MODULE, "Rig(dict)", "Rig", "Rig extends dict"),
        (MODULE, "fade=0.1", "fade=0.2", "Track.stop("),
        (COMMANDS, "def init", "def start", "tool init"),
        (COMMANDS, "plot", "draw", "--plot"),
        (COMMANDS, "int = 0", "int = 1", "--seed"),
        (COMMANDS, "plot: bool = False", "plot: str = ''", "--plot"),
        (COMMANDS, "init()", "init(file: str)", "tool init needs nothing"),
    ],
    ids=short,
)
def test_a_planted_break_is_found(surface_of, original, old, new, named):
    assert named in "\n".join(broken(surface_of(original), surface_of(original, old, new)))


@pytest.mark.parametrize(
    ("original", "old", "new"),
    [
        (HEADER, "*name;", "*name; ak_time fade;"),
        (HEADER, "AK_LOOP", "AK_LOOP, AK_HOLD"),
        (HEADER, "ak_time time);", "ak_time renamed); const char *ak_version(void);"),
        (MODULE, "scale=1", "scale=1, unit=None"),
        (MODULE, "*, ", "*, unit=None, "),
        (MODULE, "    def play", "    def jump(self): ...\n    def play"),
        (MODULE, '"load"]', '"load", "Track"]'),
        (COMMANDS, "init()", "init(force: bool = False)"),
    ],
    ids=short,
)
def test_a_compatible_addition_passes(surface_of, original, old, new):
    before, after = surface_of(original), surface_of(original, old, new)
    assert before != after
    assert broken(before, after) == []


def test_a_function_that_the_library_does_not_export_is_not_in_the_surface(surface_of):
    assert "ak_absent" not in "".join(surface_of(HEADER, "ak_to_seconds", "ak_absent"))


def test_an_update_adds_but_drops_only_when_told_to(tmp_path):
    update(tmp_path, {"list": ["f(a)"]}, afresh=True)
    update(tmp_path, {"list": ["f(a, b=1)", "g()"]})
    with pytest.raises(SystemExit, match=r"list: g\(\)"):
        update(tmp_path, {"list": ["f(a, b=1)", "h()"]})
    assert read(tmp_path / "list") == ["f(a, b=1)", "g()"]
    update(tmp_path, {"list": ["h()"]}, afresh=True)
    assert read(tmp_path / "list") == ["h()"]
