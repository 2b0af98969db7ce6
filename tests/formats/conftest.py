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
def reused_server(tmp_path_factory):
    server = isolation._Server(one_fork_server.__name__)
    server.scratch = tmp_path_factory.mktemp("server")
    yield server
    server.stop()


@pytest.fixture
def one_fork(monkeypatch, reused_server):
    """FBX and USD files share a process. One that crashes it is read in the usual way."""
    ask_alone = isolation._ask

    def ask(request):
        try:
            reply = reused_server.ask(request)
        except EOFError:  # where there is no fork, the server itself has died
            reply = one_fork_server.CRASHED
        return ask_alone(request) if reply == one_fork_server.CRASHED else reply

    monkeypatch.setenv("TMPDIR", str(reused_server.scratch))
    monkeypatch.setattr(isolation, "_ask", ask)
