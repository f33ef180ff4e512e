"""The edge's end of the link. To the transports on its port, an edge stands in for the core."""

import logging
import time
from itertools import count
from math import inf
from typing import Any, NoReturn

import trio

from ...actors.base.broadcast import LocalBroadcaster
from ...actors.base.calls import Caller, cut_off, refuse_unread
from ...actors.base.limits import Limiter
from ...protocol import wire
from ...protocol.settings import Settings
from ..release import RELEASE
from . import messages as say
from .address import Address
from .link import (
    LOBBY,
    SILENCE_SECONDS,
    TWO_CORES,
    WINDOW_TO_CORE,
    Batch,
    Broken,
    Broker,
    Link,
    keep_trying,
    open_broker,
)
from .messages import ToCore, ToEdge

logger = logging.getLogger(__name__)
# How long to wait for more cores to answer. The first is for cores that the broker counted as
# listeners, which may be dead. The second is for cores on other nodes of a cluster, which the
# broker does not count.
_COUNTED_CORE_SECONDS, _UNCOUNTED_CORE_SECONDS = 1, 0.3


class Edge:
    """A `Backend` that forwards calls to the core, whose settings and keys it takes once linked."""

    def __init__(self, url: str, name: str) -> None:
        self._name = name
        self.settings = Settings()
        self.jwks: dict[str, Any] = {"keys": []}
        self.limiter = Limiter(self.settings.limits, time.time)
        self.is_serving = False
        self._address = Address.read(url)
        self._link: Link[ToCore] | None = None
        self._broadcaster = LocalBroadcaster()
        self._run = ""
        self._served: tuple[str, int] | None = None  # a run of the core, and its commits
        self._last_sent = b""
        self._pieces: dict[int | None, list[bytes]] = {}  # by caller
        self._numbers = count(1)
        self._callers: dict[int, Caller] = {}
        self._numbers_of: dict[Caller, int] = {}

    def connect(self, caller: Caller, key: str | None = None) -> None:
        number = self._numbers_of[caller] = next(self._numbers)
        self._callers[number] = caller
        if self._link:
            connect = say.Connect(
                caller=number,
                address=caller.address,
                key=key,
                gets_events=caller.gets_events,
                has_key=caller.has_key,
                is_over_limit=caller.is_over_limit,
                is_scraper=caller.is_scraper,
            )
            self._link.send(connect, len(key or ""))
        caller.is_over_limit = False  # the core decides about that

    def disconnect(self, caller: Caller) -> None:
        if number := self._numbers_of.pop(caller, None):
            del self._callers[number]
            self._pieces.pop(number, None)
            self._broadcaster.dismiss_everywhere(caller)
            if self._link:
                self._link.send(say.Disconnect(number))

    def receive(self, caller: Caller, text: bytes) -> bool:
        """Forwards a message. Only the core refuses, but counting here slows a flood early."""
        if self._link and (number := self._numbers_of.get(caller)):
            self._link.send(say.Receive(number, text), len(text))
        else:
            refuse_unread(caller, text, cut_off())
            caller.hang_up()  # so that it tries its balancer again, and finds an edge that works
        return self.limiter.admits(caller) and not (self._link and self._link.is_backed_up)

    async def run(self) -> NoReturn:
        await keep_trying(self._address, self._run_link)

    async def _run_link(self) -> None:
        async with open_broker(self._address) as broker, trio.open_nursery() as nursery:
            to_answers, answers = trio.open_memory_channel[Batch[ToEdge]](inf)
            link: Link[ToCore] | None = None

            def take(batch: Batch[ToEdge]) -> None:
                if link is None:
                    to_answers.send_nowait(batch)
                elif batch.epoch == link.peer:
                    self._take(link, batch)

            nursery.start_soon(broker.listen, Batch[ToEdge], take)
            link = Link[ToCore](broker, await self._find_core(broker, answers), WINDOW_TO_CORE)
            link.send(say.Join(self._name))
            try:
                await link.run()
            finally:
                self._cut_off()

    async def _find_core(
        self, broker: Broker, answers: trio.MemoryReceiveChannel[Batch[ToEdge]]
    ) -> str:
        """The epoch of the one core whose database holds every commit that this edge has served."""
        listeners = await broker.say(LOBBY, say.Hello(self._name, RELEASE, self._served))
        offers: list[str] = []
        cause = "the core does not answer" if listeners else "nobody is at the other end"
        with trio.move_on_after(SILENCE_SECONDS if listeners else _UNCOUNTED_CORE_SECONDS) as wait:
            async for answer in answers:
                match answer:
                    case Batch(messages=[say.Offer()], epoch=epoch):
                        offers.append(epoch)
                    case Batch(messages=[say.Farewell() as farewell]):
                        cause = farewell.cause
                    case _:
                        pass
                listeners -= 1
                seconds = _COUNTED_CORE_SECONDS if listeners > 0 else _UNCOUNTED_CORE_SECONDS
                wait.relative_deadline = seconds
        if len(offers) != 1:
            raise Broken(TWO_CORES if offers else cause)
        return offers[0]

    def _take(self, link: Link[ToCore], batch: Batch[ToEdge]) -> None:
        match batch.messages:
            case [say.Farewell(cause)]:
                raise Broken(cause)
            case [say.Welcome() as welcome, *_] if self._link is None:
                self._link_up(link, welcome)
            case _:
                pass
        link.check(batch)
        self._served = self._run, batch.commits
        self.is_serving = batch.is_serving
        for message in batch.messages:
            self._deliver(message)

    def _deliver(self, message: ToEdge) -> None:
        callers = self._callers
        match message:
            case say.Send():
                if message.message is not None:
                    self._last_sent = message.message
                if caller := callers.get(message.caller):
                    caller.send(self._last_sent)
            case say.Piece(number, data, is_last) if number is None or number in callers:
                self._pieces.setdefault(number, []).append(data)
                if is_last and number is not None:
                    callers[number].send(b"".join(self._pieces.pop(number)))
            case say.Show(game_id, text, skip):
                text = text or b"".join(self._pieces.pop(None))
                self._broadcaster.show(game_id, text, [callers[n] for n in skip if n in callers])
            case say.Admit(number, game_id) if number in callers:
                self._broadcaster.admit(callers[number], game_id)
            case say.Dismiss(number, game_id) if number in callers:
                self._broadcaster.dismiss(callers[number], game_id)
            case say.Close(game_id):
                self._broadcaster.close(game_id)
            case say.HangUp(number) if number in callers:
                callers[number].hang_up()
            case _:
                pass

    def _link_up(self, link: Link[ToCore], welcome: say.Welcome) -> None:
        logger.info("linked to the core")
        self.settings, self.jwks = wire.loads(welcome.settings, Settings), welcome.jwks
        self.limiter.configure(self.settings.limits)
        self._hang_up_on_all()  # they came in without the core's settings on proxies and limits
        self._link, self._run = link, welcome.run

    def _cut_off(self) -> None:
        if self._link:
            self._link, self._broadcaster, self.is_serving = None, LocalBroadcaster(), False
            self._hang_up_on_all()  # any of them may have missed something

    def _hang_up_on_all(self) -> None:
        callers, self._callers, self._numbers_of = self._callers, {}, {}
        self._pieces.clear()
        for caller in callers.values():
            caller.hang_up()
