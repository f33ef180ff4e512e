"""The core's end of the links: it accepts edges, and keeps a link to each."""

import logging
from contextlib import suppress
from functools import partial
from math import inf
from typing import NoReturn

import trio

from ...actors.core import Core
from ...protocol import wire
from ..release import RELEASE
from . import messages as say
from .address import Address
from .link import (
    LOBBY,
    SILENCE_SECONDS,
    TWO_CORES,
    WINDOW_TO_EDGE,
    Batch,
    Broken,
    Broker,
    Link,
    keep_trying,
    open_broker,
)
from .messages import ToCore, ToEdge
from .remote import RemoteEdge

logger = logging.getLogger(__name__)
_ANOTHER_HISTORY = (
    "the edge has served another history than this core's; if the core is a restored backup or a "
    "new arena on purpose, restart the edge"
)
_COMPLAINT_SECONDS = 60


class Hub:
    def __init__(self, core: Core, url: str, name: str) -> None:
        self._core = core
        self._history = core.services.environment.folder.history
        self._address = Address.read(url)
        self._name = name
        self._edges: dict[str, RemoteEdge] = {}  # by epoch
        self._unheard = 0  # how many of its own `Presence` messages have not come back
        self._complained_at: dict[str, float] = {}
        core.services.metrics.edges = lambda: [edge.stats() for edge in self._edges.values()]

    async def run(self) -> NoReturn:
        await keep_trying(self._address, self._serve_edges)

    async def _serve_edges(self) -> None:
        async with open_broker(self._address, LOBBY) as broker, trio.open_nursery() as nursery:
            nursery.start_soon(broker.listen, Batch[ToCore], partial(self._take, broker, nursery))
            # A broker that vanishes silently does not end the subscription. So the core listens for
            # its own `Presence`, and reconnects if that stops coming back.
            self._unheard = 0
            while self._unheard < SILENCE_SECONDS:
                self._unheard += 1
                await broker.say(LOBBY, say.Presence(self._name))
                await trio.sleep(1)
            raise Broken("the broker dropped the subscription")

    def _take(self, broker: Broker, nursery: trio.Nursery, batch: Batch[ToCore]) -> None:
        if edge := self._edges.get(batch.epoch):
            try:
                edge.link.check(batch)
            except Broken as cause:
                return self._unlink(edge, str(cause))
            self._core.heard_from_an_edge()
            return edge.take(batch.messages)
        match batch.messages:
            case [say.Presence(name)]:
                if batch.epoch == broker.epoch:
                    self._unheard = 0
                else:
                    self._complain(TWO_CORES, other=name)
            case [say.Hello() as hello]:
                nursery.start_soon(_tell, broker, batch.epoch, self._answer(hello))
            case [say.Join(name)]:
                link = Link[ToEdge](broker, batch.epoch, WINDOW_TO_EDGE, self._status)
                link.check(batch)
                settings = wire.encode(self._core.settings)
                link.send(say.Welcome(self._history.run, settings, self._core.jwks))
                edge = self._edges[batch.epoch] = RemoteEdge(self._core, link, name)
                nursery.start_soon(self._run_link, edge)
            case _:
                farewell = say.Farewell("the core has dropped this link")
                nursery.start_soon(_tell, broker, batch.epoch, farewell)

    def _status(self) -> tuple[bool, int]:
        return self._core.is_serving, self._history.commits

    def _answer(self, hello: say.Hello) -> say.Offer | say.Farewell:
        if hello.release != RELEASE:
            return say.Farewell(f"the core runs release {RELEASE}")
        if hello.served and not self._history.goes_on_from(*hello.served):
            self._complain(_ANOTHER_HISTORY, other=hello.name)
            return say.Farewell(_ANOTHER_HISTORY)
        return say.Offer()

    def _complain(self, event: str, *, other: str) -> None:
        now, key = trio.current_time(), f"{event} {other}"
        if now > self._complained_at.get(key, -inf) + _COMPLAINT_SECONDS:
            self._complained_at[key] = now
            logger.error(event, extra={"other": other})

    async def _run_link(self, edge: RemoteEdge) -> None:
        logger.info("edge linked", extra={"edge": edge.name})
        cause = None
        try:
            with edge.scope:
                await edge.link.run()
        except Broken as error:
            cause = str(error)
        finally:
            otherwise = "the broker failed" if self._core.is_serving else "the core has stopped"
            self._unlink(edge, cause or otherwise)

    def _unlink(self, edge: RemoteEdge, cause: str) -> None:
        if self._edges.pop(edge.link.peer, None):
            logger.warning("edge lost", extra={"edge": edge.name, "cause": cause})
            edge.scope.cancel()
            edge.drop_callers()
            if not self._edges:
                self._core.lost_all_edges()


async def _tell(broker: Broker, epoch: str, message: ToEdge) -> None:
    with suppress(Broken):
        await broker.say(epoch, message)
