"""An entrant as a command line or a plan describes it, and the player that it stands for."""

from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated

from attrs import frozen
from msgspec import Meta

from ...protocol.client import Client
from ...protocol.results import About
from ...protocol.views import GameName
from ..models import MAX_TOKENS, Endpoint, open_model
from .axelrod import axelrod_player
from .built_in import strategies_of
from .command import open_command
from .functions import function_player
from .model import ModelPlayer, system_prompt
from .player import Player
from .questions import Answers

DEFAULT_STRATEGY = ""  # stands for the first of the game's own
OpenPlayer = Callable[[], AbstractAsyncContextManager[Player]]
_KINDS = ("strategy", "model", "axelrod", "command")
_GOES_WITH = {
    "instructions": "model",
    "max_tokens": "model",
    "answers": "model",
    "folder": "command",
    "confined": "command",
}


@frozen(kw_only=True)
class Entrant:
    strategy: str | None = None
    model: Endpoint | None = None
    axelrod: str | None = None
    command: str | None = None
    instructions: str | None = None
    max_tokens: Annotated[int, Meta(ge=1)] | None = None
    answers: Answers | None = None
    folder: str | None = None
    confined: bool = False
    pledge: bool = False

    def __attrs_post_init__(self) -> None:
        if sum(getattr(self, kind) is not None for kind in _KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS)}")
        for option, kind in _GOES_WITH.items():
            if getattr(self, option) and getattr(self, kind) is None:
                raise ValueError(f"{option} goes with {kind}")


@asynccontextmanager
async def open_player(
    entrant: Entrant, game: GameName, about: About, client: Client
) -> AsyncGenerator[Player]:
    """A player for one game. Raises `BadPlayer` or `ModelError` if it cannot be set up."""
    if entrant.model is not None:
        answers = entrant.answers or "tool"
        system = system_prompt(game, about, entrant.instructions, answers)
        async with open_model(entrant.model) as model:
            yield ModelPlayer(model, system, entrant.max_tokens or MAX_TOKENS, answers)
    elif entrant.command is not None:
        folder = Path(entrant.folder) if entrant.folder else None
        async with open_command(entrant.command, folder, entrant.confined) as player:
            yield player
    elif entrant.axelrod is not None:
        yield axelrod_player(entrant.axelrod, game, client)
    else:
        known = strategies_of(about.game(game))
        yield function_player(entrant.strategy or next(iter(known)), game, known)


@asynccontextmanager
async def open_players(
    entrant: Entrant, game: GameName, about: About, client: Client
) -> AsyncGenerator[OpenPlayer]:
    """For games in a row. A function keeps its variables, and a model its connection."""
    if entrant.command is not None or entrant.axelrod is not None:
        yield partial(open_player, entrant, game, about, client)
    else:
        async with open_player(entrant, game, about, client) as player:
            yield partial(nullcontext, player)
