"""A real server on a thread, and a client of it."""

import asyncio
import contextlib
import http.client
import json
import queue
import threading
from urllib.parse import urlsplit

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
