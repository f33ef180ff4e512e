"""What a move costs the Python client."""

import os
import resource
import subprocess
import time
from functools import partial

import trio

from anthill.protocol.client import connect, open_agent
from anthill.protocol.methods import play
from tests.bench import games, report
from tests.bench.processes import scratch_folder
from tests.bench.report import Target
from tests.support.serving import ANTHILL

# A move of the long game may cost this much more before it counts as growth, and not as noise.
FLAT = 1.5
TURNS_PLAYED = 1000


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


def cpu_of_the_command(url, game, count):
    """Of a whole `anthill play`, in seconds."""
    with scratch_folder() as folder:
        command = [
            ANTHILL,
            "play",
            "--url",
            url,
            "--game",
            game,
            "--practice",
            "--games",
            str(count),
        ]
        command += ["--name", f"Ant {time.monotonic_ns()}", "--strategy", "random"]
        env = os.environ | {"XDG_CONFIG_HOME": str(folder)}
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def by_length(url, game):
    """The command's time to start is taken off, with that of one game."""
    count = TURNS_PLAYED // games.LENGTHS[game]
    seconds = cpu_of_the_command(url, game, 1 + count) - cpu_of_the_command(url, game, 1)
    return {
        "the client": trio.run(cpu_per_move, url, game, awaited, count),
        "anthill play": 1e6 * seconds / TURNS_PLAYED,
    }


def main(plan):
    report.heading(
        "The Python client",
        "CPU µs of the client's process for each move of practice games, joins included, with a "
        "strategy that does no work.",
    )
    with games.serve_every_game(games.EXEMPT) as server:
        figures = plan.repeat(
            lambda title: measure(server.url, games.CASES[title], plan), games.CASES, rounds=3
        )
        lengths = plan.repeat(partial(by_length, server.url), games.LENGTHS, rounds=3)
    report.table(["game", *STRATEGIES], [[title, *own.values()] for title, own in figures.items()])
    report.cases_table({games.LENGTHS[game]: own for game, own in lengths.items()}, "turns")
    short, long = lengths.values()
    return report.verdicts(
        [
            Target(f"A move by {who}, long game ÷ short", long[who].median / own.median, most=FLAT)
            for who, own in short.items()
        ]
    )
