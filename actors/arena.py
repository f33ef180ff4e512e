"""The arena in memory: it builds every part from the store, and connects them.

Only handlers see the whole. Shared facts are checked and changed within the step that needs
them, so each change is one transaction. The arena is thrown away whole if a step fails.
"""

import shutil
from collections.abc import Mapping
from functools import partial

from ..protocol.briefing import describe_arena
from ..protocol.engine.game import Game
from ..protocol.signing import Signer
from ..store.rows import ActionRow
from ..store.writes import Writes
from .base.actor import Actor, Spawn
from .base.clock import Clock
from .base.profiles import Profiles
from .base.replies import Replies
from .base.searches import Searches
from .base.tickets import Ticket
from .chores import Purge, Rater
from .environment import Services
from .games.careers import count_careers
from .games.daily import DailyLimits
from .games.game import GameContext, GameEnded
from .games.games import Games
from .games.records import Records
from .games.sweeper import Sweeper
from .players.last_games import LastGames
from .players.status import Statuses
from .players.waits import Waits
from .queues.places import Places
from .queues.queues import Queues
from .timekeeper import Timekeeper
from .tournaments.tournament import TournamentContext
from .tournaments.tournaments import Tournaments


class Arena:
    def __init__(self, services: Services, spawn: Spawn, earlier_games: Mapping[int, Game]) -> None:
        environment, folder = services.environment, services.environment.folder
        catalogue, arena_id = environment.games, bytes(folder.public_keys[0]).hex()[:12]
        self.about = describe_arena(environment.settings, catalogue.values(), arena_id)
        self.folder = folder
        self.feed = services.feed
        self.metrics = services.metrics
        self.limiter = services.limiter
        self.settings = settings = environment.settings
        self.journal = journal = services.journal
        self.reads = reads = folder.reads
        self.writes = writes = Writes(journal)
        self.unsaved_actions: dict[str, ActionRow] = {}  # by request id
        saved = reads.arena()
        self.clock = clock = Clock(saved.clock, services.calendar, saved.date_jump)
        if environment.broker:
            clock.confirmed_until = saved.clock

        replies = Replies(journal, reads, self.limiter, self.metrics)
        self.reply, self.refuse = replies.send, replies.refuse
        sweeper = Sweeper()
        self.searches = Searches(replies)
        self.profiles = profiles = Profiles(settings, catalogue.house_names(), clock, reads, writes)
        self.records = Records(Signer(folder.signing_key), clock, journal, reads, writes, profiles)
        self.games = games = Games(
            GameContext(clock, journal, writes, self.feed, self.records.game_in),
            reads,
            profiles,
            spawn,
            catalogue=catalogue,
            new_seed=environment.new_seed,
            last_number=saved.last_game,
        )
        self.daily = DailyLimits(settings, catalogue, clock, reads)
        self.tournaments = tournaments = Tournaments(
            TournamentContext(clock, journal, reads, writes, profiles, games, sweeper),
            settings,
            spawn,
            end_date=saved.end_date,
        )
        self.places = places = Places(self.limiter, self._disk_space)
        self.queues = queues = Queues(
            settings, clock, writes, profiles, games, tournaments, places, spawn
        )
        self.timekeeper = Timekeeper(
            clock,
            journal,
            writes,
            self.metrics,
            games,
            queues,
            tournaments,
            sweeper,
            seconds=environment.heartbeat_seconds,
            paused=saved.paused_at is not None,
            is_reachable=lambda: services.is_reachable,
        )
        self.last_games = last_games = LastGames(clock, games)
        self.statuses = Statuses(
            clock,
            self.timekeeper,
            profiles,
            last_games,
            self.daily,
            queues,
            tournaments,
            settings.public_url,
        )
        self.waits = Waits(games, self.statuses, replies, settings.limits.waits_per_profile)
        self.rater = rater = Rater(journal, reads, writes, games)
        purge = Purge(clock, journal, reads, games)

        games.started.connect(self.daily.count_start)
        games.started.connect(tournaments.admit)
        games.players_told.connect(self.waits.recheck)
        games.ending.connect(tournaments.check)
        games.ended.connect(self.records.sign)
        games.ended.connect(self.daily.count_end)
        games.ended.connect(tournaments.count)
        games.ended.connect(partial(count_careers, writes))
        games.ended.connect(self._count_end)
        games.ended.connect(places.settle)
        games.ended.connect(last_games.follow)
        queues.left.connect(self.waits.recheck)
        tournaments.changed.connect(queues.follow)
        tournaments.changed.connect(rater.follow)
        self.timekeeper.pause_changed.connect(self.feed.tell_clock)

        tournaments.resume()
        games.resume(tournaments.admit, earlier_games)
        queues.resume(reads.tickets(Ticket))
        for actor in (tournaments, self.waits, self.searches, sweeper, rater, purge):
            spawn(actor)
        spawn(self.timekeeper)
        self.timekeeper.start_clock()

    def _count_end(self, ended: GameEnded) -> None:
        self.metrics.games_ended += not ended.is_amendment
        if ended.actor.was_stuck:
            self.limiter.loops.spend(ended.actor.row.game, 1)

    def _disk_space(self) -> tuple[int, int]:
        usage = shutil.disk_usage(self.folder.path)
        return usage.free + self.reads.reusable_bytes(), usage.total

    def mailboxes(self) -> list[Actor]:
        """The actors that calls are posted to."""
        return [*self.games.live.values(), *self.queues.by_key.values()]
