"""Plays one game of a tournament, at a table of the tournament's own arena."""

import random
from contextlib import AsyncExitStack, suppress

import trio
from attrs import Factory, define, evolve, frozen

from ...protocol.client import Answer, Client, PlayerView
from ...protocol.client.requests import answer_call, join_call, leave_call
from ...protocol.games.ranking import DRAW, WIN, winner
from ...protocol.games.strategy import dice
from ...protocol.methods import play
from ...protocol.results import About
from ..models import ModelError
from ..players.entrant import open_player
from ..players.player import NoMove, Player, Trace
from ..players.turns import OwnTurn, ask, own_turns
from .plan import Fixture, NamedEntrant, Plan
from .played import Ending, Played, SeatResult


@define
class _Seat:
    entrant: NamedEntrant
    player: Player
    dice: random.Random
    key: str
    traces: dict[int, Trace] = Factory(dict[int, Trace])
    answer: Answer | None = None
    failure: Ending | None = None
    cause: str | None = None

    async def think(self, view: PlayerView, seconds: float) -> None:
        assert view.open is not None
        trace = self.traces[view.open.turn] = Trace(view.open.turn)
        self.answer = None
        dice.set(self.dice)
        with trio.move_on_after(seconds), suppress(NoMove, ModelError):
            self.answer = await ask(self.player, view, trace)
            return
        if trace.outage:
            self.failure, self.cause = "outage", trace.api_errors[0]
        else:
            self.failure, self.cause = "forfeit", trace.errors[-1]


@frozen
class Referee:
    """Seats think at once and move in order, so the same answers always make the same game."""

    plan: Plan
    client: Client
    about: About

    async def play(self, fixture: Fixture, number: int) -> Played:
        """`number` tells the game from the plan's others, and is all that rivals see of a name."""
        async with AsyncExitStack() as stack:
            seats = [await self._seat(fixture, at, stack) for at in range(len(fixture.seats))]
            game_id = await self._start(fixture, seats, number)
            while True:
                views = [await self.client.call(play.MyGame(game_id), key=s.key) for s in seats]
                if views[0].state != "playing":
                    return self._played(fixture, seats, views)
                await self._play_turn([(s, v) for s, v in zip(seats, views, strict=True) if v.open])

    async def _seat(self, fixture: Fixture, at: int, stack: AsyncExitStack) -> _Seat:
        entrant = fixture.seats[at]
        own_dice = random.Random(self.plan.seed_of("dice", fixture.repeat, at, entrant.name))
        dice.set(own_dice)
        player = await stack.enter_async_context(open_player(entrant, self.plan.game, self.about))
        return _Seat(entrant, player, own_dice, (await self.client.call(play.ProfileCreate())).key)

    async def _start(self, fixture: Fixture, seats: list[_Seat], number: int) -> str:
        """Seats go in the order of joining. The table's code tells the arena which draws to use."""
        status = None
        for at, seat in enumerate(seats):
            name, pledge = f"Ant {number}.{at}", seat.entrant.pledge
            join = join_call(self.plan.game, name, None, pledge, False, fixture.id)
            join.wait = play.LONGEST_WAIT_SECONDS if seat is seats[-1] else None
            status = await self.client.call(join, key=seat.key)
        assert status is not None
        return status.games[0].game_id

    async def _play_turn(self, turn: list[tuple[_Seat, PlayerView]]) -> None:
        async with trio.open_nursery() as nursery:
            for seat, view in turn:
                nursery.start_soon(seat.think, view, self.plan.turn_seconds)
        # A game with an outage will not count, so no more is spent on it.
        is_called_off = any(seat.failure == "outage" for seat, _ in turn)
        for seat, view in turn:
            if seat.answer and not is_called_off:
                await self.client.call(answer_call(view, seat.answer), key=seat.key)
        for seat, view in turn:
            if seat.failure or is_called_off:
                await self.client.call(leave_call(view.game, view.game_id), key=seat.key)

    def _played(self, fixture: Fixture, seats: list[_Seat], views: list[PlayerView]) -> Played:
        is_called_off = any(seat.failure == "outage" for seat in seats)
        results: list[SeatResult] = []
        turns: list[OwnTurn] = []
        for seat, view in zip(seats, views, strict=True):
            rows = own_turns(seat.entrant.name, evolve(view, game_id=fixture.id), seat.traces)
            turns += rows
            ending = seat.failure or "played"
            if is_called_off and ending != "outage":
                ending = "called_off"
            results.append(
                SeatResult(
                    game_id=fixture.id,
                    game=view.game,
                    repeat=fixture.repeat,
                    seat=view.seat,
                    entrant=seat.entrant.name,
                    ending=ending,
                    cause=None if ending == "called_off" else seat.cause,
                    turns=len(view.history),
                    score=view.players[view.seat].score,
                    full_score=view.full_score,
                    table_score=sum(player.score for player in view.players),
                    match_points=None if is_called_off else _match_points(view, seats),
                    input_tokens=sum(row.input_tokens or 0 for row in rows),
                    output_tokens=sum(row.output_tokens or 0 for row in rows),
                )
            )
        return Played(results, turns)


def _match_points(view: PlayerView, seats: list[_Seat]) -> int | None:
    if view.game != "rps":
        return None
    forfeited = [at < len(seats) and seats[at].failure is not None for at in range(2)]
    won = winner([player.score for player in view.players], forfeited)
    return WIN if won == view.seat else DRAW if won is None and not any(forfeited) else 0
