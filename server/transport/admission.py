"""Who is calling, as far as a connection can tell, and whether to let them in."""

import logging
import re
from ipaddress import ip_address
from typing import Self

import trio

from ...actors.base.calls import Caller
from ...protocol import wire
from ...protocol.contests.pairing import network_of
from ...protocol.errors import Refusal
from ..backend import Backend

logger = logging.getLogger(__name__)
OVER_LIMIT_PER_NETWORK = 256
_OVER_LIMIT_HANDSHAKE_SECONDS = 2
_MOST_PROXIES_NAMED = 20  # any stranger can send the header, and must not fill the log
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def bearer_key(authorization: str | None) -> str | None:
    scheme, _, key = (authorization or "").strip().partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def refusal_response(refusal: Refusal) -> bytes:
    """For a connection that is turned away before the HTTP server has it."""
    body = wire.write_error(None, refusal)
    head = "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: close"
    return f"{head}\r\ncontent-length: {len(body)}\r\n\r\n".encode() + body


def _read_hop(hop: str) -> str:
    """Some proxies add the client's port. Raises `ValueError`."""
    with_port = _WITH_PORT.fullmatch(hop := hop.strip())
    return str(ip_address((with_port[1] or with_port[2]) if with_port else hop))


class Admission:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.limiter = backend.limiter
        self.over_limit: dict[str, list[Slot]] = {}  # by network, oldest first
        self._proxies_named: set[str] = set()

    def client_address(self, peer: str, forwarded_for: list[str]) -> str:
        """Each proxy that the operator named is believed about the hop before it, and no other."""
        if forwarded_for and not self.limiter.is_proxy(peer):
            self._name_once(peer)
        address = peer
        for hop in reversed(",".join(forwarded_for).split(",")):
            if not self.limiter.is_proxy(address):
                break
            try:
                address = _read_hop(hop)
            except ValueError:
                break
        return address

    def _name_once(self, proxy: str) -> None:
        named = self._proxies_named
        # An edge that has yet to reach its core does not know which proxies are trusted.
        if proxy not in named and len(named) < _MOST_PROXIES_NAMED and self._backend.is_serving:
            named.add(proxy)
            event = "ignored X-Forwarded-For from an address that is not in trusted_proxies"
            logger.warning(event, extra={"address": proxy})

    def too_big(self) -> Refusal:
        most = self.limiter.limits.message_bytes
        return Refusal("invalid_request", f"A message may have {most} bytes. Send a shorter one.")


class Slot:
    """Counts a connection against its network's limit, for the length of a `with` block.

    A connection over the limit is still read, since it may be the operator's or a seated player's.
    A network may have only so many of those, and each further one cancels the `scope` of an old
    one.
    """

    __slots__ = ("_admission", "_caller", "_is_counted", "address", "is_over_limit", "scope")

    def __init__(self, admission: Admission, address: str) -> None:
        self._admission = admission
        self._caller: Caller | None = None
        self._is_counted = self.is_over_limit = False
        self.address = address
        self.scope = trio.move_on_after(admission.limiter.limits.handshake_seconds)

    def __enter__(self) -> Self:
        self._count()
        if self.is_over_limit:
            seconds = min(self.scope.relative_deadline, _OVER_LIMIT_HANDSHAKE_SECONDS)
            self.scope.relative_deadline = seconds
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_counted:
            self._admission.limiter.close_socket(self.address)
        elif self.is_over_limit and self in (others := self._others_over_limit()):
            others.remove(self)
            if not others:
                del self._admission.over_limit[network_of(self.address)]

    def move_to(self, address: str) -> None:
        """Counts a proxy's connection against the client address that the proxy has named."""
        self.address = address
        self._count()

    def give_to(self, caller: Caller) -> None:
        if self.is_over_limit:
            self._caller, caller.is_over_limit = caller, True

    def _count(self) -> None:
        limiter = self._admission.limiter
        if limiter.is_proxy(self.address):  # its clients are counted instead
            return
        self._is_counted = limiter.open_socket(self.address)
        self.is_over_limit = not self._is_counted
        if self.is_over_limit:
            others = self._admission.over_limit.setdefault(network_of(self.address), [])
            if len(others) >= OVER_LIMIT_PER_NETWORK:
                evicted = min(others, key=Slot._is_operator_or_player)
                others.remove(evicted)
                evicted.scope.cancel()
            others.append(self)

    def _others_over_limit(self) -> list["Slot"]:
        return self._admission.over_limit.get(network_of(self.address), [])

    def _is_operator_or_player(self) -> bool:
        return self._caller is not None and not self._caller.is_over_limit
