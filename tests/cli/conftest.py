import base64
import json
import struct

import pytest
from typer.testing import CliRunner

from animkit.cli.app import app


@pytest.fixture
def animkit(tmp_path, monkeypatch):
    """Runs the command in an empty folder. An exception that would be a traceback is raised."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def write_gltf(tmp_path):
    """Writes a file in which each clip moves one joint for half a second."""

    def write(file, joint, clips):
        keys = base64.b64encode(struct.pack("<8f", 0, 0.5, 0, 0, 0, 1, 0, 0)).decode()
        floats = {"bufferView": 0, "componentType": 5126, "count": 2}
        motion = {
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }
        document = {
            "asset": {"version": "2.0"},
            "nodes": [{"name": joint}],
            "buffers": [{"byteLength": 32, "uri": f"data:application/octet-stream;base64,{keys}"}],
            "bufferViews": [{"buffer": 0, "byteLength": 32}],
            "accessors": [floats | {"type": "SCALAR"}, floats | {"type": "VEC3", "byteOffset": 8}],
            "animations": [motion | {"name": name} for name in clips],
        }
        (tmp_path / file).write_text(json.dumps(document))

    return write
