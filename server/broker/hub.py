"""The core's end: it stands in for every caller of every edge."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import NoReturn

import trio

from ...actors.calls import Caller
from ...actors.core import Core
from ...protocol import wire
from ...protocol.errors import Refusal
from ...protocol.ops_results import EdgeStats
from ..release import RELEASE
from . import messages as say
from .address import Address
from .link import LOBBY, Batch, Broken, Broker, Link, keep_trying, open_broker
from .messages import ToCore, ToEdge

logger = logging.getLogger(__name__)


class _RemoteCaller(Caller):
    def __init__(self, edge: "_Edge", connect: say.Connect) -> None:
        super().__init__(connect.address, gets_events=connect.gets_events)
        self.edge = self._edge = edge
        self.number = connect.caller
        self.is_socket = connect.gets_events

    def send(self, message: bytes) -> None:
        edge = self._edge
        edge.link.send(say.Send(self.number, None if message is edge.last_sent else message))
        edge.last_sent = message

    def hang_up(self) -> None:
        self._edge.link.send(say.HangUp(self.number))


class _Edge:
    """To the feed it is one broadcaster, however many watch there."""

    def __init__(self, core: Core, link: Link[ToEdge], name: str) -> None:
        self._core = core
        self.link = link
        self.name = name
        self.last_sent: bytes | None = None
        self.scope = trio.CancelScope()
        self._callers: dict[int, _RemoteCaller] = {}
        self._linked_at = trio.current_time()

    def take(self, messages: list[ToCore]) -> None:
        receive, callers = self._core.receive, self._callers
        for message in messages:
            if isinstance(message, say.Receive):
                if caller := callers.get(message.caller):
                    try:
                        receive(caller, message.text)
                    except Exception:  # as at the core's own port, it ends one connection only
                        logger.exception("a call failed")
                        caller.hang_up()
            elif isinstance(message, say.Connect):
                self._connect(message)
            elif isinstance(message, say.Disconnect) and message.caller in callers:
                self._disconnect(callers.pop(message.caller))

    def _connect(self, connect: say.Connect) -> None:
        caller = _RemoteCaller(self, connect)
        try:
            if caller.is_socket:  # an edge can count only its own
                self._core.limiter.open_socket(caller.address)
        except Refusal as refusal:
            caller.send(wire.write_error(None, refusal))
            return caller.hang_up()
        self._callers[caller.number] = caller
        self._core.connect(caller, connect.key)

    def _disconnect(self, caller: _RemoteCaller) -> None:
        self._core.disconnect(caller)
        if caller.is_socket:
            self._core.limiter.close_socket(caller.address)

    def drop_callers(self) -> None:
        while self._callers:
            self._disconnect(self._callers.popitem()[1])

    def stats(self) -> EdgeStats:
        sockets = [caller for caller in self._callers.values() if caller.is_socket]
        watchers = sum(len(caller.watches or ()) for caller in sockets)
        age = round(trio.current_time() - self._linked_at, 1)
        return EdgeStats(self.name, len(sockets), watchers, age)

    def admit(self, caller: Caller, game_id: str) -> None:
        assert isinstance(caller, _RemoteCaller)
        self.link.send(say.Admit(caller.number, game_id))

    def dismiss(self, caller: Caller, game_id: str) -> None:
        assert isinstance(caller, _RemoteCaller)
        self.link.send(say.Dismiss(caller.number, game_id))

    def close(self, game_id: str) -> None:
        self.link.send(say.Close(game_id))

    def show(self, game_id: str, message: bytes, skip: Collection[Caller]) -> None:
        here = [c.number for c in skip if isinstance(c, _RemoteCaller) and c.edge is self]
        self.link.send(say.Show(game_id, message, here))


class Hub:
    def __init__(self, core: Core, url: str) -> None:
        self._core = core
        self._address = Address.read(url)
        self._edges: dict[str, _Edge] = {}  # by epoch
        core.services.metrics.edges = lambda: [edge.stats() for edge in self._edges.values()]

    async def run(self) -> NoReturn:
        await keep_trying(self._address, self._serve_edges)

    async def _serve_edges(self) -> None:
        async with open_broker(self._address, LOBBY) as broker, trio.open_nursery() as nursery:
            nursery.start_soon(broker.listen, Batch[ToCore], partial(self._take, broker, nursery))
            # A broker that vanishes without a word ends no subscription, so test it.
            while await broker.publish(broker.epoch, Batch(broker.epoch, 0, True, [])):
                await trio.sleep(1)
            raise Broken("the broker dropped the subscription")

    def _take(self, broker: Broker, nursery: trio.Nursery, batch: Batch[ToCore]) -> None:
        if edge := self._edges.get(batch.epoch):
            try:
                edge.link.check(batch)
            except Broken as cause:
                self._unlink(edge, str(cause))
            else:
                self._core.heard_from_an_edge()
                edge.take(batch.messages)
        elif batch.epoch != broker.epoch:
            link = Link[ToEdge](broker, batch.epoch, lambda: self._core.is_serving)
            match batch.messages:
                case [say.Hello(name, release)] if release == RELEASE:
                    link.check(batch)
                    link.send(say.Welcome(wire.encode(self._core.settings), self._core.jwks))
                    edge = self._edges[batch.epoch] = _Edge(self._core, link, name)
                    nursery.start_soon(self._run_link, edge)
                case [say.Hello()]:
                    nursery.start_soon(_turn_away, link, f"the core runs release {RELEASE}")
                case _:
                    nursery.start_soon(_turn_away, link, "the core has dropped this link")

    async def _run_link(self, edge: _Edge) -> None:
        logger.info("edge linked", extra={"edge": edge.name})
        cause = "the broker failed"
        try:
            with edge.scope:
                await edge.link.run()
        except Broken as error:
            cause = str(error)
        finally:
            self._unlink(edge, cause)

    def _unlink(self, edge: _Edge, cause: str) -> None:
        if self._edges.pop(edge.link.peer, None):
            logger.warning("edge lost", extra={"edge": edge.name, "cause": cause})
            edge.scope.cancel()
            edge.drop_callers()
            if not self._edges:
                self._core.lost_all_edges()


async def _turn_away(link: Link[ToEdge], cause: str) -> None:
    link.send(say.Farewell(cause))
    with suppress(Broken):
        await link.flush()
