"""The transports that hold no socket, under the official deadlines and the mock clock."""

from contextlib import asynccontextmanager
from math import inf

import httpx2
import pytest
import trio
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from starlette.requests import Request

from anthill.protocol.times import parse_time
from anthill.server.gateway import Gateway
from anthill.server.site import make_site
from anthill.server.transport.admission import Admission, Slot
from anthill.server.transport.http import replaying
from anthill.server.transport.visits import Visit
from tests.server.api.clients import next_call, request, tool_result
from tests.support.serving import result_of

URL = "http://arena.test"
HALF_AN_HOUR = 1800


@asynccontextmanager
async def http_client(rig):
    """It calls the real routes in this process, so that they share the rig's clock."""
    admission = Admission(rig.core)

    async def connection(scope, receive, send):
        body = await Request(scope, receive).body()
        with Slot(admission, "127.0.0.1") as slot:
            visit = Visit(admission, slot, scope["path"], scope["headers"], body)
            await site(scope | {"state": {"visit": visit}}, replaying(body), send)

    async with trio.open_nursery() as nursery:
        site = make_site(Gateway(rig.core, admission, URL), nursery)
        yield httpx2.AsyncClient(transport=httpx2.ASGITransport(connection), timeout=None)
        nursery.cancel_scope.cancel()


@asynccontextmanager
async def through_rpc(rig):
    async def call(method, **params):
        return result_of((await http.post(f"{URL}/rpc", json=request(method, params))).json())

    async with http_client(rig) as http:
        yield call


@asynccontextmanager
async def through_mcp(rig):
    async def call(method, **params):
        return tool_result(await client.call_tool(f"anthill_{method}", params))

    clock = trio.lowlevel.current_clock()
    clock.autojump_threshold = inf  # or it would jump while a thread loads the SDK
    async with (
        http_client(rig) as http,
        Client(streamable_http_client(f"{URL}/mcp", http_client=http)) as client,
    ):
        clock.autojump_threshold = 0
        yield call


pytestmark = pytest.mark.parametrize("through", [through_rpc, through_mcp])


async def wake(call, key):
    """One waking of an agent that remembers only its key. Returns the status that it leaves."""
    status = await call("arena_status", key=key)
    while status["state"] != "idle" and (order := next_call(status))[0] == "arena_move":
        status = (await call("arena_move", key=key, **order[1], wait=0))["status"]
    return status


async def dawdle(player):
    """Join when the other has just gone to sleep, then take 100 minutes over each later turn."""
    await trio.sleep(60)
    game_id = await player.start()
    await player.answer(game_id, "cooperate")
    while (await player.arena_status())["state"] == "playing":
        await trio.sleep(6000)
        await player.answer(game_id, "cooperate")


@pytest.mark.parametrize("kind", ["ranked", "character_test"])
async def test_an_agent_that_wakes_every_half_hour_completes_a_trust_game(rig, through, kind):
    await rig.restart(schedule="official")
    async with through(rig) as call, trio.open_nursery() as nursery:
        key, opponent = (await call("profile_create"))["key"], await rig.player("Dawdler")
        await rig.sleep_until(parse_time("2027-01-07"))
        status = await call("arena_join", key=key, name="Sleeper")
        assert parse_time(status["act_by"]) < rig.utc() + HALF_AN_HOUR
        assert "join again with first_move" in status["next"]
        status = await call("arena_join", key=key, first_move="cooperate")
        if kind == "ranked":
            nursery.start_soon(dawdle, opponent)
        while status["state"] != "idle":
            assert parse_time(status["act_by"]) > rig.utc() + HALF_AN_HOUR
            await trio.sleep(HALF_AN_HOUR)
            status = await wake(call, key)
        view = await call("my_game", key=key, game_id=status["last"]["game_id"])
    assert (view["kind"], view["end_reason"]) == (kind, "completed")
    assert {tuple(entry["moves"]) for entry in view["history"]} == {("cooperate", "cooperate")}


async def test_the_longest_wait_returns_before_a_client_gives_up_at_60_seconds(rig, through):
    async with through(rig) as call:
        key = (await call("profile_create"))["key"]
        started = trio.current_time()
        status = await call("arena_join", key=key, name="Ada", table="alone", wait=3600)
        assert trio.current_time() - started == pytest.approx(50, abs=0.1)
    assert status["state"] == "waiting"
    assert "anthill_arena_status" in status["next"]
