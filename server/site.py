"""Everything that is served over HTTP."""

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from . import guides, mcp, pages, rpc
from .gateway import Gateway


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
            *pages.routes(gateway),
        ]
    )
