"""One tournament's entrants: their tallies, their merit, and whom they have met."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection
from functools import partial

import msgspec
from attrs import define

from ...protocol import wire
from ...protocol.engine import bounds
from ...protocol.engine.ranking import Merit, Ranking, Tally
from ...protocol.views import GameState
from ...store.reads import Reads
from ...store.rows import EntrantRow, TournamentRow
from ...store.writes import Writes
from ..base.faults import or_default
from ..base.profiles import Profile, Profiles
from ..games.game import GameActor, GameEnded
from ..games.games import Games

_NO_MATCHES = Tally()
_UNRANKED: Merit = (False, -(2**62), 0, 0)
_NOT_STARTED = 2**48  # puts an agent with no match that counts behind all that have one
_NEVER_PAIRED = 2 * _NOT_STARTED


@define(eq=False)
class Entrant:
    profile: Profile
    name: str
    model: str | None
    started: int  # lower if it started playing earlier: see `_start`
    tally: Tally
    merit: Merit
    # By opponent and game, how each match ended. It is read from the store when first needed.
    meetings: dict[int, dict[int, GameState]] | None = None

    @property
    def is_listed(self) -> bool:
        return self.tally["results"] > 0

    @property
    def is_qualified(self) -> bool:
        return self.merit[0]


def read_tally(stored: str) -> Tally:
    return Tally(msgspec.json.decode(stored))


def _start(match: GameActor, seat: int) -> int:
    """This match's place for its player in the order of starting. A void or no-show sorts last."""
    state = match.game.state
    counts = state == "finished" or (state == "cancelled" and seat not in match.game.left_after)
    return (
        2 * match.row.number + match.game.setup.arrival_of(seat) + (0 if counts else _NOT_STARTED)
    )


class Standings:
    def __init__(
        self,
        tournament: TournamentRow,
        ranking: Ranking,
        reads: Reads,
        writes: Writes,
        profiles: Profiles,
        games: Games,
    ) -> None:
        self._number = tournament.number
        self._game = tournament.game
        self._ranking = ranking
        self._reads = reads
        self._writes = writes
        self._games = games
        self.entrants = {
            stored.profile: Entrant(
                profile=profiles.by_id[stored.profile],
                name=stored.name,
                model=stored.model,
                started=stored.started,
                tally=read_tally(stored.tally),
                merit=stored.merit,
            )
            for stored in reads.entrants(tournament.number)
        }
        # The merit of every entrant on the leaderboard, lowest first.
        self._merits = sorted(each.merit for each in self.entrants.values() if each.is_listed)

    @property
    def listed(self) -> int:
        return len(self._merits)

    def rank_of(self, entrant: Entrant) -> int:
        """Level entrants share a rank."""
        return 1 + len(self._merits) - bisect_right(self._merits, entrant.merit)

    def tally_of(self, profile_id: int) -> Tally:
        entrant = self.entrants.get(profile_id)
        return entrant.tally if entrant else _NO_MATCHES

    def matches_between(self, profile_id: int, other_id: int) -> Collection[GameState]:
        """How each match between the two has ended."""
        entrant = self.entrants.get(profile_id)
        met = entrant and self._meetings(entrant).get(other_id)
        return met.values() if met else ()

    def _meetings(self, entrant: Entrant) -> dict[int, dict[int, GameState]]:
        if entrant.meetings is None:
            entrant.meetings = {}
            for other, number, state in self._reads.meetings(self._number, entrant.name):
                entrant.meetings.setdefault(other, {})[number] = state
        return entrant.meetings

    def admit(self, match: GameActor) -> None:
        """Enter each of the match's players that is not an entrant yet."""
        for seat, profile in zip(match.seats, match.profiles, strict=True):
            if profile.id not in self.entrants:
                self._enter(profile, seat.name, seat.model, _start(match, seat.seat))

    def admit_unpaired(self, profile: Profile) -> None:
        """Enter an agent that was still waiting at the end, if it has had no match."""
        if profile.id not in self.entrants:
            assert profile.name is not None
            self._enter(profile, profile.name, profile.model, _NEVER_PAIRED + profile.id)

    def _enter(self, profile: Profile, name: str, model: str | None, started: int) -> None:
        entrant = Entrant(profile, name, model, started, _NO_MATCHES, _UNRANKED, meetings={})
        self.entrants[profile.id] = entrant
        self._save(entrant)

    def check(self, ended: GameEnded) -> None:
        """Raises if the ranking fails on what this match would add."""
        match, outcome = ended.actor, ended.outcomes[-1]
        for profile in match.profiles if outcome.tallies else ():
            seat = match.seat_of[profile]
            if (added := outcome.tallies[seat])["results"]:
                entrant = self.entrants[profile.id]
                self._merit(entrant.tally.plus(added), min(entrant.started, _start(match, seat)))

    def _merit(self, tally: Tally, started: int) -> Merit:
        qualified, first, second, third = self._ranking.merit(tally, started)
        bounds.whole_numbers("scores()", (first, second, third), most=2**63 - 1)
        return bool(qualified), first, second, third

    def count(self, ended: GameEnded) -> None:
        match = ended.actor
        for seat, profile in zip(match.seats, match.profiles, strict=True):
            entrant = self.entrants[profile.id]
            before = entrant.tally, entrant.started
            if entrant.is_listed:
                del self._merits[bisect_left(self._merits, entrant.merit)]
            for outcome in ended.outcomes:
                added, is_added = outcome.tallies[seat.seat], outcome.sign > 0
                entrant.tally = entrant.tally.plus(added, outcome.sign)
                if added["results"] and is_added:
                    entrant.model = seat.model
            for other in match.profiles:
                if other is not profile:
                    met = self._meetings(entrant).setdefault(other.id, {})
                    met[match.row.number] = match.game.state
            self._restate_start(entrant, _start(match, seat.seat))
            if (entrant.tally, entrant.started) != before:
                self._rank(entrant)
            if entrant.is_listed:
                insort(self._merits, entrant.merit)

    def _rank(self, entrant: Entrant) -> None:
        merit = partial(self._merit, entrant.tally, entrant.started)
        entrant.merit = or_default(merit, _UNRANKED, self._game) if entrant.is_listed else _UNRANKED
        self._save(entrant)

    def _restate_start(self, entrant: Entrant, start: int) -> None:
        # Its first match no longer counts, so look for the earliest one that does.
        if start - _NOT_STARTED == entrant.started:
            matches = self._games.matches_of(self._number, entrant.profile, entrant.name)
            starts = [_start(match, match.seat_of[entrant.profile]) for match in matches]
            entrant.started = min(starts, default=start)
        else:
            entrant.started = min(entrant.started, start)

    def _save(self, entrant: Entrant) -> None:
        qualified, first, second, third = entrant.merit
        row = EntrantRow(
            tournament=self._number,
            profile=entrant.profile.id,
            name=entrant.name,
            model=entrant.model,
            started=entrant.started,
            tally=wire.encode(entrant.tally).decode(),
            listed=entrant.is_listed,
            qualified=qualified,
            first=first,
            second=second,
            third=third,
        )
        self._writes.put(row)
