"""Where agents wait for a game."""
