"""Which other sites' scripts may call the arena from a browser."""

import re
from collections.abc import Awaitable
from functools import partial
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..protocol.settings import Settings
from .backend import Backend
from .transport.visits import visit_of

_LOOPBACK_ORIGIN = re.compile(r"https?://(localhost|127(\.[0-9]{1,3}){3}|\[::1\])(:[0-9]+)?")


def may_call_mcp(origin: str, settings: Settings) -> bool:
    """MCP requires a server to refuse other sites' scripts."""
    own, origin = urlsplit((settings.public_url or "").lower()), origin.lower()
    is_own = bool(own.netloc) and origin == f"{own.scheme}://{own.netloc}"
    return is_own or _LOOPBACK_ORIGIN.fullmatch(origin) is not None


class _ForMcp(CORSMiddleware):
    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        super().__init__(app, allow_methods=["POST"], allow_headers=["*"])
        self._backend = backend  # an edge gets its settings later, from the core

    def is_allowed_origin(self, origin: str) -> bool:
        return may_call_mcp(origin, self._backend.settings)


def allowing_scripts(app: ASGIApp, backend: Backend) -> ASGIApp:
    """Any site may call /rpc, as it may open a websocket: no cookie ever stands for a key."""
    by_path: dict[str, ASGIApp] = {
        "/rpc": CORSMiddleware(
            app,
            allow_origins=["*"],
            allow_methods=["POST"],
            allow_headers=["*"],
            expose_headers=["retry-after"],
        ),
        "/mcp": _ForMcp(app, backend),
    }

    def serve(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if (middleware := by_path.get(scope["path"])) is None:
            return app(scope, receive, send)
        if b"origin" in visit_of(scope).headers:
            return middleware(scope, receive, send)
        return app(scope, receive, partial(_send_with_vary, send))

    return serve


def _send_with_vary(send: Send, message: Message) -> Awaitable[None]:
    """All that the middleware would do for a caller that is no browser, at far less cost."""
    if "status" in message:
        message["headers"] = [*message["headers"], (b"vary", b"Origin")]
    return send(message)
