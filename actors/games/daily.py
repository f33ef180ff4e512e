"""The limits on how many ranked games outside tournaments a profile may start in a day."""

from collections import Counter
from collections.abc import Iterable

from ...protocol.families import Family, family_of
from ...protocol.settings import Settings
from ...protocol.times import start_of_day
from ...protocol.views import GameName
from ...store.reads import Reads
from ..base.clock import Clock
from ..base.profiles import Profile
from .game import GameActor, GameEnded


class DailyLimits:
    def __init__(
        self, settings: Settings, games: Iterable[GameName], clock: Clock, reads: Reads
    ) -> None:
        self._settings = settings
        self._games = list(games)
        self._clock = clock
        self._reads = reads
        self._day = -1.0
        self._played: Counter[tuple[int, GameName]] = Counter()

    def left_today(self, profile: Profile, family: Family) -> dict[GameName, int]:
        """By game, for a family that has no tournaments."""
        played = self._today()
        return {
            game: max(0, family.games_per_day(self._settings, game) - played[profile.id, game])
            for game in self._games
            if family_of(game) is family
        }

    def count_start(self, actor: GameActor) -> None:
        self._count(actor, 1)

    def count_end(self, ended: GameEnded) -> None:
        """A voided game is given back."""
        if ended.actor.row.state == "voided":
            self._count(ended.actor, -1)

    def _count(self, actor: GameActor, sign: int) -> None:
        if actor.lane == "daily":
            played = self._today()
            for profile in actor.profiles if actor.row.started_at >= self._day else ():
                played[profile.id, actor.row.game] += sign

    def _today(self) -> Counter[tuple[int, GameName]]:
        if (day := start_of_day(self._clock.utc())) != self._day:
            self._day, self._played = day, Counter(self._reads.daily_games(day))
        return self._played
