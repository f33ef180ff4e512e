"""The real core and store, on a machine that stalls, fills its disk, and is killed or restored."""

import hashlib
import json
import sqlite3
from collections import Counter
from contextlib import nullcontext, suppress
from itertools import count

import trio

from anthill.actors.base.calls import Caller
from anthill.actors.base.faults import log_fault
from anthill.actors.core import Core
from anthill.actors.environment import Environment
from anthill.actors.supervisor import Supervisor
from anthill.protocol import wire
from anthill.protocol.times import HOUR
from anthill.store.folder import open_folder
from anthill.store.history import mark_as_backup
from tests.simulation.games import GAMES
from tests.support.rig import MONDAY

FAULTS = ("kill_before_commit", "kill_after_commit", "stop", "full_disk", "crash", "crash")
FAULTS += ("stall", "restore")
_LONGEST_REPLY_SECONDS = 120
# Who may win depends on what the operator had done by the time that a tournament was decided.
_NOTE_TURNING_POINTS = """
pragma synchronous = off;
create table if not exists turning_points (tournament_id, state, showdown_id, actions_before, at);
create trigger if not exists note_turning_point after insert on tournaments begin
    insert into turning_points values
        (new.game || '-' || new.number, new.state, new.showdown_id,
         (select count(*) from actions), utc());
end
"""


class PlantedCrash(Exception):
    pass


class Dropped(Exception):
    """The connection ended before the reply came."""


def pass_on_our_crashes(consequence, error, **facts):
    """A game would take one for a fault of its rules, but they are meant for the supervisor."""
    if isinstance(error, PlantedCrash):
        raise error
    log_fault(consequence, error, **facts)


class Brittle(Supervisor):
    """Says when a step is running, since only a step may be made to crash."""

    is_in_step = is_killed = False

    def _spawn(self, actor):
        # A simulated kill takes a pass or two. A call can come meanwhile, but nothing is saved.
        with suppress(RuntimeError) if self.is_killed else nullcontext():
            super()._spawn(actor)

    def _step(self, call):
        self.is_in_step = True
        super()._step(call)
        self.is_in_step = False

    def tick(self, actor):
        self.is_in_step = True
        super().tick(actor)
        self.is_in_step = False


class World:
    def __init__(self, path, plan, random):
        self.path, self.plan, self.random = path, plan, random
        self.core = self.db = None
        self.is_up = trio.Event()
        self.fault_chance = plan.fault_chance
        self.counts = Counter()
        self.most_live_games = 0
        self.trace = hashlib.sha256()
        self.links = {}
        self.serials = count()
        self._utc_ahead = MONDAY + plan.starts_after - trio.current_time()
        self._heartbeat_seconds = plan.seconds / 40
        self._disk_full_until = 0
        self._fuse = 0
        self.stalled_until = 0

    def utc(self):
        return trio.current_time() + self._utc_ahead

    @property
    def arena(self):
        return self.core.supervisor.arena

    async def run(self):
        while True:
            with trio.CancelScope() as self._process, open_folder(self.path) as folder:
                self.db = folder.writer._db.conn
                self.db.create_function("utc", 0, self.utc)
                self.db.executescript(_NOTE_TURNING_POINTS)
                await self._serve(folder)
            self.core, self.is_up = None, trio.Event()
            for link in list(self.links):
                link.close()
            await trio.sleep(self.random.choice([0.5, 30, 3 * HOUR]) * self.random.random())

    async def _serve(self, folder):
        def utc():
            self._burn_fuse()
            return self.utc()

        def new_seed(game, table):
            return self.random.randbytes(32)

        async def commit(statements):
            await self._commit(folder.writer, statements)

        environment = Environment(
            folder,
            self.plan.settings,
            games=GAMES,
            utc=utc,
            new_seed=new_seed,
            commit=commit,
            heartbeat_seconds=self._heartbeat_seconds,
        )
        core = Core(environment)
        write = core.services.journal.write

        def write_or_crash(*statement):
            self._burn_fuse()
            write(*statement)

        core.services.journal.write = write_or_crash
        async with trio.open_nursery() as nursery:
            self.core = core
            await nursery.start(core.run)
            self.is_up.set()

    def _burn_fuse(self):
        """A step crashes part-way, at some write or some look at the time."""
        if self._fuse and self.core and self.core.supervisor and self.core.supervisor.is_in_step:
            self._fuse -= 1
            if not self._fuse:
                raise PlantedCrash

    async def _commit(self, writer, statements):
        random, fault = self.random, None
        if trio.current_time() >= self._disk_full_until and random.random() < self.fault_chance:
            fault = random.choice(FAULTS)
            self.counts[fault] += 1
        # Steps go on during a commit, so a slow one leaves more to lose.
        await trio.sleep(random.uniform(0, 5) if fault else random.choice([0, 0, 0.5]))
        if fault == "kill_before_commit":
            await self._die()
        if fault == "full_disk":
            self._disk_full_until = trio.current_time() + random.choice([0.1, 5, 60])
        if trio.current_time() < self._disk_full_until:
            raise sqlite3.OperationalError("database or disk is full")
        await writer.commit_inline(statements)
        if self.core.supervisor:
            games = [game for game in self.arena.games.live.values() if game.lane]
            self.most_live_games = max(self.most_live_games, len(games))
        if fault == "restore":  # from a backup of this moment, so that nothing is lost
            mark_as_backup(writer._db)
        if fault in ("kill_after_commit", "restore"):
            await self._die()
        elif fault == "stall":  # only one that outlasts a pulse is noticed
            trio.lowlevel.current_clock().jump(self._heartbeat_seconds + random.uniform(0, HOUR))
            self.stalled_until = trio.current_time()
        elif fault == "stop":
            self.core.stop()
        elif fault == "crash":
            self._fuse = random.randint(1, 20)

    async def _die(self):
        self.kill()
        await trio.sleep_forever()

    def kill(self):
        if self.core and self.core.supervisor:
            self.core.supervisor.is_killed = True
        self._process.cancel()

    def calm_down(self):
        self.fault_chance = self._fuse = 0


class Link(Caller):
    """One connection. `on_event(name, params)` also gets "closed" when it ends."""

    def __init__(self, world, address, key, on_event):
        super().__init__(address, gets_events=True)
        self._world, self._core, self._on_event = world, world.core, on_event
        self._serial = next(world.serials)
        self._ids = count(1)
        self._pending = {}
        world.links[self] = None
        self._core.connect(self, key)

    def __hash__(self):
        return self._serial  # so that a set of watchers has the same order in every run

    def send(self, text):
        if not self.is_connected:
            return
        message = json.loads(text)
        if b'"key":' not in text and b'"jws":' not in text:  # keys come from the system
            self._world.trace.update(text)
        if "method" in message:
            self._on_event(message["method"], message["params"])
        else:
            assert message["id"] in self._pending, f"a second reply: {message}"
            arrived, replies = self._pending.pop(message["id"])
            replies.append(message)
            arrived.set()

    async def call(self, method, params, *, hang_up=False):
        request_id, arrived, replies = next(self._ids), trio.Event(), []
        self._pending[request_id] = arrived, replies
        self._world.counts["calls"] += 1
        self._core.receive(self, wire.write_request(request_id, f"anthill_{method}", params))
        if hang_up:
            self.close()
        while not arrived.is_set():
            since = trio.current_time()
            with trio.move_on_after(_LONGEST_REPLY_SECONDS):
                await arrived.wait()
            is_excused = arrived.is_set() or self._world.stalled_until > since
            assert is_excused, f"a call never had its reply: {method} {params}"
        if not replies:
            raise Dropped
        if "error" in replies[0]:
            raise wire.read_error(replies[0]["error"])
        return replies[0]["result"]

    def close(self):
        if self.is_connected:
            self._core.disconnect(self)
            del self._world.links[self]
            for arrived, _ in self._pending.values():
                arrived.set()
            self._on_event("closed", None)
