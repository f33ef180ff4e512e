"""The longest that play is held up by an action that touches every live match.

The core runs in this process, with no sockets. A stall is the CPU time between two turns of a task
that is always ready, so other work on the machine does not count. `stalls` times real moves.
"""

import gc
import tempfile
import time
from pathlib import Path

import trio

from anthill.actors.base.calls import Caller
from anthill.actors.core import Core
from anthill.actors.environment import Environment
from anthill.protocol import wire
from anthill.protocol.settings import Settings
from anthill.protocol.shapes import shape
from anthill.store.folder import open_folder
from tests.bench import report
from tests.bench.report import Target

MOST_STALL_MS = 100
SETTINGS = {"schedule": "manual", "limits": {"exempt_networks": ["127.0.0.1"]}}


class Player(Caller):
    def __init__(self, core, key=None):
        super().__init__("127.0.0.1", gets_events=True)
        self._core, self._replied = core, None
        core.connect(self, key)

    def send(self, message):
        if b'"method"' not in message[:30]:
            assert b'"error"' not in message[:40], message
            self._replied.set()

    async def call(self, method, **params):
        self._replied = trio.Event()
        self._core.receive(self, wire.write_request(1, f"anthill_{method}", params))
        await self._replied.wait()


async def seat_matches(core, matches):
    async def join(first):
        for number in range(first, 2 * matches, 200):
            player = Player(core)
            name = "Ant " + "".join("abcdefhkpx"[int(digit)] for digit in f"{number:05}")
            await player.call("profile_create")
            await player.call("arena_join", name=name, game="trust", first_move="cooperate")

    async with trio.open_nursery() as nursery:
        for first in range(200):
            nursery.start_soon(join, first)
    assert len(core.supervisor.arena.games.live) == matches


async def longest_stall_ms(job, seconds):
    longest, until = 0, trio.current_time() + seconds
    async with trio.open_nursery() as nursery:
        nursery.start_soon(job)
        while trio.current_time() < until:
            before = time.thread_time()
            await trio.lowlevel.checkpoint()
            longest = max(longest, time.thread_time() - before)
    return 1000 * longest


async def measure(matches, ending, params):
    utc_ahead, stalls = 0, {}

    async def step_the_wall_clock():
        nonlocal utc_ahead
        utc_ahead += 4  # small enough to be followed at once

    with tempfile.TemporaryDirectory() as path, open_folder(Path(path)) as folder:
        settings = shape(SETTINGS, Settings)
        core = Core(Environment(folder, settings, utc=lambda: time.time() + utc_ahead))
        async with trio.open_nursery() as nursery:
            await nursery.start(core.run)
            operator = Player(core, (Path(path) / "operator.key").read_text())
            await operator.call("ops_open", game="trust", seconds=3600)
            await seat_matches(core, matches)
            jobs = {
                "a pause": lambda: operator.call("ops_pause"),
                "its end": lambda: operator.call("ops_pause", paused=False),
                "a step of the wall clock": step_the_wall_clock,
            }
            for what, job in jobs.items():
                stalls[what] = await longest_stall_ms(job, 2)
            job = lambda: operator.call(f"ops_{ending}", tournament_id="trust-1", **params)  # noqa: E731
            stalls[f"ops {ending}"] = await longest_stall_ms(job, 1)
            while core.supervisor.arena.games.live:
                later = await longest_stall_ms(trio.lowlevel.checkpoint, 1)
                stalls[f"ops {ending}"] = max(stalls[f"ops {ending}"], later)
            core.stop()
    return stalls


def main(plan):
    matches, stalls = plan.size(5000, 200), {}
    report.heading(f"Stalls, with {matches:,} live matches", "The longest, in ms of CPU time.")
    for ending, params in [("cancel", {"cheating": False}), ("end", {"force": True})]:
        gc.disable()  # as a server does, which has a collector of its own
        try:
            for what, ms in trio.run(measure, matches, ending, params).items():
                stalls[what] = max(ms, stalls.get(what, 0))
        finally:
            gc.enable()
    return report.verdicts(
        [Target(f"during {w}", ms, most=MOST_STALL_MS) for w, ms in stalls.items()]
    )
