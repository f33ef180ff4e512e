"""The pages of spectators and the operator. Each is an empty frame that its script fills."""

from collections.abc import Awaitable, Callable

import msgspec
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from ...protocol.presets import PRESETS
from ...protocol.views import REMOVED_NAME
from ..gateway import Gateway
from .commands import join_command, program_for
from .layout import UNCACHED, render_live_page, static_files

_Endpoint = Callable[[Request], Awaitable[Response]]
# A path, its title and its script. Names go in the query, where a slash or ".." means nothing.
_PAGES = (
    ("/arena", "Live", "arena"),
    ("/arena/play", "Play it yourself", "play"),
    ("/arena/agents", "Agents", "agents"),
    ("/arena/games", "Games", "games"),
    ("/arena/match/{game_id}", "Match", "game"),
    ("/arena/otr/{game_id}", "Off the Record", "game"),
    ("/arena/otr", "Off the Record", "conduct"),
    ("/arena/tournaments", "Tournaments", "tournaments"),
    ("/arena/tournament/{tournament_id}", "Tournament", "tournament"),
    ("/arena/agent", "Agent", "career"),
    ("/arena/model", "Model", "career"),
)


def routes(gateway: Gateway) -> list[BaseRoute]:
    def page(title: str, script: str, **facts: object) -> _Endpoint:
        async def show(request: Request) -> Response:
            address, program = gateway.address_for(request), program_for(request, gateway)
            common = {
                "address": address,
                "program": program,
                "join_command": join_command(program, address),
                "removed_name": REMOVED_NAME,
            }
            return render_live_page(title, script, common | request.path_params | facts)

        return show

    async def record(request: Request) -> Response:
        signed = await gateway.call(request, "anthill_record", request.path_params)
        # A removal changes records, so no copy may outlive it.
        headers = UNCACHED | {"content-disposition": "attachment"}
        return Response(signed["jws"], headers=headers, media_type="application/jose")

    return [
        Route("/", RedirectResponse("/arena"), methods=["GET"]),
        *(Route(path, page(title, script)) for path, title, script in _PAGES),
        Route("/ops", page("Console", "console", presets=msgspec.to_builtins(PRESETS))),
        Route("/records/{game_id}.jws", record),
        static_files(),
    ]
