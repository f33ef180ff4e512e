"""The operator's methods, by subject."""

from . import agents, endings, games, server, tournaments

__all__ = ["agents", "endings", "games", "server", "tournaments"]
