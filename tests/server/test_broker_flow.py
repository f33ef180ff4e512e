"""What is in flight on a link is bounded, and large replies do not hold up small ones."""

import json
from contextlib import asynccontextmanager

import pytest
import trio

from anthill.actors.base.calls import Caller
from anthill.server.broker import link
from anthill.server.broker.edge import Edge
from anthill.server.broker.hub import Hub
from tests.support.cluster import Broker
from tests.support.rig import open_rig

MB = 2**20


class Client(Caller):
    def __init__(self, arrivals):
        super().__init__("10.0.0.1", gets_events=True)
        self.arrivals = arrivals

    def send(self, message):
        self.arrivals.send_nowait((self, message))

    def hang_up(self):
        self.send(None)


@asynccontextmanager
async def linked(path, **limits):
    """The core's end of a real link, three callers as each end has them, and what they get."""
    # Past twice the window, this broker drops a subscriber at once.
    strict = "--client-output-buffer-limit", f"pubsub {2 * link.WINDOW_TO_EDGE} 0 0"
    with Broker(*strict) as broker, trio.fail_after(60):
        async with open_rig(path, limits=limits) as rig, trio.open_nursery() as nursery:
            hub, edge = Hub(rig.core, broker.url, "core"), Edge(broker.url, "edge")
            nursery.start_soon(hub.run)
            nursery.start_soon(edge.run)
            while not edge.is_serving:
                await trio.sleep(0.02)
            to_arrivals, arrivals = trio.open_memory_channel(float("inf"))
            clients = [Client(to_arrivals) for _ in range(3)]
            for client in clients:
                edge.connect(client)
                edge.receive(client, b'{"jsonrpc": "2.0", "id": 1, "method": "anthill_lobby"}')
                assert "result" in json.loads((await arrivals.receive())[1])
            [remote] = hub._edges.values()
            yield remote, list(remote._callers.values()), clients, arrivals
            nursery.cancel_scope.cancel()


@pytest.fixture
def large():
    return bytes(range(251)) * (12 * MB // 251)


async def test_a_huge_reply_crosses_whole_and_only_its_own_caller_waits_for_it(tmp_path, large):
    async with linked(tmp_path) as (_, (reader, player, _), clients, arrivals):
        reader.send(large)
        reader.send(b"next")
        reader.hang_up()
        player.send(b"move")
        got = [await arrivals.receive() for _ in range(4)]
    wanted = [(1, b"move"), (0, large), (0, b"next"), (0, None)]
    assert got == [(clients[number], message) for number, message in wanted]


async def test_a_watcher_gets_a_large_view_before_the_events_that_follow_it(tmp_path, large):
    async with linked(tmp_path) as (remote, (watcher, _, _), _, arrivals):
        watcher.send(large[:MB])
        remote.admit(watcher, "1-a")
        remote.show("1-a", large, ())
        watcher.send(large[: 2 * MB])
        remote.show("1-a", b"small", ())
        got = [(await arrivals.receive())[1] for _ in range(4)]
    assert got == [large[:MB], large, large[: 2 * MB], b"small"]


async def test_past_the_limit_on_unsent_bytes_only_the_caller_that_adds_more_is_dropped(
    tmp_path, large
):
    async with linked(tmp_path, total_unsent_bytes=MB) as (_, callers, clients, arrivals):
        for caller, message in zip(callers, (large[: 2 * MB], large, b"move"), strict=True):
            caller.send(message)
        got = dict([await arrivals.receive() for _ in range(3)])
    assert [got[client] for client in clients] == [large[: 2 * MB], None, b"move"]
