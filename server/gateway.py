"""How an HTTP request reaches the core: as a caller that sends one message and gets no events."""

import re
from typing import Any

import msgspec
import trio
from starlette.requests import Request

from ..actors.base.calls import Caller, cut_off, refuse_unread
from ..protocol import wire
from ..protocol.settings import Settings
from .backend import Backend
from .transport.admission import Admission
from .transport.visits import Visit, visit_of

_HOST = re.compile(r"[A-Za-z0-9.:\[\]-]{1,255}")


class _OneCall(Caller):
    def __init__(self, address: str, request: bytes) -> None:
        super().__init__(address, gets_events=False)
        self._request = request
        self.reply = b""
        self.has_reply = trio.Event()

    def send(self, message: bytes) -> None:
        self.reply = message
        self.has_reply.set()

    def hang_up(self) -> None:
        if not self.reply:
            refuse_unread(self, self._request, cut_off())


class Gateway:
    def __init__(self, backend: Backend, admission: Admission, local_url: str) -> None:
        self.backend = backend
        self.admission = admission
        self._local_url = local_url

    @property
    def settings(self) -> Settings:
        return self.backend.settings

    def address_for(self, request: Request) -> str:
        """This arena's address, without a final slash, as pages and instructions should show it."""
        if self.settings.public_url:
            return self.settings.public_url.rstrip("/")
        host = request.headers.get("host", "")
        return f"http://{host}" if _HOST.fullmatch(host) else self._local_url

    async def exchange(self, visit: Visit, message: bytes, *, has_reply: bool = True) -> bytes:
        """Pass on one JSON-RPC message, with the request's bearer key and address."""
        caller = _OneCall(visit.address, message)
        caller.is_scraper = visit.path == "/metrics"
        visit.slot.give_to(caller)
        self.backend.connect(caller, visit.key)
        try:
            self.backend.receive(caller, message)
            if has_reply:
                await caller.has_reply.wait()
            return caller.reply
        finally:
            self.backend.disconnect(caller)

    async def call(self, request: Request, method: str, params: dict[str, Any]) -> Any:
        """The result, as plain JSON values. Raises `Refusal`."""
        message = wire.write_request(1, method, params)
        reply = msgspec.json.decode(await self.exchange(visit_of(request.scope), message))
        if "error" in reply:
            raise wire.read_error(reply["error"])
        return reply["result"]
