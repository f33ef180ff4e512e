"""Everything that is served over HTTP."""

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..protocol.errors import Reason, Refusal
from . import cors, guides, mcp, metrics, pages, rpc
from .backend import Backend
from .gateway import Gateway
from .pages.errors import error_response, unknown_path

_STATUS: dict[Reason, int] = {
    "invalid_params": 400,
    "unauthorized": 401,
    "not_found": 404,
    "not_ended": 409,
    "rate_limited": 429,
}


def make_site(gateway: Gateway) -> Starlette:
    async def health(_: Request) -> Response:
        if gateway.backend.is_serving:
            return PlainTextResponse("ok\n")
        return PlainTextResponse("not serving\n", 503)

    async def keys(_: Request) -> Response:
        if not gateway.backend.jwks["keys"]:  # an edge that has yet to reach its core
            return PlainTextResponse("not serving\n", 503)
        return JSONResponse(gateway.backend.jwks, headers={"access-control-allow-origin": "*"})

    return Starlette(
        routes=[
            Route("/healthz", health),
            Route("/.well-known/jwks.json", keys),
            *rpc.routes(gateway),
            *mcp.routes(gateway),
            *guides.routes(gateway),
            *metrics.routes(gateway),
            *pages.routes(gateway),
        ],
        middleware=[
            Middleware(_hanging_up_while_down, gateway.backend),
            Middleware(cors.allowing_scripts, gateway.backend),
        ],
        exception_handlers={Refusal: _explain, 404: unknown_path},
    )


def _hanging_up_while_down(app: ASGIApp, backend: Backend) -> ASGIApp:
    """A kept connection would tie its client to an edge that is cut off."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start" and not backend.is_serving:
                MutableHeaders(scope=message)["connection"] = "close"
            await send(message)

        await app(scope, receive, send_marked)

    return serve


async def _explain(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    status = _STATUS.get(refusal.reason, 503)
    response = error_response(request, status, refusal.message)
    if status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response
