"""The servers that are compared, each with the client that loads it."""

import os
import sys
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve, field, frozen

from tests.bench import arenas, pythons
from tests.bench.load import node_command
from tests.bench.processes import SERVER_CORE, Process, scratch_folder

OURS = "anthill"
OURS_ON_SECOND, FASTAPI_ON_SECOND = "anthill-2", "fastapi-2"
RELEASED = "cbacb9f"  # 0.2.0
PYTHON_PEERS = Path(__file__).with_name("peers")


@frozen
class Contender:
    title: str
    start: Callable  # gives a context manager for the server's process
    client: str  # see `Load`
    options: dict = field(factory=dict)  # for the client
    warm_up_matches: int = 0  # for each agent, at least
    warm_up_seconds: float = 2


@contextmanager
def _peer(command, **options):
    with Process(command, SERVER_CORE, **options) as server:
        yield server.wait_for_url()


def _node_peer(name, *arguments):
    command = [*node_command(f"peers/{name}.mjs"), *arguments]
    return _peer(command, env=os.environ | {"NODE_ENV": "production"})


@contextmanager
def _durable_colyseus():
    with scratch_folder() as folder, _node_peer("colyseus", folder / "games.db") as server:
        yield server


def _fastapi(python=sys.executable):
    packages = pythons.packages_for(python, PYTHON_PEERS / "requirements.txt")
    return _python_peer("on_fastapi", python, env=os.environ | {"PYTHONPATH": str(packages)})


def _python_peer(name, python=sys.executable, **options):
    return _peer([python, "-m", f"tests.bench.peers.{name}"], **options)


def _ours(how, client, start=arenas.alone, **options):
    # An agent's second match is a character test against the house, which the warm-up takes in.
    return Contender(f"Anthill Arena{how}", start, client, options, warm_up_matches=2)


def _on_node(title, start, client, **options):
    """Node's compiler takes about ten seconds to settle."""
    return Contender(title, start, client, options, warm_up_seconds=12)


def _empty_tool(major_version):
    title = f"an empty tool on the TypeScript SDK {major_version}"
    return _on_node(title, partial(_node_peer, "mcp", major_version), "empty", way="mcp")


_colyseus = partial(_node_peer, "colyseus")

# Each of these plays a sealed game of about ten turns over a websocket, and signs its record.
GAME_SERVERS = {
    OURS: _ours("", "arena"),
    "colyseus": _on_node("Colyseus", _colyseus, "colyseus"),
    "durable": _on_node(
        "Colyseus with deadlines, standings and every move on disk",
        _durable_colyseus,
        "colyseus",
        room="durable",
    ),
    "rematches": _on_node("Colyseus with rooms kept", _colyseus, "colyseus", room="kept"),
    "boardgame": _on_node("boardgame.io", partial(_node_peer, "boardgame"), "boardgame"),
    "fastapi": Contender("FastAPI on uvicorn", _fastapi, "arena"),
    "obvious": Contender(
        "trio-websocket, the obvious way", partial(_python_peer, "on_trio"), "arena"
    ),
}
if pythons.SECOND:
    _on = f"Python {pythons.version_of(pythons.SECOND)}"
    GAME_SERVERS[OURS_ON_SECOND] = evolve(
        GAME_SERVERS[OURS],
        title=f"Anthill Arena, {_on}",
        start=lambda: arenas.alone(pythons.with_the_project(pythons.SECOND)),
    )
    GAME_SERVERS[FASTAPI_ON_SECOND] = evolve(
        GAME_SERVERS["fastapi"],
        title=f"FastAPI on uvicorn, {_on}",
        start=lambda: _fastapi(pythons.with_the_project(pythons.SECOND)),
    )

CONTENDERS = GAME_SERVERS | {
    "released": _ours(" 0.2.0", "arena", lambda: arenas.alone(pythons.with_the_release(RELEASED))),
    "python": _ours(" by the Python client", "python"),
    "wait": _ours(" with wait", "waits", way="websocket"),
    "brief": _ours(" with wait and brief", "waits", way="websocket", brief=True),
    "rpc": _ours(" by /rpc", "waits", way="rpc"),
    "curl": _ours(" by /rpc, on new connections", "waits", way="rpc", closes=True),
    "mcp": _ours(" by MCP", "waits", way="mcp"),
    "mcp-2026": _ours(" by MCP 2026-07-28", "waits", way="mcp", version="2026-07-28"),
    "empty-fastapi": Contender("an empty call to FastAPI", _fastapi, "empty", {"way": "rpc"}),
    "empty-fastapi-curl": Contender(
        "an empty call to FastAPI, on new connections",
        _fastapi,
        "empty",
        {"way": "rpc", "closes": True},
    ),
    "empty-mcp": _empty_tool(1),
    "empty-mcp-2": _empty_tool(2),
}
