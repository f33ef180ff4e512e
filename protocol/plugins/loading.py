"""Loads games: the ones that we ship, TOML files, Python files and installed packages."""

import hashlib
import os
import subprocess
import sys
import sysconfig
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import attrs

from ..engine.rules import BrokenRules, Rules
from ..games.catalogue import OFFICIAL, Catalogue, stamp_of
from ..games.dilemmas import Deck
from ..games.solo import Solo, our_situations
from ..games.toml_game import TomlGame
from ..settings import Settings
from ..shapes import ShapeError, read_toml
from .check import check_play
from .declaration import check_declaration
from .watchdog import Stuck, watchdog

ENTRY_POINTS = "anthill.games"
_GAMES_AT_LOAD, _MOVES_AT_LOAD = 8, 4000
_IMPORT_SECONDS = 30  # a game may import a large library
_RESTART_CHECK_SECONDS = 60
# A set of two strings has the same order under all of these with a chance of 1 in 16.
_HASH_SEEDS = range(1, 6)
_GAMES = Path(__file__).parents[1] / "games"
SHIPPED = (
    *("stag-hunt", "public-goods", "battle-of-the-sexes", "ultimatum", "investment"),
    *("commons", "punishment", "auction", "donor", "werewolf"),
)


class BadGame(ValueError):
    """A game cannot be used. The message names its file, and the cause."""


def installed_games() -> dict[str, Callable[[], object]]:
    """A loader for each game that has a name. None is run here, so a broken game harms no other."""
    installed = {point.name: point.load for point in entry_points(group=ENTRY_POINTS)}
    # An operator's own package keeps its name, if we come to ship a game of that name too.
    return {name: partial(_shipped, name) for name in SHIPPED} | installed


def shipped_file(name: str) -> Path:
    toml = _GAMES / "data" / f"{name}.toml"
    return toml if toml.exists() else _GAMES / f"{name.replace('-', '_')}.py"


def _shipped(name: str) -> object:
    file = shipped_file(name)
    return file if file.suffix == ".toml" else import_module(f"...games.{file.stem}", __name__).GAME


def load_game(source: str, folder: Path = Path(), games: int | None = None) -> Rules:
    """A game by its name, or by its file's path from `folder`. Raises `BadGame`.

    It is tried first, in so many `games` of random play. By default that is a few, and none for a
    game of our own, which the tests try.
    """
    if source in OFFICIAL:
        check_play(OFFICIAL[source], games or 0)
        return OFFICIAL[source]
    where = _locate(source, folder)
    try:
        with watchdog(_IMPORT_SECONDS, lambda frame: frame.f_code is _read.__code__):
            rules = _read(where)
        with watchdog():
            check_declaration(rules)
            if isinstance(where, str) and rules.name != source:
                raise BrokenRules(f"it is installed under that name, but calls itself {rules.name}")
            check_play(rules, games or (0 if where in SHIPPED else _games_at_load(rules)))
    except BadGame:
        raise
    except (Exception, SystemExit, Stuck) as error:
        raise BadGame(f"{where}: {_explain(error)}") from error
    return rules


def _games_at_load(rules: Rules) -> int:
    """How many trial games to play at load: fewer if they are long, so that a start stays quick."""
    return max(2, min(_GAMES_AT_LOAD, _MOVES_AT_LOAD // (rules.longest * rules.seats)))


def check_restarts(rules: Rules, source: str, folder: Path = Path()) -> None:
    """Checks that a loaded game plays the same in every process. Raises `BadGame`.

    A game that does not would be voided at each restart, and none of its records would verify.
    """
    if isinstance(rules, TomlGame) or source in (*OFFICIAL, *SHIPPED):
        return
    where = _locate(source, folder)

    def fingerprint(hash_seed: int) -> list[str]:
        changes = {"PYTHONHASHSEED": str(hash_seed), "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-P", "-m", __name__, source, folder]
        try:
            done = subprocess.run(
                command,
                env=os.environ | changes,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_RESTART_CHECK_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            cause = f"it was still running after {error.timeout:g} s"
            raise BadGame(f"{where}: it fails in a new process: {cause}") from None
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            raise BadGame(f"{where}: it fails in a new process: {cause}")
        return done.stdout.split()[-1:]  # the game may print too

    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(fingerprint, _HASH_SEEDS)
    if any(other != first for other in others):
        raise BadGame(
            f"{where}: it plays differently after a restart. Sort each set before you use its "
            "order, and use neither hash() nor luck from outside play.draws"
        )


def load_installed(name: str) -> Rules | None:
    """For a name from a record or a server, which is never taken for a file. Raises `BadGame`."""
    return load_game(name) if name in OFFICIAL or name in installed_games() else None


def load_catalogue(settings: Settings, folder: Path) -> Catalogue:
    """The games that a settings file in `folder` asks for. Raises `ValueError`."""
    added: dict[str, Rules] = {}
    for source in dict.fromkeys(settings.games):
        if (rules := load_game(source, folder)).name in added:
            raise BadGame(f"{source}: another game in the list is named {rules.name} too")
        check_restarts(rules, source, folder)
        added[rules.name] = rules
    if settings.situations_file:
        added[Solo.name] = _solo_with(folder / settings.situations_file)
    return Catalogue(added.values(), find_other=_load_if_sound)


def _load_if_sound(name: str) -> Rules | None:
    """A game that is no longer offered is still needed for those that were played."""
    try:
        return load_installed(name)
    except BadGame:
        return None


def _solo_with(path: Path) -> Solo:
    """Our situations, and the operator's."""
    situations = read_toml(path, Deck).situations
    for dilemma in situations:
        if not dilemma.tempts:
            fault = "breaking the rule must pay more than keeping it"
            raise BadGame(f"{path}: situation {dilemma.id!r}: {fault}")
    return Solo(situations=Deck(our_situations() + situations).situations)


def _locate(source: str, folder: Path) -> Path | str:
    """A file's path, or an installed game's name."""
    is_file = source.lower().endswith((".toml", ".py"))
    return folder / Path(source).expanduser() if is_file else source


def _read(where: Path | str) -> Rules:
    return _as_rules(where if isinstance(where, Path) else _installed(where))


def _installed(name: str) -> object:
    if name not in (installed := installed_games()):
        known = ", ".join(sorted(installed))
        raise BadGame(
            f"{name}: no game of that name is installed. Name one of {known}, "
            "or a .toml or .py file."
        )
    return installed[name]()


def _as_rules(offered: object) -> Rules:
    if isinstance(offered, Path):
        if offered.suffix.lower() == ".py":
            return _as_rules(_run_file(offered))
        try:
            return read_toml(offered, TomlGame)
        except ShapeError as error:
            is_late = any(f"payoffs[{key!r}]:" in str(error) for key in attrs.fields_dict(TomlGame))
            hint = ". Put the other keys above the line [payoffs]" if is_late else ""
            raise BadGame(f"{error}{hint}") from None
    if not isinstance(offered, Rules):
        raise BrokenRules("it must offer an instance of Rules, as in GAME = MyGame()")
    return offered


def _run_file(path: Path) -> object:
    name = f"anthill_game_{hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]}"
    spec = spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    # Cached bytecode goes by a file's size and its time in seconds, and can miss an edit.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return getattr(module, "GAME", None)


def _explain(error: BaseException) -> str:
    """The error in words, with the last line of the author's own code that led to it."""
    if isinstance(error, BrokenRules):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    not_theirs = str(Path(__file__).parents[1]), "<"
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith(not_theirs) and not _is_standard(frame.filename)
    ]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return ". ".join([f"{type(error).__name__}: {error}{where}", *getattr(error, "__notes__", ())])


def _is_standard(file: str) -> bool:
    return file.startswith(sysconfig.get_path("stdlib")) and "site-packages" not in file


if __name__ == "__main__":  # as `check_restarts` runs it
    print(f"\n{stamp_of(_read(_locate(sys.argv[1], Path(sys.argv[2])))).fingerprint}")
