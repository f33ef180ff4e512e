"""Kills a server under load, again and again: `python -m tests.faults.kills --rounds 100`."""

import json
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random

import click
from websockets import ConnectionClosed

from anthill.protocol.signing import trusted_keys
from anthill.protocol.verify import verify
from tests.support.serving import MANUAL, Server

UNLIMITED = f"""{MANUAL}
[matches]
house_wait_seconds = 0.05
per_tournament = 1000000
[otr]
house_wait_seconds = 0.05
solo_per_day = 1000000
colony_per_day = 1000000
[limits]
exempt_networks = ["127.0.0.0/8"]
"""
GAMES = ("trust", "rps", "solo", "colony")


class Player:
    """Plays ranked games as fast as it can, and remembers each move that was acknowledged."""

    def __init__(self, server, number):
        self.server, self.random = server, Random(number)
        self.name = f"Player {number}"
        self.key = server.rpc("profile_create")["key"]
        game = GAMES[number % len(GAMES)]
        is_match = game in ("trust", "rps")
        self._join = ("arena_join", "game") if is_match else ("otr_join", "mode")
        self._answer = ("arena_move", "move") if is_match else ("otr_choose", "choice")
        self._game = game
        self.acknowledged = []

    def play(self, socket):
        """Until the connection ends."""
        (join, which), (answer, field) = self._join, self._answer
        with suppress(ConnectionClosed):
            while True:
                socket.events.clear()
                status = socket.call(join, name=self.name, wait=5, **{which: self._game})
                for view in status["games"]:
                    if (turn := view["open"]) and not turn["your_move"]:
                        where = {"game_id": view["game_id"], "turn": turn["turn"]}
                        choice = self.random.choice(turn["choices"])
                        socket.call(answer, **where, **{field: choice})
                        self.acknowledged.append((*where.values(), choice))

    def check(self, socket):
        """Every acknowledged move is there. Returns the ids of the games that have ended."""
        ids = {game_id for game_id, *_ in self.acknowledged}
        views = {game_id: socket.my_game(game_id=game_id) for game_id in ids}
        for game_id, turn, choice in self.acknowledged:
            assert _choice_in(views[game_id], turn) == choice, (self.name, game_id, turn)
        return {game_id for game_id, view in views.items() if view["state"] != "playing"}


def _choice_in(view, turn):
    if turn > len(view["history"]):
        return view["open"]["turn"] == turn and view["open"]["your_move"]
    entry = view["history"][turn - 1]
    move = entry["moves"][view["seat"]]
    return {"cooperate": "betray", "betray": "cooperate"}[move] if entry.get("flipped") else move


class Crowd:
    def __init__(self, server, size):
        self.server = server
        self.counts = Counter()
        self.players = [Player(server, number) for number in range(size)]
        for game in ("trust", "rps"):
            server.operator().ops_open(game=game, seconds=86400)

    def play_until(self, stop):
        """`stop` is called once every player has had a move acknowledged, and ends the server."""
        with ThreadPoolExecutor(len(self.players)) as pool:
            playing = [pool.submit(p.play, self.server.socket(p.key)) for p in self.players]
            while not (all(p.acknowledged for p in self.players) or any(f.done() for f in playing)):
                time.sleep(0.01)
            stop()
        return playing

    def check(self):
        ended = set()
        for player in self.players:
            socket = self.server.socket(player.key)
            ended |= player.check(socket)
            socket.close()
            self.counts["acknowledged moves"] += len(player.acknowledged)
            player.acknowledged.clear()
        keys = trusted_keys(self.server.get("/.well-known/jwks.json"))
        operator = self.server.operator()
        for game_id in ended:
            verify(operator.record(game_id=game_id)["jws"], keys)
        self.counts["records verified"] += len(ended)


def kill_repeatedly(folder, rounds, players):
    random = Random(0)

    def kill_soon():
        time.sleep(random.uniform(0, 0.5))
        server.kill()

    with Server(folder, UNLIMITED) as server:
        crowd = Crowd(server, players)
        for _ in range(rounds):
            for played in crowd.play_until(kill_soon):
                played.result()
            server.start()
            crowd.check()
            crowd.counts["kills"] += 1
    assert "Traceback" not in server.log.read_text()
    return crowd.counts


@click.command()
@click.option("--rounds", default=100, show_default=True)
@click.option("--players", default=40, show_default=True)
def main(rounds, players):
    """Kill a server while players move, and check that no acknowledged move is lost."""
    with tempfile.TemporaryDirectory() as folder:
        click.echo(json.dumps(kill_repeatedly(Path(folder), rounds, players)))


if __name__ == "__main__":
    main()
