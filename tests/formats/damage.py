"""Checks that the reader of every format must pass.

The sweeps take a path to write to, such as ``tmp_path / "walk.bvh"``, the bytes of a good file,
and any options of ``ak.load``, or another function as ``read``.
"""

import json
import os
import random
import re
import subprocess
import sys

import numpy as np
import pytest

import animkit as ak

# What follows the file's name: "byte 12", "line 3", "top level", or a path such as "nodes[0].name".
PLACE = r"byte \d|line \d|top level|\w+[.\[:]"

_CAPPED_LOAD = """
import json, sys
import animkit as ak
from animkit.formats import budget
budget.start(1 << 30, 30)
def outcome(path):
    try:
        ak.load(path, **json.loads(sys.argv[1]))
    except ak.FormatError as error:
        return str(error)
print(json.dumps([outcome(path) for path in sys.argv[2:]]))
"""


def loads_or_names_the_place(path, content, *, place=PLACE, read=ak.load, **options):
    """True if the content loaded, and False if it was refused with the file and a place."""
    path.write_bytes(content)
    try:
        read(path, **options)
    except ak.FormatError as error:
        message = str(error)
    else:
        return True
    assert re.search(rf"{re.escape(path.name)}(:\d+: |: ({place}))", message), message
    return False


def cut_short(path, content, *, count=200, **options):
    """How many copies still load, each cut at another seeded place."""
    assert loads_or_names_the_place(path, content, **options)
    sizes = random.Random(1).sample(range(len(content)), count)
    return sum(loads_or_names_the_place(path, content[:size], **options) for size in sizes)


def change_bytes(path, content, *, count=200, **options):
    """How many copies still load, each with one seeded byte changed."""
    assert loads_or_names_the_place(path, content, **options)
    chance = random.Random(2)
    loaded = 0
    for _ in range(count):
        damaged = bytearray(content)
        at = chance.randrange(len(content))
        # Digits and signs get past the syntax of a text format, to the checks behind it.
        while damaged[at] == content[at]:
            damaged[at] = chance.choice([chance.randrange(256), chance.choice(b"19-\xff")])
        loaded += loads_or_names_the_place(path, bytes(damaged), **options)
    return loaded


def load_capped(*paths, **options):
    """Each file's FormatError message, or None if it loads, in one process with 1 GiB to spend."""
    command = [sys.executable, "-c", _CAPPED_LOAD, json.dumps(options), *map(str, paths)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
    assert result.returncode == 0, result.stderr
    messages = json.loads(result.stdout.splitlines()[-1])
    assert not any("out of memory" in message for message in messages if message), messages
    return messages


def read_expected(path):
    """The results of an independent implementation, which lie beside each public file."""
    return json.loads(path.with_suffix(".expected.json").read_text(encoding="utf-8"))


def assert_matches(bundle, expected, tolerance, matrices=lambda sample: sample["joints"]):
    """Compares lengths and world matrices: positions relative to the extent, and axes absolutely.

    ``matrices`` picks ``{joint: column-major matrix}`` from one expected sample.
    """
    names, clips = list(bundle.skeleton.names), list(bundle.clips.values())
    assert len(clips) == expected["clip_count"]
    for wanted in expected["clips"]:
        clip = clips[wanted["index"]]
        assert clip.length == pytest.approx(wanted["duration"], abs=1e-5), clip
        poses = ak.sample(clip, bundle.skeleton, [sample["time"] for sample in wanted["samples"]])
        for pose, sample in zip(poses, wanted["samples"], strict=True):
            joints = matrices(sample)
            assert joints
            reference = np.reshape(list(joints.values()), (-1, 4, 4)).swapaxes(1, 2)
            error = np.abs(pose[[names.index(name) for name in joints]] - reference)
            error[:, :3, 3] /= expected["extent"] or 1
            worst = list(joints)[error.max(axis=(1, 2)).argmax()]
            assert error.max() <= tolerance, (
                f"{worst} is off by {error.max():g} at {sample['time']} s of {clip}"
            )
