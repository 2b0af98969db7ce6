"""What some tests need of the system. Each skip says what is missing."""

import ctypes
import os
import shutil
import sys
import time
from pathlib import Path

import psutil
import pytest

import animkit

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")
(LIBRARY,) = Path(animkit.__file__).parent.glob("animkit.dll" if WINDOWS else "libanimkit.*")

only_on_windows = pytest.mark.skipif(not WINDOWS, reason="this is about Windows")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
needs_fifos = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes in a folder")


def need_c_compiler():
    if WINDOWS and not shutil.which(os.environ.get("CC", "cc")):
        pytest.skip("needs a C compiler")


def outlives(process, seconds=60):
    """Whether a psutil.Process still runs after that long."""
    for _ in range(seconds * 20):
        try:
            if not process.is_running() or process.status() == psutil.STATUS_ZOMBIE:
                return False
        except psutil.NoSuchProcess:
            return False
        time.sleep(0.05)
    return True


def link(path, target):
    """Windows lets only some users make a link, and Wine only says that it has."""
    try:
        path.symlink_to(target)
        path.readlink()
    except OSError:
        if not WINDOWS:
            raise
        pytest.skip("needs symbolic links")
