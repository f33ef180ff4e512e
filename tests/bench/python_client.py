"""What a move costs the Python client."""

import time

import trio

from anthill.protocol.client import connect, open_agent
from anthill.protocol.methods import play
from tests.bench import games, report

# One agent that never thinks would pass a socket's limit on requests.
EXEMPT = '[limits]\nexempt_networks = ["127.0.0.0/8"]\n'


def plain(view):
    return view.choices[0]


async def awaited(view):
    return view.choices[0]


STRATEGIES = {"a plain function": plain, "an async function": awaited}


async def cpu_per_move(url, game, strategy, count):
    async with connect(url) as client:
        key = (await client.call(play.ProfileCreate())).key
    async with open_agent(url, key=key) as agent:
        await agent.play(strategy, game, name=f"Ant {time.monotonic_ns()}", practice=True)
        moves, began = 0, time.process_time()
        for _ in range(count):
            moves += len((await agent.play(strategy, game, practice=True)).history)
        return 1e6 * (time.process_time() - began) / moves


def measure(url, case, plan):
    return {
        kind: trio.run(cpu_per_move, url, case.game, strategy, plan.size(60, 10))
        for kind, strategy in STRATEGIES.items()
    }


def main(plan):
    report.heading(
        "The Python client",
        "CPU µs of the client's process for each move of practice games, joins included, with a "
        "strategy that does no work.",
    )
    with games.serve_every_game(EXEMPT) as server:
        figures = plan.repeat(
            lambda title: measure(server.url, games.CASES[title], plan), games.CASES, rounds=3
        )
    report.table(["game", *STRATEGIES], [[title, *own.values()] for title, own in figures.items()])
    return True
