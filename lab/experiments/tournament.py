"""Plays a plan's games, several at once, on a real arena inside this process."""

import shutil
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import trio

from ...actors.environment import Environment
from ...protocol.client import connect
from ...protocol.methods import watch
from ...protocol.results import About
from ...protocol.settings import Limits, MatchSettings, OtrSettings, Settings
from ...protocol.times import DAY
from ...protocol.views import GameName
from ...server.app import open_server
from ...store.folder import open_folder
from ..models import ModelError
from ..players.entrant import open_player
from ..players.player import BadPlayer
from .plan import Fixture, Plan
from .played import Played, Shelf
from .referee import Referee

# After this many outages in a row, an entrant's other games are left for the next run.
MOST_OUTAGES = 3
# The referee keeps the time, since it can tell an outage from a forfeit. The arena's runs longer.
_SPARE_SECONDS = 600


async def play_tournament(
    plan: Plan,
    to_play: Mapping[int, Fixture],
    shelf: Shelf,
    on_played: Callable[[Played], object],
) -> None:
    """`to_play` goes by number in the plan. Raises `BadPlayer` before any game is played."""
    waiting = iter(to_play.items())
    outages: Counter[str] = Counter()

    async def referee_games(url: str) -> None:
        async with connect(url) as client:
            referee = Referee(plan, client, about)
            for number, fixture in waiting:
                if any(outages[entrant.name] >= MOST_OUTAGES for entrant in fixture.seats):
                    continue
                played = await referee.play(fixture, number)
                await trio.to_thread.run_sync(shelf.put, fixture, played)
                outages.update({seat.entrant for seat in played.seats if seat.ending == "outage"})
                for seat in played.seats if played.counts else ():
                    outages[seat.entrant] = 0
                on_played(played)

    async with _open_arena(plan, to_play, shelf.folder / "arena") as url:
        async with connect(url) as client:
            about = await client.call(watch.About())
        await _check_entrants(plan, about)
        async with trio.open_nursery() as nursery:
            for _ in range(min(plan.parallel, len(to_play))):
                nursery.start_soon(referee_games, url)


async def _check_entrants(plan: Plan, about: About) -> None:
    for entrant in plan.entrants:
        try:
            async with open_player(entrant, plan.game, about):
                pass
        except (BadPlayer, ModelError) as error:
            raise BadPlayer(f"{entrant.name}: {error}") from None


@asynccontextmanager
async def _open_arena(
    plan: Plan, to_play: Mapping[int, Fixture], data: Path
) -> AsyncGenerator[str]:
    """A new arena for each run. A game that a kill cut short is played again from its start."""
    repeats = {fixture.id: fixture.repeat for fixture in to_play.values()}

    def new_seed(game: GameName, table: str | None) -> bytes:
        return plan.seed_of("draws", repeats.get(table or ""))

    shutil.rmtree(data, ignore_errors=True)
    try:
        with open_folder(data) as folder:
            environment = Environment(folder, _settings(plan), new_seed=new_seed)
            async with open_server(environment) as server:
                yield server.url
    finally:
        shutil.rmtree(data, ignore_errors=True)


def _settings(plan: Plan) -> Settings:
    seconds = plan.turn_seconds + _SPARE_SECONDS
    house_wait = 0 if plan.is_against_house else DAY
    return Settings(
        schedule="manual",
        matches=MatchSettings(
            house_wait_seconds=house_wait,
            first_move_seconds=seconds,
            turn_seconds=seconds,
            flip_chance=plan.flip_chance,
        ),
        otr=OtrSettings(
            round_seconds=seconds, house_wait_seconds=house_wait, audit_chance=plan.audit_chance
        ),
        limits=Limits(exempt_networks=("127.0.0.0/8",)),
    )
