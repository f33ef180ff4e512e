"""Opens one websocket. All that the client knows of trio-websocket's faults is in this file."""

from collections.abc import AsyncGenerator, Generator
from contextlib import asynccontextmanager, contextmanager
from typing import cast
from urllib.parse import SplitResult, urlsplit

import trio
from trio_websocket import (
    ConnectionRejected,
    HandshakeError,
    WebSocketConnection,
    wrap_client_stream,
)

from ..nurseries import first_error, plain_nursery

_HANDSHAKE_SECONDS = 20
_LARGEST_MESSAGE = 64 * 2**20
_READ_BYTES = 2**16
OPENING_ERRORS = (HandshakeError, OSError, ValueError, trio.TooSlowError)


def explain(error: Exception) -> str:
    """Why a websocket did not open."""
    if isinstance(error, ConnectionRejected):
        return (
            f"a request for a websocket got HTTP {error.status_code}. "
            "Check the address, and that any proxy passes websockets on."
        )
    if isinstance(error, trio.TooSlowError):
        return f"there was no reply in {_HANDSHAKE_SECONDS} seconds"
    cause = first_error(error.__cause__ or error)  # trio groups the failures of a host's addresses
    if isinstance(cause, ConnectionRefusedError):
        return "nothing is listening on that port"
    return str(cause) or "it is not a websocket server"


class _Stream(trio.abc.Stream):
    """Raises `ConnectionError` if the stream ends during the handshake.

    trio-websocket would go on waiting for the server's reply.
    """

    def __init__(self, stream: trio.abc.Stream) -> None:
        self._stream = stream
        self.is_opening = True

    @contextmanager
    def _failing_loudly(self) -> Generator[None]:
        try:
            yield
        except trio.BrokenResourceError as error:
            if self.is_opening:  # the cause may be a certificate's fault
                raise ConnectionError(str(error)) from error.__cause__
            raise

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        with self._failing_loudly():
            await self._stream.send_all(data)

    async def receive_some(self, max_bytes: int | None = None) -> bytes | bytearray:
        with self._failing_loudly():
            data = await self._stream.receive_some(max_bytes)
        if not data and self.is_opening:
            raise ConnectionError("it closed the connection")
        return data

    async def wait_send_all_might_not_block(self) -> None:
        await self._stream.wait_send_all_might_not_block()

    async def aclose(self) -> None:
        await self._stream.aclose()


async def _dial(url: SplitResult) -> trio.abc.Stream:
    if not url.hostname:
        raise ValueError("the address has no host")
    if url.scheme == "ws":
        return await trio.open_tcp_stream(url.hostname, url.port or 80)
    return await trio.open_ssl_over_tcp_stream(url.hostname, url.port or 443, https_compatible=True)


@asynccontextmanager
async def open_websocket(url: str) -> AsyncGenerator[WebSocketConnection]:
    """Opens a websocket, or raises one of `OPENING_ERRORS`.

    trio-websocket's own `open_websocket` would lose a Ctrl-C that lands in its reader task.
    """
    parts = urlsplit(url)
    deadline = trio.current_time() + _HANDSHAKE_SECONDS
    with trio.fail_at(deadline):
        stream = _Stream(await _dial(parts))
    try:
        async with plain_nursery() as nursery:
            with trio.fail_at(deadline):
                socket = await wrap_client_stream(
                    nursery,
                    cast(trio.SocketStream, stream),
                    parts.netloc.rpartition("@")[2],
                    f"{parts.path}?{parts.query}",
                    max_message_size=_LARGEST_MESSAGE,
                    receive_buffer_size=_READ_BYTES,
                )
            stream.is_opening = False
            try:
                yield socket
            finally:
                with trio.move_on_after(1):
                    await socket.aclose()
    finally:
        await trio.aclose_forcefully(stream)
