"""A player's status, in full or in brief. Each form is built from the games themselves."""

from math import inf
from typing import Literal, cast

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
from .agenda import Agenda, agendas_of
from .brief import audits_in, brief_game, brief_last

_SHORTEST_WAIT_SECONDS = 0.5


@define
class _Outline:
    """What both forms of a status are made from."""

    agenda: Agenda
    last: GameActor | None
    state: Literal["idle", "waiting", "playing"]
    next: str
    now: float
    act_by: str | None
    seconds_left: int | None


def _sendable(game: GameActor, profile: Profile) -> PlayerView:
    """A status is only ever encoded, so a view that is JSON already may stand in it."""
    return cast(PlayerView, game.own_view(profile))


def _is_old_news(last: GameActor, playing: list[GameActor]) -> bool:
    """Whether the player has gone on to other games since `last` ended."""
    ended_at = last.row.ended_at or 0
    return bool(playing) and all(
        ended_at < game.row.started_at and game.row.kind != "showdown" for game in playing
    )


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

    def longest_wait(self, profile: Profile, family: Family) -> float:
        """The seconds for which a reply may be held: none if the player is idle, or can answer.

        A wait in one family must not use up a turn in the other, so it gets half of that time.
        """
        own, other = agendas_of(profile, family, self._games)
        if own.is_idle:
            return 0
        if self._timekeeper.paused:
            return inf
        if own.due:
            return 0
        now = self._clock.now()
        seconds_left = other.earliest_deadline(profile, self._queues, now) - now
        return max(_SHORTEST_WAIT_SECONDS, seconds_left / 2)

    def of(self, profile: Profile, family: Family, *, brief: bool) -> Status | BriefStatus:
        return self._brief(profile, family) if brief else self._full(profile, family)

    def _full(self, profile: Profile, family: Family) -> Status:
        outline = self._outline(profile, family)
        agenda, last = outline.agenda, outline.last
        games_left = self._games_left(profile, family)
        status = Status(
            state=outline.state,
            next=outline.next,
            now=format_time(outline.now),
            act_by=outline.act_by,
            seconds_left=outline.seconds_left,
            name=profile.name,
            credit=format_dollars(profile.credit),
            paused=self._timekeeper.paused,
            matches_left=_matches_left(outline, games_left),
            games_left=games_left,
            waiting=[self._waiting(ticket) for ticket in agenda.tickets],
            games=[_sendable(game, profile) for game in agenda.playing + agenda.left],
            last=last and _sendable(last, profile),
        )
        if last and not _is_old_news(last, agenda.playing):
            status.replay, status.standing, status.audits = self._aftermath(last, profile)
        return status

    def _brief(self, profile: Profile, family: Family) -> BriefStatus:
        outline = self._outline(profile, family)
        agenda, last = outline.agenda, outline.last
        status = BriefStatus(
            state=outline.state,
            next=outline.next,
            act_by=outline.act_by,
            seconds_left=outline.seconds_left,
            games=[
                brief_game(game.audiences(), game.seat_of(profile))
                for game in agenda.playing + agenda.left
            ],
            last=last and BriefLast(last.id),
            paused=self._timekeeper.paused or UNSET,
            waiting=[self._waiting(ticket) for ticket in agenda.tickets] or UNSET,
        )
        if last and not _is_old_news(last, agenda.playing):
            status.last = brief_last(last.own_view(profile), last.seat_of(profile))
            status.replay, status.standing, status.audits = self._aftermath(last, profile)
        if not agenda.playing:
            status.name, status.credit = profile.name or UNSET, format_dollars(profile.credit)
            status.games_left = self._games_left(profile, family)
            status.matches_left = _matches_left(outline, status.games_left)
        return status

    def _outline(self, profile: Profile, family: Family) -> _Outline:
        own, other = agendas_of(profile, family, self._games)
        last_number = profile.last_game(family)
        last = self._games.find_ended(last_number) if last_number else None
        reading, now = self._clock.now(), self._clock.utc()
        showdown = self._earliest_showdown(profile, now)
        deadline = min(
            own.earliest_deadline(profile, self._queues, reading),
            other.earliest_deadline(profile, self._queues, reading),
        )
        act_by = min(self._clock.to_utc(deadline), showdown)
        return _Outline(
            agenda=own,
            last=last,
            state="playing" if own.playing else "waiting" if own.tickets else "idle",
            next=self._adviser.advise(profile, own, other, last, may_tie=showdown < inf),
            now=now,
            act_by=format_time(act_by) if act_by < inf else None,
            seconds_left=max(0, round(act_by - now)) if act_by < inf else None,
        )

    def _earliest_showdown(self, profile: Profile, now: float) -> float:
        """When the first throw of a showdown could fall due. Infinite if none can.

        A tournament can call one until it is decided, since finalists may be chosen again.
        """
        times = [
            max(tournament.ends_at, now) + tournament.settings.matches.turn_seconds
            for tournament in self._tournaments.undecided.values()
            if tournament.may_call_to_showdown(profile)
        ]
        return min(times, default=inf)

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

    def _games_left(self, profile: Profile, family: Family) -> dict[GameName, int]:
        if not family.has_tournaments:
            return self._daily.left_today(profile, family)
        current = self._tournaments.open_now()
        return {t.row.game: 0 if t.bars(profile) else t.matches_left(profile) for t in current}


def _matches_left(outline: _Outline, games_left: dict[GameName, int]) -> int:
    """With several tournaments open, the figure is for the player's present or latest one."""
    agenda = outline.agenda
    if not agenda.family.has_tournaments or len(games_left) < 2:
        return sum(games_left.values())
    recent = [*agenda.tickets, *[game.row for game in (*agenda.playing, outline.last) if game]]
    known = [each.game for each in recent if each.game in games_left]
    return games_left[known[0] if known else next(iter(games_left))]
