"""What the process counts about itself, across rebuilds."""

from collections import Counter, deque
from collections.abc import Callable

import trio

from ...protocol.ops_results import EdgeStats


class Metrics:
    def __init__(self) -> None:
        self.started_at = trio.current_time()
        self.sockets = 0
        self.moves = 0
        self.moves_per_second = 0.0
        self.games_ended = 0
        self.failed_commits = 0
        self.restarts = 0
        self.refusals: Counter[str] = Counter()
        self.loop_lateness: deque[float] = deque(maxlen=1000)
        self.edges: Callable[[], list[EdgeStats]] = list
        self._sampled = self.started_at, 0

    def sample(self, lateness: float) -> None:
        now, (then, moves_then) = trio.current_time(), self._sampled
        self.moves_per_second = (self.moves - moves_then) / (now - then)
        self._sampled = now, self.moves
        self.loop_lateness.append(lateness)
