"""Turns an ASGI app's messages into the bytes of an HTTP/1.1 response."""

import time
from email.utils import formatdate
from functools import lru_cache
from http.client import responses

from starlette.types import Message

from .requests import Request
from .visits import Headers

_STATUSES_WITHOUT_BODY = (204, 304)


@lru_cache(maxsize=16)
def _first_lines(status: int, second: int) -> bytes:
    date = formatdate(second, usegmt=True)
    return f"HTTP/1.1 {status} {responses.get(status, '')}\r\ndate: {date}".encode()


def write_head(status: int, headers: Headers) -> bytes:
    """Raises `ValueError` for a header with a line break, which could forge another header."""
    lines = b"\r\n".join([_first_lines(status, int(time.time())), *map(b": ".join, headers)])
    if not lines.count(b"\r") == lines.count(b"\n") == len(headers) + 1 or b"\0" in lines:
        raise ValueError("a header of the response has a line break or a NUL")
    return lines + b"\r\n\r\n"


def bare_error(status: int) -> bytes:
    return write_head(status, [(b"content-length", b"0"), (b"connection", b"close")])


class ResponseWriter:
    """Frames one response. Its head is held back, to go in one write with the body."""

    __slots__ = ("_has_body", "_is_chunked", "_request", "_start", "has_begun", "has_ended")

    def __init__(self, request: Request) -> None:
        self.has_begun = self.has_ended = False
        self._request = request
        self._start: Message = {}
        self._has_body = self._is_chunked = False

    def bytes_for(self, message: Message, is_last: bool) -> bytes:
        """`is_last` says that the connection will close after this response."""
        if message["type"] == "http.response.start":
            self._start = message
            return b""
        head = b"" if self.has_begun else self._head(is_last)
        self.has_begun, self.has_ended = True, not message.get("more_body")
        body: bytes = message.get("body", b"") if self._has_body else b""
        if self._is_chunked and self._has_body:
            body = b"%x\r\n%s\r\n" % (len(body), body) if body else b""
            body += b"0\r\n\r\n" if self.has_ended else b""
        return head + body

    def _head(self, is_last: bool) -> bytes:
        status, headers = self._start["status"], list(self._start.get("headers", ()))
        if status not in _STATUSES_WITHOUT_BODY:
            self._has_body = self._request.method != b"HEAD"
            # An HTTP/1.0 client knows no chunks, and reads until the connection closes.
            if b"content-length" not in dict(headers) and self._request.version == b"1.1":
                self._is_chunked = True
                headers.append((b"transfer-encoding", b"chunked"))
        if is_last:
            headers.append((b"connection", b"close"))
        return write_head(status, headers)
