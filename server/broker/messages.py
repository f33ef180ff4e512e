"""What crosses the broker. An edge numbers its callers, and `caller` is that number."""

from typing import Any

from msgspec import Struct


class _Message(Struct, array_like=True, tag=True, gc=False):
    pass


# In the lobby, where every core listens.


class Hello(_Message):
    """From an edge that looks for a core. Each core answers with `Offer` or `Farewell`."""

    name: str
    release: str
    served: tuple[str, int] | None  # the latest run and commit that its callers have seen


class Presence(_Message):
    """From a core, each second."""

    name: str


# From an edge to the core.


class Join(_Message):
    name: str


class Connect(_Message):
    caller: int
    address: str
    key: str | None
    gets_events: bool
    has_key: bool
    is_over_limit: bool
    is_scraper: bool


class Receive(_Message):
    caller: int
    text: bytes


class Disconnect(_Message):
    caller: int


ToCore = Hello | Presence | Join | Connect | Receive | Disconnect


# From the core to an edge.


class Offer(_Message):
    """The core will serve this edge: its database holds every commit that the edge has served."""


class Welcome(_Message):
    run: str
    settings: bytes
    jwks: dict[str, Any]


class Farewell(_Message):
    """The core does not know this link, or will not have it."""

    cause: str


class Send(_Message):
    caller: int
    # None repeats the last message, so that one sent to many sockets crosses the broker once.
    message: bytes | None


class Piece(_Message):
    """Part of a message too large to send whole. With no caller, it is for the next `Show`."""

    caller: int | None
    data: bytes
    is_last: bool


class HangUp(_Message):
    caller: int


class Admit(_Message):
    caller: int
    game_id: str


class Dismiss(_Message):
    caller: int
    game_id: str


class Show(_Message):
    game_id: str
    message: bytes  # empty if it came in pieces
    skip: list[int]


class Close(_Message):
    game_id: str


ToEdge = Offer | Welcome | Farewell | Send | Piece | HangUp | Admit | Dismiss | Show | Close
