"""The one port. Each connection goes to the websocket door or to HTTP, and can harm no other."""

import logging
import socket
from contextlib import suppress
from math import inf

import trio

from ...protocol.errors import Refusal
from .admission import Admission, refusal_response
from .http import HttpServer
from .websocket import Door

logger = logging.getLogger(__name__)
_WEBSOCKET_REQUESTS = (b"GET /ws ", b"GET /ws?", b"GET /ws/")
_ENOUGH_TO_TELL = len(_WEBSOCKET_REQUESTS[0])


class Port:
    def __init__(self, door: Door, http: HttpServer, admission: Admission) -> None:
        self._door = door
        self._http = http
        self._admission = admission
        self._http_streams: set[trio.SocketStream] = set()

    async def serve(self, stream: trio.SocketStream) -> None:
        try:
            peer = stream.socket.getpeername()[0]
            with self._admission.counted(peer):
                await self._route(stream, peer)
        except Refusal as refusal:
            with trio.move_on_after(0.1), suppress(trio.BrokenResourceError):
                await stream.send_all(refusal_response(refusal))
                await stream.receive_some()
        except (OSError, trio.BrokenResourceError, trio.ClosedResourceError):
            pass
        except Exception as error:  # both libraries raise on some malformed input
            logger.info("closed a connection", extra={"cause": type(error).__name__})
            logger.debug("the cause in full", exc_info=True)

    async def _route(self, stream: trio.SocketStream, peer: str) -> None:
        seconds = self._door.limiter.limits.handshake_seconds
        with trio.move_on_after(seconds) as handshake:
            received = b""
            while len(received) < _ENOUGH_TO_TELL:
                if not (more := await stream.receive_some(4096)):
                    return
                received += more
            if received.startswith(_WEBSOCKET_REQUESTS):
                return await self._door.serve(stream, received, peer, handshake)
            handshake.deadline = inf
            self._http_streams.add(stream)
            try:
                await self._http.serve(stream, received, seconds)
            finally:
                self._http_streams.remove(stream)

    def hang_up(self) -> None:
        """Frees the HTTP tasks that cancelling cannot reach."""
        for stream in self._http_streams:
            with suppress(OSError):
                stream.socket.shutdown(socket.SHUT_RDWR)
