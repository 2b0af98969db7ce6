"""Who the server answers, and how its commands meet."""

import base64
import hashlib
import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from studio.serving import Markers, serving, wait_until, write_clip

import animkit as ak
from animkit.studio.server import MAX_COMMAND_BYTES


@pytest.fixture
def path(tmp_path):
    return write_clip(tmp_path / "walk.anim")


@pytest.fixture
def server(path):
    with serving(path, Markers) as client:
        yield client


def markers(path):
    return [marker.name for marker in ak.load(path).clips["walk"].markers]


def test_it_listens_on_the_loopback_address_alone(path, monkeypatch):
    addresses, listen = [], socket.socket.listen

    def noting(self, *backlog):
        addresses.append(self.getsockname()[:2])
        listen(self, *backlog)

    monkeypatch.setattr(socket.socket, "listen", noting)
    with serving(path, Markers) as server:
        assert ("127.0.0.1", server.port) in addresses
    assert {host for host, _ in addresses} == {"127.0.0.1"}


def test_only_the_whole_token_is_answered(server, path):
    token = server.query.removeprefix("token=")
    with serving(path, Markers) as other:
        wrong = ["", "token=", server.query[:-1], f"{server.query}x", "token=%FF%C3", other.query]
    assert len(token) >= 32
    for query in wrong:
        for method, page in ("GET", "/"), ("POST", "/command"), ("GET", "/walk.anim"):
            headers = {"Content-Type": "application/json"}
            response = server.request(method, f"{page}?{query}", '{"mark": "x"}', headers)
            assert response.status == 403
            assert token not in response.body
    assert server.request("GET", f"/?{server.query}").status == 200
    assert server.post({})[1]["markers"] == []


def test_another_host_or_origin_is_refused_even_with_the_token(server):
    port = server.port
    refused = [{"Host": host} for host in (f"example.test:{port}", "127.0.0.1", "127.0.0.1:1")]
    origins = "null", "http://example.test", "http://127.0.0.1:1", f"https://127.0.0.1:{port}"
    for headers in refused + [{"Origin": origin} for origin in origins]:
        assert server.post({"mark": "x"}, headers)[0] == 403
        assert server.request("GET", f"/?{server.query}", headers=headers).status == 403
    for host in f"127.0.0.1:{port}", f"localhost:{port}":
        status, answer = server.post({}, {"Host": host, "Origin": f"http://{host}"})
        assert (status, answer["markers"]) == (200, [])


def test_no_file_is_served(server):
    for page in "/walk.anim", "/../walk.anim", "/command/walk.anim":
        assert server.request("GET", f"{page}?{server.query}").status == 404


def test_the_policy_allows_only_the_pages_own_script_and_keeps_the_link_private(server):
    page, refusal = server.request("GET", f"/?{server.query}"), server.request("GET", "/")
    policy = dict(p.split(" ", 1) for p in page.headers["Content-Security-Policy"].split("; "))
    digest = base64.b64encode(hashlib.sha256(b"go()").digest()).decode()
    nothing = "default-src", "style-src", "base-uri", "form-action", "frame-ancestors"
    allowed = {"script-src": f"'sha256-{digest}'", "img-src": "data:", "connect-src": "'self'"}
    assert policy == dict.fromkeys(nothing, "'none'") | allowed
    for response in page, refusal:
        assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
        assert response.headers["Referrer-Policy"] == "no-referrer"
        assert response.headers["Cache-Control"] == "no-store"
        assert "Access-Control-Allow-Origin" not in response.headers


def test_a_bad_command_is_refused_and_the_next_is_answered(server):
    for body in b"", b"[]", b"{", b"\xff", b'{"mark": NaN}', b"[" * 100_000:
        assert server.post(body)[0] == 400
    assert server.post({"mark": "x"}, {"Content-Type": "text/plain"})[0] == 415
    status, answer = server.post({"mark": 3})
    assert (status, "name" in answer["error"]) == (400, True)
    assert server.post({})[1]["markers"] == []


def test_a_large_request_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = f"POST /command?{server.query} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        connection.sendall(f"{head}Content-Length: {MAX_COMMAND_BYTES + 1}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 400")
    assert server.post(b"{}".ljust(MAX_COMMAND_BYTES))[0] == 200


def test_no_log_has_the_token(server, caplog):
    caplog.set_level(logging.DEBUG)
    assert server.post({"fail": True})[0] == 500
    assert server.request("DELETE", f"/?{server.query}").status == 405
    assert server.post({}, {"Origin": "null"})[0] == 403
    assert server.post({})[0] == 200
    assert "ZeroDivisionError" in caplog.text
    assert server.query.removeprefix("token=") not in caplog.text


def test_a_tab_cannot_edit_what_it_has_not_seen(server):
    seen = server.post({})[1]["revision"]
    assert server.post({"mark": "first", "revision": seen})[0] == 200
    status, answer = server.post({"mark": "second", "revision": seen})
    assert (status, answer["stale"]) == (409, True)
    answer = server.post({"mark": "third", "revision": answer["revision"]})[1]
    assert answer["markers"] == ["first", "third"]


def test_tabs_that_edit_and_save_at_once_lose_nothing(server, path):
    names = [f"m{index:02}" for index in range(24)]
    with ThreadPoolExecutor(4) as tabs:
        answers = list(tabs.map(lambda name: server.post({"mark": name, "save": False}), names))
    assert len({answer["revision"] for _, answer in answers}) == len(names)
    assert sorted(markers(path)) == names


def test_an_edit_is_auto_saved_with_no_tab_open(server, path, monkeypatch):
    monkeypatch.setattr("animkit.studio.document.AUTO_SAVE_DELAY", 0)
    server.post({"mark": "step"})
    wait_until(lambda: server.post({})[1]["unsaved"] == [])
    assert markers(path) == ["step"]


def test_another_programs_change_is_overwritten_only_when_asked(server, path):
    theirs = write_clip(path, height=5).read_bytes()
    status, answer = server.post({"mark": "step", "save": False})
    assert (status, answer["conflict"]) == (409, True)
    assert server.post({})[1]["changed_on_disk"] == ["walk.anim"]
    assert path.read_bytes() == theirs
    assert server.post({"save": True})[1]["changed_on_disk"] == []
    assert markers(path) == ["step"]


def test_a_name_from_the_page_is_never_a_path(tmp_path):
    (folder := tmp_path / "a" / "b").mkdir(parents=True)
    names = ["../../out", "..\\out", str(tmp_path / "out.anim"), "..", "x\ny", "走る", "z" * 200]
    with serving(write_clip(folder / "walk.anim"), Markers) as server:
        for name in names:
            assert server.post({"new": name, "save": False})[0] == 200
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == 1 + len(names)
    assert all(path.parent == folder and path.name.startswith("walk.") for path in files)
    with serving(folder / "walk.anim", Markers) as server:
        assert set(server.post({})[1]["saves_to"]) == {"walk", *names}
