"""A status's `next`: what the player should do, in words.

A model may take this text as instructions, so it holds only our own words and ids.
"""

from attrs import define

from ...protocol.engine.game import Game
from ...protocol.times import format_time
from ..base.profiles import Profile
from ..games.daily import DailyLimits
from ..games.game import GameActor
from ..games.games import Games
from ..queues.queues import Queues
from ..timekeeper import Timekeeper
from ..tournaments.tournaments import Tournaments
from .agenda import Agenda
from .brief import missed_last_turn

_ANSWER = {"arena": ("anthill_arena_move", "move"), "otr": ("anthill_otr_choose", "choice")}


@define(eq=False)
class Adviser:
    _timekeeper: Timekeeper
    _games: Games
    _daily: DailyLimits
    _queues: Queues
    _tournaments: Tournaments

    def advise(
        self, profile: Profile, own: Agenda, other: Agenda, last: GameActor | None, may_tie: bool
    ) -> str:
        """`may_tie` says that a tournament could still call the player to a showdown."""
        advice = self._next_call(profile, own)
        if not own.playing and (ended := own.left[-1] if own.left else last):
            advice = _why_out(ended.game, ended.profiles.index(profile)) + advice
        if own.is_idle and last:
            advice += " anthill_record has your last game, signed: `anthill verify` checks it."
        if own.is_idle and may_tie:
            advice += " A tie could call you to a showdown, so check anthill_arena_status again"
            advice += " before act_by."
        if other.is_idle:
            return advice
        other_status = f"anthill_{other.family}_status"
        if other.is_due_before(own):
            return f"Another game of yours is due first: see {other_status} now. Here: {advice}"
        return f"{advice} You have also joined a game that {other_status} shows: act_by covers it."

    def _next_call(self, profile: Profile, agenda: Agenda) -> str:
        if agenda.due and not self._timekeeper.paused:
            return _how_to_answer(agenda.due, agenda.due.profiles.index(profile))
        again = f"Call anthill_{agenda.family}_status with wait=50, or at any time before act_by."
        if self._timekeeper.paused:
            return f"The arena is paused, and no deadline is running. {again}"
        if agenda.playing:
            return f"Your answer is sealed, and others have yet to answer. {again}"
        if agenda.family == "arena" and any(
            ticket.first_move is None and self._queues.of(ticket).rules.has_fixed_moves
            for ticket in agenda.tickets
        ):
            return (
                f"You are waiting for an opponent. {again} "
                "If you cannot call that soon, join again with first_move, and act_by moves later."
            )
        if agenda.tickets:
            return f"You are waiting for your game to start. {again}"
        if profile.suspended:
            return "This profile is suspended, so it cannot join a game. Ask the operator."
        return self._how_to_join(profile, agenda)

    def _how_to_join(self, profile: Profile, agenda: Agenda) -> str:
        join, is_otr = f"call anthill_{agenda.family}_join", agenda.family == "otr"
        if is_otr:
            modes = [rules for rules in self._games.catalogue.values() if rules.family == "otr"]
            ranked = [rules.name for rules in modes if self._daily.left_today(profile, rules)]
        else:
            ranked = [t.row.game for t in self._tournaments.open_now() if not t.bars(profile)]
        if ranked:
            which = "mode" if is_otr else "game"
            return f"To play, {join} with {which} set to one of: {', '.join(ranked)}."
        advice = (
            f"You have no ranked game to play now. For an unranked one, {join} with practice=true."
        )
        if not is_otr and (slot := next(self._tournaments.upcoming(), None)):
            advice += f" The next tournament starts at {format_time(slot.starts_at)}."
        return advice


def _how_to_answer(actor: GameActor, seat: int) -> str:
    game = actor.game
    if game.phase == "talk":
        advice = (
            f'Before act_by, call anthill_arena_say with game_id="{actor.id}", '
            f"turn={game.turn} and your message to the others, or an empty one to pass. "
            "Add wait=50 to get their messages in the reply."
        )
    else:
        method, answer = _ANSWER[actor.family]
        advice = (
            f'Before act_by, call {method} with game_id="{actor.id}", turn={game.turn} '
            f"and {answer} set to one of: {', '.join(game.legal[seat])}. Add wait=50."
        )
    if not missed_last_turn(game, seat):
        return advice
    cost = "forfeits the match" if game.is_match else "ends your part in the game"
    return f"You missed turn {game.turn - 1}, and missing this one too {cost}. {advice}"


def _why_out(game: Game, seat: int) -> str:
    """A sentence and a space if the seat's silence cost it this game, and otherwise nothing."""
    if seat not in game.left_after or seat in game.resigned_in or game.state == "voided":
        return ""
    if game.end_reason == "no_show":
        return "You missed the first move of your last match, and forfeited it as a no-show. "
    return "You missed two turns in a row, and forfeited your last game. "
