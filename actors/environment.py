"""What an arena takes from outside, and what outlasts it."""

import secrets
import time
from collections.abc import Callable

from attrs import Factory, field, frozen

from ..protocol.engine.draws import SEED_BYTES
from ..protocol.games.catalogue import Catalogue
from ..protocol.settings import Settings
from ..protocol.views import GameName
from ..store.folder import Folder
from ..store.journal import Commit, Journal
from .base.calendar import Calendar
from .base.feed import Feed
from .base.limits import Limiter
from .base.metrics import Metrics


def seed_from_the_system(game: GameName, table_code: str | None) -> bytes:
    return secrets.token_bytes(SEED_BYTES)


@frozen
class Environment:
    """What the arena takes from outside. A test or a simulation passes in its own."""

    folder: Folder
    settings: Settings
    games: Catalogue = Factory(Catalogue)
    utc: Callable[[], float] = time.time
    new_seed: Callable[[GameName, str | None], bytes] = seed_from_the_system
    commit: Commit | None = None  # by default, in a thread
    heartbeat_seconds: float = 1
    broker: str | None = field(default=None, repr=False)  # with one, players come through edges


class Services:
    """What lasts as long as the process does, through any number of arenas."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.journal = Journal(environment.commit or environment.folder.writer.commit_in_thread)
        self.calendar = Calendar(environment.utc, environment.folder.reads.arena().saved_at)
        self.feed = Feed(self.journal)
        self.metrics = Metrics()
        self.is_reachable = environment.broker is None
        self.limiter = Limiter(environment.settings.limits, self.calendar.utc)
