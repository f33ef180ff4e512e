"""What each method of the table does. A handler is one step: it checks first, then changes."""

from . import (
    describing,
    finding,
    joining,
    leaderboards,
    operating,
    playing,
    searching,
    statistics,
    watching,
)
from .access import authorise
from .registry import HANDLERS

__all__ = [
    "HANDLERS",
    "authorise",
    "describing",
    "finding",
    "joining",
    "leaderboards",
    "operating",
    "playing",
    "searching",
    "statistics",
    "watching",
]
