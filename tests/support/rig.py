"""The real core and store, with no sockets, for tests under the mock clock."""

import json
import random
import sqlite3
from contextlib import asynccontextmanager, contextmanager
from itertools import count

import pytest
import trio

from anthill.actors.base.calls import Caller
from anthill.actors.core import Core
from anthill.actors.environment import Environment
from anthill.protocol import wire
from anthill.protocol.errors import Refusal
from anthill.protocol.plugins.loading import load_catalogue
from anthill.protocol.settings import Settings
from anthill.protocol.shapes import overlay, shape
from anthill.protocol.times import parse_time
from anthill.store.folder import open_folder

MONDAY = parse_time("2027-01-04")
# No flips, so that a test knows what its moves score.
DEFAULTS = shape({"schedule": "manual", "matches": {"flip_chance": 0}}, Settings)


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert caught.value.reason == reason, caught.value.message


class Socket(Caller):
    """A connection. `socket.arena_join(name="Ada")` calls `anthill_arena_join`."""

    def __init__(self, rig, address, key=None, *, gets_events=True):
        super().__init__(address, gets_events=gets_events)
        self._is_socket = gets_events
        self.rig, self.key = rig, key
        self.messages = []
        self._replies = {}
        self._ids = count(1)
        self._core = None

    def send(self, message):
        message = json.loads(message)
        self.messages.append(message)
        if arrived := self._replies.pop(message.get("id"), None):
            arrived.send_nowait(message)

    def events(self, name):
        return [message["params"] for message in self.messages if message.get("method") == name]

    def post(self, method, **params):
        """Send now, and return a channel on which the reply comes."""
        if self._core is not self.rig.core:  # as a client would, after a restart
            super().__init__(self.address, gets_events=self._is_socket)
            self._core = self.rig.core
            self._core.connect(self, self.key)
        request_id = next(self._ids)
        self._replies[request_id], reply = trio.open_memory_channel(1)
        self._core.receive(self, wire.write_request(request_id, f"anthill_{method}", params))
        return reply

    async def call(self, method, **params):
        reply = await self.post(method, **params).receive()
        if "error" in reply:
            raise wire.read_error(reply["error"])
        return reply["result"]

    def __getattr__(self, method):
        return lambda **params: self.call(method, **params)

    def close(self):
        self._core.disconnect(self)
        self._core = None


class Player(Socket):
    name = None

    async def join(self, game="trust", **params):
        """Returns the status."""
        if game in ("solo", "colony"):
            return await self.otr_join(name=self.name, mode=game, **params)
        return await self.arena_join(name=self.name, game=game, **params)

    async def start(self, game="trust", **params):
        """Join a game that starts at once, and return its id."""
        return (await self.join(game, **params))["games"][-1]["game_id"]

    async def view(self, game_id):
        return await self.my_game(game_id=game_id)

    async def answer(self, game_id, choice, **extras):
        """Answer the open turn. `choice` may be a function of the view."""
        view = await self.view(game_id)
        choice = choice(view) if callable(choice) else choice
        where = {"game_id": game_id, "turn": view["open"]["turn"]}
        if view["game"] in ("solo", "colony"):
            return await self.otr_choose(**where, choice=choice, **extras)
        return await self.arena_move(**where, move=choice, **extras)


class Rig:
    def __init__(self, path, nursery):
        self.path = path
        self.settings = DEFAULTS
        self.games = None  # a catalogue, in place of the one that the settings name
        self.core = None
        self.random = random.Random(0)
        self.new_seed = lambda game, table: self.random.randbytes(32)
        self.utc_ahead = MONDAY - trio.current_time()
        self.heartbeat_seconds = 600
        self.disk_works = True
        self.broker = None
        self.answer = None  # "void" or "resume", as `anthill serve` takes them
        self._nursery = nursery
        self._networks = count(1)

    def utc(self):
        return trio.current_time() + self.utc_ahead

    async def sleep_until(self, utc):
        await trio.sleep(utc - self.utc() + 0.01)

    async def start(self, **settings):
        self.settings = shape(overlay(self.settings, settings), Settings)
        self._stopped = trio.Event()
        await self._nursery.start(self._run)
        self.operator = self.socket((self.path / "operator.key").read_text())

    async def _run(self, task_status):
        with (
            trio.CancelScope() as self._scope,
            open_folder(self.path, answer=self.answer) as folder,
        ):

            async def commit(statements):
                await trio.lowlevel.checkpoint()  # as a thread would, it lets others run
                if not self.disk_works:
                    raise sqlite3.OperationalError("database or disk is full")
                await folder.writer.commit_inline(statements)

            def new_seed(game, table):
                return self.new_seed(game, table)

            environment = Environment(
                folder,
                self.settings,
                games=self.games or load_catalogue(self.settings, self.path.parent),
                utc=self.utc,
                new_seed=new_seed,
                commit=commit,
                heartbeat_seconds=self.heartbeat_seconds,
                broker=self.broker,
            )
            self.core = Core(environment)
            await self.core.run(task_status)
        self._stopped.set()

    async def kill(self):
        """As `kill -9` would: whatever is not committed is lost, and nothing more is said."""
        self._scope.cancel()
        await self._stopped.wait()

    async def restart(self, down_for=0, **settings):
        await self.kill()
        await trio.sleep(down_for)
        await self.start(**settings)

    @property
    def arena(self):
        return self.core.supervisor.arena

    def address(self):
        """One in a network of its own."""
        high, low = divmod(next(self._networks), 256)
        return f"10.{high}.{low}.1"

    def socket(self, key=None, address=None):
        return Socket(self, address or self.address(), key)

    def request(self, key=None, address=None):
        """A caller that gets no events, as over HTTP or MCP."""
        return Socket(self, address or self.address(), key, gets_events=False)

    async def player(self, name, address=None):
        player = Player(self, address or self.address())
        player.name, player.key = name, (await player.profile_create())["key"]
        return player

    async def players(self, *names):
        return [await self.player(name) for name in names]

    async def open(self, game="trust", seconds=86400, **settings):
        opened = await self.operator.ops_open(game=game, seconds=seconds, settings=settings)
        return opened["tournament_id"]

    async def board(self, tournament_id=None):
        return await self.operator.leaderboard(tournament_id=tournament_id)

    async def rows(self, tournament_id=None):
        return {row["name"]: row for row in (await self.board(tournament_id))["rows"]}

    async def seat(self, *players, game="trust", **params):
        """Join them in order, to one game, and return its id."""
        for player in players[:-1]:
            await player.join(game, **params)
        return await players[-1].start(game, **params)

    async def play_out(self, game_id, choices):
        """Each player answers with its choice until the game ends. Returns the public view."""
        while (view := await self.operator.watch(game_id=game_id))["state"] == "playing":
            turn = view["open"]["turn"]
            for player, choice in choices.items():
                own = (await player.view(game_id))["open"]
                if own and own["turn"] == turn and own["your_move"] is None:
                    await player.answer(game_id, choice)
            after = (await self.operator.watch(game_id=game_id))["open"]
            if after and after["turn"] == turn:  # someone is absent
                await self.sleep_until(parse_time(after["deadline"]))
        return view

    async def match(self, choices, game="trust", **params):
        """Seat these players together, or one alone with the house, and play it out."""
        first, *others = choices
        if others:
            return await self.play_out(await self.seat(*choices, game=game, **params), choices)
        status = await first.join(game, **params)
        if status["waiting"]:
            await self.sleep_until(parse_time(status["waiting"][0]["house_at"]))
            status = await first.join(game, **params)
        return await self.play_out(status["games"][-1]["game_id"], choices)


@asynccontextmanager
async def open_rig(path, **settings):
    async with trio.open_nursery() as nursery:
        rig = Rig(path, nursery)
        await rig.start(**settings)
        yield rig
        await rig.kill()
