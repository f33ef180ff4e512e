"""The real `anthill serve` under measurement: alone, or behind a broker and an edge."""

import json
import os
import shlex
import socket
import sys
import urllib.request
from contextlib import contextmanager, suppress
from functools import partial

from tests.bench.processes import LOAD_CORE, SERVER_CORE, Process, scratch_folder
from tests.support.cluster import eventually
from tests.support.serving import ANTHILL, Refused, result_of

# A command to run `anthill serve` under, such as "py-spy record -o profile.svg --".
PREFIX = shlex.split(os.environ.get("ANTHILL_BENCH_PREFIX", ""))
SETTINGS = """
schedule = "manual"
[matches]
per_tournament = 1_000_000
[limits]
exempt_networks = ["127.0.0.0/8"]
live_games = 100_000
"""


def call(url, method, **params):
    request = {"jsonrpc": "2.0", "id": 1, "method": f"anthill_{method}", "params": params}
    with urllib.request.urlopen(f"{url}/rpc", json.dumps(request).encode(), 120) as response:
        return result_of(json.load(response))


def serve(folder, *flags, settings=SETTINGS, python=sys.executable, program=(ANTHILL,)):
    """Start on `folder`/data, which may hold an arena already."""
    (folder / "arena.toml").write_text(settings)
    where = ["--port", 0, "--data", folder / "data", "--config", folder / "arena.toml"]
    command = [*PREFIX, python, *program, "serve", *where, *flags]
    env = os.environ | {"XDG_STATE_HOME": folder / "state"}
    return Process(command, SERVER_CORE, is_wrapped=bool(PREFIX), env=env)


def operator_key(folder):
    return (folder / "data" / "operator.key").read_text().strip()


def open_tournament(url, folder):
    return call(url, "ops_open", key=operator_key(folder), game="trust", seconds=86400)


@contextmanager
def alone(python=sys.executable):
    with scratch_folder() as folder, serve(folder, python=python) as server:
        open_tournament(server.wait_for_url().url, folder)
        yield server


def is_answering(url):
    with suppress(Refused):
        return call(url, "lobby")


@contextmanager
def broker(folder):
    """Its process, and the flags that lead to it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    redis = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with Process(redis, LOAD_CORE, cwd=folder) as process:
        process.read_until("Ready to accept connections")
        yield process, ["--broker", f"redis://127.0.0.1:{port}"]


def edge(flags):
    return Process([ANTHILL, "edge", "--port", 0, *flags], LOAD_CORE)


@contextmanager
def behind_an_edge():
    """The core, which has its own core of the CPU, the edge, and the broker."""
    with (
        scratch_folder() as folder,
        broker(folder) as (redis, flags),
        serve(folder, *flags) as core,
    ):
        core.wait_for_url()
        with edge(flags) as front:
            eventually(partial(is_answering, front.wait_for_url().url))
            open_tournament(front.url, folder)
            yield core, front, redis
