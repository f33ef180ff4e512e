"""The actor of one tournament: its matches, its end, its showdown and its prize."""

import logging
from collections.abc import Callable, Collection
from math import inf

from attrs import frozen

from ...protocol import wire
from ...protocol.contests import prizes
from ...protocol.engine.missing import MissingRules
from ...protocol.engine.ranking import winner
from ...protocol.engine.rules import Rules
from ...protocol.engine.setup import Seat, Stamp
from ...protocol.errors import Reason
from ...protocol.games.catalogue import SHOWDOWN, Catalogue, UnknownRules
from ...protocol.results import PassedOver, TournamentState
from ...protocol.settings import TournamentSettings
from ...protocol.times import DAY
from ...store.journal import Journal
from ...store.reads import Reads
from ...store.rows import PassedOverRow, TournamentRow
from ...store.writes import Writes
from ..base.actor import Actor
from ..base.clock import Clock
from ..base.faults import or_default
from ..base.profiles import Profile, Profiles
from ..games.game import GameActor, GameEnded
from ..games.games import Games
from ..games.sweeper import Sweeper
from .standings import Entrant, Standings

logger = logging.getLogger(__name__)


def tournament_rules(catalogue: Catalogue, row: TournamentRow) -> Rules:
    """The rules that the tournament began with, or else the game's present ones, or a stand-in."""
    try:
        return catalogue.restore(row.game, wire.loads(row.rules, Stamp) if row.rules else None)
    except UnknownRules:
        return catalogue.get(row.game) or MissingRules(row.game)


@frozen
class TournamentContext:
    """All that a tournament uses of the arena."""

    clock: Clock
    journal: Journal
    reads: Reads
    writes: Writes
    profiles: Profiles
    games: Games
    sweeper: Sweeper


class Tournament(Actor):
    """`undecided` is a live view of all undecided tournaments. `on_change` follows each save."""

    def __init__(
        self,
        context: TournamentContext,
        row: TournamentRow,
        undecided: Collection["Tournament"],
        on_change: Callable[["Tournament"], None],
    ) -> None:
        super().__init__()
        self._clock = context.clock
        self._journal = context.journal
        self._writes = context.writes
        self._profiles = context.profiles
        self._games = context.games
        self._sweeper = context.sweeper
        self._undecided = undecided
        self._on_change = on_change
        self.row = row
        self.id = row.id
        self.label = f"tournament {row.id}"
        self.settings = wire.loads(row.settings, TournamentSettings)
        self.matches: dict[GameActor, None] = {}  # those that are running, in order
        self.rules = tournament_rules(context.games.catalogue, row)
        self.standings = Standings(
            row, self.rules.ranking, context.reads, context.writes, context.profiles, context.games
        )
        self.champions: list[Entrant] = []

    def uses_the_clock(self) -> bool:
        """One that the operator opened runs on the arena's clock. Others keep their dates."""
        return not self.row.scheduled and self.row.state == "running"

    def delay(self) -> float:
        """How far pauses and outages have put off the times in its row."""
        return self._clock.lag() - (self.row.clock_lag or 0) if self.uses_the_clock() else 0

    @property
    def ends_at(self) -> float:
        return self.row.ends_at + self.delay()

    def is_early_at(self, now: float) -> bool:
        """Whether it was scheduled under a wrong date. If so it waits, and blocks no other."""
        return self.row.scheduled and now < self.row.starts_at - DAY

    @property
    def is_open(self) -> bool:
        return self.is_open_at(self._clock.utc())

    def is_open_at(self, now: float) -> bool:
        is_in_time = now < self.row.ends_at + self.delay() and not self.is_early_at(now)
        return self.row.state == "running" and is_in_time

    @property
    def is_frozen(self) -> bool:
        return self.row.state not in ("running", "finishing")

    @property
    def is_done(self) -> bool:
        return self.row.state in ("decided", "cancelled")

    # Entries and matches.

    def matches_left(self, profile: Profile) -> int:
        used = self.standings.tally_of(profile.id)["used"]
        for game in self._games.of(profile):
            used += game in self.matches
        return max(0, self.settings.matches.per_tournament - used)

    def matches_open_to(self, profile: Profile, now: float) -> int:
        """How many more it may ask for now."""
        return 0 if self._refuses_entry(profile, now) else self.matches_left(profile)

    def _refuses_entry(self, profile: Profile, now: float) -> tuple[Reason, str] | None:
        row = self.row
        if now >= row.closes_at + self.delay():
            return "joining_closed", f"This {self.rules.title} takes no more entries"
        if not self.settings.matches.admit_new_profiles and profile.created_at >= row.starts_at:
            return "profile_too_new", f"Your profile was made after this {self.rules.title} started"
        return None

    def bars(self, profile: Profile) -> tuple[Reason, str] | None:
        """Why this profile cannot ask for another match here, if it cannot."""
        title, settings = self.rules.title, self.settings.matches
        if refusal := self._refuses_entry(profile, self._clock.utc()):
            return refusal
        if not self.matches_left(profile):
            return (
                "match_limit",
                f"You have had your {settings.per_tournament} matches in this {title}",
            )
        return None

    def owes_house_match(self, profile_id: int) -> bool:
        tally = self.standings.tally_of(profile_id)
        return or_default(lambda: self.rules.ranking.owes_house_match(tally), False, self.row.game)

    def may_call_to_showdown(self, profile: Profile) -> bool:
        entrant = self.standings.entrants.get(profile.id)
        return entrant is not None and entrant.is_qualified and self.rules.ranking.has_showdown

    def admit(self, game: GameActor) -> None:
        if game.row.kind != "showdown":
            self.matches[game] = None
            self.standings.admit(game)

    def count(self, ended: GameEnded) -> None:
        self.matches.pop(ended.actor, None)
        if self.row.state != "running":
            self.wake()
        if ended.actor.row.kind != "showdown":
            self.standings.count(ended)

    # The end.

    def due_in(self) -> float:
        if self.row.state == "running":
            return self.ends_at - self._clock.utc()
        return 0 if self._is_ready and not self._is_behind_another else inf

    @property
    def _is_ready(self) -> bool:
        if self.row.state == "showdown":
            return self.row.showdown_id not in self._games.live
        return not (self.is_done or self.is_open or self.matches)

    @property
    def _is_behind_another(self) -> bool:
        """Whether a tournament that ended earlier must be decided first.

        After an outage several may be ready, and the cooldown on prizes makes their order matter.
        """
        others = self._undecided
        return any(other.ends_at < self.ends_at and other._is_ready for other in others)

    def tick(self) -> None:
        if self.row.state == "running":
            self._stop(void_matches=False)
        if self.due_in() > 0:
            return
        winners = self._showdown_winners() if self.row.state == "showdown" else []
        if winners or len(winners := self._finalists()) < 2:
            self._crown(winners, "decided")
        else:
            self._start_showdown(winners)

    def _start_showdown(self, finalists: list[Entrant]) -> None:
        agents = [(entrant.profile, Seat(entrant.name, entrant.model)) for entrant in finalists]
        showdown = self._games.start(
            self._games.catalogue[SHOWDOWN],
            "showdown",
            agents,
            self.settings.matches,
            tournament=self.row,
        )
        self.row.showdown_id = showdown.id
        self._enter("showdown")

    def replay_showdown(self) -> None:
        """Call off the running showdown, and start another between the same finalists."""
        showdown = self._games.live[self.row.showdown_id or ""]
        showdown.do("call_off")
        self._start_showdown([self.standings.entrants[profile.id] for profile in showdown.profiles])

    def end_now(self, *, void_matches: bool) -> None:
        self._stop(void_matches=void_matches)
        if self.due_in() <= 0:
            self.tick()

    def cancel(self, *, with_prize: bool) -> None:
        self.row.for_cheating = not with_prize
        self._stop(void_matches=True)
        self._call_off_showdown()
        self._crown(self.leaders()[:1] if with_prize else [], "cancelled")

    def settle_showdown(self) -> None:
        """Decide it as if the showdown had ended as it stands."""
        self._call_off_showdown()
        self.tick()

    def _call_off_showdown(self) -> None:
        if showdown := self._games.live.get(self.row.showdown_id or ""):
            showdown.do("call_off")

    def leaders(self) -> list[Entrant]:
        """The eligible agent that is ahead now, or two that are level."""
        ahead = self._showdown_winners() if self.row.state == "showdown" else []
        return ahead or self._finalists()

    def extend(self, seconds: float) -> None:
        self.row.ends_at += seconds
        self.row.closes_at += seconds
        self._save()

    def override(self, settings: TournamentSettings) -> None:
        self.settings, self.row.settings = settings, wire.encode(settings).decode()
        self._save()

    def _stop(self, *, void_matches: bool) -> None:
        now, delay = self._clock.utc(), self.delay()
        self.row.ends_at = min(self.row.ends_at + delay, now)
        self.row.closes_at = min(self.row.closes_at + delay, now)
        self.row.voids_matches |= void_matches
        self._enter(self.row.state if self.is_frozen else "finishing")
        if void_matches:
            for match in self.matches:
                match.is_doomed = True
            self._sweeper.start(GameActor.void, self.matches)

    def _enter(self, state: TournamentState) -> None:
        self.row.state = state
        self._save()

    def _save(self) -> None:
        self._writes.put(self.row)
        self._on_change(self)

    def bar_to_prize(self, profile: Profile) -> PassedOver | None:
        cooldown_days = self.settings.prizes.cooldown_days
        ends_at = min(self.ends_at, self._clock.utc())  # before its end, as if it ended now
        return self._profiles.bar_to_prize(profile, ends_at, cooldown_days)

    def _may_win(self, entrant: Entrant) -> bool:
        return self.bar_to_prize(entrant.profile) is None

    def _note_passed_over(self, champions: list[Entrant]) -> None:
        """Stores why leading entrants got no prize, since the reasons may no longer hold later."""
        for entrant in self.standings.entrants.values():
            is_in_line = entrant.merit >= champions[0].merit if champions else entrant.is_qualified
            if is_in_line and (reason := self.bar_to_prize(entrant.profile)):
                self._writes.put(PassedOverRow(self.row.number, entrant.profile.id, reason))

    def _finalists(self) -> list[Entrant]:
        standings = ((e.merit, e.started, e) for e in self.standings.entrants.values())
        level = prizes.finalists(standings, self._may_win)
        return level if self.rules.ranking.has_showdown else level[:1]

    def _showdown_winners(self) -> list[Entrant]:
        """Whoever is ahead, or both in their order of starting. Empty if neither is eligible."""
        assert self.row.showdown_id is not None
        showdown = self._games.find(self.row.showdown_id)
        game = showdown.game
        finalists = [self.standings.entrants[profile.id] for profile in showdown.profiles]
        eligible = list(filter(self._may_win, finalists))
        won = winner(game.play.totals, game.play.forfeited)
        return [finalists[won]] if len(eligible) == 2 and won is not None else eligible

    def _crown(self, champions: list[Entrant], state: TournamentState) -> None:
        self.champions = champions
        if not self.row.for_cheating:
            self._note_passed_over(champions)
        for champion in champions:
            share = prizes.PRIZE // len(champions)
            self._profiles.pay_prize(champion.profile, share, self.row)
        if self.rules.ranking.is_rated and state == "decided":
            self.row.rated_to = 0
        self._enter(state)
        facts = {"tournament_id": self.id, "champions": [champion.name for champion in champions]}
        self._journal.then(lambda: logger.info("tournament %s", state, extra=facts))
