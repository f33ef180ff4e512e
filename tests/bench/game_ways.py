"""What an answer costs the server in each shipped game, by each way in."""

from contextlib import ExitStack, nullcontext
from functools import partial

from anthill.protocol.families import family_of
from anthill.protocol.plugins.loading import SHIPPED, load_game
from tests.bench import games, pythons, report
from tests.bench.contenders import RELEASED
from tests.bench.load import Load
from tests.bench.processes import Meter
from tests.bench.report import Target

# The load's client, and its options.
WAYS = {
    "events": ("games", {}),
    "Python client": ("python", {}),
    "wait": ("waits", {"way": "websocket"}),
    "wait, brief": ("waits", {"way": "websocket", "brief": True}),
    "/rpc": ("waits", {"way": "rpc"}),
    "MCP": ("waits", {"way": "mcp"}),
}
OFF_THE_RECORD = ("solo", "colony")


def seated(stack, server, game, way, plan):
    """A load that has warmed the server up."""
    client, options = WAYS[way]
    load = stack.enter_context(Load(client, server.url))
    table = {"game": game, "family": family_of(game).name, "seats": load_game(game).seats}
    load.do("connect", players=plan.size(240, 60), **table, **options)
    load.play(plan.size(0.3, 0))
    return load


def microseconds_per_answer(server, load, plan, in_bursts=False):
    with server.in_bursts() if in_bursts else nullcontext(), Meter(server) as meter:
        answers = load.play(plan.size(1, 0.2))["moves"]
    return 1e6 * meter.cpu[server] / answers


def by_each_way(plan, game):
    figures = {}
    with games.serve_every_game(games.EXEMPT) as server:
        for way, (client, _) in WAYS.items():
            with ExitStack() as stack:
                load = seated(stack, server, game, way, plan)
                figures[way] = microseconds_per_answer(server, load, plan, client == "python")
    return figures


def against_the_release(game, plan):
    """Both servers stay up, and take turns."""
    serving = {
        "now": games.serve_every_game(games.EXEMPT),
        "0.2.0": games.serve_every_game(
            games.EXEMPT, (), python=pythons.with_the_release(RELEASED)
        ),
    }
    with ExitStack() as stack:
        servers = {name: stack.enter_context(server) for name, server in serving.items()}
        loads = {name: seated(stack, servers[name], game, "events", plan) for name in servers}

        def measure(name):
            return {game: microseconds_per_answer(servers[name], loads[name], plan)}

        now, then = (own[game].median for own in plan.repeat(measure, servers, rounds=5).values())
    return Target(f"An answer in {game} by events, now ÷ 0.2.0", now / then, most=1)


def main(plan):
    report.heading(
        "Each game by each way in",
        f"The server's CPU µs for a move or a message, joins and records included. "
        f"{plan.size(240, 60)} agents play at random, as fast as they can. For the Python client "
        "the server runs in bursts, as in `ways`.",
    )
    names = ("trust", *OFF_THE_RECORD, *SHIPPED)
    figures = plan.repeat(partial(by_each_way, plan), names, rounds=1)
    report.table(["game", *WAYS], [[game, *own.values()] for game, own in figures.items()])
    return report.verdicts([against_the_release(game, plan) for game in OFF_THE_RECORD])
