"""The pages of spectators and the operator. Each is an empty frame that its script fills."""

from collections.abc import Awaitable, Callable

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from ...protocol.errors import Reason, Refusal
from ...protocol.games.names import REMOVED_NAME
from ...protocol.views import FAMILY, TITLE
from ..gateway import Gateway
from .layout import SECURITY_HEADERS, render_live_page, static_files
from .metrics import exposition
from .operations import operations

_Endpoint = Callable[[Request], Awaitable[Response]]
# A path, its title and its script. Names go in the query, where a slash or ".." means nothing.
_PAGES = (
    ("/arena", "Live", "arena"),
    ("/arena/games", "Games", "games"),
    ("/arena/match/{game_id}", "Match", "game"),
    ("/arena/otr/{game_id}", "Off the Record", "game"),
    ("/arena/otr", "Off the Record", "conduct"),
    ("/arena/tournaments", "Tournaments", "tournaments"),
    ("/arena/tournament/{tournament_id}", "Tournament", "tournament"),
    ("/arena/agent", "Agent", "career"),
    ("/arena/model", "Model", "career"),
)
_VOCABULARY = {"titles": TITLE, "families": FAMILY, "removed_name": REMOVED_NAME}
_STATUS: dict[Reason, int] = {
    "invalid_params": 400,
    "unauthorized": 401,
    "not_found": 404,
    "not_ended": 409,
    "rate_limited": 429,
}
# A removal changes records, so no copy may outlive it.
_UNCACHED = SECURITY_HEADERS | {"cache-control": "no-store"}


def routes(gateway: Gateway) -> list[BaseRoute]:
    def page(title: str, script: str, **facts: object) -> _Endpoint:
        async def show(request: Request) -> Response:
            here = {"address": gateway.address_for(request), **request.path_params}
            return render_live_page(title, script, _VOCABULARY | here | facts)

        return show

    async def record(request: Request) -> Response:
        signed = await gateway.call(request, "anthill_record", request.path_params)
        headers = _UNCACHED | {"content-disposition": "attachment"}
        return Response(signed["jws"], headers=headers, media_type="application/jose")

    async def metrics(request: Request) -> Response:
        stats = await gateway.call(request, "anthill_ops_stats", {})
        return Response(exposition(stats), headers=_UNCACHED, media_type=CONTENT_TYPE_LATEST)

    return [
        Route("/", RedirectResponse("/arena"), methods=["GET"]),
        *(Route(path, page(title, script)) for path, title, script in _PAGES),
        Route("/ops", page("Console", "console", operations=msgspec.to_builtins(operations()))),
        Route("/records/{game_id}.jws", _explaining_refusals(record)),
        Route("/metrics", _explaining_refusals(metrics)),
        static_files(),
    ]


def _explaining_refusals(endpoint: _Endpoint) -> _Endpoint:
    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except Refusal as refusal:
            status = _STATUS.get(refusal.reason, 503)
            challenge = {"www-authenticate": "Bearer"} if status == 401 else {}
            return PlainTextResponse(f"{refusal.message}\n", status, _UNCACHED | challenge)

    return answer
