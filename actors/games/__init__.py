"""The actor of each game, and what becomes of a game once it has ended."""
