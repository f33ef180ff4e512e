from starlette.routing import BaseRoute

from ..gateway import Gateway


def routes(gateway: Gateway) -> list[BaseRoute]:
    return []
