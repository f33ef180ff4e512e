"""A player's status, in full or in brief. Each form is built from the games themselves."""

from math import inf
from typing import Any, Literal, cast

from attrs import define
from msgspec import UNSET, UnsetType

from ...protocol.brief import BriefLast, BriefStatus
from ...protocol.contests.prizes import format_dollars
from ...protocol.families import Family
from ...protocol.results import Audit, Standing, Status, Waiting
from ...protocol.times import format_time
from ...protocol.views import GameName, PlayerView
from ..base.clock import Clock
from ..base.profiles import Profile, Profiles
from ..base.tickets import Ticket
from ..games.daily import DailyLimits
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues
from ..timekeeper import Timekeeper
from ..tournaments.tournaments import Tournaments
from .advice import Adviser
from .agenda import Agenda, Seated, agenda_of
from .brief import audits_in, brief_game, brief_last

_SHORTEST_WAIT_SECONDS = 0.5


@define
class _Outline:
    """The fields that both forms of a status have."""

    state: Literal["idle", "waiting", "playing"]
    next: str
    act_by: str | None
    seconds_left: int | None


def _is_old_news(last: GameActor, playing: list[Seated]) -> bool:
    """Whether the player has gone on to other games since `last` ended."""
    ended_at = last.row.ended_at or 0
    for game, _ in playing:
        if ended_at >= game.row.started_at or game.row.kind == "showdown":
            return False
    return bool(playing)


class Statuses:
    def __init__(
        self,
        clock: Clock,
        timekeeper: Timekeeper,
        profiles: Profiles,
        games: Games,
        daily: DailyLimits,
        queues: Queues,
        tournaments: Tournaments,
        public_url: str | None,
    ) -> None:
        self._clock = clock
        self._timekeeper = timekeeper
        self._profiles = profiles
        self._games = games
        self._daily = daily
        self._queues = queues
        self._tournaments = tournaments
        self._address = (public_url or "").rstrip("/")
        self._adviser = Adviser(timekeeper, daily, queues, tournaments)

    def agenda(self, profile: Profile, family: Family) -> Agenda:
        return agenda_of(profile, family, self._games)

    def longest_wait(self, agenda: Agenda) -> float:
        """The seconds for which a reply may be held: 0 if the player is idle or can answer.

        If it also plays in the other family, the wait is at most half the time to its deadline
        there.
        """
        if agenda.is_idle:
            return 0
        if self._timekeeper.paused:
            return inf
        if agenda.due:
            return 0
        if agenda.other is None:
            return inf
        now = self._clock.now()
        seconds_left = agenda.other.earliest_deadline(self._queues, now) - now
        return max(_SHORTEST_WAIT_SECONDS, seconds_left / 2)

    def of(self, agenda: Agenda, *, brief: bool) -> Status | BriefStatus:
        profile, clock = agenda.profile, self._clock
        number = profile.last_game(agenda.family)
        last = self._games.find_ended(number) if number else None
        now = clock.utc()
        showdown = self._earliest_showdown(profile, now)
        act_by = min(clock.to_utc(agenda.earliest_deadline(self._queues, clock.now())), showdown)
        outline = _Outline(
            "playing" if agenda.playing else "waiting" if agenda.tickets else "idle",
            self._adviser.advise(agenda, last, may_tie=showdown < inf),
            format_time(act_by) if act_by < inf else None,
            max(0, round(act_by - now)) if act_by < inf else None,
        )
        status = (
            self._brief(agenda, last, outline) if brief else self._full(agenda, last, outline, now)
        )
        if last and not _is_old_news(last, agenda.playing):
            status.replay, status.standing, status.audits = self._aftermath(last, profile)
            if isinstance(status, BriefStatus):
                status.last = brief_last(last.own_view(profile), last.seat_of(profile))
        return status

    def _full(
        self, agenda: Agenda, last: GameActor | None, outline: _Outline, now: float
    ) -> Status:
        """A status is only ever encoded, so a view that is JSON already may stand in it."""
        profile, games_left = agenda.profile, self._games_left(agenda)
        views: list[Any] = [
            game.audiences().sendable_view(seat) for game, seat in agenda.playing + agenda.left
        ]
        return Status(
            outline.state,
            outline.next,
            format_time(now),
            outline.act_by,
            outline.seconds_left,
            profile.name,
            format_dollars(profile.credit),
            self._timekeeper.paused,
            _matches_left(agenda, last, games_left),
            games_left,
            list(map(self._waiting, agenda.tickets)),
            views,
            last and cast(PlayerView, last.own_view(profile)),
        )

    def _brief(self, agenda: Agenda, last: GameActor | None, outline: _Outline) -> BriefStatus:
        games = [brief_game(game.audiences(), seat) for game, seat in agenda.playing + agenda.left]
        status = BriefStatus(
            outline.state,
            outline.next,
            outline.act_by,
            outline.seconds_left,
            games,
            last and BriefLast(last.id),
            paused=self._timekeeper.paused or UNSET,
        )
        if agenda.tickets:
            status.waiting = list(map(self._waiting, agenda.tickets))
        if not agenda.playing:
            profile = agenda.profile
            status.name, status.credit = profile.name or UNSET, format_dollars(profile.credit)
            status.games_left = self._games_left(agenda)
            status.matches_left = _matches_left(agenda, last, status.games_left)
        return status

    def _earliest_showdown(self, profile: Profile, now: float) -> float:
        """When the first throw of a showdown could fall due. Infinite if none can.

        A tournament can call one until it is decided, since finalists may be chosen again.
        """
        earliest = inf
        for tournament in self._tournaments.undecided.values():
            if tournament.may_call_to_showdown(profile):
                starts_at = max(tournament.ends_at, now)
                earliest = min(earliest, starts_at + tournament.settings.matches.turn_seconds)
        return earliest

    def _aftermath(
        self, last: GameActor, profile: Profile
    ) -> tuple[str, Standing | UnsetType, list[Audit] | UnsetType]:
        """The ended game's page, the player's place in its tournament, and its audits."""
        tournament = last.row.tournament
        standing = tournament and self._tournaments.standing_of(profile, tournament)
        return (
            f"{self._address}/arena/{last.family.page}/{last.id}",
            standing or UNSET,
            audits_in(last.own_view(profile)) if last.family.has_audits else UNSET,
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

    def _games_left(self, agenda: Agenda) -> dict[GameName, int]:
        if not agenda.family.has_tournaments:
            return self._daily.left_today(agenda.profile, agenda.family)
        return {t.row.game: t.matches_open_to(agenda.profile) for t in self._tournaments.open_now()}


def _matches_left(agenda: Agenda, last: GameActor | None, games_left: dict[GameName, int]) -> int:
    """With several tournaments open, the figure is for the player's present or latest one."""
    if len(games_left) < 2 or not agenda.family.has_tournaments:
        return sum(games_left.values())
    rows = [game.row for game, _ in agenda.playing] + ([last.row] if last else [])
    known = [each.game for each in (*agenda.tickets, *rows) if each.game in games_left]
    return games_left[known[0] if known else next(iter(games_left))]
