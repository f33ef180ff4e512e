"""The games that ship with the arena, and all that a game's author imports.

`Rules` is the contract that every game meets.
"""

from ..engine.moves import Legal
from ..engine.play import Play, Turn
from ..engine.ranking import JointRanking, Ranking, Tally, WinsRanking
from ..engine.rules import Measured, Moves, Rules
from ..engine.strategy import BuiltIn, dice
from ..engine.visibility import EVERYONE, NOBODY, Audience, Fact, only
from ..settings import GameSettings
from ..views import Amount, Move, PlayerView, seat_name

__all__ = [
    "EVERYONE",
    "NOBODY",
    "Amount",
    "Audience",
    "BuiltIn",
    "Fact",
    "GameSettings",
    "JointRanking",
    "Legal",
    "Measured",
    "Move",
    "Moves",
    "Play",
    "PlayerView",
    "Ranking",
    "Rules",
    "Tally",
    "Turn",
    "WinsRanking",
    "dice",
    "only",
    "seat_name",
]
