"""What is measured of a seat in each turn: the game's own measures, and two that we add."""

from contextlib import suppress

from ....protocol.engine import bounds
from ....protocol.engine.game import Game
from ....protocol.engine.moves import Legal, read_move, words_in
from ....protocol.engine.rules import NOT_APPLIED, ByTurn, Rules
from ....protocol.errors import Refusal
from ...players.player import Trace
from ..played import Parts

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


def score_predictions(game: Game, traces: dict[int, Trace], legal: LegalMoves) -> ByTurn:
    """Each prediction is held to the next move that its seat chose, before any flip."""
    scores: list[Parts] = []
    for turn in game.history:
        hits = moves = 0
        trace = traces.get(turn.number)
        for seat, expected in enumerate((trace and trace.predictions) or ()):
            later = game.history[turn.number - 1 : len(legal)]
            made = next((each for each in later if each.chosen[seat] is not None), None)
            if expected is not None and made:
                moves += 1
                with suppress(Refusal):
                    hits += read_move(expected, legal[made.number - 1][seat]) == made.chosen[seat]
        scores.append((hits, moves))
    return _by_turn(scores)
