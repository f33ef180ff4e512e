"""What crosses the broker. An edge numbers its callers, and `caller` is that number."""

from typing import Any

from msgspec import Struct


class _Message(Struct, array_like=True, tag=True, gc=False):
    pass


# From an edge to the core.


class Hello(_Message):
    name: str
    release: str


class Connect(_Message):
    caller: int
    address: str
    gets_events: bool
    key: str | None


class Receive(_Message):
    caller: int
    text: bytes


class Disconnect(_Message):
    caller: int


ToCore = Hello | Connect | Receive | Disconnect


# From the core to an edge.


class Welcome(_Message):
    settings: bytes
    jwks: dict[str, Any]


class Farewell(_Message):
    """The core does not know this link, or will not have it."""

    cause: str


class Send(_Message):
    caller: int
    message: bytes | None  # None repeats the last, which thus crosses once for many sockets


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
    message: bytes
    skip: list[int]


class Close(_Message):
    game_id: str


ToEdge = Welcome | Farewell | Send | HangUp | Admit | Dismiss | Show | Close
