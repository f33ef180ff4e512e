"""A player's status: its games, and in words what it should do next."""

from typing import cast

from attrs import define

from ...protocol.contests.prizes import format_dollars
from ...protocol.engine.game import Game
from ...protocol.games.catalogue import OFFICIAL
from ...protocol.results import Status, Waiting
from ...protocol.settings import MatchSettings
from ...protocol.times import format_time
from ...protocol.views import Family, GameName, PlayerView, family_of
from ..base.clock import Clock
from ..base.profiles import Profile
from ..base.tickets import Ticket
from ..games.daily import DailyLimits
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues
from ..timekeeper import Timekeeper
from ..tournaments.tournaments import Tournaments

_ANSWER = {"arena": ("anthill_arena_move", "move"), "otr": ("anthill_otr_choose", "choice")}


def _tickets(profile: Profile, family: Family) -> list[Ticket]:
    return [ticket for ticket in profile.tickets.values() if family_of(ticket.game) == family]


def _to_answer(profile: Profile, games: list[GameActor]) -> GameActor | None:
    """The game whose unanswered turn is due first."""
    awaiting = [game for game in games if game.profiles.index(profile) in game.game.awaited]
    return min(awaiting, key=lambda game: game.game.deadline, default=None)


def _sendable(game: GameActor, profile: Profile) -> PlayerView:
    """A status is only ever encoded, so a view that is JSON already may stand in it."""
    return cast(PlayerView, game.own_view(profile))


def _least_time_after(game: Game) -> float:
    """What the next phase allows, for a seat that has done its part in this one."""
    return game.seconds_for(game.turn if game.phase == "talk" else game.turn + 1)


@define(eq=False)
class Statuses:
    _clock: Clock
    _timekeeper: Timekeeper
    _games: Games
    _daily: DailyLimits
    _queues: Queues
    _tournaments: Tournaments

    def must_wait(self, profile: Profile, family: Family) -> bool:
        """Whether the player is waiting or playing, and can answer nothing now."""
        playing = self._playing(profile, family)
        if not self._timekeeper.paused and _to_answer(profile, playing):
            return False
        return bool(playing or _tickets(profile, family))

    def of(self, profile: Profile, family: Family) -> Status:
        # The views come first, since a game whose rules cannot show it is voided.
        views = {g: _sendable(g, profile) for g in self._games.of(profile) if g.family == family}
        tickets, playing = _tickets(profile, family), self._playing(profile, family)
        left = [game for game in views if not game.is_done and game not in playing]
        last_number = profile.last_arena if family == "arena" else profile.last_otr
        last = self._games.find_ended(last_number) if last_number else None
        games_left = self._games_left(profile, family)
        act_by = self._act_by(profile, family, tickets, playing)
        now = self._clock.utc()
        matches_left = sum(games_left.values())
        if family == "arena" and len(games_left) > 1:
            # Two tournaments are open: the figure is for the one that it is in, or was in last.
            recent = [*tickets, *[game.row for game in (*playing, last) if game]]
            known = [each.game for each in recent if each.game in games_left]
            matches_left = games_left[known[0] if known else next(iter(games_left))]
        return Status(
            state="playing" if playing else "waiting" if tickets else "idle",
            next=self._advice(profile, family, tickets, playing, games_left)
            + self._reminder(profile, family, playing),
            now=format_time(now),
            act_by=None if act_by is None else format_time(act_by),
            seconds_left=None if act_by is None else max(0, round(act_by - now)),
            name=profile.name,
            credit=format_dollars(profile.credit),
            paused=self._timekeeper.paused,
            matches_left=matches_left,
            games_left=games_left,
            waiting=[self._waiting(ticket) for ticket in tickets],
            games=[views[game] for game in playing + left],
            last=last and _sendable(last, profile),
        )

    def _waiting(self, ticket: Ticket) -> Waiting:
        queue = self._queues.of(ticket)
        # A table starts when the wait of its first player is over.
        first = queue.line.longest_waiting() if queue.is_table else None
        return Waiting(
            game=ticket.game,
            kind=ticket.kind,
            house_at=format_time(self._clock.to_utc(queue.house_at(first or ticket))),
            table=ticket.table_code,
            seated=len(queue.line.waiting) if queue.is_table else None,
        )

    def _games_left(self, profile: Profile, family: Family) -> dict[GameName, int]:
        if family == "otr":
            modes = [rules for rules in self._games.catalogue.values() if rules.family == family]
            return {rules.name: self._daily.left_today(profile, rules) for rules in modes}
        # A client of release 0.1.0 knows no added game, so those show once they are entered.
        current = [
            t for t in self._tournaments.open_now() if t.row.game in OFFICIAL or t.has(profile)
        ]
        return {t.row.game: 0 if t.bars(profile) else t.matches_left(profile) for t in current}

    def _act_by(
        self, profile: Profile, family: Family, tickets: list[Ticket], games: list[GameActor]
    ) -> float | None:
        """The earliest that a turn could fall due, whatever the others do."""
        now = self._clock.now()
        readings: list[float] = []
        for actor in games:
            game = actor.game
            is_awaited = actor.profiles.index(profile) in game.awaited
            readings.append(game.deadline if is_awaited else now + _least_time_after(game))
        for ticket in tickets:
            settings = self._queues.of(ticket).settings
            if not isinstance(settings, MatchSettings):
                readings.append(now + settings.round_seconds)
            else:
                has_moved = ticket.first_move is not None
                readings.append(
                    now + (settings.turn_seconds if has_moved else settings.first_move_seconds)
                )
        times = [self._clock.to_utc(reading) for reading in readings]
        return min(
            times + self._showdown_times(profile) if family == "arena" else times, default=None
        )

    def _showdown_times(self, profile: Profile) -> list[float]:
        """When a first throw could fall due, for each tournament that could end in its showdown.

        That lasts until it is decided, since finalists may be chosen again.
        """
        return [
            max(tournament.ends_at, self._clock.utc()) + tournament.settings.matches.turn_seconds
            for tournament in self._tournaments.undecided.values()
            if tournament.may_call_to_showdown(profile)
        ]

    def _advice(
        self,
        profile: Profile,
        family: Family,
        tickets: list[Ticket],
        playing: list[GameActor],
        games_left: dict[GameName, int],
    ) -> str:
        """Only our own words and ids go in here: a model may take this text as instructions."""
        again = f"Call anthill_{family}_status with wait=50, or at any time before act_by."
        if self._timekeeper.paused:
            return f"The arena is paused, and no deadline is running. {again}"
        if due := _to_answer(profile, playing):
            (method, answer), game = _ANSWER[family], due.game
            if game.phase == "talk":
                return (
                    f'Before act_by, call anthill_arena_say with game_id="{due.id}", '
                    f"turn={game.turn} and your message to the others, or an empty one to pass. "
                    "Add wait=50 to get their messages in the reply."
                )
            choices = ", ".join(game.legal[due.profiles.index(profile)])
            return (
                f'Before act_by, call {method} with game_id="{due.id}", turn={game.turn} '
                f"and {answer} set to one of: {choices}. Add wait=50."
            )
        if playing:
            return f"Your answer is sealed, and others have yet to answer. {again}"
        if family == "arena" and any(map(self._may_add_first_move, tickets)):
            return (
                f"You are waiting for an opponent. {again} "
                "If you cannot call that soon, join again with first_move, and act_by moves later."
            )
        if tickets:
            return f"You are waiting for your game to start. {again}"
        if profile.suspended:
            return "This profile is suspended, so it cannot join a game. Ask the operator."
        return self._idle_advice(profile, family, games_left)

    def _may_add_first_move(self, ticket: Ticket) -> bool:
        return ticket.first_move is None and self._queues.of(ticket).rules.has_fixed_moves

    def _reminder(self, profile: Profile, family: Family, playing: list[GameActor]) -> str:
        """An agent that remembers only its key may ask for the wrong family's status."""
        other = "otr" if family == "arena" else "arena"
        is_in_other = self._playing(profile, other) or _tickets(profile, other)
        if not is_in_other or _to_answer(profile, playing):
            return ""
        return f" You have also joined a game with its own act_by: see anthill_{other}_status now."

    def _idle_advice(
        self, profile: Profile, family: Family, games_left: dict[GameName, int]
    ) -> str:
        join = f"call anthill_{family}_join"
        ranked = [game for game, left in games_left.items() if left]
        if family == "arena":
            ranked = [t.row.game for t in self._tournaments.open_now() if not t.bars(profile)]
        if ranked:
            which = "game" if family == "arena" else "mode"
            advice = f"To play, {join} with {which} set to one of: {', '.join(ranked)}."
        else:
            advice = (
                "You have no ranked game to play now. "
                f"For an unranked one, {join} with practice=true."
            )
            if family == "arena" and (slot := next(self._tournaments.upcoming(), None)):
                advice += f" The next tournament starts at {format_time(slot.starts_at)}."
        if family == "arena" and self._showdown_times(profile):
            advice += " A tie could call you to a showdown,"
            advice += " so check your status again before act_by."
        return advice

    def _playing(self, profile: Profile, family: Family) -> list[GameActor]:
        games = self._games.of(profile)
        return [game for game in games if game.family == family and game.is_playing(profile)]
