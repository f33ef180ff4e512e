"""The Trust Game: a prisoner's dilemma of unknown length, with noise and pledges."""

from .pledges import BETRAY, COOPERATE
from .rules import Trust

__all__ = ["BETRAY", "COOPERATE", "Trust"]
