"""A player's status, in full or in brief. Each form is built from the games themselves."""

from math import inf
from typing import Any, Literal

from msgspec import UNSET, UnsetType

from ...protocol.brief import BriefStatus
from ...protocol.contests.prizes import format_dollars
from ...protocol.results import Audit, Standing, Status, Waiting
from ...protocol.times import format_time
from ...protocol.views import GameName
from ..base.clock import Clock
from ..base.profiles import Profile, Profiles
from ..base.tickets import Ticket
from ..games.daily import DailyLimits
from ..games.game import GameActor
from ..queues.queues import Queues
from ..timekeeper import Timekeeper
from ..tournaments.tournaments import Tournaments
from .advice import Adviser
from .agenda import Agenda
from .brief import audits_in, brief_game, brief_last
from .last_games import LastGame, LastGames

_SHORTEST_WAIT_SECONDS = 0.5
# The fields that both forms of a status have: `state`, `next`, `act_by` and `seconds_left`.
_Outline = tuple[Literal["idle", "waiting", "playing"], str, str | None, int | None]


class Statuses:
    def __init__(
        self,
        clock: Clock,
        timekeeper: Timekeeper,
        profiles: Profiles,
        last_games: LastGames,
        daily: DailyLimits,
        queues: Queues,
        tournaments: Tournaments,
        public_url: str | None,
    ) -> None:
        self._clock = clock
        self._timekeeper = timekeeper
        self._profiles = profiles
        self._last_games = last_games
        self._daily = daily
        self._queues = queues
        self._tournaments = tournaments
        self._address = (public_url or "").rstrip("/")
        self._adviser = Adviser(timekeeper, daily, queues, tournaments)

    def longest_wait(self, agenda: Agenda) -> float:
        """The seconds for which a reply may be held: 0 if the player is idle or can answer.

        If it also plays in the other family, the wait is at most half the time to its deadline
        there.
        """
        if agenda.due:
            return inf if self._timekeeper.paused else 0
        if agenda.is_idle:
            return 0
        if agenda.other is None or self._timekeeper.paused:
            return inf
        seconds_left = agenda.other.earliest_deadline(self._queues, self._clock) - self._clock.now()
        return max(_SHORTEST_WAIT_SECONDS, seconds_left / 2)

    def of(self, agenda: Agenda, *, brief: bool) -> Status | BriefStatus:
        profile, clock = agenda.profile, self._clock
        last = self._last_games.of(agenda)
        news = last and last.actor
        now = clock.utc()
        showdown = self._tournaments.earliest_showdown(profile, now)
        act_by = min(clock.to_utc(agenda.earliest_deadline(self._queues, clock)), showdown)
        outline = (
            "playing" if agenda.playing else "waiting" if agenda.tickets else "idle",
            self._adviser.advise(agenda, news, showdown < inf),
            format_time(act_by) if act_by < inf else None,
            max(0, round(act_by - now)) if act_by < inf else None,
        )
        status = (self._brief if brief else self._full)(agenda, last, outline, now)
        if news:
            status.replay, status.standing, status.audits = self._aftermath(news, profile)
            if isinstance(status, BriefStatus):
                status.last = brief_last(news.final_view(profile), news.seat_of[profile])
        return status

    def _full(self, agenda: Agenda, last: LastGame | None, outline: _Outline, now: float) -> Status:
        """A status is only ever encoded, so a view that is JSON already may stand in it."""
        profile, games_left = agenda.profile, self._games_left(agenda, now)
        state, advice, act_by, seconds_left = outline
        views: list[Any] = []
        for game, seat in agenda.playing + agenda.left:
            views.append(game.audiences().sendable_view(seat))
        last_view: Any = last and self._last_games.view(last, profile)
        return Status(
            state,
            advice,
            format_time(now),
            act_by,
            seconds_left,
            profile.name,
            format_dollars(profile.credit),
            self._timekeeper.paused,
            _matches_left(agenda, last, games_left),
            games_left,
            list(map(self._waiting, agenda.tickets)) if agenda.tickets else [],
            views,
            last_view,
        )

    def _brief(
        self, agenda: Agenda, last: LastGame | None, outline: _Outline, now: float
    ) -> BriefStatus:
        games = [brief_game(game.audiences(), seat) for game, seat in agenda.playing + agenda.left]
        last_id: Any = last and {"game_id": last.id}
        status = BriefStatus(*outline, games, last_id, self._timekeeper.paused or UNSET)
        if agenda.tickets:
            status.waiting = list(map(self._waiting, agenda.tickets))
        if not agenda.playing:
            profile = agenda.profile
            status.name, status.credit = profile.name or UNSET, format_dollars(profile.credit)
            status.games_left = self._games_left(agenda, now)
            status.matches_left = _matches_left(agenda, last, status.games_left)
        return status

    def _aftermath(
        self, last: GameActor, profile: Profile
    ) -> tuple[str, Standing | UnsetType, list[Audit] | UnsetType]:
        """The ended game's page, the player's place in its tournament, and its audits."""
        tournament = last.row.tournament
        standing = tournament and self._tournaments.standing_of(profile, tournament)
        return (
            f"{self._address}/arena/{last.family.page}/{last.id}",
            standing or UNSET,
            audits_in(last.final_view(profile)) if last.family.has_audits else UNSET,
        )

    def _waiting(self, ticket: Ticket) -> Waiting:
        queue = self._queues.of(ticket)
        # A table starts when the wait of its first player is over.
        first = queue.line.longest_waiting() if queue.is_table else None
        waiting = Waiting(
            game=ticket.game,
            kind=ticket.kind,
            house_at=format_time(self._clock.to_utc(queue.house_at(first or ticket))),
            table=ticket.table_code,
        )
        if queue.is_table:
            seated = [self._profiles.by_id[each.profile] for each in queue.line.waiting]
            waiting.seated, waiting.names = len(seated), [each.name or "" for each in seated]
        return waiting

    def _games_left(self, agenda: Agenda, now: float) -> dict[GameName, int]:
        if not agenda.family.has_tournaments:
            return self._daily.left_today(agenda.profile, agenda.family)
        return self._tournaments.matches_open_to(agenda.profile, now)


def _matches_left(agenda: Agenda, last: LastGame | None, games_left: dict[GameName, int]) -> int:
    """With several tournaments open, the figure is for the player's present or latest one."""
    if len(games_left) < 2 or not agenda.family.has_tournaments:
        return sum(games_left.values())
    rows = [game.row for game, _ in agenda.playing] + ([last] if last else [])
    known = [each.game for each in (*agenda.tickets, *rows) if each.game in games_left]
    return games_left[known[0] if known else next(iter(games_left))]
