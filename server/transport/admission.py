"""Who is calling, as far as a connection can tell, and whether to let them in."""

from collections.abc import Generator
from contextlib import contextmanager
from ipaddress import ip_address

from starlette.requests import Request

from ...actors.limits import Limiter
from ...protocol import wire
from ...protocol.errors import Refusal


def bearer_key(authorization: str | None) -> str | None:
    scheme, _, key = (authorization or "").strip().partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None


def refusal_response(refusal: Refusal) -> bytes:
    """For a connection that is turned away before any door has it."""
    body = wire.write_error(None, refusal)
    head = "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: close"
    return f"{head}\r\ncontent-length: {len(body)}\r\n\r\n".encode() + body


class Admission:
    def __init__(self, limiter: Limiter) -> None:
        self.limiter = limiter

    def client_address(self, peer: str, forwarded_for: list[str]) -> str:
        """Each proxy that the operator named is believed about the hop before it, and no other."""
        address = peer
        for hop in reversed(",".join(forwarded_for).split(",")):
            if not self.limiter.is_proxy(address):
                break
            try:
                address = str(ip_address(hop.strip()))
            except ValueError:
                break
        return address

    def address_of(self, request: Request) -> str:
        assert request.client is not None
        return self.client_address(request.client.host, request.headers.getlist("x-forwarded-for"))

    @contextmanager
    def counted(self, address: str) -> Generator[None]:
        """Count a connection, or raise `Refusal`. A proxy's count for its clients instead."""
        if self.limiter.is_proxy(address):
            yield
            return
        self.limiter.open_socket(address)
        try:
            yield
        finally:
            self.limiter.close_socket(address)

    def too_big(self) -> Refusal:
        most = self.limiter.limits.message_bytes
        return Refusal("invalid_request", f"A message may have {most} bytes. Send a shorter one.")
