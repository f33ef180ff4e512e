"""Plays one game on the arena's own engine, with no server around it."""

import time
from functools import cache, lru_cache
from operator import attrgetter

import trio
from attrs import evolve

from ....protocol.engine import setup
from ....protocol.engine.audiences import Audiences
from ....protocol.engine.draws import Draws
from ....protocol.engine.game import Game, new_game
from ....protocol.engine.ranking import Tally
from ....protocol.engine.rules import Rules
from ....protocol.engine.setup import Setup, Step
from ....protocol.engine.strategy import dice
from ....protocol.times import format_time
from ..planning.conditions import Condition
from ..planning.schedule import Fixture
from ..played import Played
from .budget import BudgetSpent
from .recording import played_of
from .seats import QuickView, Seat

_has_strategy = attrgetter("strategy")
_use_dice = dice.set


async def play(fixture: Fixture, repeat: int, seed: bytes, seats: list[Seat]) -> Played:
    """Seats think at once and move in order, so the same answers always make the same game.

    Raises `BudgetSpent`, and whatever the game's rules raise.
    """
    seconds = fixture.condition.plan.turn_seconds
    game = _start(fixture, repeat, seed, seats)
    if game.rules.talk or game.rules.family == "otr" or not all(map(_has_strategy, seats)):
        game = await _play_by_phases(game, fixture, repeat, seed, seats)
    else:
        _play_at_once(game, seats)
    return played_of(game, seats, seconds)


def _start(fixture: Fixture, repeat: int, seed: bytes, seats: list[Seat]) -> Game:
    pledges = tuple([seat.pledged for seat in seats])
    return Game(*_opening(fixture.condition, fixture.is_swapped, repeat, seed, pledges))


class _SharedDraws(Draws):
    """All the games of a repeat ask for the same draws."""

    def __init__(self, seed: bytes) -> None:
        super().__init__(seed)
        self.happens, self.below = cache(self.happens), cache(self.below)


@lru_cache(maxsize=16)
def _opening(
    condition: Condition, is_swapped: bool, repeat: int, seed: bytes, pledges: tuple[bool, ...]
) -> tuple[Rules, Setup, Draws]:
    """What a `Game` starts from. Seats get names that tell their rivals nothing."""
    rules = condition.swapped_rules if is_swapped else condition.rules
    assert rules is not None
    earlier = rules.ranking.pledge_record(Tally())
    agents = [
        setup.Seat(f"Ant {repeat}.{at}", pledged=pledged, pledge_record=earlier)
        for at, pledged in enumerate(pledges)
    ]
    game = new_game(rules, seed, agents, settings=condition.settings)
    return rules, game.setup, _SharedDraws(seed)


def _play_at_once(game: Game, seats: list[Seat]) -> None:
    history, house = game.history, [None] * len(game.house)
    moves: list[list[str | None]] = [[] for _ in game.chosen]
    players = [
        (seat.strategy, seat.dice, QuickView(game, at, moves)) for at, seat in enumerate(seats)
    ]

    def choose() -> list[str | None]:
        if history:
            for own, move in zip(moves, history[-1].moves):  # noqa: B905 (strict is slower)
                own.append(move)
        chosen: list[str | None] = []
        for strategy, own_dice, view in players:
            _use_dice(own_dice)
            answer = strategy(view)  # pyright: ignore
            chosen.append(answer if type(answer) is str else answer.choice)  # pyright: ignore
        return chosen + house if house else chosen

    while game.state == "playing":
        game.play_turn(choose())


async def _play_by_phases(
    game: Game, fixture: Fixture, repeat: int, seed: bytes, seats: list[Seat]
) -> Game:
    seconds = fixture.condition.plan.turn_seconds
    if any(seat.choose_pledge for seat in seats):
        async with trio.open_nursery() as nursery:
            for at, seat in enumerate(seats):
                if seat.choose_pledge:
                    nursery.start_soon(seat.decide_pledge, game, at, seconds)
        game = _start(fixture, repeat, seed, seats)
    game_id, now = fixture.shared_id(repeat), format_time(time.time())
    game.setup = evolve(game.setup, game_id=game_id, started_at=now)
    while game.awaited and not _stops(game, seats):
        if thinkers := [at for at in game.awaited if seats[at].player and not seats[at].failure]:
            async with trio.open_nursery() as nursery:
                for at in thinkers:
                    nursery.start_soon(seats[at].think, game, at, seconds)
        if not _stops(game, seats):
            _play_phase(game, seats)
    return game


def _stops(game: Game, seats: list[Seat]) -> bool:
    """A match ends at a forfeit. A game with an outage will not count, so no more is spent."""
    if any(seat.is_over_budget for seat in seats):
        raise BudgetSpent
    return any(seat.failure == "outage" or (seat.failure and game.is_match) for seat in seats)


def _play_phase(game: Game, seats: list[Seat]) -> None:
    """All answers are taken before any is applied, so that none can see another.

    A move that is given in a talk phase passes, and stands as the seat's move for the turn.
    """
    is_talk, steps, resigning = game.phase == "talk", list[Step](), list[Step]()
    for at in game.awaited:
        seat = seats[at]
        answer = seat.answer
        if seat.strategy:
            dice.set(seat.dice)
            answer = seat.strategy(Audiences(game).own_view(at))
        if answer is None:
            resigning.append(Step("resign", 0, at))
        elif isinstance(answer, str):
            steps.append(Step("answer", 0, at, answer))
        elif is_talk and (answer.message is not None or not answer.choice):
            steps.append(Step("say", 0, at, answer.message or ""))
        else:
            steps.append(Step("answer", 0, at, answer.choice, answer.proposal, answer.note))
    for step in steps + resigning:
        game.apply(step)
