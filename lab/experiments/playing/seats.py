"""One seat of one game: who plays it, and how that went."""

import random
import time
from contextlib import suppress
from copy import copy
from typing import Any

import trio
from msgspec import Struct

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
from .budget import BudgetSpent, charged_turn

PLEDGE = "pledge"
BEFORE_THE_GAME = 0  # the turn under which a model's choice of a pledge is traced


class Seat(Struct):
    """It has a `strategy`, which is ours and answers at once, or else a `player`."""

    who: Contestant
    dice: random.Random
    strategy: BuiltIn | None = None
    player: Player | None = None
    choose_pledge: Player | None = None
    predict: Player | None = None  # it is asked before `player`, and answers in the trace
    pledged: bool = False
    traces: dict[int, Trace] = {}
    answer: Answer | None = None
    failure: Ending | None = None
    cause: str | None = None
    failed_in: int | None = None  # the turn
    is_out_of_time: bool = False
    is_over_budget: bool = False

    async def think(self, game: Game, at: int, seconds: float) -> None:
        """Sets `answer`, or says why there is none."""
        view = Audiences(game, deadline=format_time(time.time() + seconds)).own_view(at)
        if not self.who.prompt:
            _detach(view)
        self.answer = await self._ask(self._predict_and_play, view, game.turn, seconds)

    async def _predict_and_play(self, view: PlayerView, trace: Trace) -> Answer:
        assert self.player is not None
        if self.predict:
            await self.predict(view, trace)
        return await self.player(view, trace)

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
        charged_turn.set(trace)
        try:
            with trio.move_on_after(seconds) as timer, suppress(NoMove, ModelError):
                return await ask(player, view, trace)
        except BudgetSpent:
            self.is_over_budget = True
            return None
        self.failed_in = max(turn, 1)
        if trace.outage:
            self.failure, self.cause = "outage", trace.api_errors[0]
        else:
            self.failure, self.cause = "forfeit", trace.errors[-1]
            self.is_out_of_time = timer.cancelled_caught
        return None


Seats = dict[int, Seat]  # the entrants', by their place in the game


def _detach(view: PlayerView) -> None:
    """Copies the parts that a view shares with the engine, so a user's code cannot change them."""
    view.history, view.open = list(map(copy, view.history)), copy(view.open)
    for part in *view.history, view.open:
        fields = vars(part)
        fields.update({key: _copied(it) for key, it in fields.items() if type(it) in (list, dict)})


def _copied(value: Any) -> Any:
    if type(value) is list:
        return list(map(_copied, value))
    return {key: _copied(it) for key, it in value.items()} if type(value) is dict else value
