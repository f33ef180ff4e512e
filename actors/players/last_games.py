"""Each player's latest ended game, which all of its statuses tell of."""

from attrs import Factory, define
from msgspec import Raw

from ...protocol.families import Family
from ...protocol.views import GameName
from ..base.clock import Clock
from ..base.profiles import Profile
from ..base.searches import Search
from ..games.game import GameActor, GameEnded
from ..games.games import RETENTION_SECONDS, Games
from .agenda import Agenda

_LONGEST_KEPT_VIEW_BYTES = 32_768


@define
class LastGame:
    number: int
    id: str
    game: GameName
    ended_at: float
    actor: GameActor | None  # `None` once the player has gone on to other games
    view: Raw | None = None


def _is_old_news(last: LastGame, agenda: Agenda) -> bool:
    """Whether the player has gone on to other games since `last` ended, even if it is out now."""
    games = agenda.playing or agenda.left[-1:]
    for actor, _ in games:
        if last.ended_at >= actor.row.started_at or actor.row.kind == "showdown":
            return False
    return bool(games)


@define(eq=False)
class LastGames:
    """While a player plays on, this keeps the little that its statuses need of its last game.

    A busy arena's cache of ended games cannot hold them all, and each miss costs a replay.
    """

    _clock: Clock
    _games: Games
    _kept: dict[tuple[Profile, Family], LastGame] = Factory(dict[tuple[Profile, Family], LastGame])

    def load(self, profile: Profile, family: Family) -> Search[None]:
        """Brings the game into memory a slice at a time, unless it is kept here."""
        is_kept = (profile, family) in self._kept
        return self._games.load(None if is_kept else profile.last_game(family))

    def of(self, agenda: Agenda) -> LastGame | None:
        key = agenda.profile, agenda.family
        if last := self._kept.get(key):
            is_retained = last.ended_at > self._clock.surely_older_than(RETENTION_SECONDS)
            if is_retained and _is_old_news(last, agenda):
                return last
            del self._kept[key]
        number = agenda.profile.last_game(agenda.family)
        if not number or (actor := self._games.find_ended(number)) is None:
            return None
        last = LastGame(number, actor.id, actor.row.game, actor.row.ended_at or 0, actor)
        if _is_old_news(last, agenda):
            last.actor, self._kept[key] = None, last
        return last

    def view(self, last: LastGame, profile: Profile) -> Raw | None:
        if last.view is None and (actor := self._games.find_ended(last.number)):
            view = actor.final_view(profile)
            if len(view) > _LONGEST_KEPT_VIEW_BYTES:
                return view
            last.view = view
        return last.view

    def follow(self, ended: GameEnded) -> None:
        """A game that ends becomes its players' last, and a void changes one that had ended."""
        for profile in ended.actor.profiles:
            self._kept.pop((profile, ended.actor.family), None)

    def forget_all(self) -> None:
        """For a removal, which erases a name from any number of views."""
        self._kept.clear()
