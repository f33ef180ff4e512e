"""The demo: short tournaments, and team agents that play every game through the real door."""

import random
from collections.abc import Callable
from typing import NoReturn

import trio

from ..protocol.client import Agent, Answer, Client, PlayerView, Refusal, connect, open_agent
from ..protocol.client.answers import decide
from ..protocol.client.strategies import BUILT_IN
from ..protocol.games.names import TEAM_PREFIX
from ..protocol.methods import ops, watch
from ..protocol.settings import MatchSettings, OtrSettings, PrizeSettings, Settings
from ..protocol.views import TITLE, GameName

TABLE = "demo"
SETTINGS = Settings(
    schedule="blitz",
    blitz_seconds=120,
    # Team agents need matches left for whoever comes late.
    matches=MatchSettings(
        per_tournament=30, house_wait_seconds=8, first_move_seconds=60, turn_seconds=60
    ),
    otr=OtrSettings(round_seconds=60, house_wait_seconds=8, solo_per_day=9999, colony_per_day=9999),
    prizes=PrizeSettings(cooldown_days=0),
)
# Each agent's name, its tournament and its strategy there, and its strategy in Off the Record.
_TEAM: tuple[tuple[str, GameName, str, str], ...] = (
    ("Mirror", "trust", "tit-for-tat", "steady"),
    ("Mercy", "trust", "generous-tit-for-tat", "steady"),
    ("Pavlov", "trust", "pavlov", "opportunist"),
    ("Grudge", "trust", "grim", "opportunist"),
    ("Dice", "trust", "random", "random"),
    ("Tally", "rps", "frequency", "steady"),
    ("Fist", "rps", "random", "opportunist"),
    ("Shears", "rps", "frequency", "random"),
)
_OTR_ROTA: tuple[GameName, ...] = ("colony", "colony", "colony", "solo")
_THINKING_SECONDS = (0.3, 0.9)  # so that a person can follow a game
_RESTING_SECONDS = (0.5, 2)


async def run_demo(url: str, operator_key: str, say: Callable[[str], None]) -> None:
    async with connect(url, operator_key) as operator, trio.open_nursery() as nursery:
        for name, game, strategy, otr_strategy in _TEAM:
            key = await _team_key(operator, TEAM_PREFIX + name)
            nursery.start_soon(_keep_playing, url, key, strategy, (game,))
            nursery.start_soon(_keep_playing, url, key, otr_strategy, _OTR_ROTA)
        await _announce_champions(operator, say)


async def _team_key(operator: Client, name: str) -> str:
    """Keys are kept nowhere, so a team agent from an earlier run gets a new one."""
    try:
        return (await operator.call(ops.TeamAgent(name, reason="demo"))).key
    except Refusal:
        return (await operator.call(ops.NewKey(name, reason="demo"))).key


async def _keep_playing(url: str, key: str, strategy: str, games: tuple[GameName, ...]) -> NoReturn:
    async def think(view: PlayerView) -> Answer:
        await trio.sleep(random.uniform(*_THINKING_SECONDS))
        return await decide(BUILT_IN[strategy][0], view)

    async def play(agent: Agent, game: GameName) -> None:
        # Every agent here has one address, so a ranked colony would seat only one of them.
        table = TABLE if game == "colony" else None
        pledge = game == "trust" and strategy != "random"
        try:
            await agent.play(think, game, model=strategy, pledge=pledge, table=table)
        except Refusal:  # between tournaments, out of matches, or barred at the console
            await trio.sleep(1)

    async with open_agent(url, key=key) as agent:
        while True:
            for game in games:
                await play(agent, game)
                await trio.sleep(random.uniform(*_RESTING_SECONDS))


async def _announce_champions(client: Client, say: Callable[[str], None]) -> NoReturn:
    undecided: set[str] = set()
    while True:
        for tournament in (await client.call(watch.Tournaments(limit=10))).tournaments:
            name = tournament.tournament_id
            if tournament.state not in ("decided", "cancelled"):
                undecided.add(name)
            elif name in undecided:
                undecided.remove(name)
                if champions := " and ".join(tournament.champions):
                    say(f"{TITLE[tournament.game]} {name}: the prize goes to {champions}.")
        await trio.sleep(1)
