"""Actors that work through stored games in small steps: the purge, and the ratings."""

from abc import abstractmethod
from math import inf

import trio
from openskill.models import PlackettLuce

from ..protocol.engine.ranking import winner
from ..protocol.times import DAY, HOUR
from ..store.journal import Journal
from ..store.reads import Reads
from ..store.rows import RatedMatchRow, RatingRow, Subject, TournamentRow
from ..store.writes import Writes
from .base.actor import Actor
from .base.clock import Clock
from .games.game import GameActor
from .games.games import RETENTION_SECONDS, Games
from .tournaments.tournament import Tournament

_GAMES_PER_STEP = 10
_MATCHES_PER_STEP = 25
_PAUSE_SECONDS = 0.02  # between steps, so that most commits hold only play
_RATING_MODEL = PlackettLuce()


class _Chore(Actor):
    """Works in small steps from what is on disk, so each step waits for the last to commit."""

    REST_SECONDS: float

    def __init__(self, journal: Journal) -> None:
        super().__init__()
        self._journal = journal
        self._due_at = -inf
        self._commits_awaited = 0

    @abstractmethod
    def work(self) -> bool:
        """Do one step, and say whether there was anything to do."""

    def due_in(self) -> float:
        return inf if self._commits_awaited else self._due_at - trio.current_time()

    def tick(self) -> None:
        self._due_at = trio.current_time() + self.REST_SECONDS
        if self.work():
            self._wait_for_commit()

    def _wait_for_commit(self) -> None:
        self._commits_awaited += 1
        self._journal.then(self._committed)

    def _committed(self) -> None:
        self._commits_awaited -= 1
        self.look_again()

    def look_again(self) -> None:
        self._due_at = trio.current_time() + _PAUSE_SECONDS
        self.wake()


class Purge(_Chore):
    """Deletes old games with their records and notes. Standings and statistics stay."""

    label = "purge"
    REST_SECONDS = HOUR

    def __init__(self, clock: Clock, journal: Journal, reads: Reads, games: Games) -> None:
        super().__init__(journal)
        self._clock = clock
        self._reads = reads
        self._games = games
        # What looks like a long outage may be a wrong date, and a purge is for good.
        if self._clock.utc() > (self._reads.latest_start() or inf) + 7 * DAY:
            self._due_at = trio.current_time() + DAY

    def work(self) -> bool:
        cutoff = self._clock.surely_older_than(RETENTION_SECONDS)
        numbers = self._reads.games_ended_before(cutoff, _GAMES_PER_STEP)
        for number in numbers:
            self._games.purge(number)
        return bool(numbers)


def _result_of(match: GameActor) -> RatedMatchRow:
    (first, second), play = match.seats, match.game.play
    return RatedMatchRow(
        number=None,
        game=match.row.number,
        first=first.name,
        second=second.name,
        first_model=first.model,
        second_model=second.model,
        winner=winner(play.totals, play.forfeited),
    )


class Rater(_Chore):
    """Rates agents and models once a Cup is decided, since no match of it can be voided then."""

    label = "ratings"
    REST_SECONDS = inf

    def __init__(self, journal: Journal, reads: Reads, writes: Writes, games: Games) -> None:
        super().__init__(journal)
        self._reads = reads
        self._writes = writes
        self._games = games

    def follow(self, tournament: Tournament) -> None:
        if tournament.row.rated_to is not None:
            self._journal.then(self.look_again)

    def forget(self, name: str) -> None:
        """Take a removed agent's matches out, and have all ratings worked out again."""
        if self._reads.has_rated_match(name):
            self._writes.clear_ratings()
        self._writes.forget_rated_matches(name)
        self._wait_for_commit()

    def work(self) -> bool:
        if tournament := self._reads.tournament_to_rate():
            self._list_matches(tournament)
            return True
        matches = self._reads.matches_to_apply(_MATCHES_PER_STEP)
        changed: dict[tuple[Subject, str], RatingRow] = {}
        for match in matches:
            self._rate("agent", (match.first, match.second), match.winner, changed)
            self._rate("model", (match.first_model, match.second_model), match.winner, changed)
        for row in changed.values():
            self._writes.put(row)
        if matches:
            self._writes.ratings_applied_to(matches[-1].number or 0)
        return bool(matches)

    def _list_matches(self, tournament: TournamentRow) -> None:
        """Note the next results in a list that outlasts their games."""
        numbers = self._reads.matches_to_rate(tournament, _GAMES_PER_STEP)
        for match in filter(None, map(self._games.find_ended, numbers)):
            if len(match.seats) == 2:
                self._writes.add_rated_match(_result_of(match))
            for seat, profile in zip(match.seats, match.profiles, strict=True):
                if profile.removed:
                    self.forget(seat.name)
        tournament.rated_to = numbers[-1] if numbers else None
        self._writes.put(tournament)

    def _rate(
        self,
        subject: Subject,
        sides: tuple[str | None, str | None],
        won: int | None,
        changed: dict[tuple[Subject, str], RatingRow],
    ) -> None:
        names = [name for name in sides if name]
        if len(set(names)) < 2:  # no model was stated, or a model met itself
            return
        model = _RATING_MODEL
        before = [
            changed.get((subject, name))
            or self._reads.rating(subject, name)
            or RatingRow(subject, name, model.mu, model.sigma, 0)
            for name in names
        ]
        ranks = [float(won not in (None, seat)) for seat in range(2)]
        after = model.rate([[model.rating(row.mu, row.sigma)] for row in before], ranks=ranks)
        for old, [new] in zip(before, after, strict=True):
            row = RatingRow(subject, old.name, new.mu, new.sigma, old.matches + 1)
            changed[subject, old.name] = row
