"""Strategies by name: the built-in ones, and a user's own Python function."""

import traceback
from collections.abc import Mapping
from pathlib import Path

from ...protocol.client import Answer, Outage, Refusal, Strategy
from ...protocol.client.answers import decide
from ...protocol.engine.strategy import BuiltIn, dice
from ...protocol.nurseries import first_error
from ...protocol.views import GameName, PlayerView
from ..models import ModelError
from .modules import PrivateModules
from .player import BadPlayer, NoMove, Player, Trace


def _load_strategy(name: str, game: GameName, known: Mapping[str, BuiltIn]) -> Strategy:
    """A name in `known`, `file.py:function` or `module:function`.

    Each call loads a user's code afresh, with variables of its own. Raises `BadPlayer`.
    """
    source, _, function = name.rpartition(":")
    if not source:
        if name not in known:
            choices = ", ".join(known)
            raise BadPlayer(f"For {game}, a strategy is one of {choices}, or file.py:function.")
        return known[name]
    if source.endswith(".py") and not Path(source).is_file():
        raise BadPlayer(f"There is no file {source}.")
    try:
        module = PrivateModules(Path(source).parent.absolute(), dice.get()).load(source)
    except (Exception, SystemExit) as error:
        raise BadPlayer(f"Cannot load {source}: {_describe(error, source)}.") from None
    strategy = getattr(module, function, None)
    if not callable(strategy):
        raise BadPlayer(f"{source} has no function named {function!r}.")
    return strategy  # pyright: ignore[reportReturnType]


def function_player(name: str, game: GameName, known: Mapping[str, BuiltIn]) -> Player:
    """A player for one seat of one game."""
    return player_of(_load_strategy(name, game, known), name)


def player_of(strategy: Strategy, name: str) -> Player:
    """An `Outage` of the strategy counts as a failure of a model's API does."""
    source = name.rpartition(":")[0]

    async def player(view: PlayerView, trace: Trace) -> Answer:
        try:
            return await decide(strategy, view)
        except Refusal as refusal:
            raise NoMove(f"{name}: {refusal}") from None
        except (Exception, SystemExit) as raised:
            error = first_error(raised)
            if isinstance(error, Outage):
                trace.outage = True
                raise ModelError(f"{name} raised {_describe(error, source)}.") from None
            raise NoMove(f"{name} raised {_describe(error, source)}.") from None

    return player


def _describe(error: BaseException, source: str) -> str:
    """The error, and the last line of the user's own file that led to it."""
    file = Path(source).name if source.endswith(".py") else f"{source.rpartition('.')[2]}.py"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename).name == file]
    told = f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")
    return told.encode(errors="backslashreplace").decode()
