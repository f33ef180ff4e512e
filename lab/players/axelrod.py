"""The strategies of the `axelrod` package, as players of the Trust Game."""

import math
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from typing import Any

from ...protocol.client import Answer, PlayerView
from ...protocol.client.answers import decide
from ...protocol.games.strategy import dice
from ...protocol.games.trust import BETRAY, COOPERATE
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


def _find(name: str) -> Any:
    """Among those that play by the rules, by name or by class."""
    strategies = _axelrod().strategies
    known = {key.casefold(): cls for cls in strategies for key in (cls.__name__, cls.name)}
    wanted = name.strip().casefold()
    if wanted not in known:
        near = known[get_close_matches(wanted, known, n=1, cutoff=0)[0]].name
        raise BadPlayer(f"axelrod has no strategy named {name!r}. Did you mean {near!r}?")
    return known[wanted]


def axelrod_player(name: str, game: GameName, flip_chance: float) -> Player:
    if game != "trust":
        raise BadPlayer(f"axelrod's strategies play the Trust Game, not {game}.")
    cls, seed = _find(name), dice.get().randrange(1, 2**32)
    axelrod = _axelrod()
    action = {COOPERATE: axelrod.Action.C, BETRAY: axelrod.Action.D}

    def choose(view: PlayerView) -> str:
        """A strategy keeps state, so a new one is led through the match so far.

        As with noise in axelrod's own matches, its history holds the moves after any flip.
        """
        me, opponent = cls(), axelrod.Player()
        me.set_match_attributes(length=math.inf, noise=flip_chance)
        me.set_seed(seed)
        for mine, theirs in zip(view.my_moves, view.their_moves, strict=True):
            if mine and theirs:
                me.strategy(opponent)
                me.update_history(action[mine], action[theirs])
                opponent.update_history(action[theirs], action[mine])
        return COOPERATE if me.strategy(opponent) == action[COOPERATE] else BETRAY

    async def player(view: PlayerView, trace: Trace) -> Answer:
        return await decide(choose, view)

    return player
