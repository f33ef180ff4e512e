"""One ordered link between the core and an edge, over a broker that may drop messages.

Each end takes a new random epoch when it connects, and listens on the channel of that name.
Batches are counted, and an empty one is a heartbeat. So a loss always shows, as a gap or as
silence, and nothing is ever sent twice: the link breaks, and clients resume from their status.
"""

import logging
import secrets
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
# It logs a traceback for a connection that fails, whose cause `keep_trying` logs in a line.
logging.getLogger("coredis").setLevel(logging.CRITICAL)
_encode = msgspec.msgpack.Encoder().encode


class Broken(Exception):
    """The link has lost something, or its other end."""


# coredis lets anyio's errors out if it unsubscribes on a connection that has closed meanwhile.
_FAILURES = (Broken, RedisError, OSError, anyio.ClosedResourceError, anyio.BrokenResourceError)


class Batch(msgspec.Struct, Generic[M], array_like=True):
    epoch: str
    messages: list[M]
    # These three are a link's, and the last two the core's.
    counter: int = 0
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
        """How many were listening."""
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
    where = attrs.asdict(address, recurse=False)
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
        self, broker: Broker, peer: str, status: Callable[[], tuple[bool, int]] = lambda: (True, 0)
    ) -> None:
        self.peer = peer
        self._broker = broker
        self._status = status
        self._outbox: list[M] = []
        self._has_output = trio.Event()
        self._sent = self._received = 0
        self._heard_at = trio.current_time()

    def send(self, message: M) -> None:
        if not self._outbox:
            self._has_output.set()
        self._outbox.append(message)

    def check(self, batch: Batch[Any]) -> None:
        if batch.counter != self._received:
            raise Broken("a batch was lost")
        self._received += 1
        self._heard_at = trio.current_time()

    async def flush(self) -> int:
        """Send one batch, and return its size."""
        messages, self._outbox, self._has_output = self._outbox, [], trio.Event()
        is_serving, commits = self._status()
        batch = Batch(self._broker.epoch, messages, self._sent, is_serving, commits)
        self._sent += 1
        if not await self._broker.publish(self.peer, batch):
            raise Broken("nobody is at the other end")
        return len(messages)

    async def run(self) -> NoReturn:
        while True:
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await self._has_output.wait()
            if trio.current_time() > self._heard_at + SILENCE_SECONDS:
                raise Broken("the other end has gone silent")
            if (size := await self.flush()) >= _BUSY_BATCH:
                await trio.sleep(min(size * _GAP_SECONDS_PER_MESSAGE, _LONGEST_GAP_SECONDS))
