"""Runs an ASGI app on a connection whose first bytes were read. All hypercorn is in this file."""

import logging
from contextlib import suppress
from typing import Any

import h11
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from starlette.types import ASGIApp

from ...protocol.methods.play import LONGEST_WAIT_SECONDS

_PATIENCE_SECONDS = LONGEST_WAIT_SECONDS + 25


class _Replayed:
    """As much of a socket stream as hypercorn uses."""

    def __init__(self, stream: trio.SocketStream, received: bytes) -> None:
        self._stream = stream
        self._received = received
        self.socket = stream.socket
        self.send_eof = stream.send_eof
        self.aclose = stream.aclose

    async def receive_some(self, max_bytes: int) -> bytes:
        received, self._received = self._received, b""
        return received or await self._stream.receive_some(max_bytes)

    async def send_all(self, data: bytes) -> None:
        # Hypercorn shields its writes, so a peer that never reads would hold the task for ever.
        with trio.move_on_after(_PATIENCE_SECONDS), suppress(trio.BusyResourceError):
            return await self._stream.send_all(data)
        raise trio.BrokenResourceError


class HttpServer:
    def __init__(self, app: ASGIApp) -> None:
        async def quietly(scope: Any, receive: Any, send: Any) -> None:
            # Raised for a reply to a peer that has since broken the protocol. Not worth a log.
            with suppress(h11.LocalProtocolError):
                await app(scope, receive, send)

        self._app = ASGIWrapper(quietly)
        self._context = WorkerContext(None)
        self._config = config = Config()
        config.errorlog = logging.getLogger(__name__)
        config.include_server_header = False
        config.read_timeout = _PATIENCE_SECONDS

    async def serve(self, stream: trio.SocketStream, received: bytes, head_seconds: float) -> None:
        self._config.keep_alive_timeout = head_seconds  # it also bounds the wait for a request
        replayed: Any = _Replayed(stream, received)
        await TCPServer(self._app, self._config, self._context, {}, replayed)
