"""The one port. Each connection goes to the HTTP or the websocket server, and harms no other."""

import logging
import os
import socket
import sys
from contextlib import suppress

import trio
from attrs import define

from .admission import Admission, Slot, refusal_response
from .http import ENOUGH_TO_TELL, WEBSOCKET_REQUESTS, HttpServer
from .websocket import WebSocketServer

logger = logging.getLogger(__name__)
# Without this option the system holds megabytes for a client that does not read, outside our
# limits. Trio sets it only if Python's `socket` module names it, and conda's builds do not.
_TCP_NOTSENT_LOWAT, _UNSENT_IN_THE_SYSTEM = 25, 2**14
_MOST_ACCEPTED_AT_ONCE = 64
_GONE = (OSError, trio.BrokenResourceError, trio.ClosedResourceError)


class BatchingListener(trio.abc.Listener[trio.SocketStream]):
    """Accepts the connections that are waiting together, so that their moves share a commit.

    Trio's listener lets all other tasks run after each connection, and curl makes one per call.
    """

    def __init__(self, listener: trio.SocketListener) -> None:
        self._listener = listener
        self._socket = socket.socket(fileno=os.dup(listener.socket.fileno()))
        self._socket.setblocking(False)
        self._left_in_batch = 0

    async def accept(self) -> trio.SocketStream:
        if self._left_in_batch:
            self._left_in_batch -= 1
            with suppress(OSError):  # trio's listener waits, and knows which errors matter
                return trio.SocketStream(trio.socket.from_stdlib_socket(self._socket.accept()[0]))
        self._left_in_batch = _MOST_ACCEPTED_AT_ONCE - 1
        return await self._listener.accept()

    async def aclose(self) -> None:
        self._socket.close()
        await self._listener.aclose()


@define(eq=False)
class Port:
    _websockets: WebSocketServer
    _http: HttpServer
    _admission: Admission

    async def serve(self, stream: trio.SocketStream) -> None:
        """The caller closes the stream."""
        try:
            if sys.platform == "linux":
                with suppress(OSError):  # as trio does, for a system that has no such option
                    stream.setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, _UNSENT_IN_THE_SYSTEM)
            with Slot(self._admission, stream.socket.getpeername()[0]) as slot:
                received = b""
                with slot.scope:
                    while len(received) < ENOUGH_TO_TELL:
                        if not (more := await stream.receive_some(4096)):
                            return
                        received += more
                    if not received.startswith(WEBSOCKET_REQUESTS):
                        received = await self._http.serve(stream, received, slot)
                    if received:
                        await self._websockets.serve(stream, received, slot)
            if slot.is_over_limit and received == b"":
                with trio.move_on_after(0.1):
                    await stream.send_all(
                        refusal_response(self._admission.limiter.too_many_sockets())
                    )
        except _GONE:
            pass
        except Exception as error:  # the websocket library raises on some malformed input
            logger.info("closed a connection", extra={"cause": type(error).__name__})
            logger.debug("the cause in full", exc_info=True)
