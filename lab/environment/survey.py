"""Finds out what a game can ask and show, by playing it.

An environment's spaces are fixed before its first game, but rules state their amounts, roles and
facts only turn by turn. The survey always plays the same games, so it always gives the same spaces.
"""

from collections.abc import Iterator

from ...protocol.engine.draws import Draws
from ...protocol.engine.game import Game, new_game
from ...protocol.engine.moves import Legal, pick_move
from ...protocol.engine.playthroughs import random_move, seed_of
from ...protocol.engine.rules import Rules
from ...protocol.engine.setup import Seat
from ...protocol.settings import GameSettings
from ...protocol.views import Move

_GAMES = 24
_ENOUGH_TURNS = 2000  # after the games of extremes, so that a long game's survey ends soon
_EXTREMES = 4


def survey(rules: Rules, settings: GameSettings) -> Iterator[Game]:
    """Each game as each of its turns opens, and once more when it has ended."""
    seats, turns = [Seat(f"Agent {seat}") for seat in range(rules.seats)], 0
    for number in range(_GAMES):
        if number > _EXTREMES and turns > _ENOUGH_TURNS:
            return
        game = new_game(rules, seed_of(number), seats, settings=settings)
        luck = Draws(seed_of(-number - 1))
        yield game
        while game.state == "playing":
            game.play_turn(
                [
                    _move(legal, number, seat, luck, turns) if legal else None
                    for seat, legal in enumerate(game.legal)
                ]
            )
            turns += 1
            yield game


def _move(legal: Legal, number: int, seat: int, luck: Draws, turn: int) -> Move:
    """A survey's move. The first games play extremes, which tend to bring out the widest bounds."""
    if number >= _EXTREMES:
        return random_move(legal, luck, turn * 100 + seat, number)
    takes_most = number >> seat % 2 & 1  # even and odd seats, in all four ways
    return pick_move(legal, lambda count, _: (count - 1) * takes_most)
