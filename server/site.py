"""Everything that is served over HTTP."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from ..protocol.errors import Reason, Refusal
from . import guides, mcp, metrics, pages, rpc
from .gateway import Gateway
from .pages.layout import UNCACHED

_STATUS: dict[Reason, int] = {
    "invalid_params": 400,
    "unauthorized": 401,
    "not_found": 404,
    "not_ended": 409,
    "rate_limited": 429,
}


def make_site(gateway: Gateway) -> Starlette:
    async def health(_: Request) -> Response:
        if gateway.core.is_serving:
            return PlainTextResponse("ok\n")
        return PlainTextResponse("not serving\n", 503)

    async def keys(_: Request) -> Response:
        if not gateway.core.jwks["keys"]:  # an edge that has yet to reach its core
            return PlainTextResponse("not serving\n", 503)
        return JSONResponse(gateway.core.jwks, headers={"access-control-allow-origin": "*"})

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
        exception_handlers={Refusal: _explain},
    )


async def _explain(_: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    status = _STATUS.get(refusal.reason, 503)
    challenge = {"www-authenticate": "Bearer"} if status == 401 else {}
    return PlainTextResponse(f"{refusal.message}\n", status, UNCACHED | challenge)
