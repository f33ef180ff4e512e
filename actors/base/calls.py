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
    """A connection, or one request over a transport that has none.

    A transport subclasses it to give `send`. The core updates the fields.
    """

    # These flags are rarely true. The transport sets the first three before `connect`.
    is_over_limit = False  # its network was at the limit of connections when it came
    has_key = False  # it has sent a key, or says that its first call will
    is_scraper = False  # it stands for a request for /metrics
    has_asked_about = False

    def __init__(self, address: str, *, gets_events: bool) -> None:
        self.address = address
        self.gets_events = gets_events
        self.is_connected = True
        self.key_hash: bytes | None = None
        self.watches: set[str] | None = None
        self.edge: Broadcaster | None = None  # if it came through one
        # A caller's calls take effect in the order sent. While one of them is in a mailbox, the
        # caller is busy, and its later calls wait in the backlog.
        self.is_busy = False
        self.backlog: deque[Call] | None = None

    @abstractmethod
    def send(self, message: bytes) -> None:
        """Take one JSON-RPC message, without blocking or raising."""

    def send_broadcast(self, message: bytes) -> None:
        """As `send`, in the same order, but it may wait while players are served."""
        self.send(message)

    def hang_up(self) -> None:  # noqa: B027 (only a caller that can lose the core needs it)
        """Close the connection, so that a client that may have missed something reconnects."""


class Broadcaster(Protocol):
    """Passes each event of a game on to its watchers. No method may block or raise."""

    def admit(self, caller: Caller, game_id: str) -> None:
        """Send this caller the game's events from now on."""

    def dismiss(self, caller: Caller, game_id: str) -> None:
        """Stop sending this caller the game's events."""

    def close(self, game_id: str) -> None:
        """Dismiss all of the game's watchers."""

    def show(self, game_id: str, message: bytes, skip: Collection[Caller]) -> None:
        """Send an event to each of the game's watchers, but for those in `skip`."""


@define(eq=False)
class Call:
    """One request from a client. Its reply is sent once the journal has committed.

    It is a journal `Consequence`, so it answers `unavailable` if the commit fails.
    """

    caller: Caller
    id: wire.RequestId
    method: Method
    params: Any = field(repr=False)
    key_hash: bytes | None = field(repr=False)  # of a key that came with this call
    reply: bytes = field(default=b"", repr=False)
    # A call with `wait` carries its own state, as the arena may be rebuilt while the call is held.
    wait_until: float | None = None
    receipt: Sealed | None = field(default=None, repr=False)  # if the call was an answer

    def committed(self) -> None:
        if self.id is not UNSET:
            self.caller.send(self.reply)

    def discarded(self) -> None:
        self.reply = wire.write_error(self.id, unavailable())
        self.committed()
