"""Puts a server together: the core or an edge, with the same interfaces on one port."""

import socket
from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from functools import partial

import trio
from attrs import frozen

from ..actors.core import Core
from ..actors.environment import Environment
from .backend import Backend
from .gateway import Gateway
from .site import make_site
from .transport.admission import Admission
from .transport.backlogs import Backlogs
from .transport.http import HttpServer
from .transport.port import BatchingListener, Port
from .transport.sockets import Pump
from .transport.throttle import PacedApp
from .transport.websocket import WebSocketServer

_LAST_WORDS_SECONDS = 0.1


class CannotListen(Exception):
    pass


@frozen
class Server:
    url: str
    core: Core


@asynccontextmanager
async def open_server(
    environment: Environment, host: str = "127.0.0.1", port: int = 0
) -> AsyncGenerator[Server]:
    """Serve until the block ends, then save and answer what is under way, and say goodbye."""
    listeners, url = await _listen(host, port)
    core, core_stopped = Core(environment), trio.Event()

    async def run_core(task_status: trio.TaskStatus[None]) -> None:
        await core.run(task_status)
        core_stopped.set()

    async with trio.open_nursery() as nursery:
        await nursery.start(run_core)
        if environment.broker:
            from .broker.hub import Hub  # imported here, as coredis is an optional dependency

            nursery.start_soon(Hub(core, environment.broker, _name_at(url)).run)
        async with _open_port(core, listeners, url):
            yield Server(url, core)
            core.stop()
            await core_stopped.wait()
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def open_edge(broker: str, host: str, port: int) -> AsyncGenerator[str]:
    """Serve as an edge until the block ends. Gives the edge's address."""
    from .broker.edge import Edge  # imported here, as coredis is an optional dependency

    listeners, url = await _listen(host, port)
    edge = Edge(broker, _name_at(url))
    async with trio.open_nursery() as nursery:
        nursery.start_soon(edge.run)
        async with _open_port(edge, listeners, url):
            yield url
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def _open_port(
    backend: Backend, listeners: list[trio.SocketListener], url: str
) -> AsyncGenerator[None]:
    admission, pump = Admission(backend), Pump(backend.limiter, Backlogs(backend.limiter))
    websockets = WebSocketServer(backend, admission, pump)
    async with trio.open_nursery() as nursery:
        site = PacedApp(make_site(Gateway(backend, admission, url), nursery), backend.limiter)
        port = Port(websockets, HttpServer(site, backend, admission, pump), admission)
        pump.start(nursery)
        websockets.start(nursery)
        batching = [BatchingListener(listener) for listener in listeners]
        await nursery.start(partial(trio.serve_listeners, port.serve, batching))
        yield
        websockets.say_goodbye()
        await trio.sleep(_LAST_WORDS_SECONDS)
        nursery.cancel_scope.cancel()


def _name_at(url: str) -> str:
    return f"{socket.gethostname()}:{url.rpartition(':')[2]}"


async def _listen(host: str, port: int) -> tuple[list[trio.SocketListener], str]:
    try:
        listeners = await trio.open_tcp_listeners(port, host=host)
    except OSError as error:
        raise CannotListen(
            f"Cannot listen on {host} port {port}: {error.strerror}. Give another --host or --port."
        ) from None
    bound, port = listeners[0].socket.getsockname()[:2]
    shown = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound) or str(bound)
    return listeners, f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
