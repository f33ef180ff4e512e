"""The demo's strategies."""

from ..games.catalogue import OFFICIAL

BUILT_IN = {name: (play,) for rules in OFFICIAL.values() for name, play in rules.strategies.items()}
