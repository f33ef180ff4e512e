from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager

from starlette.routing import BaseRoute

from ..gateway import Gateway


@asynccontextmanager
async def open_routes(gateway: Gateway) -> AsyncGenerator[list[BaseRoute]]:
    yield []
