"""What the transports send calls to: the core, or an edge."""

from typing import Any, Protocol

from ..actors.base.calls import Caller
from ..actors.base.limits import Limiter
from ..protocol.settings import Settings


class Backend(Protocol):
    settings: Settings
    jwks: dict[str, Any]
    limiter: Limiter

    @property
    def is_serving(self) -> bool: ...

    def connect(self, caller: Caller, key: str | None = None) -> None: ...

    def disconnect(self, caller: Caller) -> None: ...

    def receive(self, caller: Caller, text: bytes) -> bool:
        """Take one JSON-RPC message. Returns false if the caller should be read more slowly."""
        ...
