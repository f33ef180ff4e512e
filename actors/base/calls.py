"""What a transport hands the core: a caller for each connection, whose messages become calls."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection
from typing import Any, Protocol

from attrs import define, field
from msgspec import UNSET

from ...protocol import wire
from ...protocol.errors import Refusal
from ...protocol.methods import Method
from ...protocol.results import Sealed


def unavailable() -> Refusal:
    message = "The arena cannot take calls just now, and no deadline is running. Send it again."
    return Refusal("unavailable", message)


def cut_off() -> Refusal:
    message = (
        "This server has lost its link to the arena. Send it again, through another if you can."
    )
    return Refusal("unavailable", message)


def refuse_unread(caller: "Caller", text: bytes, refusal: Refusal) -> None:
    """Refuse a message that the core has not seen, under its id if it has a readable one."""
    try:
        request_id = wire.read_request(text).id
    except Refusal:
        request_id = None
    if request_id is not UNSET:
        caller.send(wire.write_error(request_id, refusal))


class Caller(ABC):
    """A connection, or one request over a transport that has none. The core keeps its fields."""

    # These are rarely true, and all but the last are set before `connect`.
    is_surplus = False  # its network had all the connections that it may have
    has_key = False  # it has sent one, or says that its first call will
    is_scraper = False  # it stands for a request for /metrics
    has_asked_about = False

    def __init__(self, address: str, *, gets_events: bool) -> None:
        self.address = address
        self.gets_events = gets_events
        self.is_connected = True
        self.key_hash: bytes | None = None
        self.watches: set[str] | None = None
        self.edge: Broadcaster | None = None  # if it came through one
        # Its calls take effect in the order sent, so they wait here while one is in a mailbox.
        self.is_busy = False
        self.backlog: deque[Call] | None = None

    @abstractmethod
    def send(self, message: bytes) -> None:
        """Take one JSON-RPC message, without blocking or raising."""

    def send_broadcast(self, message: bytes) -> None:
        """As `send`, in the same order, but it may wait while players are served."""
        self.send(message)

    def hang_up(self) -> None:  # noqa: B027 (only a caller that can lose the core needs it)
        """It may have missed something, so make it come back and ask again."""


class Broadcaster(Protocol):
    """Passes each event of a game on to its watchers. No method may block or raise."""

    def admit(self, caller: Caller, game_id: str) -> None:
        """Send this caller the game's events from now on."""

    def dismiss(self, caller: Caller, game_id: str) -> None:
        """Send it no more of them."""

    def close(self, game_id: str) -> None:
        """Dismiss all of the game's watchers."""

    def show(self, game_id: str, message: bytes, skip: Collection[Caller]) -> None:
        """Send an event to each of the game's watchers, but for those in `skip`."""


@define(eq=False)
class Call:
    """As a consequence in the journal, it delivers its reply."""

    caller: Caller
    id: wire.RequestId
    method: Method
    params: Any = field(repr=False)
    key_hash: bytes | None = field(repr=False)  # of a key that came with this call
    reply: bytes = field(default=b"", repr=False)
    # A call that is held keeps these itself, since it may outlast the arena that handled it.
    wait_until: float | None = None
    receipt: Sealed | None = field(default=None, repr=False)  # if the call was an answer

    def committed(self) -> None:
        if self.id is not UNSET:
            self.caller.send(self.reply)

    def discarded(self) -> None:
        self.reply = wire.write_error(self.id, unavailable())
        self.committed()
