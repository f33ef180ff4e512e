"""Checks a player's move or message against the open turn, and says why one is refused."""

from ..errors import Refusal
from ..views import Move
from .moves import numbers_in, read_choice, read_move
from .play import Turn
from .position import Position


def check_answer(
    game: Position,
    seat: int,
    turn: int,
    given: object,
    proposal: str | None = None,
    note: str | None = None,
) -> Move | None:
    """The move to seal, or `None` if this very answer is sealed already. Raises `Refusal`."""
    rules = game.rules
    if proposal is not None and proposal not in rules.proposal_choices:
        words = ", ".join(rules.proposal_choices)
        advice = f"A proposal is one of: {words}." if words else "This game takes no proposal."
        raise Refusal("invalid_move", advice)
    legal = game.legal[seat]
    if turn == game.turn and legal and seat in game.present and game.chosen[seat] is None:
        return read_move(given, legal, rules.synonyms)
    past = _closed(game, turn)
    source = past or (game if turn == game.turn else None)
    if source is None or (sealed := source.chosen[seat]) is None:
        raise _wrong_turn(game, seat, turn)
    if (
        not _is_same(game, given, sealed)
        or proposal not in (None, source.proposals[seat])
        or note not in (None, game.notes.get((turn, seat)))
    ):
        message = f"You have answered turn {turn}, and an answer is final. Check your status."
        raise Refusal("already_moved", message)
    return None


def _closed(game: Position, turn: int) -> Turn | None:
    return game.history[turn - 1] if 1 <= turn <= len(game.history) else None


def _is_same(game: Position, given: object, sealed: Move) -> bool:
    if isinstance(sealed, str):
        return read_choice(str(given), game.rules.choices, game.rules.synonyms) == sealed
    numbers = numbers_in(given, "")
    if isinstance(sealed, dict) and len(sealed) > 1:
        return numbers == sealed
    return [*numbers.values()] == ([*sealed.values()] if isinstance(sealed, dict) else [sealed])


def check_message(game: Position, seat: int, turn: int, message: str) -> bool:
    """True if it is to be sealed, false if it is sealed already. Raises `Refusal`."""
    if not game.rules.talk:
        raise Refusal("invalid_move", "This game has no talk. Send your move.")
    is_asked = turn == game.turn and seat in game.present and bool(game.legal[seat])
    if is_asked and not game.speaks(seat):
        refusal = f"Nobody hears you in turn {turn}, so you have no message to send. Only move."
        raise Refusal("wrong_turn", refusal, turn=turn)
    is_open = turn == game.turn and game.phase == "talk"
    if is_open and seat in game.awaited:
        return True
    said = game.said if is_open else game.messages.get(turn)
    if said and said[seat] == message:
        return False
    if said and said[seat] is not None:
        did = "spoken" if said[seat] else "passed, by a move or an empty message,"
        refusal = f"You have {did} in turn {turn}, and that is final. Check your status."
        raise Refusal("already_moved", refusal)
    if is_asked:
        raise Refusal("wrong_turn", f"The talk of turn {turn} is over. Send your move.", turn=turn)
    raise _wrong_turn(game, seat, turn)


def _wrong_turn(game: Position, seat: int, turn: int) -> Refusal:
    past = _closed(game, turn)
    is_late = past and past.was_asked(seat) and past.chosen[seat] is None
    was_there = past and past.conceded_to is None and turn <= game.left_after.get(seat, turn)
    is_no_show = turn == 1 and game.left_after.get(seat) == 0 and seat not in game.resigned_in
    missed = turn if (is_late and was_there) or is_no_show else None
    told = [f"That came too late: you missed turn {turn}."] if missed else []
    if seat not in game.present:
        if missed and seat in game.left_after and seat not in game.resigned_in:
            told.append("You have forfeited.")
        told.append("You have no more turns in this game. Join another.")
        return Refusal("wrong_turn", " ".join(told), missed=missed)
    if missed and seat in game.missed:
        told.append("If you miss your next turn too, you forfeit.")
    told.append(f"The open turn is {game.turn}.")
    if not game.legal[seat]:
        told.append("You sit it out, so no move is legal. Send nothing, and wait for your turn.")
    return Refusal("wrong_turn", " ".join(told), turn=game.turn, missed=missed)
