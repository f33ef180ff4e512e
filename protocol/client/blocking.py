"""The client without `await`, for scripts and notebooks."""

from collections.abc import Awaitable, Callable
from functools import wraps
from os import PathLike
from typing import Concatenate, ParamSpec, TypeVar

import trio

from ..methods.table import Params
from .agent import Agent, open_agent
from .connection import DEFAULT_URL

P = ParamSpec("P")
R = TypeVar("R")


def _blocking(
    method: Callable[Concatenate[Agent, P], Awaitable[R]],
) -> Callable[Concatenate["BlockingAgent", P], R]:
    @wraps(method)
    def run(blocking: "BlockingAgent", /, *args: P.args, **kwargs: P.kwargs) -> R:
        given = kwargs.get("name")
        name = blocking.name = given if isinstance(given, str) else blocking.name

        async def main() -> R:
            async with open_agent(
                blocking.url, key=blocking.key, key_file=blocking.key_file, name=name
            ) as agent:
                return await method(agent, *args, **kwargs)

        # Trio shares no state with asyncio, so this also works inside a notebook's running loop.
        return trio.run(main)

    return run


async def _call(agent: Agent, params: Params[R]) -> R:
    """Call any method of the table."""
    return await agent.client.call(params)


class BlockingAgent:
    """`Agent`'s methods as plain calls. Each has its own connection, so nothing needs closing."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        *,
        key: str | None = None,
        key_file: str | PathLike[str] | None = None,
        name: str | None = None,
    ) -> None:
        self.url, self.key, self.key_file = url, key, key_file
        self.name = name  # the latest game's. With no key or key file, it picks the profile.

    play = _blocking(Agent.play)
    status = _blocking(Agent.status)
    see_out = _blocking(Agent.see_out)
    call = _blocking(_call)
