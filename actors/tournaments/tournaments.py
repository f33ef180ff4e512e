"""All tournaments, and the actor that opens them on schedule."""

import logging
from collections.abc import Iterator
from functools import partial
from math import inf

from attrs import evolve
from msgspec import UNSET

from ...protocol import wire
from ...protocol.contests.schedule import SCHEDULED_GAMES, TimeSlot, official_slots
from ...protocol.errors import Refusal
from ...protocol.results import Standing
from ...protocol.settings import MatchSettings, Settings, TournamentSettings
from ...protocol.views import GameName
from ...store.rows import TournamentRow
from ..base.actor import Actor, Spawn
from ..base.faults import or_default
from ..base.profiles import Profile
from ..base.signals import Signal
from ..games.game import GameActor, GameEnded
from ..games.games import number_in
from .standings import read_tally
from .tournament import Tournament, TournamentContext, tournament_rules

logger = logging.getLogger(__name__)


def number_of_tournament(tournament_id: str) -> int:
    return number_in(tournament_id.rpartition("-")[2])


def blitz_house_wait(matches: MatchSettings, blitz_seconds: float) -> float:
    """Short enough that a lone agent gets its matches, unless the operator chose one that fits."""
    wait = matches.house_wait_seconds
    is_chosen = wait != MatchSettings().house_wait_seconds and wait < blitz_seconds
    return wait if is_chosen else min(wait, blitz_seconds / 10)


class Tournaments(Actor):
    label = "schedule"

    def __init__(
        self,
        context: TournamentContext,
        settings: Settings,
        spawn: Spawn,
        *,
        end_date: float | None,
    ) -> None:
        super().__init__()
        self._context = context
        self._settings = settings
        self._spawn = spawn
        self._clock = context.clock
        self._catalogue = context.games.catalogue
        self._journal = context.journal
        self._reads = context.reads
        self._writes = context.writes
        self.changed: Signal[Tournament] = Signal()
        self.end_date = end_date
        self.undecided: dict[int | None, Tournament] = {}
        self._in_catalogue_order: list[Tournament] = []  # the same, for games that are offered
        self._unsaved: dict[int, Tournament] = {}  # decided, but not yet on disk
        self._last_number = self._reads.last_tournament_number()
        self._held: dict[TimeSlot, bool] = {}  # the official slots that have been looked up

    def resume(self) -> None:
        for row in self._reads.undecided_tournaments():
            if row.game not in self._catalogue:
                logger.warning(
                    "nobody can join an open tournament, as no --config offers its game",
                    extra={"tournament_id": row.id},
                )
            self._run(row)

    def current(self, game: GameName) -> Tournament | None:
        for tournament in self.undecided.values():
            if tournament.row.game == game and tournament.is_open:
                return tournament
        return None

    def open_now(self) -> list[Tournament]:
        """In the catalogue's order of their games."""
        return list(self._open_at(self._clock.utc()).values())

    def _open_at(self, now: float) -> dict[GameName, Tournament]:
        by_game: dict[GameName, Tournament] = {}
        for tournament in self._in_catalogue_order:
            if tournament.is_open_at(now):
                by_game.setdefault(tournament.row.game, tournament)
        return by_game

    def matches_open_to(self, profile: Profile, now: float) -> dict[GameName, int]:
        return {game: t.matches_open_to(profile, now) for game, t in self._open_at(now).items()}

    def earliest_showdown(self, profile: Profile, now: float) -> float:
        """When the first throw of a showdown could fall due. Infinite if none can.

        A tournament can call one until it is decided, since finalists may be chosen again.
        """
        earliest = inf
        for tournament in self.undecided.values():
            if tournament.may_call_to_showdown(profile):
                starts_at = max(tournament.ends_at, now)
                earliest = min(earliest, starts_at + tournament.settings.matches.turn_seconds)
        return earliest

    def _sort(self) -> None:
        undecided = self.undecided.values()
        self._in_catalogue_order = [
            each for game in self._catalogue for each in undecided if each.row.game == game
        ]

    def row_of(self, tournament_id: str) -> TournamentRow:
        number = number_of_tournament(tournament_id)
        tournament = self._in_memory(number)
        row = tournament.row if tournament else self._reads.tournament(number)
        if row is None or row.id != tournament_id:
            raise Refusal("not_found", "There is no such tournament. See anthill_tournaments.")
        return row

    def _in_memory(self, number: int) -> Tournament | None:
        return self.undecided.get(number) or self._unsaved.get(number)

    def standing_of(self, profile: Profile, number: int) -> Standing:
        """The place of a profile that has had a match in this tournament."""
        if tournament := self._in_memory(number):
            row, rules, standings = tournament.row, tournament.rules, tournament.standings
            entrant = standings.entrants[profile.id]
            tally, rank, listed = entrant.tally, standings.rank_of(entrant), standings.listed
            is_champion = entrant in tournament.champions
        else:
            row, stored = self._reads.tournament(number), self._reads.entrant(number, profile.id)
            assert row and stored
            rules, tally = tournament_rules(self._catalogue, row), read_tally(stored.tally)
            rank, listed = 1 + self._reads.count_ahead(stored), self._reads.count_listed(number)
            is_champion = stored.name in self._reads.champions(number)
        needs = or_default(partial(rules.ranking.shortfall, tally), None, row.game)
        rank = rank if tally["results"] else None
        return Standing(row.id, row.state, rank, listed, needs, is_champion or UNSET)

    def default_settings(self, *, admit_new_profiles: bool) -> TournamentSettings:
        settings = self._settings
        matches = settings.matches
        if matches.admit_new_profiles is None:
            matches = evolve(matches, admit_new_profiles=admit_new_profiles)
        return TournamentSettings(matches, settings.prizes)

    def open(self, slot: TimeSlot, settings: TournamentSettings, *, scheduled: bool) -> Tournament:
        self._last_number += 1
        row = TournamentRow(
            number=self._last_number,
            game=slot.game,
            scheduled=scheduled,
            starts_at=slot.starts_at,
            closes_at=slot.closes_at,
            ends_at=slot.ends_at,
            settings=wire.encode(settings).decode(),
            rules=wire.encode(self._catalogue.stamp_for(self._catalogue[slot.game])).decode(),
        )
        self._writes.add(row)
        if scheduled and self._settings.schedule == "official":
            self._held[slot] = True
        return self._run(row)

    def _run(self, row: TournamentRow) -> Tournament:
        if not row.scheduled and row.clock_lag is None:
            row.clock_lag = self._clock.lag()
            self._writes.put(row)
        tournament = Tournament(self._context, row, self.undecided.values(), self._follow)
        self.undecided[row.number] = tournament
        self._sort()
        self._spawn(tournament)
        return tournament

    def admit(self, game: GameActor) -> None:
        if tournament := self.undecided.get(game.row.tournament):
            tournament.admit(game)
        is_cut_short = tournament.row.voids_matches if tournament else game.row.tournament
        # Its tournament was ended by force, and a restart came before this game was voided.
        if is_cut_short and game.row.kind != "showdown":
            game.is_doomed = True
            self._context.sweeper.add(GameActor.void, [game])

    @property
    def use_the_clock(self) -> bool:
        return any(tournament.uses_the_clock() for tournament in self.undecided.values())

    def check(self, ended: GameEnded) -> None:
        if tournament := self.undecided.get(ended.actor.row.tournament):
            tournament.standings.check(ended)

    def count(self, ended: GameEnded) -> None:
        if tournament := self.undecided.get(ended.actor.row.tournament):
            tournament.count(ended)

    def wake_all(self) -> None:
        for actor in (self, *self.undecided.values()):
            actor.wake()

    def _follow(self, tournament: Tournament) -> None:
        """Handles a tournament's change, and wakes the others, which may be waiting for it."""
        self.wake_all()
        self.changed.emit(tournament)
        if tournament.is_done:
            number = tournament.row.number
            self._unsaved[number] = self.undecided.pop(number)
            self._sort()
            self._journal.then(partial(self._unsaved.pop, number))

    # The schedule.

    def upcoming(self) -> Iterator[TimeSlot]:
        """Scheduled tournaments that have yet to open, soonest first. There may be no last one."""
        settings, now = self._settings, self._clock.utc()
        if settings.schedule == "official":
            for slot in official_slots(now, self.end_date):
                if slot not in self._held:
                    self._held[slot] = self._reads.was_held(slot)
                if not self._held[slot]:
                    yield slot
        elif settings.schedule == "blitz":
            for game in sorted(SCHEDULED_GAMES, key=lambda game: self._free_from(game, now)):
                starts_at = self._free_from(game, now)
                ends_at = starts_at + settings.blitz_seconds
                if self.end_date is None or starts_at < self.end_date:
                    yield TimeSlot(game, starts_at, ends_at, ends_at)

    def next_start(self, game: GameName) -> float | None:
        if game not in SCHEDULED_GAMES:  # the search would never end
            return None
        slot = next((slot for slot in self.upcoming() if slot.game == game), None)
        return slot and self._free_from(game, slot.starts_at)

    def _free_from(self, game: GameName, moment: float) -> float:
        """One tournament of each game is open at a time, so a slot waits for the one before."""
        current = self.current(game)
        return max(moment, current.ends_at) if current else moment

    def due_in(self) -> float:
        starts = [start for game in SCHEDULED_GAMES if (start := self.next_start(game)) is not None]
        now = self._clock.utc()
        return min(starts, default=inf) - now

    def tick(self) -> None:
        for slot in self.upcoming():
            if slot.starts_at > self._clock.utc():
                break
            if self.current(slot.game) is None:
                self.open(slot, self._scheduled_settings(), scheduled=True)

    def _scheduled_settings(self) -> TournamentSettings:
        if self._settings.schedule != "blitz":
            return self.default_settings(admit_new_profiles=False)
        settings = self.default_settings(admit_new_profiles=True)
        wait = blitz_house_wait(self._settings.matches, self._settings.blitz_seconds)
        return evolve(settings, matches=evolve(settings.matches, house_wait_seconds=wait))
