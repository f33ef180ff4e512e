"""Asks a model what it expects the others to do, before it is asked for its own move."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ....protocol.engine.moves import read_choice
from ....protocol.errors import Refusal
from ....protocol.views import Move, PlayerView
from ...models import Tool
from ...players.questions import Question
from ...players.wording import Wording
from ..planning.conditions import Condition

TRIES = 3  # a model that fails at these only goes without a prediction


def seats_to_predict(view: PlayerView, condition: Condition) -> list[int]:
    """The other seats that move in this turn. With two, the opponent while it has a move left."""
    turn = view.open
    if turn is None or view.phase != "move" or turn.secret or len(view.amounts) > 1:
        return []
    seats = len(view.players)
    asked = turn.asked or range(seats)
    if seats == 2 and (rival := 1 - view.seat) not in asked:
        asked = [rival] if _may_move_later(condition, rival, turn.turn) else []
    return [seat for seat in asked if seat != view.seat and seat not in (turn.left or ())]


def _may_move_later(condition: Condition, seat: int, turn: int) -> bool:
    survey, longest = condition.survey, condition.rules.longest
    if survey.moves_in_role and len(survey.roles) == longest:
        return role_to_predict(condition, seat, turn) in survey.roles_to_move_in(seat, turn + 1)
    return turn < longest


def role_to_predict(condition: Condition, seat: int, turn: int) -> str | None:
    """Where two seats take turns: the role that the seat has, or its next one with a move.

    When roles swap, each seat moves twice in a row. Its next move alone would then be predicted
    twice, and the one after it never.
    """
    return next(iter(condition.survey.roles_to_move_in(seat, turn)), None)


def prediction_question(
    view: PlayerView, seats: list[int], words: Sequence[str], has_amounts: bool, role: str | None
) -> Question[tuple[Move, ...]]:
    """A move for each of `seats`: one of `words`, or a whole number if it `has_amounts`."""

    def read_one(given: object) -> Move:
        text = str(given).strip(" .\"'`[]")
        with suppress(ValueError):
            if has_amounts:
                return int(text)
        try:
            return read_choice(text, words)
        except Refusal:
            raise Refusal("invalid_move", f"A predicted move is {legal}.") from None

    def read(arguments: dict[str, Any] | None) -> tuple[Move, ...]:
        given = (arguments or {}).get(argument)
        moves = given if isinstance(given, list) else str(given).split(",")
        if len(moves) != len(seats):
            raise Refusal("invalid_move", f"Predict exactly {len(seats)} of the moves.")
        return tuple(map(read_one, moves))

    legal = " or ".join([*(f'"{word}"' for word in words), *["a whole number"] * has_amounts])
    move: dict[str, Any] = {"type": "string" if words else "integer"}
    move |= {} if has_amounts else {"enum": list(words)}
    whom = ", ".join(map(Wording(view).who, seats))
    if len(seats) == 1:
        argument, schema, line = "choice", move, "MOVE"
        ask = f"Do not move yet. First predict the next move of {whom}{_as(role)}: {legal}."
    else:
        argument, schema, line = "choices", {"type": "array", "items": move}, "MOVE, MOVE, ..."
        ask = f"Do not move yet. First predict the moves of {whom}, in that order. Each is {legal}."
    parameters = {"type": "object", "properties": {argument: schema}, "required": [argument]}
    return Question(
        tool=Tool(
            "prediction", "Say what you expect the others to do. Nobody sees it.", parameters
        ),
        argument=argument,
        tool_request=f"{ask} Call the prediction tool.",
        text_request=f'{ask} End your reply with the line "Prediction: {line}".',
        read=read,
    )


def recalled(view: PlayerView, predictions: Sequence[Move | None], role: str | None) -> str:
    """What the model is reminded of when it is asked for its move."""
    who = Wording(view).who
    told = (f"{who(at)} will play {it}" for at, it in enumerate(predictions) if it is not None)
    return f"You have predicted that {'; '.join(told)}{_as(role)}."


def _as(role: str | None) -> str:
    return f" as {role}" if role else ""
