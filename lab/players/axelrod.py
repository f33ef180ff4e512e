"""The strategies of the `axelrod` package, as players of the Trust Game."""

import math
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from ...protocol.client import Answer, Client, PlayerView
from ...protocol.client.answers import decide
from ...protocol.engine.rules import Rules
from ...protocol.engine.strategy import BuiltIn, dice
from ...protocol.games.trust import BETRAY, COOPERATE, Trust
from ...protocol.methods import watch
from ...protocol.views import GameName
from .player import BadPlayer, Player, Trace


@cache
def _axelrod() -> Any:
    try:
        return import_module("axelrod")
    except ModuleNotFoundError as error:
        raise BadPlayer(
            f"The {error.name} package is missing. In the project's folder, "
            "run: pip install '.[axelrod]'"
        ) from None


@cache
def _find(name: str) -> Any:
    """Among those that play by the rules, by name or by class."""
    strategies = _axelrod().strategies
    known = {key.casefold(): cls for cls in strategies for key in (cls.__name__, cls.name)}
    wanted = name.strip().casefold()
    if wanted not in known:
        near = known[get_close_matches(wanted, known, n=1, cutoff=0)[0]].name
        raise BadPlayer(f"axelrod has no strategy named {name!r}. Did you mean {near!r}?")
    return known[wanted]


def axelrod_strategy(name: str, rules: Rules, flip_chance: float) -> BuiltIn:
    """For one seat of one game. It is told the payoffs, the noise, and a length that is fixed."""
    if not isinstance(rules, Trust):
        raise _wrong_game(rules.name)
    axelrod, pay, (least, most) = _axelrod(), rules.payoffs, rules.turn_range
    action = {COOPERATE: axelrod.Action.C, BETRAY: axelrod.Action.D}
    (r, s), (t, p) = ((pay[mine][COOPERATE], pay[mine][BETRAY]) for mine in action)
    me, opponent = _find(name)(), axelrod.Player()
    length = most if least == most else math.inf
    me.set_match_attributes(length=length, game=_game(r, s, t, p), noise=flip_chance)
    me.set_seed(dice.get().randrange(1, 2**32))
    chosen: list[Any] = []

    def choose(view: PlayerView) -> str:
        """A strategy keeps state, so it is asked once for each turn, even one that it missed.

        As with noise in axelrod's own matches, its history holds the moves after any flip.
        """
        turns = [moves for moves in zip(view.my_moves, view.their_moves, strict=True) if all(moves)]
        for mine, theirs in turns[len(me.history) :]:
            if len(chosen) == len(me.history):
                chosen.append(me.strategy(opponent))
            me.update_history(action[str(mine)], action[str(theirs)])
            opponent.update_history(action[str(theirs)], action[str(mine)])
        if len(chosen) == len(turns):
            chosen.append(me.strategy(opponent))
        return COOPERATE if chosen[-1] == action[COOPERATE] else BETRAY

    return choose


def axelrod_player(name: str, game: GameName, client: Client) -> Player:
    """For one game in an arena, whose flip chance is known only once the game has started."""
    if game != Trust.name:
        raise _wrong_game(game)
    _find(name)  # a wrong name is refused before joining
    choose: BuiltIn | None = None

    async def player(view: PlayerView, trace: Trace) -> Answer:
        nonlocal choose
        if choose is None:
            choose = axelrod_strategy(name, Trust(), await _flip_chance(client, view))
        return await decide(choose, view)

    return player


async def _flip_chance(client: Client, view: PlayerView) -> float:
    if view.tournament_id is None:
        return (await client.about()).matches.flip_chance
    board = await client.call(watch.Leaderboard(view.tournament_id, limit=1))
    return board.settings.flip_chance


@cache
def _game(r: int, s: int, t: int, p: int) -> Any:
    return _axelrod().Game(r=r, s=s, t=t, p=p)


def _wrong_game(game: GameName) -> BadPlayer:
    return BadPlayer(f"axelrod's strategies play the Trust Game, not {game}.")
