"""One ordered link between the core and an edge, over a broker that may drop messages.

Each end takes a new random epoch when it connects, and listens on the channel of that name.
Batches are counted, and an empty one is a heartbeat. So a loss always shows, as a gap or as
silence, and nothing is ever sent twice: the link breaks, and clients resume from their status.

A broker drops a subscriber that falls too far behind. So each batch also says how many its sender
has received, and an end stops sending while a window's worth of bytes is unacknowledged.
"""

import logging
import secrets
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, Generic, NoReturn, TypeVar

import anyio
import attrs
import coredis
import msgspec
import trio
from coredis.exceptions import RedisError
from coredis.retry import NoRetryPolicy

from ...protocol.nurseries import first_error
from .address import Address
from .outbox import Outbox

logger = logging.getLogger(__name__)
M = TypeVar("M")
LOBBY = "lobby"  # where edges say hello, and cores notice each other
TWO_CORES = "two cores use this broker; stop one, or give each its own database number"
HEARTBEAT_SECONDS = 0.25
SILENCE_SECONDS = 5
# A batch costs as much as several moves, so the busier a link is, the longer it gathers the next.
_BUSY_BATCH = 8
_GAP_SECONDS_PER_MESSAGE, _LONGEST_GAP_SECONDS = 0.0005, 0.015
_RETRY_SECONDS = 0.25
# A stock broker drops a subscriber that is 32 MB behind, or 8 MB for a minute. The core's one
# subscription takes the batches of every edge, so the window towards it is smaller.
WINDOW_TO_EDGE, WINDOW_TO_CORE = 4 * 2**20, 2**19
_SIDE_BYTES_PER_BATCH = 2**18
# coredis logs a traceback for each failed connection. `keep_trying` logs the cause in one line.
logging.getLogger("coredis").setLevel(logging.CRITICAL)
_encode = msgspec.msgpack.Encoder().encode


class Broken(Exception):
    """The link has lost something, or its other end."""


# coredis lets anyio's errors out if it unsubscribes on a connection that has closed meanwhile.
_FAILURES = (Broken, RedisError, OSError, anyio.ClosedResourceError, anyio.BrokenResourceError)


class Batch(msgspec.Struct, Generic[M], array_like=True):
    epoch: str
    messages: list[M]
    # The rest are used only on a link, and the last two only by the core.
    counter: int = 0
    received: int = 0  # how many batches its sender has had
    wants_answer: bool = False  # its sender's window is filling up
    is_serving: bool = True
    commits: int = 0


class Broker:
    """One connection's worth of publishing and listening. A failure ends `open_broker`."""

    def __init__(self, redis: Any, prefix: str) -> None:
        self.epoch = secrets.token_hex(8)
        self.inbox: Any = None
        self._redis = redis
        self._prefix = prefix

    async def publish(self, channel: str, batch: Batch[Any]) -> int:
        """How many were listening. A cluster counts only those on the node that we are on."""
        with trio.move_on_after(SILENCE_SECONDS):
            return await self._redis.publish(self._prefix + channel, _encode(batch))
        raise Broken("the broker does not answer")

    async def say(self, channel: str, message: object) -> int:
        """Publish one message, outside any link."""
        return await self.publish(channel, Batch(self.epoch, [message]))

    async def listen(self, kind: type[Batch[M]], handle: Callable[[Batch[M]], None]) -> NoReturn:
        decode = msgspec.msgpack.Decoder(kind).decode
        async for published in self.inbox:
            try:
                batch = decode(published["data"])
            except msgspec.DecodeError:
                logger.warning("ignored a broker message from another release or program")
            else:
                handle(batch)
        raise Broken("the broker ended the subscription")


@asynccontextmanager
async def open_broker(address: Address, *channels: str) -> AsyncGenerator[Broker]:
    # Channels are shared by a broker's databases, so the database's number is in their names.
    prefix = f"anthill:{address.db}:"
    # No database is selected, since a cluster would refuse that.
    where = attrs.asdict(address, recurse=False, filter=attrs.filters.exclude("db"))
    redis = coredis.Redis(**where, retry_policy=NoRetryPolicy(), connect_timeout=SILENCE_SECONDS)
    broker = Broker(redis, prefix)
    names = [prefix + channel for channel in (broker.epoch, *channels)]
    options: Any = {"ignore_subscribe_messages": True, "subscription_timeout": SILENCE_SECONDS}
    async with redis, redis.pubsub(channels=names, retry_policy=None, **options) as broker.inbox:
        yield broker


async def keep_trying(address: Address, attempt: Callable[[], Awaitable[None]]) -> NoReturn:
    """Make the attempt again whenever the broker or a link fails, and log each new cause."""
    last_cause, logged_at = None, 0.0
    while True:
        try:
            await attempt()
        except* _FAILURES as failures:
            await trio.lowlevel.checkpoint_if_cancelled()  # then it is a stop, and no failure
            error = first_error(failures)
            cause = str(error) or type(error).__name__
            if error.__cause__:
                cause += f" ({first_error(error.__cause__)})"
            if address.password:  # a broker may quote the command that it refuses
                cause = cause.replace(address.password, "…")
            if cause != last_cause or trio.current_time() > logged_at + 60:
                logger.warning("no link", extra={"cause": cause})
                last_cause, logged_at = cause, trio.current_time()
        await trio.sleep(_RETRY_SECONDS)


class Link(Generic[M]):
    """One end. It sends messages of type `M` to the channel `peer`.

    At the core, `status` says whether it is serving, and how many commits its run has made.
    """

    def __init__(
        self,
        broker: Broker,
        peer: str,
        window: int,
        status: Callable[[], tuple[bool, int]] = lambda: (True, 0),
    ) -> None:
        self.peer = peer
        self.outbox = Outbox[M]()
        self._broker = broker
        self._window = window
        self._status = status
        self._has_output = trio.Event()
        self._sent = self._received = 0
        self._unacknowledged: deque[int] = deque()  # the size of each batch
        self._in_flight = 0  # their sum
        self._is_peer_counted = False
        self._heard_at = trio.current_time()

    @property
    def is_backed_up(self) -> bool:
        return self.outbox.size > self._window

    def send(self, message: M, size: int = 0, side: int | None = None) -> None:
        """`size` is that of the message's text. With `side`, it goes in that side queue."""
        if not self.outbox.main and self._in_flight < self._window:
            self._has_output.set()
        self.outbox.add(message, size, side)

    def check(self, batch: Batch[Any]) -> None:
        if batch.counter != self._received:
            raise Broken("a batch was lost")
        self._received += 1
        self._heard_at = trio.current_time()
        while len(self._unacknowledged) > self._sent - batch.received:
            self._in_flight -= self._unacknowledged.popleft()
        if batch.wants_answer or self._can_send():
            self._has_output.set()

    def _room_for_sides(self) -> int:
        """The bytes that side queues may add to a batch. They never use over half of the window."""
        return _SIDE_BYTES_PER_BATCH if self._in_flight < self._window // 2 else 0

    def _can_send(self) -> bool:
        if self.outbox.main:
            return self._in_flight < self._window
        return bool(self.outbox.sides and self._room_for_sides())

    async def flush(self) -> int:
        """Send one batch, and return the number of messages in it."""
        messages, size = self.outbox.take(self._window - self._in_flight, self._room_for_sides())
        self._unacknowledged.append(size)
        self._in_flight += size
        self._has_output = trio.Event()
        if self._can_send():
            self._has_output.set()
        wants_answer = bool(messages) and self._in_flight > self._window // 4
        counts = self._sent, self._received
        batch = Batch(self._broker.epoch, messages, *counts, wants_answer, *self._status())
        self._sent += 1
        # A peer on another node of a cluster is never counted, so only silence shows its loss.
        if await self._broker.publish(self.peer, batch):
            self._is_peer_counted = True
        elif self._is_peer_counted:
            raise Broken("nobody is at the other end")
        return len(messages)

    async def run(self) -> NoReturn:
        while True:
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await self._has_output.wait()
            if trio.current_time() > self._heard_at + SILENCE_SECONDS:
                raise Broken("the other end has gone silent")
            if (count := await self.flush()) >= _BUSY_BATCH:
                await trio.sleep(min(count * _GAP_SECONDS_PER_MESSAGE, _LONGEST_GAP_SECONDS))
