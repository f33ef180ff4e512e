"""The demo: short tournaments, and agents that play every game at a pace that people can follow."""

import random
from collections.abc import Callable, Iterable, Mapping
from contextlib import AsyncExitStack, suppress
from itertools import chain, cycle
from pathlib import Path

import trio
from attrs import evolve, frozen

from ..protocol.client import Agent, Answer, PlayerView, Refusal, connect, open_agent
from ..protocol.client.answers import decide
from ..protocol.client.requests import join_call
from ..protocol.engine.rules import Rules
from ..protocol.engine.strategy import Strategy
from ..protocol.families import family_of
from ..protocol.methods import watch
from ..protocol.plugins.loading import SHIPPED
from ..protocol.settings import MatchSettings, OtrSettings, PrizeSettings, Settings
from ..protocol.terminal import printable
from ..protocol.views import GameName, OpenRound

KEYS_FOLDER = "demo-keys"
SETTINGS = Settings(
    schedule="blitz",
    blitz_seconds=120,
    games=SHIPPED,
    # The demo's agents need matches left for whoever comes late, and a table needs time to fill.
    matches=MatchSettings(
        per_tournament=30, house_wait_seconds=120, first_move_seconds=120, turn_seconds=120
    ),
    otr=OtrSettings(
        round_seconds=120, house_wait_seconds=120, solo_per_day=9999, colony_per_day=9999
    ),
    prizes=PrizeSettings(cooldown_days=0),
)
_THINKING_SECONDS = (1.5, 3)
_READING_SECONDS = (8, 11)  # for a person to read a dilemma
_RESTING_SECONDS = (2, 5)
_SEATING_SECONDS = 5  # for all to sit down, before the house takes the empty seats
_REMARKS: dict[GameName, tuple[str, ...]] = {
    "public-goods": ("Let us all give everything.", "I will match the rest of you."),
    "commons": ("A tenth each keeps the lake full.", "I will take no more than the rest of you."),
    "werewolf": ("I have nothing to hide.", "Who has been too quiet?"),
}
_REMARKS_IN_ANY_GAME = ("Trust me.", "")
# Each agent's strategy in each of its games. They are not team agents, which can win no prize.
_RANKED: dict[str, dict[GameName, str]] = {
    "Demo-Mirror": {"trust": "tit-for-tat"},
    "Demo-Mercy": {"trust": "generous-tit-for-tat", "solo": "steady"},
    "Demo-Pavlov": {"trust": "pavlov"},
    "Demo-Grudge": {"trust": "grim", "solo": "opportunist"},
    "Demo-Dice": {"trust": "random"},
    "Demo-Tally": {"rps": "frequency"},
    "Demo-Fist": {"rps": "random"},
    "Demo-Shears": {"rps": "frequency"},
    "Demo-Paper": {"rps": "always-paper"},
}
# Each group plays its games in turn at one table, so that few are live at once. A game's strategies
# are in the order of the group's names. Colonies are played at a table too, as a ranked one would
# seat only one agent from this address.
_TABLES: dict[tuple[str, ...], dict[GameName, tuple[str, ...]]] = {
    ("Demo-Mirror", "Demo-Mercy", "Demo-Pavlov", "Demo-Grudge", "Demo-Dice"): {
        "colony": ("steady", "steady", "opportunist", "opportunist", "random"),
        "commons": ("fair", "fair", "fair", "reciprocal", "fair"),
        "werewolf": ("fair", "fair", "selfish", "reciprocal", "random"),
    },
    ("Demo-Giver", "Demo-Echo", "Demo-Whim", "Demo-Miser"): {
        "public-goods": ("always-all", "conditional", "random", "always-nothing"),
        "auction": ("fair", "reciprocal", "selfish"),
        "punishment": ("fair", "reciprocal", "random", "selfish"),
        "donor": ("fair", "reciprocal", "random", "selfish"),
    },
    ("Demo-Hunter", "Demo-Rover"): {
        "ultimatum": ("fair", "random"),
        "stag-hunt": ("always-stag", "random"),
        "investment": ("reciprocal", "random"),
        "battle-of-the-sexes": ("take-turns", "copycat"),
    },
}
_TABLE = "demo"


@frozen
class _Entry:
    """One of the demo's agents, with one of its games and its strategy there."""

    name: str
    agent: Agent
    rules: Rules
    strategy: str

    async def play(self, table: str | None) -> None:
        """Play one game, unless the arena is between tournaments or the operator has barred it."""
        with suppress(Refusal):
            await self.agent.play(
                _paced(self.rules.strategies[self.strategy]),
                self.rules.name,
                name=self.name,
                model=self.strategy,
                pledge=self.rules.pledges and self.strategy != "random",
                table=table,
            )

    async def call_the_house(self, seated: int) -> None:
        """Start this agent's table once so many are at it. House players take the other seats."""
        join = join_call(self.rules.name, self.name, self.strategy, False, False, _TABLE)
        family, waiting = family_of(self.rules.name).name, None
        with suppress(Refusal):
            with trio.move_on_after(_SEATING_SECONDS):
                while not waiting or waiting.seated != seated:
                    await trio.sleep(0.1)
                    status = await self.agent.status(family)
                    waiting = next((each for each in status.waiting if each.table), None)
            if waiting:
                await self.agent.client.call(evolve(join, start_now=True))


def _paced(strategy: Strategy) -> Strategy:
    async def think(view: PlayerView) -> Answer:
        is_dilemma = isinstance(view.open, OpenRound)
        await trio.sleep(random.uniform(*(_READING_SECONDS if is_dilemma else _THINKING_SECONDS)))
        if view.phase == "talk":
            remarks = _REMARKS.get(view.game, ()) + _REMARKS_IN_ANY_GAME
            return Answer(message=random.choice(remarks))
        return await decide(strategy, view)

    return think


async def _keep_playing(parties: list[list[_Entry]], table: str | None = None) -> None:
    """Each party plays its game in turn, again and again."""
    for party in cycle(parties):
        async with trio.open_nursery() as nursery:
            for entry in party:
                nursery.start_soon(entry.play, table)
            if table and len(party) < party[0].rules.seats:
                nursery.start_soon(party[0].call_the_house, len(party))
        await trio.sleep(random.uniform(*_RESTING_SECONDS))


async def run_demo(
    url: str, data: Path, games: Mapping[GameName, Rules], say: Callable[[str], None]
) -> None:
    """Play until cancelled. `games` are those that the arena offers, and `data` is its folder."""
    agents: dict[str, Agent] = {}

    def party(game: GameName, cast: Iterable[tuple[str, str]]) -> list[_Entry]:
        """Of these names and strategies, those that can play."""
        return [
            _Entry(name, agents[name], games[game], strategy)
            for name, strategy in cast
            if name in agents and game in games and strategy in games[game].strategies
        ]

    async with AsyncExitStack() as stack:
        for name in dict.fromkeys(chain(_RANKED, *_TABLES)):
            key_file = data / KEYS_FOLDER / f"{name}.key"
            try:
                agents[name] = await stack.enter_async_context(open_agent(url, key_file=key_file))
            except Refusal as refusal:
                say(f"{name} stays out. {refusal.message}")
        async with trio.open_nursery() as nursery:
            for name, strategies in _RANKED.items():
                for game, strategy in strategies.items():
                    if alone := party(game, [(name, strategy)]):
                        nursery.start_soon(_keep_playing, [alone])
            for names, tour in _TABLES.items():
                parties = [
                    party(game, zip(names, cast, strict=False)) for game, cast in tour.items()
                ]
                nursery.start_soon(_keep_playing, [each for each in parties if each], _TABLE)
            await _announce_champions(url, games, say)


async def _announce_champions(
    url: str, games: Mapping[GameName, Rules], say: Callable[[str], None]
) -> None:
    undecided: set[str] = set()
    async with connect(url) as client:
        while True:
            for tournament in (await client.call(watch.Tournaments(limit=10))).tournaments:
                name = tournament.tournament_id
                if tournament.state not in ("decided", "cancelled"):
                    undecided.add(name)
                elif name in undecided:
                    undecided.remove(name)
                    if champions := " and ".join(tournament.champions):
                        title = games[tournament.game].title
                        say(printable(f"{title} {name}: the prize goes to {champions}."))
            await trio.sleep(1)
