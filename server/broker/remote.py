"""An edge and its callers, as the core sees them."""

import logging
from collections.abc import Collection, Iterator

import trio

from ...actors.base.calls import Caller
from ...actors.core import Core
from ...protocol import wire
from ...protocol.ops_results import EdgeStats
from . import messages as say
from .link import Link
from .messages import ToCore, ToEdge

logger = logging.getLogger(__name__)
_PIECE_BYTES = 2**16


def _pieces(caller: int | None, message: bytes) -> Iterator[say.Piece]:
    for start in range(0, len(message), _PIECE_BYTES):
        end = start + _PIECE_BYTES
        yield say.Piece(caller, message[start:end], is_last=end >= len(message))


class _RemoteCaller(Caller):
    def __init__(self, edge: "RemoteEdge", connect: say.Connect) -> None:
        super().__init__(connect.address, gets_events=connect.gets_events)
        self.edge = self._edge = edge
        self.number = connect.caller
        self.is_socket = connect.gets_events
        self.is_counted = False
        self.is_over_limit, self.is_scraper = connect.is_over_limit, connect.is_scraper
        self.has_key = connect.has_key
        # Events for watchers go in the main queue, so a watcher's replies must too, to keep order.
        self.has_watched = False
        self._is_dropped = False

    def send(self, message: bytes) -> None:
        edge, number = self._edge, self.number
        if self._is_dropped:
            return
        if len(message) > _PIECE_BYTES or number in edge.link.outbox.sides:
            self._send_in_pieces(message)
        elif message is edge.last_sent:
            edge.link.send(say.Send(number, None))
        else:
            edge.link.send(say.Send(number, message), len(message))
            edge.last_sent = message

    def _send_in_pieces(self, message: bytes) -> None:
        link, number = self._edge.link, self.number
        if self._edge.is_full():
            self._is_dropped = True
            link.outbox.discard(number)
            return self.hang_up()
        for piece in _pieces(number, message) if self.is_connected else ():
            link.send(piece, len(piece.data), side=None if self.has_watched else number)

    def hang_up(self) -> None:
        link, number = self._edge.link, self.number
        link.send(say.HangUp(number), side=number if number in link.outbox.sides else None)


class RemoteEdge:
    """An edge, as one `Broadcaster`: each event is sent to it once, however many watch there."""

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
        if caller.is_socket:  # The core counts sockets too, since each edge sees only its own.
            caller.is_counted = self._core.limiter.open_socket(caller.address)
            caller.is_over_limit = not caller.is_counted
            if caller.is_over_limit and not caller.has_key:
                caller.send(wire.write_error(None, self._core.limiter.too_many_sockets()))
                return caller.hang_up()
        self._callers[caller.number] = caller
        self._core.connect(caller, connect.key)

    def _disconnect(self, caller: _RemoteCaller) -> None:
        self.link.outbox.discard(caller.number)
        self._core.disconnect(caller)
        if caller.is_counted:
            self._core.limiter.close_socket(caller.address)

    def is_full(self) -> bool:
        return self.link.outbox.size > self._core.limiter.limits.total_unsent_bytes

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
        caller.has_watched = True
        self.link.outbox.merge(caller.number)
        self.link.send(say.Admit(caller.number, game_id))

    def dismiss(self, caller: Caller, game_id: str) -> None:
        assert isinstance(caller, _RemoteCaller)
        self.link.send(say.Dismiss(caller.number, game_id))

    def close(self, game_id: str) -> None:
        self.link.send(say.Close(game_id))

    def show(self, game_id: str, message: bytes, skip: Collection[Caller]) -> None:
        here = [c.number for c in skip if isinstance(c, _RemoteCaller) and c.edge is self]
        if len(message) > _PIECE_BYTES:
            for piece in _pieces(None, message):
                self.link.send(piece, len(piece.data))
            message = b""
        self.link.send(say.Show(game_id, message, here), len(message))
