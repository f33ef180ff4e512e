"""Plays many games on a real server, and watches its memory: `python -m tests.faults.soak`."""

import tempfile
from pathlib import Path

import click
import msgspec
import trio

from tests.faults.kills import GAMES, UNLIMITED
from tests.faults.wires import HANDSHAKE, frame
from tests.support.serving import Server

_PLAYERS = 200
_GAMES_PER_CONNECTION = 10
_SAMPLES = 10
_MOST_GROWTH = 1.1  # from the third sample, by when the caches are full, to the last


def memory_mb(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmRSS:")[2].split()[0]) / 1024


class Player:
    """Plays ranked games, and watches each too. A library's client would be the bottleneck."""

    def __init__(self, server, number):
        self._port, self._number = server.port, number
        key = server.rpc("profile_create")["key"]
        headers = f"Authorization: Bearer {key}\r\nX-Forwarded-For: 10.0.{number}.1\r\n\r\n"
        self._handshake = HANDSHAKE[:-2] + headers.encode()
        game, name = GAMES[number % len(GAMES)], f"Player {number}"
        if game in ("trust", "rps"):
            self._join = "arena_join", {"game": game, "name": name}
            self._answer, self._field = "arena_move", "move"
        else:
            self._join = "otr_join", {"mode": game, "name": name}
            self._answer, self._field = "otr_choose", "choice"

    async def play(self):
        while True:
            async with await trio.open_tcp_stream("127.0.0.1", self._port) as self._stream:
                await self._stream.send_all(self._handshake)
                await self._stream.receive_some()
                self._unread = b""
                for _ in range(_GAMES_PER_CONNECTION):
                    await self._play_one()

    async def _play_one(self):
        await self._send(*self._join)
        while (event := await self._next_event())["method"] != "ended":
            where, turn = {"game_id": event["params"]["game_id"]}, event["params"]["open"]
            if event["method"] == "started":
                await self._send("watch", where)
            if turn and event["method"] != "updated":
                choice = turn["choices"][(self._number + turn["turn"]) % len(turn["choices"])]
                await self._send(self._answer, where | {"turn": turn["turn"], self._field: choice})

    async def _send(self, method, params):
        notification = {"method": f"anthill_{method}", "params": params}
        await self._stream.send_all(frame(msgspec.json.encode(notification)))

    async def _next_event(self):
        while True:
            if len(unread := self._unread) >= 4:
                start, size = (
                    (4, int.from_bytes(unread[2:4])) if unread[1] == 126 else (2, unread[1])
                )
                if len(unread) >= start + size:
                    self._unread = unread[start + size :]
                    return msgspec.json.decode(unread[start : start + size])
            with trio.move_on_after(5) as silence:
                self._unread += await anext(self._stream)
            if silence.cancelled_caught:  # a queue empties when its tournament ends
                await self._send(*self._join)


async def soak(server, games):
    """The server's memory at each tenth of the way. Each tenth has tournaments of its own."""
    operator, samples = server.operator(), []
    players = [Player(server, number) for number in range(_PLAYERS)]
    async with trio.open_nursery() as nursery:
        for tenth in range(1, _SAMPLES + 1):
            opened = [operator.ops_open(game=game, seconds=86400) for game in ("trust", "rps")]
            for player in players if tenth == 1 else ():
                nursery.start_soon(player.play)
            while (stats := operator.ops_stats())["games_ended_total"] < games * tenth / _SAMPLES:
                await trio.sleep(0.5)
            samples.append(memory_mb(server))
            click.echo(
                f"{stats['games_ended_total']:>9,} games {stats['moves_total']:>11,} moves "
                f"{samples[-1]:6.1f} MB of memory {stats['database_bytes'] / 2**20:6.0f} MB on disk"
            )
            for tournament in opened:
                operator.ops_end(tournament_id=tournament["tournament_id"])
        nursery.cancel_scope.cancel()
    return samples


@click.command()
@click.option("--games", default=100_000, show_default=True)
def main(games):
    """Fails if the server's memory grows by a tenth once its caches are full."""
    config = UNLIMITED.replace("127.0.0.0/8", "0.0.0.0/0") + 'trusted_proxies = ["127.0.0.1"]\n'
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), config) as server:
        samples = trio.run(soak, server, games)
    raise SystemExit(samples[-1] > _MOST_GROWTH * samples[2])


if __name__ == "__main__":
    main()
