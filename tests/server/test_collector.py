import gc
import json
import weakref
from types import SimpleNamespace

import pytest
import trio
from wsproto.frame_protocol import FrameProtocol

from anthill.actors.environment import Environment
from anthill.protocol.settings import Limits, Settings
from anthill.server import collector
from anthill.server.app import open_server
from anthill.store.folder import open_folder
from tests.faults.wires import dial, frame, post, read_to_the_end, request, upgraded


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def no_collection():
    collector.take_over()
    yield
    gc.enable()


@pytest.fixture
async def collecting(no_collection, nursery, monkeypatch):
    monkeypatch.setattr(collector, "_REST_PER_SECOND_OF_LOOKING", 1e9)  # as on a busy server
    nursery.start_soon(collector.collect)


async def test_once_garbage_has_been_found_it_goes_while_it_is_young(collecting, autojump_clock):
    for _ in range(100):
        Knot()
        await trio.sleep(0.03)
    for _ in range(5):
        await trio.sleep(0.95)
        knot = weakref.ref(Knot())
        await trio.sleep(0.11)
        assert not knot()


async def test_while_looks_are_cheap_no_garbage_grows_old(collecting, autojump_clock, monkeypatch):
    monkeypatch.setattr(collector, "time", SimpleNamespace(perf_counter=lambda: 0))
    await trio.sleep(0.55)
    knot = weakref.ref(Knot())
    await trio.sleep(0.11)
    assert not knot()


async def test_old_garbage_goes_once_memory_has_doubled_beyond_what_new_tasks_explain(
    collecting, autojump_clock, monkeypatch
):
    held = Knot()
    await trio.sleep(1)
    knot, held = weakref.ref(held), None
    blocks, tasks = collector._memory_in_use()
    for weight, is_freed in {(4_000_000, 10_000): False, (4_000_000, 0): True}.items():
        heavier = 2 * blocks + weight[0], tasks + weight[1]
        monkeypatch.setattr(collector, "_memory_in_use", lambda heavier=heavier: heavier)
        await trio.sleep(10)
        assert (knot() is None) == is_freed


async def test_a_cache_of_ended_games_that_fills_brings_no_full_collection(
    no_collection, nursery, autojump_clock, monkeypatch
):
    at_the_start, with_a_full_cache = (520_000, 10), (1_820_000, 10)  # as measured in solo games
    monkeypatch.setattr(collector, "_memory_in_use", lambda: at_the_start)
    nursery.start_soon(collector.collect)
    held = Knot()
    await trio.sleep(1)
    knot, held = weakref.ref(held), None
    monkeypatch.setattr(collector, "_memory_in_use", lambda: with_a_full_cache)
    await trio.sleep(10)
    assert knot()


def ask(server, path, body):
    with dial(server) as wire:
        wire.sendall(post(path, body))
        return json.loads(read_to_the_end(wire).partition(b"\r\n\r\n")[2])["result"]


def play_and_be_refused(server, number):
    key = ask(server, b"/rpc", request("profile_create"))["key"]
    join = request("arena_join", key=key, name=f"Agent {'abcdefhkpx'[number]}", practice=True)
    game_id = ask(server, b"/rpc", join)["games"][0]["game_id"]
    calls = request("watch", game_id=game_id), request("arena_status"), b"{"
    with upgraded(server) as wire:
        wire.sendall(b"".join(map(frame, calls)) + frame(b"", 0x88))
        read_to_the_end(wire)
    ask(server, b"/rpc", request("arena_leave", key=key, game_id=game_id))


def call_a_tool(server, _):
    call = {"name": "anthill_lobby", "arguments": {}}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    ask(server, b"/mcp", json.dumps(body).encode())


def hang_up_abruptly(server):
    with upgraded(server) as wire:
        wire.sendall(frame(request("clock")))
        wire.recv(100)


async def test_a_socket_that_ends_without_a_close_frame_leaves_no_parser(tmp_path, no_collection):
    def parsers():
        return sum(type(each) is FrameProtocol for each in gc.get_objects())

    with open_folder(tmp_path) as folder:
        async with open_server(Environment(folder, Settings(schedule="manual"))) as serving:
            server = SimpleNamespace(port=int(serving.url.rpartition(":")[2]))
            gc.collect()
            before = parsers()
            for _ in range(5):
                await trio.to_thread.run_sync(hang_up_abruptly, server)
    assert parsers() == before


@pytest.mark.parametrize("visit", [play_and_be_refused, call_a_tool])
async def test_serving_leaves_nothing_for_a_full_collection(
    tmp_path, no_collection, monkeypatch, visit
):
    monkeypatch.setattr("anthill.actors.games.cache._MOST_GAMES", 0)
    settings = Settings(schedule="manual", limits=Limits(exempt_networks=("127.0.0.1",)))
    with open_folder(tmp_path) as folder:
        async with open_server(Environment(folder, settings)) as serving:
            server = SimpleNamespace(port=int(serving.url.rpartition(":")[2]))
            await trio.to_thread.run_sync(visit, server, 0)  # which loads and caches
            gc.collect()
            for number in range(1, 10):
                await trio.to_thread.run_sync(visit, server, number)
            assert gc.collect() == 0
