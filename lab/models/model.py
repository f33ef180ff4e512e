"""Opens a model, and keeps asking it through rate limits, outages and hangs."""

import math
import random
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager

import trio
from attrs import Factory, evolve, field, frozen

from .conversation import Message, Reply, Tool
from .endpoint import NO_KEY, Endpoint, check_endpoint, check_installed, read_key
from .errors import ModelError, Unavailable
from .metering import Meter, charge_for, with_usage

FIRST_PAUSE_S = 0.5
LONGEST_PAUSE_S = 30
MAX_TOKENS = 4096
_LONGEST_REASON = 500
_NO_KEY_HINT = (
    ". No key was sent: a base_url gets only the key in the variable that key_variable "
    "(--key-variable) names"
)
_Attempt = Callable[[str, Sequence[Message], Sequence[Tool], int, str | None], Awaitable[Reply]]


@frozen
class Model:
    _endpoint: Endpoint
    _ask: _Attempt
    _key: str = field(repr=False)
    _meter: Meter | None = None
    _rehearsed: set[object] = Factory(set[object])  # kinds of request

    def metered(self, meter: Meter) -> "Model":
        """The same model, on the same connections, with every attempt passing through `meter`."""
        return evolve(self, meter=meter)

    def with_usage(
        self, reply: Reply, system: str, messages: Sequence[Message], tools: Sequence[Tool]
    ) -> Reply:
        """The reply as a meter counts it, with estimates if its server reported no usage."""
        return with_usage(self._endpoint, reply, system, messages, tools)

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        *,
        max_tokens: int,
        force_tool: str | None = None,
        deadline: float = math.inf,
        attempt_s: float = 300,
        on_retry: Callable[[str], object] = lambda reason: None,
    ) -> Reply:
        """The model's next turn.

        `max_tokens` includes reasoning, and is raised if that needs room: see `output_limit`.
        With `force_tool`, only that tool is offered, and a model that can be made to call it is.

        An attempt that takes over `attempt_s` counts as a hang. `ModelError` is raised at once if
        the API refuses the request itself, and otherwise at `deadline`, which is on trio's clock.
        """
        await self._rehearse(max_tokens, tools, force_tool)

        def charge(reply: Reply) -> None:
            if self._meter:
                self._meter.charge(charge_for(self.with_usage(reply, system, messages, tools)))

        pause_s, reason = FIRST_PAUSE_S, "no answer"
        with trio.move_on_at(deadline):
            while True:
                if self._meter:
                    self._meter.check()
                started = trio.current_time()
                try:
                    with trio.move_on_after(attempt_s):
                        reply = await self._ask(system, messages, tools, max_tokens, force_tool)
                        charge(reply)
                        return evolve(reply, seconds=trio.current_time() - started)
                    raise Unavailable(f"no answer in {attempt_s:g} s")
                except Unavailable as error:
                    reason = self._reason_for(error)
                    on_retry(reason)
                    if self._meter:
                        self._meter.note_retry(self._endpoint.name, reason)
                    if error.broken and error.broken.usage:
                        charge(error.broken)
                    # Jitter keeps parallel callers from coming back in step.
                    await trio.sleep(max(error.retry_after_s, pause_s * random.uniform(0.5, 1)))
                    pause_s = min(pause_s * 2, LONGEST_PAUSE_S)
                except ModelError as error:
                    raise type(error)(self._reason_for(error)) from None
        raise ModelError(f"the model was still unavailable when time ran out ({reason})")

    async def _rehearse(
        self, max_tokens: int, tools: Sequence[Tool], force_tool: str | None
    ) -> None:
        """Which settings are sent depends on the request, so each kind is checked at first use."""
        from .rehearsal import rehearse

        endpoint, kind = self._endpoint, (max_tokens, bool(tools), bool(force_tool))
        if kind not in self._rehearsed and (endpoint.temperature is not None or endpoint.reasoning):
            await rehearse(endpoint, max_tokens, tools, force_tool)
            self._rehearsed.add(kind)

    def _reason_for(self, error: Exception) -> str:
        """Some providers quote the key in their errors, and errors are shown and saved."""
        reason = str(error)
        if self._key != NO_KEY:
            return reason.replace(self._key, "[key]")[:_LONGEST_REASON]
        hint = _NO_KEY_HINT if reason.startswith(("HTTP 401", "HTTP 403")) else ""
        return reason[:_LONGEST_REASON] + hint


@asynccontextmanager
async def open_model(endpoint: Endpoint) -> AsyncGenerator[Model]:
    """Raises as `check_endpoint` and `check_settings` do. Opening makes no request."""
    check_endpoint(endpoint)
    await check_settings(endpoint)
    from .client import ModelClient
    from .providers import http_client

    key = read_key(endpoint)
    async with http_client(endpoint, key) as http:
        yield Model(endpoint, ModelClient(endpoint, key, http).ask, key)


async def check_settings(endpoint: Endpoint) -> None:
    """Raises `ModelError` if the model is known not to take its `temperature` or `reasoning`.

    It makes no request and needs no key.
    """
    if not 0 <= (endpoint.temperature or 0) <= 2:
        raise ModelError(f"temperature must be from 0 to 2, not {endpoint.temperature}")
    check_installed(endpoint)
    from .rehearsal import rehearse

    await rehearse(endpoint, MAX_TOKENS)
