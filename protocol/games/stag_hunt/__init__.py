"""The Stag Hunt. It has no code: `data/game.toml` is all of it."""
