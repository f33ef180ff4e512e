"""How much an agent has to read."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench import report
from tests.bench.report import Target
from tests.bench.transports import Http
from tests.support.reading import LIMITS, reply_sizes, size_of
from tests.support.serving import MANUAL, Server

GAMES = 20


def main():
    print(
        "Bytes of JSON over MCP, from the join to the last move, with `wait`. Each figure is the "
        f"largest of {GAMES} practice games that one agent plays in a row."
    )
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder), MANUAL) as server,
        closing(Http(server.url)) as http,
    ):
        tools = size_of(http.post("/mcp", "tools/list", {})["tools"])
        targets = [Target("the tool list", tools, most=LIMITS["tools"])]
        targets.append(Target("/skill.md", len(http.fetch("/skill.md"))))
        for game in ("trust", "rps", "solo", "colony"):
            for brief in (True, False):
                key = http.mcp("profile_create")["key"]
                sizes = [reply_sizes(http.mcp, game, key=key, brief=brief) for _ in range(GAMES)]
                most = LIMITS.get(game) if brief else None
                what = f"a game of {game}, brief={json.dumps(brief)}"
                targets.append(Target(what, max(map(sum, sizes)), most=most))
    return report.verdicts(targets)
