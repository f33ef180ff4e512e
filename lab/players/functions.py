"""Strategies by name: the built-in ones, and a user's own Python function."""

import runpy
import sys
import traceback
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from ...protocol.client import Answer, Refusal, Strategy
from ...protocol.client.answers import decide
from ...protocol.games.strategy import BuiltIn, at_random
from ...protocol.plugins import load_installed
from ...protocol.views import GameName, PlayerView
from .player import BadPlayer, NoMove, Player, Trace

_folders: set[str] = set()  # those that strategies were loaded from


@cache
def built_in(game: GameName) -> dict[str, BuiltIn]:
    """The default comes first. A game that is not installed here can still be played at random."""
    rules = load_installed(game)
    return rules.strategies if rules else {"random": at_random}


def default_strategy(game: GameName) -> str:
    return next(iter(built_in(game)))


@cache
def load_strategy(name: str, game: GameName) -> Strategy:
    """A built-in name, `file.py:function` or `module:function`."""
    source, _, function = name.rpartition(":")
    if not source:
        fitting = built_in(game)
        if name not in fitting:
            choices = ", ".join(fitting)
            raise BadPlayer(f"For {game}, a strategy is one of {choices}, or file.py:function.")
        return fitting[name]
    if source.endswith(".py") and not Path(source).is_file():
        raise BadPlayer(f"There is no file {source}.")
    _import_from(str(Path(source).parent.resolve()))
    try:
        names = runpy.run_path(source) if source.endswith(".py") else vars(import_module(source))
    except (Exception, SystemExit) as error:
        raise BadPlayer(f"Cannot load {source}: {_describe(error, source)}.") from None
    strategy = names.get(function)
    if not callable(strategy):
        raise BadPlayer(f"{source} has no function named {function!r}.")
    return strategy  # pyright: ignore[reportReturnType]


def _import_from(folder: str) -> None:
    """As `python file.py` would, even if another entrant has loaded a module of the same name."""
    theirs = {module.name for module in iter_modules(_folders - {folder})}
    shared = theirs & {module.name for module in iter_modules([folder])}
    for name in [name for name in sys.modules if name.partition(".")[0] in shared]:
        del sys.modules[name]
    _folders.add(folder)
    sys.path.insert(0, folder)


def function_player(name: str, game: GameName) -> Player:
    strategy = load_strategy(name, game)

    async def player(view: PlayerView, trace: Trace) -> Answer:
        try:
            return await decide(strategy, view)
        except Refusal as refusal:
            raise NoMove(f"{name}: {refusal}") from None
        except (Exception, SystemExit) as error:
            raise NoMove(f"{name} raised {_describe(error, name.rpartition(':')[0])}.") from None

    return player


def _describe(error: BaseException, source: str) -> str:
    """The error, and the last line of the user's own file that led to it."""
    file = source if source.endswith(".py") else getattr(sys.modules.get(source), "__file__", None)
    lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == file]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
