"""When a serving process collects cyclic garbage.

A pass over everything stops play for over a second with 5,000 live matches, and Python's own rule
would make many. Play makes no such garbage, so one look at new objects is nearly enough.
"""

import gc
import logging
import sys
import time
from math import inf
from typing import NoReturn

import trio

logger = logging.getLogger(__name__)
_PASS_SECONDS, _REST_SECONDS, _WEIGHING_SECONDS = 0.1, 2, 5
_WATCHFUL_SECONDS = 5
_MOST_OBJECTS_PER_PASS = 60_000
_SPARE_BLOCKS = 1_000_000  # about 70 MB
# Each socket, game and queue is one task, and takes about half of this.
_BLOCKS_PER_TASK = 600


def take_over() -> None:
    """Before loading, which it makes quicker. Then `collect` must run."""
    gc.disable()


async def collect() -> None:
    """Runs until it is cancelled."""
    async with trio.open_nursery() as nursery:
        nursery.start_soon(_collect_the_young)
        nursery.start_soon(_collect_the_old)


async def _collect_the_old() -> NoReturn:
    """Look at all objects only once memory has doubled, beyond what new tasks explain."""
    blocks, tasks = _weigh()
    while True:
        await trio.sleep(_WEIGHING_SECONDS)
        blocks_now, tasks_now = _weigh()
        explained = blocks + _BLOCKS_PER_TASK * max(0, tasks_now - tasks)
        if blocks_now > explained + max(blocks, _SPARE_BLOCKS):
            started, freed = time.perf_counter(), gc.collect()
            seconds = round(time.perf_counter() - started, 3)
            logger.info("collected all garbage", extra={"objects": freed, "seconds": seconds})
            blocks, tasks = _weigh()


def _weigh() -> tuple[int, int]:
    return sys.getallocatedblocks(), trio.lowlevel.current_statistics().tasks_living


async def _collect_the_young() -> NoReturn:
    """A look at every new object costs 5% or more, so while there is no garbage it only samples."""
    found_at = -inf
    _age_all()
    while True:
        await trio.sleep(_PASS_SECONDS)
        if gc.get_count()[0] > _MOST_OBJECTS_PER_PASS:  # as after loading an arena
            _age_all()
        elif gc.collect(0):
            found_at = trio.current_time()
        if trio.current_time() > found_at + _WATCHFUL_SECONDS:
            await trio.sleep(_REST_SECONDS)
            _age_all()


def _age_all() -> None:
    """Move all objects to the oldest generation, without a look."""
    gc.freeze()
    gc.unfreeze()
