"""When a serving process collects cyclic garbage.

Python's own rule counts allocations less frees. Under steady play that lets the young generation
grow to hold every live game, and then pass after pass stops play for up to half a second.
"""

import gc
import sys
from typing import NoReturn

import trio

_PASS_SECONDS, _REST_SECONDS, _WEIGHING_SECONDS = 0.1, 2, 5
_FEW_OBJECTS = 50
_SPARE_BLOCKS = 1_000_000  # about 70 MB


def take_over() -> None:
    """Before loading, which it makes quicker. Then `collect` must run."""
    gc.disable()


async def collect() -> NoReturn:
    """Look at new objects often, and at all of them only once memory has doubled."""
    blocks = sys.getallocatedblocks()
    while True:
        with trio.move_on_after(_WEIGHING_SECONDS):
            await _collect_the_young()
        if sys.getallocatedblocks() > blocks + max(blocks, _SPARE_BLOCKS):
            gc.collect()
            blocks = sys.getallocatedblocks()


async def _collect_the_young() -> NoReturn:
    """Play makes no such garbage, though HTTP and refusals do. While there is none, it rests."""
    while True:
        gc.freeze()  # these two move all objects to the oldest generation, without a look
        gc.unfreeze()
        await trio.sleep(_PASS_SECONDS)
        if gc.collect(0) < _FEW_OBJECTS:
            await trio.sleep(_REST_SECONDS)
