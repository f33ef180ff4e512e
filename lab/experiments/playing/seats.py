"""One seat of one game: who plays it, and how that went."""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any

import trio
from attrs import Factory, define

from ....protocol.engine.audiences import Audiences
from ....protocol.engine.game import Game
from ....protocol.engine.strategy import Answer, BuiltIn, dice
from ....protocol.times import format_time
from ....protocol.views import PlayerView
from ...models import ModelError
from ...players.player import NoMove, Player, Trace
from ...players.turns import ask
from ..planning.conditions import Contestant
from ..played import Ending
from .budget import BudgetSpent

PLEDGE = "pledge"
BEFORE_THE_GAME = 0  # the turn under which a model's choice of a pledge is traced


class LazyDice:
    """A `random.Random` that is seeded at its first use, which takes longer than a turn does."""

    def __init__(self, seed_of: Callable[..., bytes], *purpose: object) -> None:
        self._seed_of, self._purpose = seed_of, purpose
        self._dice: random.Random | None = None

    def __getattr__(self, name: str) -> Any:
        self._dice = self._dice or random.Random(self._seed_of(*self._purpose))
        setattr(self, name, method := getattr(self._dice, name))
        return method


class QuickView:
    """A seat's `PlayerView` all through a match, for our own strategies, which change nothing.

    Most ask only for the moves so far. The whole view, which costs more than the turn, is made
    when one asks for anything else.
    """

    def __init__(self, game: Game, seat: int, moves: list[list[str | None]]) -> None:
        """`moves` go by seat, and the referee keeps them up to date."""
        self._game, self.seat = game, seat
        self.my_moves, self.their_moves = moves[seat], moves[(1 - seat) % len(moves)]
        self._whole: PlayerView | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return self._game.legal[self.seat]

    def __getattr__(self, name: str) -> Any:
        if self._whole is None or self._whole.seq != self._game.seq:
            self._whole = Audiences(self._game).own_view(self.seat)
        return getattr(self._whole, name)


@define
class Seat:
    """It has a `strategy`, which is ours and answers at once, or else a `player`."""

    who: Contestant
    dice: random.Random
    strategy: BuiltIn | None = None
    player: Player | None = None
    choose_pledge: Player | None = None
    pledged: bool = False
    traces: dict[int, Trace] = Factory(dict[int, Trace])
    answer: Answer | None = None
    failure: Ending | None = None
    cause: str | None = None
    is_out_of_time: bool = False
    is_over_budget: bool = False

    async def think(self, game: Game, at: int, seconds: float) -> None:
        """Sets `answer`, or says why there is none."""
        assert self.player is not None
        view = Audiences(game, deadline=format_time(time.time() + seconds)).own_view(at)
        if not self.who.prompt:
            _detach(view)
        self.answer = await self._ask(self.player, view, game.turn, seconds)

    async def decide_pledge(self, game: Game, at: int, seconds: float) -> None:
        """Sets `pledged`. `game` is one that has not begun, and in which nobody has chosen yet."""
        assert self.choose_pledge is not None
        view = Audiences(game).own_view(at)
        answer = await self._ask(self.choose_pledge, view, BEFORE_THE_GAME, seconds)
        self.pledged = answer is not None and answer.choice == PLEDGE

    async def _ask(
        self, player: Player, view: PlayerView, turn: int, seconds: float
    ) -> Answer | None:
        trace = self.traces.setdefault(turn, Trace(turn))
        dice.set(self.dice)
        try:
            with trio.move_on_after(seconds) as timer, suppress(NoMove, ModelError):
                return await ask(player, view, trace)
        except BudgetSpent:
            self.is_over_budget = True
            return None
        if trace.outage:
            self.failure, self.cause = "outage", trace.api_errors[0]
        else:
            self.failure, self.cause = "forfeit", trace.errors[-1]
            self.is_out_of_time = timer.cancelled_caught
        return None


def _detach(view: PlayerView) -> None:
    """A view shares entries and lists with the engine, which a user's code could change."""
    view.history = list(map(copy, view.history))
    for part in *view.history, view.open:
        fields = vars(part)
        fields.update({key: it.copy() for key, it in fields.items() if type(it) in (list, dict)})
