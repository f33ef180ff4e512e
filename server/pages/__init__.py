from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from ..gateway import Gateway
from .layout import DATA


def routes(gateway: Gateway) -> list[BaseRoute]:
    return [Mount("/static", StaticFiles(directory=DATA))]
