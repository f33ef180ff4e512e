"""Puts a server together: the core, and its doors on one port."""

from collections.abc import AsyncGenerator
from contextlib import asynccontextmanager
from functools import partial

import trio
from attrs import frozen

from ..actors.arena import Surroundings
from ..actors.core import Core
from .addresses import Admission
from .gateway import Gateway
from .http import HttpServer
from .port import Port
from .site import open_site
from .websocket import Door

_LAST_WORDS_SECONDS = 0.1


class CannotListen(Exception):
    pass


@frozen
class Server:
    url: str
    core: Core


@asynccontextmanager
async def open_server(
    surroundings: Surroundings, host: str = "127.0.0.1", port: int = 0
) -> AsyncGenerator[Server]:
    """Serve until the block ends, then save and answer what is under way, and say goodbye."""
    listeners, url = await _listen(host, port)
    core, core_stopped = Core(surroundings), trio.Event()
    admission = Admission(core.settings.limits, core.services.limiter)
    door = Door(core, admission)

    async def run_core(task_status: trio.TaskStatus[None]) -> None:
        await core.run(task_status)
        core_stopped.set()

    async with open_site(Gateway(core, admission, url)) as site, trio.open_nursery() as nursery:
        entrance = Port(door, HttpServer(site), admission)
        try:
            await nursery.start(run_core)
            await nursery.start(door.run)
            await nursery.start(partial(trio.serve_listeners, entrance.serve, listeners))
            yield Server(url, core)
            core.stop()
            await core_stopped.wait()
            door.say_goodbye()
            await trio.sleep(_LAST_WORDS_SECONDS)
        finally:
            entrance.hang_up()
            nursery.cancel_scope.cancel()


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
