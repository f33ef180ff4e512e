"""A status's `next`: what the player should do, in words.

A model may take this text as instructions, so it holds only our own words and ids.
"""

from functools import lru_cache

from attrs import define

from ...protocol.engine.moves import in_words
from ...protocol.engine.position import Position
from ...protocol.times import format_time
from ..games.daily import DailyLimits
from ..games.game import GameActor
from ..queues.queues import Queues
from ..timekeeper import Timekeeper
from ..tournaments.tournaments import Tournaments
from .agenda import Agenda
from .brief import missed_turn

_in_words = lru_cache(maxsize=256)(in_words)


@define(eq=False)
class Adviser:
    _timekeeper: Timekeeper
    _daily: DailyLimits
    _queues: Queues
    _tournaments: Tournaments

    def advise(self, agenda: Agenda, last: GameActor | None, may_tie: bool) -> str:
        """`may_tie` says that a tournament could still call the player to a showdown."""
        if agenda.due and not self._timekeeper.paused:
            advice = _how_to_answer(*agenda.due)
        else:
            advice = _what_ended(agenda, last) + self._what_to_call(agenda)
            if agenda.is_idle and last:
                advice += " anthill_record has your last game, signed: `anthill verify` checks it."
            if agenda.is_idle and may_tie:
                advice += " A tie could call you to a showdown, so check anthill_arena_status"
                advice += " again before act_by."
        if (other := agenda.other) is None:
            return advice
        other_status = f"anthill_{other.family.name}_status"
        if other.due_at < agenda.due_at:
            return f"Another game of yours is due first: see {other_status} now. Here: {advice}"
        return f"{advice} You have also joined a game that {other_status} shows: act_by covers it."

    def _what_to_call(self, agenda: Agenda) -> str:
        """For a player with no turn to answer."""
        again = (
            f"Call anthill_{agenda.family.name}_status with wait=50, or at any time before act_by."
        )
        if self._timekeeper.paused:
            return f"The arena is paused, and no deadline is running. {again}"
        if agenda.playing:
            for actor, seat in agenda.playing:
                if not actor.game.legal[seat]:
                    missed = _what_was_missed(actor.game, seat)
                    return f"{missed}You sit this turn out, so send nothing. {again}"
            return f"Your answer is sealed, and others have yet to answer. {again}"
        if any(
            ticket.first_move is None and self._queues.of(ticket).rules.has_fixed_moves
            for ticket in agenda.tickets
        ):
            return (
                f"You are waiting for an opponent. {again} "
                "If you cannot call that soon, join again with first_move, and act_by moves later."
            )
        if agenda.tickets:
            return f"You are waiting for your game to start. {again}"
        if agenda.profile.suspended:
            return "This profile is suspended, so it cannot join a game. Ask the operator."
        return self._how_to_join(agenda)

    def _how_to_join(self, agenda: Agenda) -> str:
        profile, family = agenda.profile, agenda.family
        join = f"call anthill_{family.name}_join"
        if family.has_tournaments:
            ranked = [t.row.game for t in self._tournaments.open_now() if not t.bars(profile)]
        else:
            ranked = [game for game, n in self._daily.left_today(profile, family).items() if n]
        if ranked:
            return (
                f"To play, {join} with {family.game_parameter} set to one of: {', '.join(ranked)}."
            )
        advice = (
            f"You have no ranked game to play now. For an unranked one, {join} with practice=true."
        )
        if family.has_tournaments and (slot := next(self._tournaments.upcoming(), None)):
            advice += f" The next tournament starts at {format_time(slot.starts_at)}."
        return advice


def _how_to_answer(actor: GameActor, seat: int) -> str:
    game = actor.game
    if game.phase_for(seat) == "talk":
        advice = (
            f'Before act_by, call anthill_arena_say with game_id="{actor.id}", '
            f"turn={game.turn} and your message to the others, or an empty one to pass. "
            "Add wait=50 to get their messages in the reply."
        )
    else:
        method, answer = actor.family.answer_method, actor.family.answer_parameter
        advice = (
            f'Before act_by, call {method} with game_id="{actor.id}", turn={game.turn} '
            f"and {answer} set to {_in_words(game.legal[seat])}. Add wait=50."
        )
    return _what_was_missed(game, seat) + advice


# Each of these gives sentences that end in a space, or else nothing.


def _what_was_missed(game: Position, seat: int) -> str:
    if (missed := missed_turn(game, seat)) is None:
        return ""
    if seat not in game.missed or game.opening.is_secret:
        return f"You missed turn {missed}. "
    another = "this one" if game.legal[seat] else "your next one"
    cost = "forfeits the match" if game.is_match else "ends your part in the game"
    return f"You missed turn {missed}, and missing {another} too {cost}. "


def _what_ended(agenda: Agenda, last: GameActor | None) -> str:
    if agenda.playing:
        return ""
    ended = _how_it_ended(last.game, last.seat_of[agenda.profile]) if last else ""
    if not agenda.left:
        return ended
    actor, seat = agenda.left[-1]
    subject = "You missed two turns in a row, and" if _timed_out(actor.game, seat) else "You"
    return (
        f"{ended}{subject} are out of game {actor.id}, which goes on. "
        "Your status has its result at the end. "
    )


def _how_it_ended(game: Position, seat: int) -> str:
    if game.state == "voided":
        return "The operator or a fault voided your last game. It used up none of your games. "
    if not _timed_out(game, seat):
        return ""
    if game.end_reason == "no_show":
        return "You missed the first move of your last match, and forfeited it as a no-show. "
    return "You missed two turns in a row, and forfeited your last game. "


def _timed_out(game: Position, seat: int) -> bool:
    return seat in game.left_after and seat not in game.resigned_in
