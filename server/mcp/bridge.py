"""MCP on stdio, for an arena elsewhere. The key stays in a file, out of the model's sight."""

from contextlib import closing
from pathlib import Path
from typing import Any

import trio
from mcp.server.stdio import stdio_server

from ...protocol import wire
from ...protocol.client import Client, Refusal, Unreachable, connect
from ...protocol.client.key_file import KeyFiles
from ...protocol.methods.play import LONGEST_WAIT_SECONDS
from ...protocol.results import About
from .tools import make_server

# MCP clients give up on a call after 60 seconds, and on a server's start much sooner.
_CALL_SECONDS = LONGEST_WAIT_SECONDS + 5
_BRIEF_SECONDS = 5
_JOINS = ("anthill_arena_join", "anthill_otr_join")


class Bridge:
    """It connects when first called, so it can start before the arena. Outages only delay it."""

    has_key = True

    def __init__(self, url: str, key_file: Path | None, nursery: trio.Nursery) -> None:
        self._url = url
        self._key_file = key_file
        self._nursery = nursery
        self._client: Client | None = None
        self._key_files: KeyFiles | None = None
        self._connecting = trio.Lock()

    async def about(self) -> About:
        return wire.load(await self._call_within(_BRIEF_SECONDS, "anthill_about", {}), About)

    async def call(self, method: str, params: dict[str, Any]) -> Any:
        # Models fill in an empty key, which must not displace the file's.
        given = {name: value for name, value in params.items() if name != "key" or value}
        result = await self._call_within(_CALL_SECONDS, method, given)
        if method == "anthill_watch":  # no event reaches a model, and it has no tool to unwatch
            await self._call_within(_BRIEF_SECONDS, "anthill_unwatch", given)
        return result

    async def _call_within(self, seconds: float, method: str, params: dict[str, Any]) -> Any:
        with trio.move_on_after(seconds):
            client = await self._connected()
            name = params.get("name")
            if self._key_files and method in _JOINS and name and isinstance(name, str):
                await self._key_files.sign_in(name)
            return await client.call_raw(method, params, waits_out=("unavailable",))
        raise Refusal(
            "unavailable",
            f"The arena at {self._url} did not answer in {seconds} seconds. Make the same call "
            "again, which does no harm. No deadline runs while the arena is down.",
        )

    async def _connected(self) -> Client:
        async with self._connecting:
            try:
                client = self._client = self._client or await self._nursery.start(self._hold)
            except Unreachable as error:
                message = f"{error}. Try again, or ask your user to check the bridge's --url."
                raise Refusal("unavailable", message) from None
        return client

    async def _hold(self, task_status: trio.TaskStatus[Client]) -> None:
        async with connect(self._url) as client:
            await client.about()  # if it cannot be read, say so before making a profile
            with closing(KeyFiles(client, self._key_file)) as self._key_files:
                await self._key_files.sign_in()
                task_status.started(client)
                await trio.sleep_forever()


async def serve_stdio(url: str, key_file: Path | None) -> None:
    """Until the client closes standard input."""
    async with trio.open_nursery() as nursery, stdio_server() as (incoming, outgoing):
        bridge = Bridge(url, key_file, nursery)
        server = make_server(lambda _: bridge)
        await server.run(incoming, outgoing, server.create_initialization_options())
        nursery.cancel_scope.cancel()
