"""The same work through each transport, and how long each command takes to start."""

import json
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from itertools import count

import trio

from anthill.protocol.client import connect
from anthill.server.cli import COMMANDS
from tests.bench import arenas, history, report
from tests.bench.report import Target
from tests.bench.timing import median_milliseconds, milliseconds
from tests.support.serving import Socket, anthill, result_of

PAGES = ("/arena", "/arena/rules", "/arena/reference", "/skill.md", "/openrpc.json")
MOST_HELP_MS = 300
_names = (f"Ant {number}" for number in count())


class Http:
    """One kept connection."""

    def __init__(self, url):
        self._connection = HTTPConnection(url.removeprefix("http://"), timeout=60)
        self.close = self._connection.close

    def fetch(self, path, body=None):
        headers = {"content-type": "application/json", "accept": "application/json, */*"}
        self._connection.request("POST" if body else "GET", path, body, headers)
        response = self._connection.getresponse()
        assert response.status == 200, (path, response.status, response.read())
        return response.read()

    def post(self, path, method, params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return result_of(json.loads(self.fetch(path, json.dumps(request).encode())))

    def rpc(self, method, **params):
        return self.post("/rpc", f"anthill_{method}", params)

    def mcp(self, method, **params):
        result = self.post("/mcp", "tools/call", {"name": f"anthill_{method}", "arguments": params})
        assert not result.get("isError"), result
        return result["structuredContent"]


def ms_per_move(call):
    """A practice match, played as an agent with no events plays it."""
    key = call("profile_create")["key"]
    status = call("arena_join", key=key, name=next(_names), practice=True)
    game_id = status["games"][0]["game_id"]
    turns = count(1)

    def move():
        call("arena_move", key=key, game_id=game_id, turn=next(turns), move="cooperate", wait=50)

    return median_milliseconds(move, times=7)


def through(transport, call):
    return {
        f"{transport}: a move and the next turn": ms_per_move(call),
        f"{transport}: leaderboard of 1": median_milliseconds(
            partial(call, "leaderboard", limit=1)
        ),
        f"{transport}: leaderboard of 100": median_milliseconds(partial(call, "leaderboard")),
    }


async def through_the_client(url):
    async with connect(url) as client:

        def call(method, **params):
            return trio.from_thread.run(client.call_raw, f"anthill_{method}", params)

        return await trio.to_thread.run_sync(through, "Python client", call)


def run(*arguments):
    done = anthill(*arguments)
    assert done.returncode == 0, done.stderr


def with_stored_games(games):
    with (
        history.stored_games(games) as folder,
        arenas.serve(folder) as server,
        closing(Socket(url := server.wait_for_url().url)) as socket,
        closing(Http(url)) as http,
    ):
        figures = through("websocket", socket.call) | trio.run(through_the_client, url)
        figures |= through("/rpc", http.rpc)
        figures["MCP: the first request"] = milliseconds(partial(http.mcp, "leaderboard"))
        figures["MCP: the tools"] = median_milliseconds(
            partial(http.post, "/mcp", "tools/list", {})
        )
        figures |= through("MCP", http.mcp)
        game_id = socket.games(kind="ranked", limit=1)["games"][0]["game_id"]
        for path in PAGES:
            figures[f"GET {path}"] = median_milliseconds(partial(http.fetch, path))
        record = f"/records/{game_id}.jws"
        figures["GET a record"] = median_milliseconds(partial(http.fetch, record))
        figures["anthill verify"] = milliseconds(partial(run, "verify", url + record))
        export_ms = milliseconds(partial(run, "export", folder / "export", "--url", url))
        return figures | {"anthill export, per 1,000 games": 1000 * export_ms / games}


def start_up(command):
    return {"ms": median_milliseconds(partial(run, *command.split()[1:]), times=3)}


def main(plan):
    report.heading(
        "Every transport",
        "Milliseconds for one caller on an idle server, with the caller's own work. A page is "
        "its HTML alone, without the calls that its script makes.",
    )
    transports = plan.repeat(with_stored_games, plan.size([1000, 10_000], [1000]), rounds=1)
    report.cases_table(transports, "stored games")
    lines = [
        "anthill --help",
        *(f"anthill {name} --help" for name in plan.size(COMMANDS, ["play"])),
    ]
    starts = plan.repeat(start_up, lines, rounds=1)
    report.table(["command", "ms"], [[line, own["ms"]] for line, own in starts.items()])
    help_ms = starts["anthill --help"]["ms"].median
    return report.verdicts([Target("anthill --help, ms", help_ms, most=MOST_HELP_MS)])
