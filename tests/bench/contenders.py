"""The servers that are compared. Each plays a sealed game of ten turns, and signs its record."""

import os
import sys
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve, field, frozen

from tests.bench import arenas, pythons
from tests.bench.load import node_command
from tests.bench.processes import SERVER_CORE, Process

OURS = "anthill"
OURS_ON_SECOND, FASTAPI_ON_SECOND = "anthill-2", "fastapi-2"
PYTHON_PEERS = Path(__file__).with_name("peers")


@frozen
class Contender:
    title: str
    start: Callable  # gives a context manager for the server's process
    client: str  # in node/clients/
    options: dict = field(factory=dict)  # for the client
    warm_up_matches: int = 0  # for each agent, at least


@contextmanager
def _peer(command, **options):
    with Process(command, SERVER_CORE, **options) as server:
        yield server.wait_for_url()


def _node_peer(name):
    return _peer(node_command(f"peers/{name}.mjs"), env=os.environ | {"NODE_ENV": "production"})


def _fastapi(python=sys.executable):
    packages = pythons.packages_for(python, PYTHON_PEERS / "requirements.txt")
    return _python_peer("on_fastapi", python, env=os.environ | {"PYTHONPATH": str(packages)})


def _python_peer(name, python=sys.executable, **options):
    return _peer([python, "-m", f"tests.bench.peers.{name}"], **options)


_colyseus = partial(_node_peer, "colyseus")

CONTENDERS = {
    # An agent's second match is a character test against the house, which the warm-up takes in.
    OURS: Contender("Anthill Arena", arenas.alone, "arena", warm_up_matches=2),
    "colyseus": Contender("Colyseus", _colyseus, "colyseus"),
    "rematches": Contender("Colyseus with rooms kept", _colyseus, "colyseus", {"keeps_room": True}),
    "boardgame": Contender("boardgame.io", partial(_node_peer, "boardgame"), "boardgame"),
    "fastapi": Contender("FastAPI on uvicorn", _fastapi, "arena"),
    "obvious": Contender(
        "trio-websocket, the obvious way", partial(_python_peer, "on_trio"), "arena"
    ),
}
if pythons.SECOND:
    _on = f"Python {pythons.version_of(pythons.SECOND)}"
    CONTENDERS[OURS_ON_SECOND] = evolve(
        CONTENDERS[OURS],
        title=f"Anthill Arena, {_on}",
        start=lambda: arenas.alone(pythons.with_the_project(pythons.SECOND)),
    )
    CONTENDERS[FASTAPI_ON_SECOND] = evolve(
        CONTENDERS["fastapi"],
        title=f"FastAPI on uvicorn, {_on}",
        start=lambda: _fastapi(pythons.with_the_project(pythons.SECOND)),
    )
