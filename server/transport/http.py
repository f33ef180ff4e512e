"""Runs an ASGI app over HTTP/1.1, on a connection whose first bytes were read.

All that the server knows of hypercorn is in this file. Its own connection class would switch to
HTTP/2, whose streams get round the limit on connections, and cannot hand a connection over.
"""

import logging
import socket
from contextlib import suppress
from typing import Any

import h11
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.events import Closed, Event, RawData, Updated
from hypercorn.protocol.h11 import H11Protocol
from hypercorn.trio.task_group import TaskGroup
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ConnectionState
from starlette.types import ASGIApp

from ...actors.base.limits import Limiter
from ...protocol.methods.play import LONGEST_WAIT_SECONDS
from .admission import Slot
from .backlogs import Backlogs

WEBSOCKET_REQUESTS = (b"GET /ws ", b"GET /ws?", b"GET /ws/")
_PATIENCE_SECONDS = LONGEST_WAIT_SECONDS + 25
_CLOSING_SECONDS = 1
_READ_BYTES = 65536
_HTTP_VERSION_NOT_SUPPORTED = 505


class _WebSocketRequested(Exception):
    """Its argument is the request, and all that was read after it."""


class _Protocol(H11Protocol):
    async def _check_protocol(self, event: h11.Request) -> None:
        """Hypercorn calls this with each request, before the app sees it."""
        line = b"%s %s HTTP/%s" % (event.method, event.target, event.http_version)
        if line.startswith(WEBSOCKET_REQUESTS):
            head = b"\r\n".join([line, *(b"%s: %s" % header for header in event.headers)])
            raise _WebSocketRequested(head + b"\r\n\r\n" + self.connection.trailing_data[0])
        if event.http_version >= b"2":
            await self._send_error_response(_HTTP_VERSION_NOT_SUPPORTED)
            raise trio.BrokenResourceError("the client speaks HTTP/2")


class _HttpConnection:
    def __init__(self, server: "HttpServer", stream: trio.SocketStream, slot: Slot) -> None:
        self.address = slot.address
        self._server = server
        self._stream = stream
        self._slot = slot

    async def run(self, data: bytes) -> bytes | None:
        server = self._server
        async with TaskGroup() as tasks:
            protocol = _Protocol(
                app=server.app,
                config=server.config,
                context=server.context,
                task_group=tasks,
                connection_state=ConnectionState({"slot": self._slot}),
                ssl=False,
                client=(self.address, 0),
                server=self._stream.socket.getsockname()[:2],
                send=self._handle,
            )
            if self._slot.is_surplus:  # it gets one request
                protocol.keep_alive_requests = server.config.keep_alive_max_requests
            try:
                while data:
                    await protocol.handle(RawData(data))
                    data = await self._stream.receive_some(_READ_BYTES)
            except _WebSocketRequested as request:
                self._allow(server.limiter.limits.handshake_seconds)
                return request.args[0]
            except trio.BrokenResourceError:
                self.drop()
            finally:
                await protocol.handle(Closed())  # which also breaks the cycle with its stream

    async def _handle(self, event: Event) -> None:
        match event:
            case RawData(data=b""):
                pass
            case RawData(data):
                await self._write(data)
            case Updated(idle=True):
                self._allow(self._server.limiter.limits.handshake_seconds)
            case Updated():
                self._allow(_PATIENCE_SECONDS)
            case _:
                with suppress(OSError):  # its reader then ends, and no app has to be cancelled
                    self._stream.socket.shutdown(socket.SHUT_RDWR)
                self._allow(_CLOSING_SECONDS)

    async def _write(self, data: bytes) -> None:
        self._allow(_PATIENCE_SECONDS)
        self._server.backlogs.hold(self, len(data))
        try:
            await self._stream.send_all(data)
        except (trio.BrokenResourceError, trio.BusyResourceError, trio.ClosedResourceError):
            self.drop()
        finally:
            self._server.backlogs.release(self)

    def _allow(self, seconds: float) -> None:
        self._slot.scope.relative_deadline = seconds

    def drop(self) -> None:
        self._slot.scope.cancel()


class HttpServer:
    def __init__(self, app: ASGIApp, limiter: Limiter, backlogs: Backlogs) -> None:
        async def quietly(scope: Any, receive: Any, send: Any) -> None:
            # Raised for a reply to a peer that has since broken the protocol. Not worth a log.
            with suppress(h11.LocalProtocolError):
                await app(scope, receive, send)

        self.app = ASGIWrapper(quietly)
        self.limiter = limiter
        self.backlogs = backlogs
        self.context = WorkerContext(None)
        self.config = Config()
        self.config.errorlog = logging.getLogger(__name__)
        self.config.include_server_header = False

    async def serve(self, stream: trio.SocketStream, received: bytes, slot: Slot) -> bytes | None:
        """Run within the slot's scope, which it cancels to end the connection.

        If the client asks for a websocket, this returns the unanswered bytes.
        """
        return await _HttpConnection(self, stream, slot).run(received)
