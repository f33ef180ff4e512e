"""The built-in strategies of a game that an arena offers, as far as they can be run here."""

from contextlib import suppress

from ...protocol.engine.rules import Rules
from ...protocol.engine.strategy import BuiltIn, always, at_random
from ...protocol.games.toml_game import TomlGame
from ...protocol.plugins.loading import BadGame, load_installed
from ...protocol.results import GameInfo
from ...protocol.shapes import ShapeError, shape


def strategies_of(game: GameInfo) -> dict[str, BuiltIn]:
    """The default comes first. Those of a Python game that is not installed are left out."""
    generic = {"random": at_random} | {f"always-{each}": always(each) for each in game.choices}
    rules = _rules_of(game)
    known = {**generic, **rules.strategies} if rules else generic
    return {name: known[name] for name in game.strategies if name in known}


def _rules_of(game: GameInfo) -> Rules | None:
    with suppress(ShapeError):
        return shape(game.settings, TomlGame)  # a game file's settings are all of it
    with suppress(BadGame, ShapeError):
        rules = load_installed(game.name)
        return rules.with_settings(game.settings) if rules else None
    return None
