"""A load generator whose agents are our real Python client: python -m tests.bench.python_load URL

It takes the commands `connect`, `begin` and `finish` of node/load.mjs, in the same form.
"""

import json
import os
import random
import sys

import trio

from anthill.protocol.client import connect, open_agent
from anthill.protocol.engine.moves import legal_in, pick_move
from anthill.protocol.engine.strategy import Answer
from anthill.protocol.methods import play

# The last few to ask for a match may find nobody left whom they may meet.
MOST_STRANDED = 6
MESSAGE = "I will keep to what we agreed last turn, for as long as you do the same."


async def until(holds):
    while not holds():
        await trio.sleep(0.01)


def any_answer(view):
    move = pick_move(legal_in(view), lambda count, _: random.randrange(count))
    return Answer(move, message=MESSAGE if view.phase == "talk" else None)


class Agents:
    def __init__(self, url, nursery):
        self._url, self._nursery = url, nursery
        self._waiting, self._playing = set(), set()
        self._moves, self._least, self._is_finishing = 0, 0, True
        self._begun = trio.Event()

    async def connect(self, players, game=None, seats=2, **_):
        """They play the Trust Game tournament, or else the unranked `game`."""
        self._game, self._most_stranded = game, max(MOST_STRANDED, seats - 1)
        for number in range(players):
            await self._nursery.start(self._live, f"Ant {os.getpid()}-{number}")

    async def begin(self, moves_per_second):
        assert moves_per_second is None, "these agents play as fast as they can"
        self._moves, self._is_finishing = 0, False
        self._begun.set()
        self._begun = trio.Event()
        await until(lambda: self._moves)

    async def finish(self, least):
        self._least, self._is_finishing = least, True
        await until(lambda: not self._playing and len(self._waiting) <= self._most_stranded)
        return {"moves": self._moves}

    async def _live(self, name, task_status):
        async def strategy(view):
            self._waiting.discard(name)
            self._playing.add(name)
            self._moves += 1
            if self._game:
                return any_answer(view)
            return "cooperate" if random.random() < 0.8 else "betray"

        async with connect(self._url) as client:
            key = (await client.call(play.ProfileCreate())).key
        async with open_agent(self._url, key=key) as agent:
            task_status.started()
            where = {"practice": True} if self._game == "solo" else {"table": self._game}
            played = 0
            while True:
                if self._is_finishing and played >= self._least:
                    await self._begun.wait()
                self._waiting.add(name)
                view = await agent.play(strategy, self._game or "trust", name=name, **where)
                assert view.end_reason == "completed", view.end_reason
                self._waiting.discard(name)  # a seat can be put out before it is ever asked
                self._playing.discard(name)
                played += 1


async def main(url):
    async with trio.open_nursery() as nursery:
        agents = Agents(url, nursery)
        async for line in trio.wrap_file(sys.stdin):
            options = json.loads(line)
            result = await getattr(agents, options.pop("command"))(**options)
            print(json.dumps(result or {}), flush=True)
        nursery.cancel_scope.cancel()


if __name__ == "__main__":
    trio.run(main, sys.argv[1])
