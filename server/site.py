"""Everything that is served over HTTP."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from . import guides, mcp, pages, rpc
from .gateway import Gateway


@asynccontextmanager
async def open_site(gateway: Gateway) -> AsyncGenerator[Starlette]:
    async def health(_: Request) -> Response:
        if gateway.core.is_serving:
            return PlainTextResponse("ok\n")
        return PlainTextResponse("not serving\n", 503)

    async def keys(_: Request) -> Response:
        return JSONResponse(gateway.core.jwks, headers={"access-control-allow-origin": "*"})

    async with mcp.open_routes(gateway) as mcp_routes:
        yield Starlette(
            routes=[
                Route("/healthz", health),
                Route("/.well-known/jwks.json", keys),
                *rpc.routes(gateway),
                *mcp_routes,
                *guides.routes(gateway),
                *pages.routes(gateway),
            ]
        )
