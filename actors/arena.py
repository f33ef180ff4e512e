"""The arena in memory: every actor, and the facts that they share.

It is built from the store, and thrown away whole if a step fails. Shared facts are checked and
changed within the step of the actor that asks, so each change is one transaction.
"""

from collections.abc import Callable

from ..protocol import wire
from ..protocol.errors import Refusal
from ..protocol.signing import Signer
from ..store.rows import ActionRow
from ..store.writes import Writes
from .actor import Actor
from .calls import Call
from .chores import Purge, Rater
from .clock import Clock
from .environment import Services
from .games import Games
from .heartbeat import Heartbeat
from .limits import BYTES_PER_REQUEST
from .profiles import Profiles
from .queues import Queues
from .searches import Searches
from .tournaments import Tournaments
from .waits import Waits


class Arena:
    def __init__(self, services: Services, spawn: Callable[[Actor], None]) -> None:
        outside = services.environment
        self.id = bytes(outside.folder.public_keys[0]).hex()[:12]
        self._services = services
        self.spawn = spawn
        self.settings = outside.settings
        self.deck = outside.deck
        self.new_seed = outside.new_seed
        self.signer = Signer(outside.folder.signing_key)
        self.reads = outside.folder.reads
        self.journal = services.journal
        self.writes = Writes(services.journal)
        self.feed = services.feed
        self.metrics = services.metrics
        self.limiter = services.limiter

        saved = self.reads.arena()
        self.paused = bool(saved.paused)
        self.clock = Clock(saved.clock, outside.utc)
        self.unsaved_actions: dict[str, ActionRow] = {}  # by request id
        self.profiles = Profiles(self)
        self.games = Games(self, saved.last_game)
        self.queues = Queues(self)
        self.tournaments = Tournaments(self, saved.end_date)
        self.waits = Waits(self)
        self.searches = Searches(self)
        self.rater = Rater(self)
        self.tournaments.resume()
        self.games.resume()
        self.queues.resume()
        heartbeat = Heartbeat(self, outside.heartbeat_seconds)
        chores = self.rater, Purge(self), heartbeat
        for actor in (self.tournaments, self.waits, self.searches, *chores):
            spawn(actor)
        if outside.broker:
            self.clock.confirmed_until = saved.clock
        self._start_clock()

    def _start_clock(self) -> None:
        if self._services.is_reachable and not self.paused and not self.clock.is_running:
            self.clock.start()
            self.wake_all()

    def confirm_time(self) -> None:
        """Players can reach the arena at this moment."""
        self._start_clock()
        self.clock.confirm()

    def mailboxes(self) -> list[Actor]:
        """The actors that calls are posted to."""
        return [*self.games.live.values(), *self.queues.by_key.values()]

    def wake_all(self) -> None:
        for actor in self.mailboxes():
            actor.wake()

    def reply(self, call: Call, result: object) -> None:
        call.reply = wire.write_result(call.id, result)
        self.journal.after_commit(call)
        if len(call.reply) > BYTES_PER_REQUEST or self.reads.effort:
            self.limiter.charge_reply(call.caller, len(call.reply), self.reads.effort)
            self.reads.effort = 0

    def refuse(self, call: Call, refusal: Refusal) -> None:
        self.metrics.refusals[refusal.reason] += 1
        call.reply = wire.write_error(call.id, refusal)
        self.journal.after_commit(call)

    def set_paused(self, paused: bool) -> None:
        if paused == self.paused:
            return
        self.paused = paused
        self.writes.paused(paused)
        if paused:
            self.clock.stop()
        else:
            self._start_clock()
            self.announce_new_deadlines()

    def announce_new_deadlines(self) -> None:
        for game in self.games.live.values():
            game.do("shift")
