"""A connection that outlives its sockets: it reconnects, and sends again what had no reply."""

import logging
import random
import secrets
from collections.abc import AsyncGenerator, Collection, Generator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from itertools import count
from typing import Any, TypeVar
from urllib.parse import urlsplit

import attrs
import cattrs
import msgspec
import trio
from trio_websocket import ConnectionClosed, WebSocketConnection

from .. import wire
from ..errors import Refusal
from ..methods import METHODS, method_of, ops, play, watch
from ..methods.play import LONGEST_WAIT_SECONDS
from ..methods.table import Params
from ..nurseries import plain_nursery
from ..results import About
from .news import LOST, News
from .websocket import OPENING_ERRORS, explain, open_websocket

logger = logging.getLogger(__name__)
R = TypeVar("R")
DEFAULT_URL = "http://127.0.0.1:8765"
_PASSING_TROUBLES = {
    "unavailable": "the arena cannot take calls just now",
    "paused": "the arena is paused",
    "arena_full": "the arena is full",
    "rate_limited": "the arena takes no more connections or waiting calls from here",
}
_LOGGING_IN = "anthill_login", "anthill_profile_create"
_LONGEST_RETRY_SECONDS = 60
_REPLY_SECONDS = 20


class Unreachable(Exception):
    """No arena answers at that address."""


def socket_url(url: str) -> str:
    """The websocket's address, from the arena's in any usual form."""
    parts = urlsplit(url if "://" in url else f"http://{url}")
    scheme = "wss" if parts.scheme in ("https", "wss") else "ws"
    path = parts.path.rstrip("/").removesuffix("/ws").removesuffix("/arena")
    return f"{scheme}://{parts.netloc}{path}/ws"


def web_url(url: str) -> str:
    """Where the arena's pages are, from its address in any usual form."""
    return "http" + socket_url(url).removeprefix("ws").removesuffix("/ws")


def _pauses() -> Iterator[float]:
    """Seconds between retries: growing, and random so that clients do not all return at once."""
    return (min(0.05 * 2 ** min(attempt, 10), 2) * random.uniform(0.5, 1) for attempt in count())


@attrs.define
class _Pending:
    method: str
    key: str | None = attrs.field(repr=False)
    done: trio.Event = attrs.Factory(trio.Event)
    reply: dict[str, Any] | None = None


class Client:
    """Any number of tasks may call at once. `key` goes with every call."""

    def __init__(self, url: str, key: str | None) -> None:
        self.url = web_url(url)
        self.key = key
        self._socket: WebSocketConnection | None = None
        self._socket_scope = trio.CancelScope()
        self._connected = trio.Event()
        self._pending: dict[int, _Pending] = {}
        self._ids = count(1)
        self._about: About | None = None
        self._listeners: list[News] = []
        self._login: str | None = None  # the key whose events this socket gets
        self.heard = 0  # counts the events received, and each time that some may have been lost
        # Log an outage once. An edge that has lost its core accepts sockets and then drops them,
        # which would log it at every retry.
        self._has_logged_outage = False

    async def about(self) -> About:
        """The arena's description, as it was when first asked for."""
        self._about = self._about or await self.call(watch.About())
        return self._about

    @contextmanager
    def listen(self) -> Generator[News]:
        """Gathers the events of the games of `key`. They come only after `log_in`."""
        self._listeners.append(news := News())
        try:
            yield news
        finally:
            self._listeners.remove(news)

    async def log_in(self, *, again: bool = False) -> None:
        """Logs the socket in, unless it is already.

        With `again` the call is always made, so every earlier event has arrived when it returns.
        """
        if self.key and (again or self._login != self.key):
            await self.call(play.Login(self.key))

    def _tell(self, name: str, params: dict[str, Any]) -> None:
        self.heard += 1
        for news in self._listeners:
            news.add(name, params)

    def _note_login(self, key: str | None) -> None:
        if self._login not in (None, key):
            self._tell(LOST, {})
        self._login = key

    async def call(self, params: Params[R], *, key: str | None = None) -> R:
        """Call a method, through any outage. Raises `Refusal` if trying again cannot help.

        `key` stands in for the client's own, so that many profiles can share a connection.
        """
        method = method_of(params)
        given = {"key": key or self.key, **msgspec.to_builtins(params)}
        result = method.brief_result if given.get("brief") else method.result
        reply = await self.call_raw(method.name, given)
        try:
            return wire.load(reply, result)
        except cattrs.BaseValidationError as error:
            fault = f"its reply to {method.name} does not fit ({cattrs.transform_error(error)[0]})"
            raise Refusal("internal_error", self._other_release(fault)) from None

    def _other_release(self, fault: str) -> str:
        return f"{self.url} runs another release: {fault}. Install the release that it runs."

    async def call_raw(
        self, method: str, params: dict[str, Any], *, waits_out: Collection[str] = _PASSING_TROUBLES
    ) -> Any:
        """As `call`, with plain JSON values. It retries the reasons in `waits_out`."""
        params = {"key": self.key, **params}
        if method in METHODS and issubclass(METHODS[method].params, ops.Action):
            params["request_id"] = params.get("request_id") or secrets.token_hex(16)
        pauses, logged = _pauses(), None
        while True:
            reply = await self._exchange(method, params)
            if reply and "result" in reply:
                self._has_logged_outage = False
                return reply["result"]
            pause = next(pauses)
            if reply:
                refusal = wire.read_error(reply["error"])
                if refusal.reason == "unknown_method" and method in METHODS:
                    raise Refusal("unknown_method", self._other_release(f"it has no {method}"))
                # `retry_at` would depend on this machine's clock being right.
                pause += refusal.details.get("retry_after", 0)
                if refusal.reason not in waits_out or pause > _LONGEST_RETRY_SECONDS:
                    raise refusal
                if refusal.reason != logged and "retry_after" not in refusal.details:
                    logged = refusal.reason
                    logger.warning("%s; waiting", _PASSING_TROUBLES.get(logged, logged))
            await trio.sleep(pause)

    async def _exchange(self, method: str, params: dict[str, Any]) -> dict[str, Any] | None:
        """The reply, or `None` if the socket failed first."""
        while (socket := self._socket) is None:
            await self._connected.wait()
        request_id, socket_scope = next(self._ids), self._socket_scope
        pending = self._pending[request_id] = _Pending(method, params.get("key"))
        patience = _REPLY_SECONDS + (LONGEST_WAIT_SECONDS if params.get("wait") else 0)
        try:
            with trio.fail_after(patience), suppress(ConnectionClosed):
                await socket.send_message(wire.write_request(request_id, method, params).decode())
                await pending.done.wait()
        except trio.TooSlowError:
            socket_scope.cancel()
        except UnicodeEncodeError as error:
            raise Refusal("invalid_params", f"{error.object[:80]!a} is not UTF-8 text.") from None
        finally:
            del self._pending[request_id]
        return pending.reply

    async def stay_connected(self, task_status: trio.TaskStatus[None]) -> None:
        """Connects, and reconnects for ever.

        Only the first attempt raises `Unreachable`, so a wrong address is not taken for an outage.
        """
        has_started, pauses = False, _pauses()
        while True:
            try:
                # A seated player's key lets it in when its network has all the connections allowed.
                async with open_websocket(f"{socket_url(self.url)}?login") as socket:
                    if not has_started:
                        has_started = True
                        task_status.started()
                    pauses = _pauses()
                    await self._read(socket)
            except OPENING_ERRORS as error:
                if not has_started:
                    raise Unreachable(f"No arena answers at {self.url}: {explain(error)}") from None
            await trio.sleep(next(pauses))

    async def _read(self, socket: WebSocketConnection) -> None:
        self._socket, self._socket_scope = socket, trio.CancelScope()
        self._connected.set()
        try:
            with self._socket_scope, suppress(ConnectionClosed):
                while True:
                    message = msgspec.json.decode(await socket.get_message())
                    if pending := self._pending.get(message.get("id")):
                        pending.reply = message
                        pending.done.set()
                        if pending.method in _LOGGING_IN and "result" in message:
                            self._note_login(message["result"].get("key", pending.key))
                    elif "method" in message:
                        self._tell(message["method"], message["params"])
                    elif "error" in message and message["id"] is None:
                        # The arena could not read the request's id, so any call may be meant.
                        self._answer_all(message)
        finally:
            self._socket, self._connected = None, trio.Event()
            self._answer_all(None)
            self._note_login(None)
        if not self._has_logged_outage:
            self._has_logged_outage = True
            logger.warning("lost the connection to %s; reconnecting", self.url)

    def _answer_all(self, reply: dict[str, Any] | None) -> None:
        for pending in self._pending.values():
            pending.reply = pending.reply or reply
            pending.done.set()


@asynccontextmanager
async def connect(url: str = DEFAULT_URL, key: str | None = None) -> AsyncGenerator[Client]:
    """Raises `Unreachable` if no arena answers at first. Later outages are waited out."""
    try:
        client = Client(url, key)
    except ValueError as error:
        raise Unreachable(f"{url} is not an address: {error}") from None
    async with plain_nursery() as nursery:
        await nursery.start(client.stay_connected)
        yield client
