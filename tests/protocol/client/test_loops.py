"""An async strategy runs on the event loop that it was written for."""

import asyncio
import threading

import pytest
import trio

from anthill.protocol.client.loops import await_on_its_loop

SLEEPS = {"asyncio": asyncio.sleep, "trio": trio.sleep}


async def run(strategy):
    return await await_on_its_loop(strategy(), strategy)


def written(imports, sleep, **names):
    """A strategy in a module of its own, and the list in which it notes each call."""
    module = {"calls": [], **names}
    exec(f"{imports}\nasync def f():\n calls.append(1)\n await {sleep}(0.001)\n return 7", module)
    return module["f"], module["calls"]


@pytest.mark.parametrize("library", SLEEPS)
@pytest.mark.parametrize("imports", ["import {}", "import asyncio, trio"])
async def test_a_strategy_that_names_its_library_is_called_once(library, imports):
    strategy, calls = written(imports.format(library), f"{library}.sleep")
    assert (await run(strategy), calls) == (7, [1])


@pytest.mark.parametrize(("imports", "library"), [("import trio", "asyncio"), ("", "trio")])
async def test_a_wrong_guess_costs_one_call_in_all(imports, library):
    strategy, calls = written(
        imports, f"hidden_{library}[0]", **{f"hidden_{library}": [SLEEPS[library]]}
    )
    assert ([await run(strategy), await run(strategy)], len(calls)) == ([7, 7], 3)


async def test_the_deadline_cancels_an_asyncio_strategy():
    started, cancelled = threading.Event(), threading.Event()

    async def slow():
        try:
            started.set()
            await asyncio.sleep(600)
        finally:
            cancelled.set()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(run, slow)
        await trio.to_thread.run_sync(started.wait)
        nursery.cancel_scope.cancel()
    assert await trio.to_thread.run_sync(cancelled.wait, 30)


async def test_the_asyncio_loop_lasts_from_turn_to_turn_and_outlives_an_exit():
    async def loop():
        return asyncio.get_running_loop()

    async def leave():
        await asyncio.sleep(0)
        raise SystemExit(3)

    first = await run(loop)
    with pytest.raises(RuntimeError, match="exit, with 3"):
        await run(leave)
    assert await run(loop) is first
