"""The operator's methods, by subject."""

from . import agents, endings, games, server, standings, tournaments

__all__ = ["agents", "endings", "games", "server", "standings", "tournaments"]
