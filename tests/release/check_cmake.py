"""The sdist's C library, built with no Python on the path and linked by an outside project."""

import functools
import shlex
import shutil
from importlib import metadata
from pathlib import Path

import pytest
from cmake import CMAKE_BIN_DIR
from release.distributions import ROOT, built, run

# The hips go from 1.0 to 0.6 in 0.4 s, and the head is 0.5 above them.
HALFWAY = "0.20 s  head at 1.30"
VERSION = metadata.version("animkit")


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    """Runs a command with only a C toolchain on the path."""
    tools = tmp_path_factory.mktemp("tools")
    for name in ("ar", "as", "cc", "ld", "make", "pkg-config", "ranlib", "uname"):
        assert shutil.which(name), f"this check needs {name}"
        (tools / name).symlink_to(shutil.which(name))
    (tools / "cmake").symlink_to(Path(CMAKE_BIN_DIR, "cmake"))  # not pip's launcher, a script
    variables = {"PATH": str(tools), "CMAKE_BUILD_PARALLEL_LEVEL": "4"}
    return lambda *command, code=0, **more: run(*command, code=code, env=variables | more)


def unpack_source(folder):
    run("tar", "-xzf", built("*.tar.gz"), "-C", folder, "--strip-components=1")
    return folder / "csrc"


KINDS = {
    "shared": [],
    "static": ["-DANIMKIT_STATIC=ON"],
    "static without threads": ["-DANIMKIT_STATIC=ON", "-DANIMKIT_THREADS=OFF"],
}


@pytest.fixture(scope="module", params=KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="module")
def prefix(kind, shell, tmp_path_factory):
    """An install that has been moved, and whose source and build are gone."""
    work, moved = tmp_path_factory.mktemp("work"), tmp_path_factory.mktemp("prefix") / "moved"
    # The wheel has the optimised build, which takes several times as long.
    options = "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_INSTALL_LIBDIR=lib", *KINDS[kind]
    shell("cmake", "-S", unpack_source(work), "-B", work / "build", *options)
    cglm = work / "third_party/cglm"  # and not whichever this machine has
    assert f"={cglm}/include\n" in (work / "build/CMakeCache.txt").read_text("utf-8")
    shell("cmake", "--build", work / "build")
    shell("cmake", "--install", work / "build", "--prefix", work / "first")
    (work / "first").rename(moved)
    shutil.rmtree(work)
    return moved


@pytest.fixture
def game(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("consumer"), tmp_path / "game")
    shutil.copy(ROOT / "examples/crossfade.c", folder)
    return folder


def test_the_install_has_the_headers_and_both_licences(prefix):
    def names(folder):
        return {path.name for path in folder.iterdir()}

    assert names(prefix / "include/animkit") == names(ROOT / "csrc/include/animkit")
    assert names(prefix / "share/doc/animkit") == {"LICENSE", "cglm-LICENSE.txt"}


def pkg_config(shell, prefix):
    return functools.partial(shell, "pkg-config", PKG_CONFIG_PATH=str(prefix / "lib/pkgconfig"))


def test_a_program_links_through_pkg_config(shell, prefix, game):
    ask = pkg_config(shell, prefix)
    assert ask("--modversion", "animkit").strip() == VERSION
    flags = shlex.split(ask("--cflags", "--libs", "animkit"))
    rpath = "-Wl,-rpath," + ask("--variable=libdir", "animkit").strip()
    shell("cc", game / "crossfade.c", *flags, rpath, "-o", game / "game")
    assert HALFWAY in shell(game / "game")


def test_the_library_is_of_its_kind_and_keeps_to_its_own_names(kind, prefix):
    (library,) = {path.resolve() for path in prefix.glob("lib/libanimkit*")}
    assert (library.suffix == ".a") == ("static" in kind)

    def symbols(*options):
        return run("nm", "--format=just-symbols", *options, library).split()

    defined = symbols("--extern-only", "--defined-only")
    assert "ak_version" in defined
    assert [name for name in defined if not name.startswith(("ak_", "aki_"))] == []
    uses_threads = any("pthread" in name for name in symbols("--undefined-only"))
    assert uses_threads == ("without threads" not in kind)


def test_threads_change_no_bit_whether_the_hosts_or_the_librarys(shell, prefix, game):
    """The crowd fails if the world leaves the host's task system unused."""
    flags = shlex.split(pkg_config(shell, prefix)("--cflags", "--libs", "animkit"))
    source, crowd = ROOT / "tests/c/crowd.c", game / "crowd"
    shell("cc", source, *flags, "-pthread", f"-Wl,-rpath,{prefix}/lib", "-o", crowd)
    assert shell(crowd, "2").split()[-1] == shell(crowd, "3", "host").split()[-1]


def test_a_project_links_through_find_package(shell, prefix, game):
    configure = "cmake", "-S", game, "-B", game / "build", f"-DCMAKE_PREFIX_PATH={prefix}"
    assert f"version: {VERSION}" in shell(*configure, "-DWANTED_VERSION=99", code=1)
    shell(*configure, f"-DWANTED_VERSION={VERSION}")
    shell("cmake", "--build", game / "build")
    assert HALFWAY in shell(game / "build/game")


def test_a_project_links_through_add_subdirectory(shell, game, tmp_path):
    shell("cmake", "-S", game, "-B", game / "build", f"-DANIMKIT_SOURCE={unpack_source(tmp_path)}")
    shell("cmake", "--build", game / "build")
    assert HALFWAY in shell(game / "build/game")
    shell("cmake", "--install", game / "build", "--prefix", tmp_path / "install")
    assert not (tmp_path / "install").exists()
