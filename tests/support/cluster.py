"""A real broker, a core and edges, each a process on loopback."""

import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from urllib.error import HTTPError

from tests.support.programs import need
from tests.support.serving import MANUAL, Server


def eventually(condition, seconds=30):
    """Other processes keep real time."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


def is_healthy(server):
    try:
        return server.get("/healthz") == "ok\n"
    except HTTPError as error:
        error.close()
        return False


class Broker:
    def __init__(self, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url, self.options = f"redis://127.0.0.1:{self.port}", options

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", *self.options]
        self.process = subprocess.Popen([need("redis-server"), *options], stdout=subprocess.DEVNULL)
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()


@contextmanager
def open_redis_cluster(folder):
    """Gives two brokers that are nodes of one cluster. Publishing needs no slots."""
    buses = [str(Broker().port) for _ in range(2)]
    common = "--cluster-enabled", "yes", "--dir", folder
    first, second = (
        Broker(*common, "--cluster-port", bus, "--cluster-config-file", f"{bus}.conf")
        for bus in buses
    )

    def ask(node, *words):
        command = [need("redis-cli"), "-p", str(node.port), *words]
        return subprocess.run(command, capture_output=True, text=True).stdout

    with first, second:
        meet = "cluster", "meet", "127.0.0.1", str(second.port), buses[1]
        eventually(lambda: "OK" in ask(first, *meet))
        eventually(lambda: "known_nodes:2" in ask(second, "cluster", "info"))
        yield first, second


class Edge(Server):
    def __init__(self, core, name, broker_url):
        super().__init__(core.folder / name, "", "--broker", broker_url)
        self.data = core.data  # where a test finds the operator's key

    def arguments(self):
        return ["edge"]


@contextmanager
def open_cluster(folder, config=MANUAL, edges=1):
    """Gives the broker, the core, and then each edge, once all are linked."""
    with ExitStack() as stack:
        broker = stack.enter_context(Broker())
        core = stack.enter_context(Server(folder, config, "--broker", broker.url))
        started = [stack.enter_context(Edge(core, f"edge-{n}", broker.url)) for n in range(edges)]
        eventually(lambda: all(map(is_healthy, started)))
        yield broker, core, *started
