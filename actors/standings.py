"""One tournament's entrants: their tallies, their merit, and whom they have met."""

import msgspec
from attrs import define

from ..protocol import wire
from ..protocol.games.standings import Merit, Tally, merit, tally_match
from ..protocol.views import MatchName
from ..store.reads import Reads
from ..store.rows import EntrantRow, TournamentRow
from ..store.writes import Writes
from .game import GameActor, GameEnded
from .profiles import Profile, Profiles

read_tally = msgspec.json.Decoder(Tally).decode
_NO_MATCHES = Tally()


@define(eq=False)
class Entrant:
    profile: Profile
    name: str
    model: str | None
    started: int  # twice the number of its first game, plus its seat there
    tally: Tally
    merit: Merit
    opponents: set[int] | None = None  # read from the store when first needed


class Standings:
    def __init__(
        self, tournament: TournamentRow, reads: Reads, writes: Writes, profiles: Profiles
    ) -> None:
        self._number = tournament.number
        self._game: MatchName = tournament.game
        self._reads = reads
        self._writes = writes
        self.entrants = {
            stored.profile: Entrant(
                profile=profiles.by_id[stored.profile],
                name=stored.name,
                model=stored.model,
                started=stored.started,
                tally=read_tally(stored.tally),
                merit=(bool(stored.qualified), stored.first, stored.second, stored.third),
            )
            for stored in reads.entrants(tournament.number)
        }
        self.listed = sum(entrant.tally.results > 0 for entrant in self.entrants.values())

    def tally_of(self, profile_id: int) -> Tally:
        entrant = self.entrants.get(profile_id)
        return entrant.tally if entrant else _NO_MATCHES

    def have_played(self, profile_id: int, other_id: int) -> bool:
        entrant = self.entrants.get(profile_id)
        return entrant is not None and other_id in self._opponents(entrant)

    def _opponents(self, entrant: Entrant) -> set[int]:
        if entrant.opponents is None:
            first_game = entrant.started // 2
            entrant.opponents = self._reads.opponents(self._number, entrant.name, first_game)
        return entrant.opponents

    def admit(self, match: GameActor) -> None:
        """Enter those of its players for whom it is the first."""
        for seat, profile in zip(match.seats, match.profiles, strict=True):
            if profile.id not in self.entrants:
                started = 2 * match.row.number + seat.seat
                entrant = self.entrants[profile.id] = Entrant(
                    profile=profile,
                    name=seat.name,
                    model=seat.model,
                    started=started,
                    tally=_NO_MATCHES,
                    merit=merit(self._game, _NO_MATCHES, started),
                    opponents=set(),
                )
                self._save(entrant)

    def count(self, ended: GameEnded) -> None:
        match = ended.actor
        for seat, profile in zip(match.seats, match.profiles, strict=True):
            entrant = self.entrants[profile.id]
            self.listed -= entrant.tally.results > 0
            for game, sign in ended.changes():
                added = tally_match(game, seat.seat)
                entrant.tally = entrant.tally.plus(added, sign)
                if added.results and sign > 0:
                    entrant.model = seat.model
                if game.state == "finished":
                    others = {other.id for other in match.profiles if other is not profile}
                    opponents = self._opponents(entrant)
                    (opponents.update if sign > 0 else opponents.difference_update)(others)
            self.listed += entrant.tally.results > 0
            entrant.merit = merit(self._game, entrant.tally, entrant.started)
            self._save(entrant)

    def _save(self, entrant: Entrant) -> None:
        qualified, first, second, third = entrant.merit
        row = EntrantRow(
            tournament=self._number,
            profile=entrant.profile.id,
            name=entrant.name,
            model=entrant.model,
            started=entrant.started,
            tally=wire.encode(entrant.tally).decode(),
            listed=entrant.tally.results > 0,
            qualified=qualified,
            first=first,
            second=second,
            third=third,
        )
        self._writes.put(row)
