"""The servers that are compared. Each plays a sealed game of ten turns, and signs its record."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import field, frozen

from tests.bench import arenas
from tests.bench.load import node_command
from tests.bench.processes import CACHE, SERVER_CORE, Process

OURS = "anthill"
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


def _fastapi():
    wanted, packages = PYTHON_PEERS / "requirements.txt", CACHE / "python-peers"
    installed = packages / "requirements.txt"
    if not installed.exists() or installed.read_text() != wanted.read_text():
        install = ["install", "--quiet", "--upgrade", "--no-warn-conflicts", "--target", packages]
        subprocess.run([sys.executable, "-m", "pip", *install, "-r", wanted], check=True)
        installed.write_text(wanted.read_text())
    return _python_peer("on_fastapi", env=os.environ | {"PYTHONPATH": str(packages)})


def _python_peer(name, **options):
    return _peer([sys.executable, "-m", f"tests.bench.peers.{name}"], **options)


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
