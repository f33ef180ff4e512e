"""The actor of one tournament: its standings, its end, its showdown and its prize."""

import logging
from math import inf
from typing import TYPE_CHECKING, Literal

import msgspec
from attrs import define

from ..protocol import wire
from ..protocol.errors import Reason
from ..protocol.games import prizes, rps
from ..protocol.games.setup import Seat
from ..protocol.games.standings import Merit, Tally, merit, tally_match
from ..protocol.results import TournamentState
from ..protocol.settings import TournamentSettings
from ..protocol.views import TITLE
from ..store.rows import EntrantRow, TournamentRow
from .actor import Actor
from .game import GameActor
from .profiles import Profile

if TYPE_CHECKING:
    from .arena import Arena

logger = logging.getLogger(__name__)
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


class Tournament(Actor):
    def __init__(self, arena: "Arena", row: TournamentRow) -> None:
        super().__init__()
        self._arena = arena
        self.row = row
        self.id = row.id
        self.label = f"tournament {row.id}"
        self.settings = wire.loads(row.settings, TournamentSettings)
        self.matches: dict[GameActor, None] = {}  # those that are running, in order
        self.entrants = {
            stored.profile: Entrant(
                arena.profiles.by_id[stored.profile],
                stored.name,
                stored.model,
                stored.started,
                read_tally(stored.tally),
                (bool(stored.qualified), stored.first, stored.second, stored.third),
            )
            for stored in arena.reads.entrants(row.number)
        }
        self.listed = sum(entrant.tally.results > 0 for entrant in self.entrants.values())

    @property
    def is_open(self) -> bool:
        return self.row.state == "running" and self._arena.clock.utc() < self.row.ends_at

    @property
    def is_frozen(self) -> bool:
        return self.row.state not in ("running", "finishing")

    @property
    def is_done(self) -> bool:
        return self.row.state in ("decided", "cancelled")

    # Standings.

    def tally_of(self, profile_id: int) -> Tally:
        entrant = self.entrants.get(profile_id)
        return entrant.tally if entrant else _NO_MATCHES

    def matches_left(self, profile: Profile) -> int:
        running = sum(game in self.matches for game in profile.games)
        used = self.tally_of(profile.id).used + running
        return max(0, self.settings.matches.per_tournament - used)

    def bars(self, profile: Profile) -> tuple[Reason, str] | None:
        """Why this profile cannot ask for another match here, if it cannot."""
        title, settings = TITLE[self.row.game], self.settings.matches
        if self._arena.clock.utc() >= self.row.closes_at:
            return "joining_closed", f"This {title} takes no more entries"
        if not settings.admit_new_profiles and profile.created_at >= self.row.starts_at:
            return "profile_too_new", f"Your profile was made after this {title} started"
        if not self.matches_left(profile):
            return (
                "match_limit",
                f"You have had your {settings.per_tournament} matches in this {title}",
            )
        return None

    def owes_character_test(self, profile_id: int) -> bool:
        return self.row.game == "trust" and self.tally_of(profile_id).is_due_character_test

    def have_played(self, profile_id: int, other_id: int) -> bool:
        entrant = self.entrants.get(profile_id)
        return entrant is not None and other_id in self._opponents(entrant)

    def _opponents(self, entrant: Entrant) -> set[int]:
        if entrant.opponents is None:
            first_game = entrant.started // 2
            entrant.opponents = self._arena.reads.opponents(
                self.row.number, entrant.name, first_game
            )
        return entrant.opponents

    def admit(self, game: GameActor) -> None:
        if game.row.kind == "showdown":
            return
        self.matches[game] = None
        for seat, profile in zip(game.seats, game.profiles, strict=True):
            if profile.id not in self.entrants:
                started = 2 * game.row.number + seat.seat
                standing = merit(self.row.game, _NO_MATCHES, started)
                entrant = Entrant(profile, seat.name, seat.model, started, Tally(), standing, set())
                self.entrants[profile.id] = entrant
                self._save_entrant(entrant)

    def count(self, game: GameActor, sign: Literal[1, -1]) -> None:
        """Add an ended game to the standings, or take it out again."""
        self.matches.pop(game, None)
        if self.row.state != "running":
            self.wake()
        if game.row.kind == "showdown":
            return
        for seat, profile in zip(game.seats, game.profiles, strict=True):
            entrant, added = self.entrants[profile.id], tally_match(game.game, seat.seat)
            was_listed, entrant.tally = entrant.tally.results > 0, entrant.tally.plus(added, sign)
            self.listed += (entrant.tally.results > 0) - was_listed
            entrant.merit = merit(self.row.game, entrant.tally, entrant.started)
            if added.results and sign > 0:
                entrant.model = seat.model
            self._save_entrant(entrant)
            if game.game.state == "finished":
                others = {other.id for other in game.profiles if other is not profile}
                opponents = self._opponents(entrant)
                (opponents.update if sign > 0 else opponents.difference_update)(others)

    def _save_entrant(self, entrant: Entrant) -> None:
        key = self.row.number, entrant.profile.id
        tally, listed = wire.encode(entrant.tally).decode(), entrant.tally.results > 0
        shown = entrant.name, entrant.model, entrant.started
        self._arena.writes.put(EntrantRow(*key, *shown, tally, listed, *entrant.merit))

    # The end.

    def due_in(self) -> float:
        if self.row.state == "running":
            return self.row.ends_at - self._arena.clock.utc()
        return 0 if self._is_ready and not self._is_behind_another else inf

    @property
    def _is_ready(self) -> bool:
        if self.row.state == "showdown":
            return self.row.showdown_id not in self._arena.games.live
        return not (self.is_done or self.is_open or self.matches)

    @property
    def _is_behind_another(self) -> bool:
        """After an outage several may be ready, and the limit on prizes makes the order matter."""
        others = self._arena.tournaments.undecided.values()
        return any(other.row.ends_at < self.row.ends_at and other._is_ready for other in others)

    def tick(self) -> None:
        if self.row.state == "running":
            self._close_doors("finishing")
        if self.due_in() > 0:
            return
        winners = self._showdown_winners() if self.row.state == "showdown" else []
        if winners or len(winners := self._finalists()) < 2:
            self._crown(winners, "decided")
        else:
            agents = [(entrant.profile, Seat(entrant.name, entrant.model)) for entrant in winners]
            self.row.showdown_id = self._arena.games.start("rps", "showdown", agents, self).id
            self._enter("showdown")

    def end_now(self, *, void_matches: bool) -> None:
        self._bring_end_forward()
        if void_matches:
            for game in list(self.matches):
                game.void()
        if self.due_in() <= 0:
            self.tick()

    def cancel(self, *, with_prize: bool) -> None:
        self._bring_end_forward()
        self._close_doors(self.row.state if self.is_frozen else "finishing")
        for game in list(self.matches):
            game.void()
        if showdown := self._arena.games.live.get(self.row.showdown_id or ""):
            showdown.do("call_off")
        self._crown(self._finalists()[:1] if with_prize else [], "cancelled")

    def override(self, settings: TournamentSettings) -> None:
        self.settings, self.row.settings = settings, wire.encode(settings).decode()
        self._arena.writes.put(self.row)
        self._arena.wake_all()

    def _bring_end_forward(self) -> None:
        now = self._arena.clock.utc()
        self.row.ends_at = min(self.row.ends_at, now)
        self.row.closes_at = min(self.row.closes_at, now)

    def _close_doors(self, state: TournamentState) -> None:
        self._enter(state)
        self._arena.queues.close((self.row.game, self.row.number, None))

    def _enter(self, state: TournamentState) -> None:
        self.row.state = state
        self._arena.writes.put(self.row)
        self._arena.tournaments.changed(self)

    def _may_win(self, entrant: Entrant) -> bool:
        cooldown_days = self.settings.prizes.cooldown_days
        return self._arena.profiles.may_win(entrant.profile, self.row.ends_at, cooldown_days)

    def _finalists(self) -> list[Entrant]:
        standings = ((e.merit, e.started, e) for e in self.entrants.values())
        return prizes.finalists(standings, self._may_win)

    def _showdown_winners(self) -> list[Entrant]:
        """Empty if neither finalist is still eligible."""
        assert self.row.showdown_id is not None
        showdown = self._arena.games.find(self.row.showdown_id)
        game = showdown.game
        finalists = [self.entrants[profile.id] for profile in showdown.profiles]
        eligible = list(filter(self._may_win, finalists))
        winner = rps.winner(game.rules.scores(game.history, ended=True), game.forfeited)
        return [finalists[winner]] if len(eligible) == 2 and winner is not None else eligible

    def _crown(self, champions: list[Entrant], state: TournamentState) -> None:
        for champion in champions:
            share = prizes.PRIZE // len(champions)
            self._arena.profiles.pay_prize(champion.profile, share, self.row)
        if self.row.game == "rps" and state == "decided":
            self.row.rated_to = 0
            self._arena.journal.then(self._arena.rater.look_again)
        self._enter(state)
        facts = {"tournament_id": self.id, "champions": [champion.name for champion in champions]}
        self._arena.journal.then(lambda: logger.info("tournament %s", state, extra=facts))
