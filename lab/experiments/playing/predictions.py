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

TRIES = 3  # a model that fails at these only goes without a prediction


def seats_to_predict(view: PlayerView) -> list[int]:
    """The other seats that move in this turn. With two seats, it is always the opponent."""
    turn = view.open
    if turn is None or view.phase != "move" or turn.secret or len(view.amounts) > 1:
        return []
    asked = turn.asked if turn.asked and len(view.players) > 2 else range(len(view.players))
    return [seat for seat in asked if seat != view.seat and seat not in (turn.left or ())]


def prediction_question(
    view: PlayerView, seats: list[int], words: Sequence[str], has_amounts: bool
) -> Question[tuple[Move, ...]]:
    """A move for each of `seats`: one of `words`, or a whole number if the game `has_amounts`."""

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
        ask = f"Do not move yet. First predict the next move of {whom}: {legal}."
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


def recalled(view: PlayerView, predictions: Sequence[Move | None]) -> str:
    """What the model is reminded of when it is asked for its move."""
    who = Wording(view).who
    told = (f"{who(at)} will play {it}" for at, it in enumerate(predictions) if it is not None)
    return f"You have predicted that {'; '.join(told)}."
