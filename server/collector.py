"""When a serving process collects cyclic garbage.

A full collection stops play for over a second with 5,000 live matches, and Python's own rule would
run many. Play itself makes no cyclic garbage. Libraries do, but theirs is short-lived, so this file
finds it among the new objects, and code that calls a library need not think about it.
"""

import gc
import logging
import sys
import time
from math import inf
from typing import NoReturn

import trio

logger = logging.getLogger(__name__)
_PASS_SECONDS, _LONGEST_REST_SECONDS, _MEMORY_CHECK_SECONDS = 0.1, 2, 5
_WATCHFUL_SECONDS = 5
_REST_PER_SECOND_OF_LOOKING = 400
_MOST_OBJECTS_PER_PASS = 60_000
_SPARE_BLOCKS = 2_000_000  # about 140 MB, which is twice what the cache of ended games may hold
# Each socket, game and queue is one task, and takes about half of this.
_BLOCKS_PER_TASK = 600


def take_over() -> None:
    """Turns automatic collection off. Call it before loading the arena, then run `collect`."""
    gc.disable()


async def collect() -> None:
    """Runs until it is cancelled."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_collect_the_young)
        nursery.start_soon(_collect_the_old)


async def _collect_the_old() -> NoReturn:
    """Look at all objects only once memory has doubled, beyond what new tasks explain."""
    blocks, tasks = _memory_in_use()
    while True:
        await trio.sleep(_MEMORY_CHECK_SECONDS)
        blocks_now, tasks_now = _memory_in_use()
        explained = blocks + _BLOCKS_PER_TASK * max(0, tasks_now - tasks)
        if blocks_now > explained + max(blocks, _SPARE_BLOCKS):
            started, freed = time.perf_counter(), gc.collect()
            seconds = round(time.perf_counter() - started, 3)
            logger.info("collected all garbage", extra={"objects": freed, "seconds": seconds})
            blocks, tasks = _memory_in_use()


def _memory_in_use() -> tuple[int, int]:
    """The allocated blocks, and the living tasks."""
    return sys.getallocatedblocks(), trio.lowlevel.current_statistics().tasks_living


async def _collect_the_young() -> NoReturn:
    """Collect the new objects when due. Otherwise move them to the oldest generation unchecked.

    On a busy server, checking every new object costs 5% or more, so a costly collection is followed
    by a rest. There is no rest for a while after a collection that found garbage.
    """
    found_at = rested_at = -inf
    _age_all()
    while True:
        await trio.sleep(_PASS_SECONDS)
        now = trio.current_time()
        is_due = now > rested_at or now < found_at + _WATCHFUL_SECONDS
        if is_due and gc.get_count()[0] <= _MOST_OBJECTS_PER_PASS:  # loading an arena makes more
            started = time.perf_counter()
            if gc.collect(0):
                found_at = now
            rest = _REST_PER_SECOND_OF_LOOKING * (time.perf_counter() - started)
            rested_at = now + min(rest, _LONGEST_REST_SECONDS)
        else:
            _age_all()


def _age_all() -> None:
    """Move all objects to the oldest generation, without a look."""
    gc.freeze()
    gc.unfreeze()
