import pytest
from formats import one_fork_server

import animkit as ak
from animkit.formats import isolation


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


@pytest.fixture(scope="session")
def reused_server():
    start = isolation._START.replace("animkit.formats.isolation_server", one_fork_server.__name__)
    server = isolation._Server(start)
    yield server
    server.stop()


@pytest.fixture
def one_fork(monkeypatch, reused_server):
    """FBX and USD files share a fork. One that crashes it goes to the real server."""
    ask_alone = isolation._server.ask

    def ask(request):
        reply = reused_server.ask(request)
        return ask_alone(request) if reply == one_fork_server.CRASHED else reply

    monkeypatch.setattr(isolation._server, "ask", ask)
