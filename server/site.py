"""Everything that is served over HTTP."""

from collections.abc import Awaitable

import trio
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ..protocol.errors import Reason, Refusal
from . import cors, guides, mcp, metrics, pages, rpc
from .gateway import Gateway
from .pages.errors import error_response, unknown_path

_STATUS: dict[Reason, int] = {
    "invalid_params": 400,
    "unauthorized": 401,
    "not_found": 404,
    "not_ended": 409,
    "rate_limited": 429,
}


def make_site(gateway: Gateway, nursery: trio.Nursery) -> ASGIApp:
    """The MCP SDK's tasks run in `nursery`, until it is cancelled."""

    async def health(_: Request) -> Response:
        if gateway.backend.is_serving:
            return PlainTextResponse("ok\n")
        return PlainTextResponse("not serving\n", 503)

    async def keys(_: Request) -> Response:
        if not gateway.backend.jwks["keys"]:  # an edge that has yet to reach its core
            return PlainTextResponse("not serving\n", 503)
        return JSONResponse(gateway.backend.jwks, headers={"access-control-allow-origin": "*"})

    calls: dict[str, ASGIApp] = {
        "/rpc": rpc.Endpoint(gateway),
        "/mcp": mcp.Endpoint(gateway, nursery),
    }
    starlette = Starlette(
        routes=[
            Route("/healthz", health),
            Route("/.well-known/jwks.json", keys),
            *(Route(path, app, methods=["POST"]) for path, app in calls.items()),
            *guides.routes(gateway),
            *metrics.routes(gateway),
            *pages.routes(gateway),
        ],
        exception_handlers={Refusal: _explain, 404: unknown_path},
    )

    def route(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        """Calls skip Starlette, whose layers would add much to the cost of a move."""
        app = calls.get(scope["path"], starlette) if scope["method"] == "POST" else starlette
        return app(scope, receive, send)

    return cors.allowing_scripts(route, gateway.backend)


async def _explain(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    status = _STATUS.get(refusal.reason, 503)
    response = error_response(request, status, refusal.message)
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response
