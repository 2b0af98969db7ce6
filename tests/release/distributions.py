"""What the checks of `make check-dist` share."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def built(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


def run(*command, code=0, **options):
    """All that the command prints, once it has exited with that code."""
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options
    )
    assert result.returncode == code, result.stdout[-4000:]
    return result.stdout


def tracked(folder):
    return set(run("git", "ls-files", "-z", folder, cwd=ROOT).split("\0")[:-1])
