"""Strategies by name: the built-in ones, and a user's own Python function."""

import runpy
import sys
from importlib import import_module
from pathlib import Path

from ...protocol.client import Strategy
from ...protocol.client.strategies import BUILT_IN
from ...protocol.views import GameName


class BadPlayer(Exception):
    """The player cannot be set up. The message says why."""


def default_strategy(game: GameName) -> str:
    return next(name for name, (_, games) in BUILT_IN.items() if game in games)


def load_strategy(name: str, game: GameName) -> Strategy:
    """A built-in name, `file.py:function` or `module:function`."""
    source, _, function = name.rpartition(":")
    if not source:
        fitting = {key: strategy for key, (strategy, games) in BUILT_IN.items() if game in games}
        if name not in fitting:
            choices = ", ".join(fitting)
            raise BadPlayer(f"For {game}, a strategy is one of {choices}, or file.py:function.")
        return fitting[name]
    if source.endswith(".py") and not Path(source).is_file():
        raise BadPlayer(f"There is no file {source}.")
    sys.path.insert(0, str(Path(source).parent.resolve()))  # as `python file.py` would
    try:
        names = runpy.run_path(source) if source.endswith(".py") else vars(import_module(source))
    except (ModuleNotFoundError, SyntaxError) as error:
        raise BadPlayer(f"Cannot load {source}: {error}.") from None
    strategy = names.get(function)
    if not callable(strategy):
        raise BadPlayer(f"{source} has no function named {function!r}.")
    return strategy  # pyright: ignore[reportReturnType]
