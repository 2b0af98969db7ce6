import pytest

import animkit as ak


@pytest.fixture
def load(tmp_path):
    """Loads bytes, text or a Gltf from a file whose extension says nothing about them."""

    def save_and_load(content, **options):
        if isinstance(content, dict):
            content = content.glb()
        path = tmp_path / "model.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ak.load(path, **options)

    return save_and_load
