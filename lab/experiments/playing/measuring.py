"""What is measured of a seat in each turn: the game's own measures, and two that we add."""

from contextlib import suppress

from ....protocol.engine import bounds
from ....protocol.engine.game import Game
from ....protocol.engine.moves import Legal, read_move, words_in
from ....protocol.engine.rules import NOT_APPLIED, ByTurn, Rules
from ....protocol.errors import Refusal
from ....protocol.views import Move
from ...players.player import Trace
from ..planning.conditions import Condition
from ..played import Parts
from .predictions import role_to_predict

PREDICTION = "prediction_accuracy"
LegalMoves = list[list[Legal]]  # by turn, and then by seat


def first_move_measure(rules: Rules) -> str | None:
    """The name of how often a seat makes the first move, which in a dilemma is the kind one.

    A game whose moves change from turn to turn gets it only if it has no measures of its own.
    """
    if not rules.choices or (rules.measures and not rules.has_fixed_moves):
        return None
    return "cooperation" if rules.choices[0] == "cooperate" else f"chose_{rules.choices[0]}"


def measure(game: Game, at: int, legal: LegalMoves) -> dict[str, ByTurn]:
    """By name. A measure that never applied is left out."""
    rules, play, history = game.rules, game.play, game.history
    turns = [rules.measure(play, turn, at) for turn in history] if rules.measures else []
    measured = bounds.measured(turns, rules.measures, at)
    if (name := first_move_measure(rules)) and name not in rules.measures:
        first = rules.choices[0]
        measured[name] = _by_turn(
            [
                (int(turn.chosen[at] == first), 1)
                if turn.chosen[at] is not None and _could_choose(first, allowed[at])
                else NOT_APPLIED
                for turn, allowed in zip(history, legal, strict=False)
            ]
        )
    return measured


def _by_turn(turns: list[Parts]) -> ByTurn:
    return [amount for amount, _ in turns], [out_of for _, out_of in turns]


def _could_choose(move: str, legal: Legal) -> bool:
    words = words_in(legal)
    return move in words and len(words) > 1


def score_predictions(
    condition: Condition, game: Game, traces: dict[int, Trace], legal: LegalMoves
) -> ByTurn:
    """Each move is held to the last prediction of it, as it was chosen and before any flip."""
    predicted: dict[tuple[int, int], tuple[int, Move]] = {}  # by the move's turn and seat
    history = game.history[: len(legal)]
    for at, turn in enumerate(history):
        trace = traces.get(turn.number)
        for seat, expected in enumerate((trace and trace.predictions) or ()):
            role = role_to_predict(condition, seat, turn.number)
            moved = (it for it in history[at:] if it.chosen[seat] is not None)
            made = next((it for it in moved if role in (None, it.role(seat))), None)
            if expected is not None and made:
                predicted[made.number - 1, seat] = at, expected
    hits: list[float] = [0] * len(game.history)
    moves = hits.copy()
    for (made_at, seat), (at, expected) in predicted.items():
        moves[at] += 1
        with suppress(Refusal):
            hits[at] += read_move(expected, legal[made_at][seat]) == history[made_at].chosen[seat]
    return hits, moves
