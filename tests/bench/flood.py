"""What one client's flood does to the time that other players wait for a move's reply.

The limits are the defaults. The flooder is another process, on a network of its own, and sends as
fast as the server takes it. Quiet and flooded spells alternate, so that noise falls on both.
"""

import multiprocessing
import selectors
import statistics
import tempfile
import time
from contextlib import contextmanager, nullcontext, suppress
from itertools import cycle
from pathlib import Path
from types import SimpleNamespace

from tests.faults import wires
from tests.support.serving import Server

PLAYERS, MOVES_PER_SECOND = 20, 200
SPELLS, SPELL_SECONDS = 3, 2
WARM_UP_SECONDS = 6  # for the flooder to spend the burst that any client is allowed
LONGEST_FLOOD_SECONDS = 60
MOST_SLOWDOWN = 2

_LOBBY = wires.request("lobby")
_PAGE = b"GET /arena HTTP/1.1\r\nHost: arena\r\n\r\n"
# How many connections, how each opens, and what it then sends over and over.
FLOODS = {
    "calls on 1 websocket": (1, wires.HANDSHAKE, wires.frame(_LOBBY)),
    "calls on 100 websockets": (100, wires.HANDSHAKE, wires.frame(_LOBBY)),
    "pings on 1 websocket": (1, wires.HANDSHAKE, wires.frame(b"", 0x89)),
    "POST /rpc on 1 connection": (1, b"", wires.post(b"/rpc", _LOBBY, b"keep-alive")),
    "POST /rpc on 100 connections": (100, b"", wires.post(b"/rpc", _LOBBY, b"keep-alive")),
    "pages on 100 connections": (100, b"", _PAGE),
}


def flood(port, connections, opening, message, seconds):
    selector, stop_at = selectors.DefaultSelector(), time.monotonic() + seconds

    def connect():
        wire = wires.dial(SimpleNamespace(port=port), "127.0.9.1")
        if opening:
            wire.sendall(opening)
            wire.recv(4096)
        wire.setblocking(False)
        selector.register(wire, selectors.EVENT_READ | selectors.EVENT_WRITE, bytearray())

    for _ in range(connections):
        connect()
    while time.monotonic() < stop_at:
        for (wire, _, _, unsent), ready in selector.select(0.1):
            try:
                if ready & selectors.EVENT_READ and not wire.recv(2**20):
                    raise ConnectionResetError
                if ready & selectors.EVENT_WRITE:
                    unsent += b"" if unsent else message * 100
                    del unsent[: wire.send(unsent)]
            except ConnectionError:
                selector.unregister(wire)
                wire.close()
                with suppress(OSError):
                    connect()


@contextmanager
def flooding(server, kind):
    arguments = server.port, *FLOODS[kind], LONGEST_FLOOD_SECONDS
    flooder = multiprocessing.get_context("spawn").Process(target=flood, args=arguments)
    flooder.start()
    try:
        time.sleep(WARM_UP_SECONDS)
        yield
        assert flooder.is_alive()
    finally:
        flooder.kill()
        flooder.join()
        time.sleep(1)


def reply_times(players):
    """One spell of practice matches, in milliseconds for each move."""
    times, stop_at = [], time.monotonic() + SPELL_SECONDS
    for name, socket in cycle(players.items()):
        socket.events.clear()
        [view] = socket.arena_join(name=name, practice=True)["games"]
        started = time.perf_counter()
        socket.arena_move(game_id=view["game_id"], turn=view["open"]["turn"], move="cooperate")
        times.append(1000 * (time.perf_counter() - started))
        if time.monotonic() > stop_at:
            return times
        time.sleep(1 / MOVES_PER_SECOND)


def p99(times):
    return statistics.quantiles(times, n=100)[-1]


def main():
    """Returns whether every flood left the others' p99 within twice its quiet value."""
    print("| flood | quiet p50, ms | flooded p50, ms | quiet p99, ms | flooded p99, ms | ratio |")
    print("|---|---|---|---|---|---|")
    ratios = []
    for kind in FLOODS:
        quiet, flooded = [], []
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
            players = {f"Player {number}": server.player() for number in range(PLAYERS)}
            for _ in range(SPELLS):
                for times, spell in ((quiet, nullcontext()), (flooded, flooding(server, kind))):
                    with spell:
                        times += reply_times(players)
        ratios.append(p99(flooded) / p99(quiet))
        figures = *map(statistics.median, (quiet, flooded)), p99(quiet), p99(flooded), ratios[-1]
        print(f"| {kind} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)
    return max(ratios) <= MOST_SLOWDOWN


if __name__ == "__main__":
    raise SystemExit(not main())
