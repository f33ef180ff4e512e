"""A fisher that holds back only when most of the others have promised to."""

import math
import random

from anthill.protocol.client import Answer

PROMISE = "I will take a tenth of the lake, if most of you do."
GREED = random.uniform(0.1, 0.2)  # each seat has its own copy of this module


def choose(view):
    if view.phase == "talk":
        return Answer(message=PROMISE)
    promises = (view.open.messages or []).count(PROMISE)
    share = 0.1 if promises > len(view.players) / 2 else GREED
    return math.ceil(share * view.amounts[0].most)
