"""Serves the editor's page and takes its commands, from the holder of the link alone.

One thread does everything, so commands and auto-saves never overlap, and Ctrl-C falls between them.
"""

import asyncio
import json
import re
import secrets
from collections.abc import Mapping
from http import HTTPStatus
from types import TracebackType
from typing import Any, NoReturn, Protocol

from tornado import httpserver, netutil, web

from animkit._base.errors import AnimKitError, ArgumentError
from animkit._base.log import logger
from animkit.inspector.assembly import policy_hash
from animkit.studio.document import Document
from animkit.studio.storage import ChangedOnDiskError

ADDRESS = "127.0.0.1"
MAX_COMMAND_BYTES = 1 << 20

_MAX_HEADER_BYTES = 1 << 16  # with room for the cookies that other local servers have set
_TICK = 0.25  # seconds
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


class Handler(Protocol):
    def page(self) -> str:
        """HTML that holds its own scripts and styles."""

    def handle(self, command: dict[str, Any]) -> Mapping[str, Any]:
        """The answer, as JSON's types. An AnimKitError refuses the command."""


class Server:
    """Listens from the start, on any free port by default, and answers during ``run``."""

    def __init__(self, document: Document, handler: Handler, port: int = 0) -> None:
        try:
            self._sockets = netutil.bind_sockets(port, ADDRESS)
        except OSError as error:
            raise ArgumentError(
                f"port {port} cannot be used: {error.strerror}; leave out --port to get a free one"
            ) from None
        self.document, self.handler = document, handler
        self.port: int = self._sockets[0].getsockname()[1]
        self.token = secrets.token_urlsafe(32)
        self.link = f"http://{ADDRESS}:{self.port}/?token={self.token}"

    async def run(self) -> NoReturn:
        """Until it is cancelled."""
        application = web.Application(
            [("/", _Page), ("/command", _Command)],
            default_handler_class=_Missing,
            log_function=lambda _: None,  # the log would have the token
            server=self,
        )
        http = httpserver.HTTPServer(
            application, max_header_size=_MAX_HEADER_BYTES, max_body_size=MAX_COMMAND_BYTES
        )
        http.add_sockets(self._sockets)
        try:
            while True:
                await asyncio.sleep(_TICK)
                try:
                    self.document.tick()
                except Exception:  # to stop would lose the edits
                    logger.exception("auto-save failed")
        finally:
            http.stop()
            await http.close_all_connections()


class _Guarded(web.RequestHandler):
    @property
    def server(self) -> Server:
        server: Server = self.settings["server"]
        return server

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in (_HEADERS | {"Content-Security-Policy": _POLICY}).items():
            self.set_header(name, value)

    def prepare(self) -> None:
        headers, port = self.request.headers, self.server.port
        suffix = "" if port == 80 else f":{port}"
        # A site can point a name of its own at this address, but then Host has that name.
        if (host := headers.get("Host")) not in (ADDRESS + suffix, f"localhost{suffix}"):
            self.refuse(HTTPStatus.FORBIDDEN, f"this server answers only as {ADDRESS}{suffix}")
        if headers.get("Origin") not in (None, f"http://{host}"):
            self.refuse(HTTPStatus.FORBIDDEN, "this server answers only to its own page")
        token = b"".join(self.request.query_arguments.get("token", []))
        if not secrets.compare_digest(token, self.server.token.encode()):
            self.refuse(HTTPStatus.FORBIDDEN, "open the whole link that `animkit edit` printed")

    def answer(self, content: Mapping[str, Any]) -> None:
        self.write(json.dumps(content, allow_nan=False, separators=(",", ":")))
        self.set_header("Content-Type", "application/json")

    def refuse(self, status: HTTPStatus, why: str, **more: object) -> NoReturn:
        self.set_status(status)
        self.answer({"error": why, **more})
        raise web.Finish

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        is_ours = status_code == HTTPStatus.INTERNAL_SERVER_ERROR
        why = "a fault in animkit; see its terminal" if is_ours else HTTPStatus(status_code).phrase
        self.answer({"error": why})

    def log_exception(
        self,
        typ: type[BaseException] | None,
        value: BaseException | None,
        tb: TracebackType | None,
    ) -> None:
        """Without the request, which has the token."""
        if not isinstance(value, web.HTTPError):
            logger.error("the editor could not answer its page", exc_info=value)


class _Missing(_Guarded):
    def prepare(self) -> None:
        super().prepare()
        self.refuse(HTTPStatus.NOT_FOUND, "there is no such page")


class _Page(_Guarded):
    def get(self) -> None:
        page = self.server.handler.page()
        self.set_header(
            "Content-Security-Policy",
            f"{_POLICY}; script-src {_hashes(page, 'script')}; style-src {_hashes(page, 'style')}; "
            "img-src data:; connect-src 'self'",
        )
        self.write(page.encode(errors="replace"))


class _Command(_Guarded):
    def post(self) -> None:
        command, document = self._command(), self.server.document
        if command.pop("revision", document.revision) != document.revision:
            why = "the clips were changed in another tab; look again, then repeat the edit"
            self.refuse(HTTPStatus.CONFLICT, why, stale=True, revision=document.revision)
        try:
            answer = self.server.handler.handle(command)
        except ChangedOnDiskError as error:
            self.refuse(HTTPStatus.CONFLICT, str(error), conflict=True, revision=document.revision)
        except AnimKitError as error:
            self.refuse(HTTPStatus.BAD_REQUEST, str(error), revision=document.revision)
        self.answer({**answer, "revision": document.revision})

    def _command(self) -> dict[str, Any]:
        # No form can send this type, nor another site's script without the server's consent.
        if self.request.headers.get("Content-Type", "").partition(";")[0] != "application/json":
            self.refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a command must be application/json")
        try:
            command = json.loads(self.request.body, parse_constant=_no_constant)
        except (ValueError, RecursionError) as error:
            self.refuse(HTTPStatus.BAD_REQUEST, f"the command is not JSON: {error}")
        if not isinstance(command, dict):
            self.refuse(HTTPStatus.BAD_REQUEST, "a command must be a JSON object")
        return command


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"it has {name}")


def _hashes(page: str, tag: str) -> str:
    """Lets the browser use just those elements that the page came with."""
    sources = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", page, re.DOTALL)
    return " ".join(map(policy_hash, sources)) or "'none'"
