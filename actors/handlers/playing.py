"""Profiles, answers, status and leaving."""

from ...protocol.engine.game import Game
from ...protocol.engine.setup import Step
from ...protocol.errors import Refusal
from ...protocol.families import Family, family_of
from ...protocol.methods import play
from ...protocol.results import Key, Nothing, Sealed
from ..arena import Arena
from ..base.calls import Call
from ..base.profiles import Profile
from ..games.game import GameActor
from ..games.games import number_in
from ..players.agenda import agenda_of
from .joining import paused
from .registry import handles

Answer = play.ArenaMove | play.ArenaSay | play.OtrChoose
Leave = play.ArenaLeave | play.OtrLeave
_SEALED = Sealed(True)


@handles(play.ProfileCreate)
def create_profile(arena: Arena, call: Call, _: None) -> None:
    arena.limiter.take(arena.limiter.profiles, call.caller)
    profile, key = arena.profiles.create(person=call.params.person)
    arena.feed.log_in(call.caller, profile.key_hash)
    arena.reply(call, Key(key))


@handles(play.Login)
def log_in(arena: Arena, call: Call, _: Profile | None) -> None:
    arena.feed.log_in(call.caller, call.key_hash)
    arena.reply(call, Nothing())


@handles(play.ArenaStatus, play.OtrStatus)
def show_status(arena: Arena, call: Call, profile: Profile) -> None:
    if arena.searches.has_finished(call, arena.last_games.load(profile, call.method.family)):
        arena.waits.check_room(call, profile)
        arena.waits.reply_with_status(call, profile)


def _game_id(_: Arena, params: Answer | Leave) -> str | None:
    return params.game_id


def _live_game(arena: Arena, params: Answer | Leave) -> GameActor | None:
    return arena.games.live.get(params.game_id or "")


def _own_game(arena: Arena, profile: Profile, game_id: str, family: Family | None) -> GameActor:
    actor = arena.games.find(game_id)
    if profile not in actor.seat_of:
        raise Refusal("not_found", "You have no seat in that game. Your status lists your games.")
    if family and family is not actor.family:
        raise Refusal("not_found", f"That game takes the anthill_{actor.family.name}_… methods.")
    return actor


@handles(play.MyGame)
def show_own_game(arena: Arena, call: Call, profile: Profile) -> None:
    game_id = call.params.game_id
    if arena.searches.has_finished(call, arena.games.load(number_in(game_id))):
        arena.reply(call, _own_game(arena, profile, game_id, None).own_view(profile))


def _receipt(answer: Answer, step: Step | None, game: Game, seat: int) -> Sealed:
    """What an answer seals, or sealed when it was first sent. Call this before taking `step`."""
    if isinstance(answer, play.ArenaSay):
        return _SEALED
    is_open = step or answer.turn > len(game.history)
    move = (
        step.choice if step else (game if is_open else game.history[answer.turn - 1]).chosen[seat]
    )
    assert move is not None
    if is_open and game.phase == "talk" and game.speaks(seat) and not game.said[seat]:
        notice = f"You moved during the talk, and so gave up your message in turn {game.turn}."
        return Sealed(True, move=move, notice=notice)
    sent = answer.move if isinstance(answer, play.ArenaMove) else answer.choice
    is_plain = answer.wait is None and not answer.brief and move == sent
    return _SEALED if is_plain else Sealed(True, move=move)


def _step_for(answer: Answer, game: Game, seat: int, now: float) -> Step | None:
    """`None` if this very answer is sealed already. Raises `Refusal`."""
    if isinstance(answer, play.ArenaMove):
        choice = game.check_answer(seat, answer.turn, answer.move, answer.proposal)
        return None if choice is None else Step("answer", now, seat, choice, answer.proposal)
    if isinstance(answer, play.ArenaSay):
        is_new = game.check_message(seat, answer.turn, answer.message)
        return Step("say", now, seat, answer.message) if is_new else None
    extras = answer.proposal, answer.note or None
    choice = game.check_answer(seat, answer.turn, answer.choice, *extras)
    return None if choice is None else Step("answer", now, seat, choice, *extras)


@handles(play.ArenaMove, play.ArenaSay, play.OtrChoose, route=_live_game, subject=_game_id)
def seal_answer(arena: Arena, call: Call, profile: Profile) -> None:
    answer: Answer = call.params
    actor = _own_game(arena, profile, answer.game_id, call.method.family)
    if actor.is_doomed:
        raise Refusal("wrong_turn", "That game is void, as its tournament was ended. Join another.")
    seat = actor.seat_of[profile]
    step = _step_for(answer, actor.game, seat, arena.clock.now())
    if step and arena.timekeeper.paused:
        raise paused()
    receipt = _receipt(answer, step, actor.game, seat)
    if answer.wait is None:
        arena.reply(call, receipt)  # ahead of the reveal that this answer may bring
        return _take(arena, actor, step)
    arena.waits.check_room(call, profile)
    before_events = arena.journal.mark()
    _take(arena, actor, step)
    call.receipt = receipt
    arena.waits.reply_with_status(call, profile)
    if call.reply:
        arena.journal.bring_last_forward(before_events)


def _take(arena: Arena, actor: GameActor, step: Step | None) -> None:
    if step:
        arena.metrics.moves += step.action == "answer"
        actor.take(step)


@handles(play.ArenaLeave, play.OtrLeave, route=_live_game, subject=_game_id)
def leave(arena: Arena, call: Call, profile: Profile) -> None:
    params: Leave = call.params
    family = call.method.family
    if params.game_id is None:
        for ticket in list(profile.tickets.values()):
            if family_of(ticket.game) == family:
                arena.queues.leave(ticket)
    else:
        _own_game(arena, profile, params.game_id, family).resign(profile)
    agenda = agenda_of(profile, family, arena.games)
    arena.reply(call, arena.statuses.of(agenda, brief=params.brief))
