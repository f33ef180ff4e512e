import gc
import weakref

import pytest
import trio

from anthill.server import collector


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
async def collecting(nursery):
    collector.take_over()
    nursery.start_soon(collector.collect)
    yield
    gc.enable()


async def test_steady_garbage_goes_while_it_is_young(collecting, autojump_clock):
    for _ in range(100):
        knots = [weakref.ref(Knot()) for _ in range(200)]
        await trio.sleep(0.1)
    await trio.sleep(0.1)
    assert not any(knot() for knot in knots)


async def test_old_garbage_goes_once_memory_has_doubled(collecting, autojump_clock, monkeypatch):
    held = Knot()
    await trio.sleep(5)
    knot, held = weakref.ref(held), None
    await trio.sleep(100)
    assert knot()
    monkeypatch.setattr("sys.getallocatedblocks", lambda: 10**9)
    await trio.sleep(60)
    assert not knot()
