"""A real server on a thread, and a client of it."""

import asyncio
import contextlib
import http.client
import json
import queue
import threading
import time
from urllib.parse import urlsplit

import animkit as ak
from animkit.studio.document import Document
from animkit.studio.server import Server
from animkit.studio.session import Session


class Client:
    def __init__(self, link):
        self.link, parts = link, urlsplit(link)
        self.port, self.query = parts.port, parts.query

    def request(self, method, target, body=None, headers=()):
        """The response, with its text in ``body``."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, target, body, dict(headers))
            response = connection.getresponse()
            response.body = response.read().decode()
        return response

    def post(self, command, headers=()):
        """The status and the answer."""
        body = command if isinstance(command, bytes) else json.dumps(command)
        headers = {"Content-Type": "application/json"} | dict(headers)
        response = self.request("POST", f"/command?{self.query}", body, headers)
        return response.status, json.loads(response.body)


@contextlib.contextmanager
def serving(path, handler=Session):
    """A client. The document and its handler live on the server's thread, as in the command."""
    started = queue.Queue()

    async def serve():
        try:
            document = Document(path)
            session = handler(document)
            server = Server(document, session)
        except Exception as error:
            started.put(error)
            return
        started.put((server, asyncio.current_task()))
        with contextlib.closing(session), contextlib.suppress(asyncio.CancelledError):
            await server.run()

    thread = threading.Thread(target=asyncio.run, args=[serve()], daemon=True)
    thread.start()
    if isinstance(result := started.get(), Exception):
        raise result
    server, task = result
    try:
        yield Client(server.link)
    finally:
        task.get_loop().call_soon_threadsafe(task.cancel)
        thread.join()


class Markers:
    """A handler with one edit: a marker on the first clip. ``save`` says whether to overwrite."""

    def __init__(self, document):
        self.document = document

    def page(self):
        return "<script>go()</script>"

    def handle(self, command):
        document = self.document
        editor = document.editor(document.names[0])
        if "fail" in command:
            raise ZeroDivisionError
        if "auto_save" in command:
            document.auto_save = command["auto_save"]
        if "new" in command:
            document.add_clip(command["new"])
        if "mark" in command:
            editor.add_marker(command["mark"])
        if "save" in command:
            document.save(overwrite=command["save"])
        return document.status() | {"markers": [marker.name for marker in editor.markers]}

    def close(self):
        pass


def write_clip(path, height=1):
    keys = ak.Keys([0, 1], [[0, 0, 0], [0, height, 0]])
    ak.save(path, ak.Clip(path.stem, {"Hips": {"translation": keys}}))
    return path


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError
