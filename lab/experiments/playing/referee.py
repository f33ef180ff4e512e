"""Plays one game on the arena's own engine, with no server around it."""

import time
from collections.abc import Callable
from contextvars import Context
from functools import cache, lru_cache
from operator import attrgetter
from random import Random
from typing import Any

import trio
from attrs import evolve

from ....protocol.engine import bounds, setup
from ....protocol.engine.draws import Draws
from ....protocol.engine.game import Game, new_game
from ....protocol.engine.live_view import LiveView
from ....protocol.engine.ranking import Tally
from ....protocol.engine.rules import BrokenRules, Rules
from ....protocol.engine.setup import Setup, Step
from ....protocol.engine.strategy import Answer, dice
from ....protocol.times import format_time
from ....protocol.views import Move
from ..planning.conditions import Condition
from ..planning.schedule import Fixture
from ..played import Played
from .budget import BudgetSpent
from .measuring import LegalMoves
from .recording import played_of
from .seats import Seats

_has_strategy = attrgetter("strategy")


async def play(fixture: Fixture, repeat: int, seed: bytes, seats: Seats) -> Played:
    """Seats think at once and move in order, so the same answers always make the same game.

    Raises `BudgetSpent`, `BrokenRules` with the game's name, and whatever the game's rules raise.
    """
    condition, rules = fixture.condition, fixture.condition.rules
    try:
        game = _start(fixture, repeat, seed, seats)
        if not (rules.talk or rules.proposal_choices) and all(map(_has_strategy, seats.values())):
            return played_of(condition, game, seats, _play_at_once(game, seats))
        seconds = condition.plan.turn_seconds
        if choosers := [at for at, seat in seats.items() if seat.choose_pledge]:
            async with trio.open_nursery() as nursery:
                for at in choosers:
                    nursery.start_soon(seats[at].decide_pledge, game, at, seconds)
            game = _start(fixture, repeat, seed, seats)
        game_id, now = fixture.shared_id(repeat), format_time(time.time())
        game.setup = evolve(game.setup, game_id=game_id, started_at=now)
        return played_of(condition, game, seats, await _play_by_phases(game, seats, seconds))
    except BrokenRules as error:
        table = ", ".join(f"{who.name} in seat {at}" for at, who in fixture.seats.items())
        where = f"That was in repeat {repeat}, with {table}."
        raise BrokenRules(f"{condition.plan.game}: {error}. {where}") from None


def _start(fixture: Fixture, repeat: int, seed: bytes, seats: Seats) -> Game:
    pledges = tuple([(at, seat.pledged) for at, seat in seats.items()])
    return Game(*_opening(fixture.condition, fixture.is_swapped, repeat, seed, pledges))


class _SharedDraws(Draws):
    """Caches the draws, since all the games of a repeat ask for the same ones."""

    def __init__(self, seed: bytes) -> None:
        super().__init__(seed)
        self.happens, self.below = cache(self.happens), cache(self.below)
        self.happens_to = cache(self.happens_to)


@lru_cache(maxsize=16)
def _opening(
    condition: Condition,
    is_swapped: bool,
    repeat: int,
    seed: bytes,
    pledges: tuple[tuple[int, bool], ...],
) -> tuple[Rules, Setup, Draws]:
    """What a `Game` starts from. Seats get names that tell their rivals nothing."""
    rules = condition.swapped_rules if is_swapped else condition.rules
    assert rules is not None
    earlier = rules.ranking.pledge_record(Tally())
    seats = [rules.house_seat(index) for index in range(rules.seats - len(pledges))]
    for at, pledged in pledges:
        seats.insert(at, setup.Seat(f"Ant {repeat}.{at}", pledged=pledged, pledge_record=earlier))
    game = new_game(rules, seed, seats, settings=condition.settings)
    return rules, game.setup, _SharedDraws(seed)


def _play_at_once(game: Game, seats: Seats) -> LegalMoves:
    """For built-in strategies, which need not be waited for."""
    players: dict[int, Any] = {
        at: (_run_with(seat.dice), seat.strategy, LiveView(game, at)) for at, seat in seats.items()
    }
    legal_moves: LegalMoves = []
    while game.state == "playing":
        legal, chosen = game.legal, game.chosen
        for at in game.awaited:
            run, strategy, view = players[at]
            answer = run(strategy, view)
            chosen[at] = answer if answer in legal[at] else _legal_move(game, at, answer)
        legal_moves.append(legal)
        game.play_turn(chosen)
    return legal_moves


def _run_with(own_dice: Random) -> Callable[..., Any]:
    """Calls a strategy with these dice. A context of its own is quicker than setting them anew."""
    context = Context()
    context.run(dice.set, own_dice)
    return context.run


def _legal_move(game: Game, at: int, answer: Move | Answer) -> Move:
    """Raises `BrokenRules` if one of the game's own strategies has made an illegal move."""
    return bounds.house_choice(
        answer.choice if isinstance(answer, Answer) else answer, game.legal[at]
    )


async def _play_by_phases(game: Game, seats: Seats, seconds: float) -> LegalMoves:
    legal_moves: LegalMoves = []
    while game.state == "playing" and not _stops(game, seats):
        if len(legal_moves) < game.turn:
            legal_moves.append(game.legal)
        if thinkers := [at for at in game.awaited if seats[at].player and not seats[at].failure]:
            async with trio.open_nursery() as nursery:
                for at in thinkers:
                    nursery.start_soon(seats[at].think, game, at, seconds)
        if not _stops(game, seats):
            _play_phase(game, seats)
    return legal_moves


def _stops(game: Game, seats: Seats) -> bool:
    """A match ends at a forfeit. A game with an outage will not count, so no more is spent."""
    if any(seat.is_over_budget for seat in seats.values()):
        raise BudgetSpent
    failures = {seat.failure for seat in seats.values()}
    return "outage" in failures or ("forfeit" in failures and game.is_match)


def _play_phase(game: Game, seats: Seats) -> None:
    """All answers are taken before any is applied, so that none can see another.

    A move that is given in a talk phase passes, and stands as the seat's move for the turn.
    """
    steps, resigning = list[Step](), list[Step]()
    for at in game.awaited:
        seat = seats[at]
        answer = seat.answer
        if seat.strategy:
            dice.set(seat.dice)
            answer = seat.strategy(LiveView(game, at))
            answer = answer if isinstance(answer, Answer) else Answer(answer)
        if answer is None:
            resigning.append(Step("resign", 0, at))
        elif game.phase_for(at) == "talk" and (answer.message is not None or answer.choice == ""):
            steps.append(Step("say", 0, at, answer.message or ""))
        else:
            move = _legal_move(game, at, answer)
            steps.append(Step("answer", 0, at, move, answer.proposal, answer.note))
    for step in steps + resigning or [Step("close", 0)]:  # in some turns only the house moves
        game.apply(step)
