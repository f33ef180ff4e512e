"""Plays the games that a results folder lacks, several at once."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack

import trio
from attrs import Factory, define

from ..database import Results
from ..planning.conditions import Contestant, Experiment
from ..planning.schedule import Fixture, unplayed
from ..played import Played
from .budget import BudgetSpent, Meter
from .lineup import Lineup, open_lineup, start
from .referee import play

# After this many outages in a row, an entrant's other games are left for the next run.
MOST_OUTAGES = 3
# A game between our own strategies takes less time than a commit, and plays the same way again.
_SECONDS_BETWEEN_COMMITS = 0.1


async def play_games(
    experiment: Experiment,
    results: Results,
    needed: set[Contestant],
    on_saved: Callable[[int], object],
    on_trouble: Callable[[str, str], object],
) -> None:
    """Plays and saves every game that is missing.

    `needed` are those who have games to play, and `on_saved` is told how many more count.
    `on_trouble` is told a model's name, and why its request is being repeated.
    Raises `BadPlayer` before any game is played.
    """
    meter = Meter(experiment.plan.budget, results, on_trouble)
    async with open_lineup(experiment, meter, needed) as lineup:
        runner = _Runner(lineup, meter, unplayed(experiment, results), on_saved)
        try:
            async with trio.open_nursery() as nursery:
                for _ in range(experiment.plan.parallel):
                    nursery.start_soon(runner.work)
        finally:
            runner.commit()


@define
class _Runner:
    lineup: Lineup
    meter: Meter
    waiting: Iterator[tuple[int, Fixture]]
    on_saved: Callable[[int], object]
    _outages: Counter[str] = Factory(Counter[str])  # in a row, by a contestant's digest
    _unsaved: int = 0
    _commit_at: float = 0

    async def work(self) -> None:
        for repeat, fixture in self.waiting:
            if self._is_left_for_later(fixture):
                continue
            try:
                await self._play(repeat, fixture)
            except BudgetSpent:
                continue

    def commit(self) -> None:
        self.lineup.results.commit()
        self.on_saved(self._unsaved)
        self._unsaved, self._commit_at = 0, time.monotonic() + _SECONDS_BETWEEN_COMMITS

    def _is_left_for_later(self, fixture: Fixture) -> bool:
        for who in fixture.places if self._outages else ():
            if self._outages[who.digest] >= MOST_OUTAGES:
                return True
        return fixture.has_models and self.meter.is_spent

    async def _play(self, repeat: int, fixture: Fixture) -> None:
        seats = self.lineup.seats(fixture, repeat)
        seed = self.lineup.experiment.seed_of("draws", repeat)
        if to_start := [seat for seat in seats.values() if not (seat.strategy or seat.player)]:
            async with AsyncExitStack() as stack:
                for seat in to_start:
                    await start(seat, fixture.condition, stack)
                played = await play(fixture, repeat, seed, seats)
                self._keep(repeat, fixture, played)
                self.commit()  # now, since a program may take a second to stop
            await trio.lowlevel.checkpoint()
        else:
            self._keep(repeat, fixture, await play(fixture, repeat, seed, seats))
            if fixture.has_models or time.monotonic() >= self._commit_at:
                self.commit()
                await trio.lowlevel.checkpoint()

    def _keep(self, repeat: int, fixture: Fixture, played: Played) -> None:
        self.lineup.results.put_game(repeat, fixture.key, played)
        self._unsaved += played.counts
        if not played.counts:
            seated = zip(fixture.seats.values(), played.seats, strict=True)
            self._outages.update({who.digest for who, seat in seated if seat.ending == "outage"})
            return
        if fixture.has_models:
            self.lineup.results.drop_answers(fixture.shared_id(repeat))
        for who in fixture.seats.values() if self._outages else ():
            del self._outages[who.digest]
