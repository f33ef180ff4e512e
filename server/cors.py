"""Which other sites' scripts may call the arena from a browser."""

from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from ..protocol.settings import Settings
from .backend import Backend

_LOOPBACK_ORIGINS = ("http://127.0.0.1:*", "http://localhost:*", "http://[::1]:*")


def mcp_origins(settings: Settings) -> list[str]:
    """A final `:*` stands for any port."""
    own = urlsplit(settings.public_url or "")
    return [*_LOOPBACK_ORIGINS, *([f"{own.scheme}://{own.netloc}"] if own.netloc else [])]


class _ForMcp(CORSMiddleware):
    def __init__(self, app: ASGIApp, backend: Backend) -> None:
        super().__init__(app, allow_methods=["POST"], allow_headers=["*"])
        self._backend = backend  # an edge's settings come with its link

    def is_allowed_origin(self, origin: str) -> bool:
        allowed = mcp_origins(self._backend.settings)
        return origin in allowed or f"{origin.rpartition(':')[0]}:*" in allowed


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

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        await by_path.get(scope.get("path", ""), app)(scope, receive, send)

    return serve
