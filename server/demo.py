"""The demo: short tournaments, and agents that play every game at a pace that people can follow."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import NoReturn

import trio
from attrs import frozen

from ..protocol.client import Agent, Answer, PlayerView, Refusal, connect, open_agent
from ..protocol.client.answers import decide
from ..protocol.engine.rules import Rules
from ..protocol.engine.strategy import Strategy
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
_REMARKS = ("Let us all give everything.", "I will match the rest of you.", "Trust me.", "")
# Each agent's strategy in each of its games. They are not team agents, which can win no prize.
_CAST: dict[str, dict[GameName, str]] = {
    "Demo-Mirror": {"trust": "tit-for-tat", "colony": "steady"},
    "Demo-Mercy": {"trust": "generous-tit-for-tat", "colony": "steady", "solo": "steady"},
    "Demo-Pavlov": {"trust": "pavlov", "colony": "opportunist"},
    "Demo-Grudge": {"trust": "grim", "colony": "opportunist", "solo": "opportunist"},
    "Demo-Dice": {"trust": "random", "colony": "random"},
    "Demo-Tally": {"rps": "frequency"},
    "Demo-Fist": {"rps": "random"},
    "Demo-Shears": {"rps": "frequency"},
    "Demo-Paper": {"rps": "always-paper"},
    "Demo-Hunter": {"stag-hunt": "always-stag"},
    "Demo-Rover": {"stag-hunt": "random"},
    "Demo-Giver": {"public-goods": "always-all"},
    "Demo-Echo": {"public-goods": "conditional"},
    "Demo-Whim": {"public-goods": "random"},
    "Demo-Miser": {"public-goods": "always-nothing"},
}
# The other games are played at a table. A ranked colony would seat only one agent of this address.
_RANKED = ("trust", "rps", "solo")
_TABLE = "demo"


@frozen
class _Entry:
    """One of the cast, connected, in one of its games."""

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


def _paced(strategy: Strategy) -> Strategy:
    async def think(view: PlayerView) -> Answer:
        is_dilemma = isinstance(view.open, OpenRound)
        await trio.sleep(random.uniform(*(_READING_SECONDS if is_dilemma else _THINKING_SECONDS)))
        if view.phase == "talk":
            return Answer(message=random.choice(_REMARKS))
        return await decide(strategy, view)

    return think


async def _keep_playing(entries: list[_Entry], table: str | None = None) -> NoReturn:
    """Start these together, again and again."""
    while True:
        async with trio.open_nursery() as nursery:
            for entry in entries:
                nursery.start_soon(entry.play, table)
        await trio.sleep(random.uniform(*_RESTING_SECONDS))


async def run_demo(
    url: str, data: Path, games: Mapping[GameName, Rules], say: Callable[[str], None]
) -> None:
    """Play until cancelled. `games` are those that the arena offers, and `data` is its folder."""
    async with AsyncExitStack() as stack:
        entries: defaultdict[GameName, list[_Entry]] = defaultdict(list)
        for name, strategies in _CAST.items():
            key_file = data / KEYS_FOLDER / f"{name}.key"
            try:
                agent = await stack.enter_async_context(open_agent(url, key_file=key_file))
            except Refusal as refusal:
                say(f"{name} stays out. {refusal.message}")
                continue
            for game, strategy in strategies.items():
                if game in games and strategy in games[game].strategies:
                    entries[game].append(_Entry(name, agent, games[game], strategy))
        async with trio.open_nursery() as nursery:
            for game, players in entries.items():
                if game in _RANKED:
                    for entry in players:
                        nursery.start_soon(_keep_playing, [entry])
                else:
                    nursery.start_soon(_keep_playing, players, _TABLE)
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
