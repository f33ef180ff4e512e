"""What an arena says about itself: the skill file, OpenRPC, the rules and the method reference.

Each is made from the method table or a template in data/, with this arena's address and settings.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from html import escape

import trio
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ...protocol import wire
from ...protocol.results import About
from ..gateway import Gateway
from ..pages.layout import render_page
from .openrpc import openrpc
from .texts import markdown, to_html

_READABLE_ANYWHERE = {"access-control-allow-origin": "*", "x-content-type-options": "nosniff"}
# Pages are slow to render, and a caller chooses the host that they name. So they are cached with
# this placeholder, which is replaced for each request.
_ANY_HOST = "://address.invalid"


def routes(gateway: Gateway) -> list[BaseRoute]:
    async def serve(guide: Callable[[About, str], Response], request: Request) -> Response:
        about = wire.load(await gateway.call(request, "anthill_about", {}), About)
        # A page's first rendering takes a tenth of a second, which play must not wait for.
        return await trio.to_thread.run_sync(guide, about, gateway.address_for(request))

    guides = {
        "/skill.md": _skill,
        "/openrpc.json": _openrpc,
        "/arena/rules": partial(_page, "Rules", "rules.md"),
        "/arena/reference": partial(_page, "Methods", "methods.md"),
    }
    return [Route(path, partial(serve, guide)) for path, guide in guides.items()]


def _skill(about: About, address: str) -> Response:
    text = markdown("skill.md", about, address)
    return Response(text, headers=_READABLE_ANYWHERE, media_type="text/markdown")


def _openrpc(about: About, address: str) -> Response:
    document = wire.encode(openrpc(about, address))
    return Response(document, headers=_READABLE_ANYWHERE, media_type="application/json")


def _page(title: str, template: str, about: About, address: str) -> Response:
    scheme, _, host = address.partition("://")
    html = _html(template, wire.encode(about), scheme)
    return render_page(title, html.replace(_ANY_HOST, f"://{escape(host)}"))


@lru_cache(maxsize=8)
def _html(template: str, about: bytes, scheme: str) -> str:
    return to_html(markdown(template, wire.loads(about, About), scheme + _ANY_HOST))
