"""What the server knows of an HTTP request beyond its ASGI scope."""

import trio
from starlette.types import Scope

from .admission import Admission, Slot, bearer_key

Headers = list[tuple[bytes, bytes]]  # the names are in lower case


class Visit:
    """One HTTP request, whose body has been read."""

    __slots__ = ("address", "body", "headers", "is_past_limit", "path", "slot", "while_connected")

    def __init__(
        self, admission: Admission, slot: Slot, path: str, headers: Headers, body: bytes
    ) -> None:
        self.slot = slot
        self.path = path
        self.headers = dict(reversed(headers))  # of a repeated header, the first counts
        self.body = body  # a body over the size limit is cut short, but is still over the limit
        self.address = slot.address
        if b"x-forwarded-for" in self.headers:
            hops = [hop.decode("latin-1") for name, hop in headers if name == b"x-forwarded-for"]
            self.address = admission.client_address(slot.address, hops)
        self.is_past_limit = False  # its network is past its limit on requests or on connections
        # The server cancels this when the client hangs up. A call that may wait runs inside it,
        # so that an abandoned call stops counting as one of its player's waits.
        self.while_connected = trio.CancelScope()

    @property
    def key(self) -> str | None:
        authorization = self.headers.get(b"authorization")
        return bearer_key(authorization.decode("latin-1")) if authorization else None


def visit_of(scope: Scope) -> Visit:
    return scope["state"]["visit"]
