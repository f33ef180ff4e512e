"""The games, as pure code: no clock, no network and no trio.

`rules` is the contract that every game meets, and `engine` seals and reveals turns for them all.
Each folder is one game. The server, the verifier, experiments and the tests all run this code.
"""

from ..engine.play import Play
from ..engine.ranking import JointRanking, Ranking, Tally, WinsRanking
from ..engine.rules import Rules
from ..engine.strategy import dice

__all__ = ["JointRanking", "Play", "Ranking", "Rules", "Tally", "WinsRanking", "dice"]
