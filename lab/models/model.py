"""Opens a model, and keeps asking it through rate limits, outages and hangs."""

import math
import os
import random
import re
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from importlib.util import find_spec

import trio
from attrs import evolve, field, frozen

from .conversation import Api, Endpoint, Message, ModelError, Reply, Tool, Unavailable

FIRST_PAUSE_S = 0.5
LONGEST_PAUSE_S = 30
_LONGEST_REASON = 500
_NO_KEY = "none"  # the SDKs insist on one
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?(/\S*)?")


@frozen
class Model:
    _api: Api
    _key: str = field(repr=False)

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        *,
        max_tokens: int,
        deadline: float = math.inf,
        attempt_s: float = 300,
        on_retry: Callable[[str], object] = lambda reason: None,
    ) -> Reply:
        """The model's next turn.

        An attempt that takes over `attempt_s` counts as a hang. `ModelError` is raised at once if
        the API refuses the request itself, and otherwise at `deadline`, which is on trio's clock.
        """
        pause_s, reason = FIRST_PAUSE_S, "no answer"
        with trio.move_on_at(deadline):
            while True:
                started = trio.current_time()
                try:
                    with trio.move_on_after(attempt_s):
                        reply = await self._api.ask(system, messages, tools, max_tokens)
                        return evolve(reply, seconds=trio.current_time() - started)
                    raise Unavailable(f"no answer in {attempt_s:g} s")
                except Unavailable as error:
                    reason = self._reason_for(error)
                    on_retry(reason)
                    # Jitter keeps parallel callers from coming back in step.
                    await trio.sleep(max(error.retry_after_s, pause_s * random.uniform(0.5, 1)))
                    pause_s = min(pause_s * 2, LONGEST_PAUSE_S)
                except ModelError as error:
                    raise ModelError(self._reason_for(error)) from None
        raise ModelError(f"the model was still unavailable when time ran out ({reason})")

    def _reason_for(self, error: Exception) -> str:
        """Some providers quote the key in their errors, and errors are shown and saved."""
        reason = str(error).replace(self._key, "[key]") if self._key != _NO_KEY else str(error)
        return reason[:_LONGEST_REASON]


@asynccontextmanager
async def open_model(endpoint: Endpoint) -> AsyncGenerator[Model]:
    """Raises as `check_endpoint` does. Opening makes no request."""
    async with aclosing(_connect(endpoint)) as api:
        yield Model(api, _key(endpoint))


def check_endpoint(endpoint: Endpoint) -> None:
    """Raises `ModelError` if the address is malformed, or the key or the SDK is missing."""
    if endpoint.base_url and not _ADDRESS.fullmatch(endpoint.base_url):
        raise ModelError(
            f"base_url must start with http:// or https:// and a host: {endpoint.base_url!r}"
        )
    _key(endpoint)
    if find_spec(endpoint.api) is None:
        raise ModelError(
            f"the {endpoint.api} package is missing; in the project's folder, "
            "run: pip install '.[models]'"
        )


def _key(endpoint: Endpoint) -> str:
    named = endpoint.key_variable
    if named is not None and not named.isidentifier():  # it may be the key, so it is not shown
        raise ModelError("key_variable must be the name of an environment variable, not a key")
    variable = named or f"{endpoint.api.upper()}_API_KEY"
    key = os.environ.get(variable, "").strip()
    if not key and named:
        raise ModelError(f"set {variable}, the key_variable of {endpoint.name}")
    if not key and not endpoint.base_url:
        raise ModelError(f"set {variable}, or give the base_url of a server that needs no key")
    if not (key.isascii() and key.isprintable()):  # the HTTP library's own error would quote it
        raise ModelError(f"{variable} holds a character that no key has; set it again")
    return key or _NO_KEY


def _connect(endpoint: Endpoint) -> Api:
    check_endpoint(endpoint)
    if endpoint.api == "anthropic":
        from .anthropic_api import AnthropicApi as Client
    else:
        from .openai_api import OpenAiApi as Client
    return Client(endpoint, _key(endpoint))
