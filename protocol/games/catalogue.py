"""The games that an arena offers, and the rules that a stored game began with."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping

from ..engine.playthroughs import playthrough
from ..engine.rules import Rules
from ..engine.setup import Stamp
from ..errors import unknown_game
from ..shapes import ShapeError, shape
from ..views import GameName
from ..wire import encode
from .colony import Colony
from .rps import Rps
from .solo import Solo
from .toml_game import TomlGame
from .trust import Trust

OFFICIAL: dict[GameName, Rules] = {each.name: each for each in (Trust(), Rps(), Solo(), Colony())}
SHOWDOWN = Rps.name
_FINGERPRINT_TURNS = 600
_UNSTAMPED = Stamp("python", 1, {}, None)  # what release 0.1.0 played


class UnknownRules(Exception):
    """The rules that a game began with are not here. The message says what is missing."""


def stamp_of(rules: Rules) -> Stamp:
    """Identifies these rules. Official games need no fingerprint: golden tests fix their play."""
    if isinstance(rules, TomlGame):
        return Stamp("toml", rules.version, rules.settings, None)
    fingerprint = None if rules.name in OFFICIAL else _fingerprint(rules)
    return Stamp("python", rules.version, rules.settings, fingerprint)


def _fingerprint(rules: Rules) -> str:
    numbers = range(max(rules.seats, _FINGERPRINT_TURNS // rules.longest))
    return hashlib.sha256(encode([playthrough(rules, n) for n in numbers])).hexdigest()[:16]


class Catalogue(Mapping[GameName, Rules]):
    """The official games, then the added ones. An added game replaces one of the same name.

    `find_other` looks up a game that is not offered, so that its stored games can be replayed.
    """

    def __init__(
        self,
        added: Iterable[Rules] = (),
        find_other: Callable[[GameName], Rules | None] = lambda name: None,
    ) -> None:
        self._find_other = find_other
        self._games = OFFICIAL | {rules.name: rules for rules in added}
        # By identity, since settings need not be hashable. The rules all stay alive here.
        self._stamps = {id(rules): stamp_of(rules) for rules in self._games.values()}
        # Why rules could not be restored, cached because finding out is slow.
        self._unknown: dict[tuple[GameName, bytes], str] = {}
        self._restored: dict[tuple[GameName, bytes], Rules] = {}

    def __getitem__(self, name: GameName) -> Rules:
        return self._games[name]

    def __iter__(self) -> Iterator[GameName]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)

    def offered(self, name: GameName) -> Rules:
        """The rules of the game that a caller named. Raises `Refusal` if it is not offered."""
        if rules := self._games.get(name) or self._games.get(name.strip().lower()):
            return rules
        raise unknown_game(self)

    def stamp_for(self, rules: Rules) -> Stamp:
        """The stamp of rules that came from this catalogue."""
        return self._stamps[id(rules)]

    def house_names(self) -> set[str]:
        return {
            rules.house_seat(at).name for rules in self.values() for at in range(rules.seats - 1)
        }

    def restore(self, name: GameName, stamp: Stamp | None) -> Rules:
        """The rules that a game with this stamp began with. Raises `UnknownRules`."""
        if name in self._games and stamp == self.stamp_for(self._games[name]):
            return self._games[name]
        key = name, encode(stamp)
        if key in self._unknown:
            raise UnknownRules(self._unknown[key])
        if key not in self._restored:
            try:
                rules = self._restored[key] = self._rebuild(name, stamp or _UNSTAMPED)
                self._stamps[id(rules)] = stamp or stamp_of(rules)
            except UnknownRules as error:
                self._unknown[key] = str(error)
                raise
            except ShapeError as error:
                raise UnknownRules(f"the settings of {name} no longer fit it: {error}") from None
            except Exception as error:
                self._unknown[key] = f"the code of {name} fails: {error!r}"
                raise UnknownRules(self._unknown[key]) from error
        return self._restored[key]

    def _rebuild(self, name: GameName, stamp: Stamp) -> Rules:
        if stamp.language == "toml":
            return shape(stamp.settings, TomlGame)
        if (current := self._games.get(name) or self._find_other(name)) is None:
            raise UnknownRules(f"the game {name} is not here")
        for version in current, *current.earlier:
            if version.version == stamp.version:
                rules = version.with_settings(stamp.settings)
                if stamp.fingerprint in (None, stamp_of(rules).fingerprint):
                    return rules
                raise UnknownRules(f"the code of {name} has changed since the game began")
        raise UnknownRules(f"version {stamp.version} of {name} is not here, only {current.version}")
