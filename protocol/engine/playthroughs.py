"""Random play that is the same on every machine, for checks, fingerprints and golden tests."""

import hashlib
from collections.abc import Iterator

from ..views import Move
from .draws import Draws
from .game import Game, new_game
from .moves import Legal, amounts_in, pick_move
from .rules import Rules
from .setup import Seat, Stamp, Step


def seed_of(number: int) -> bytes:
    return hashlib.sha256(f"playthrough {number}".encode()).digest()


def start(
    rules: Rules, number: int, stamp: Stamp | None = None, opponent: str | None = None
) -> Game:
    """A new game, whose seed and number of house players follow from `number`."""
    agents = [Seat(f"Agent {at + 1}") for at in range(rules.seats - number % rules.seats)]
    seed, game_id = seed_of(number), f"{number}-test"
    return new_game(rules, seed, agents, game_id=game_id, stamp=stamp, opponent=opponent)


def random_steps(game: Game, number: int, *, may_resign: bool = False) -> Iterator[Step]:
    """Mostly answers, and now and then a deadline. The caller applies each before the next."""
    luck = Draws(seed_of(-number - 1))
    while game.state == "playing":
        if not game.awaited:
            yield Step("close", 0)
            continue
        seat = game.awaited[luck.below(len(game.awaited), "seat", game.seq)]
        if may_resign and luck.happens(0.02, "resign", game.seq):
            yield Step("resign", 0, game.present[luck.below(len(game.present), "who", game.seq)])
        elif luck.happens(0.06, "deadline", game.seq):
            yield Step("close", 0)
        elif game.phase == "talk" and game.speaks(seat) and luck.happens(0.8, "speak", game.seq):
            yield Step("say", 0, seat, f"message {game.seq}")
        else:
            yield Step("answer", 0, seat, random_move(game.legal[seat], luck, game.seq, number))


def random_move(legal: Legal, luck: Draws, key: int, number: int) -> Move:
    """A random legal move. Odd-numbered games use small amounts, so that a stock can last."""
    reach = 8 if number % 2 and amounts_in(legal) else 1
    return pick_move(legal, lambda count, part: luck.below(count, f"move{part}", key) // reach)


def play_at_random(game: Game, number: int, *, may_resign: bool = False) -> list[Step]:
    """Plays the game to its end, and gives the steps. Whatever the rules raise comes out."""
    steps: list[Step] = []
    for step in random_steps(game, number, may_resign=may_resign):
        steps.append(step)
        turns = len(game.history)
        try:
            game.apply(step)
        except Exception as error:
            # Authors often forget the seat that does not answer.
            has_silence = step.action in ("close", "resign") or game.left_after
            if has_silence and len(game.history) == turns:
                error.add_note("In that turn a seat did not answer, so its move was None.")
            raise
    return steps


def playthrough(rules: Rules, number: int, opponent: str | None = None) -> list[str]:
    """A line for each turn: what was chosen, what happened, and the points. No wording is in it."""
    game = start(rules, number, opponent=opponent)
    play_at_random(game, number)
    turns = [f"{turn.chosen} {turn.moves} {turn.points}" for turn in game.history]
    return [*turns, f"{game.end_reason} {game.scores(ended=True)}"]
