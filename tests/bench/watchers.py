"""One game and its crowd."""

import time
from contextlib import contextmanager

from tests.bench import report
from tests.bench.contenders import OURS
from tests.bench.load import Load
from tests.bench.processes import Meter

COLUMNS = {
    "delivery_us": "CPU µs per delivery",
    "everyone_ms": "ms for an event to reach all",
    "p50_ms": "players' reply, p50 ms",
    "worst_ms": "players' reply, worst ms",
}
# Faster than a fan-out to thousands ends, so that each move arrives in the middle of one.
HURRIED_MOVES_PER_SECOND = 50


class Show:
    """The players have a process of their own, so they never wait on reading the crowd's events."""

    def __init__(self, players, crowd, size):
        self._players, self._crowd, self._size = players, crowd, size

    def start_game(self):
        self._crowd.do("watch", watchers=self._size, **self._players.do("seat"))

    def play_stepwise(self, seconds_per_move=0):
        """An event reaches everyone before the next move, so no write carries two moves' events.

        Returns how many events there were, and how many deliveries the watchers counted.
        """
        events = 0
        while True:
            next_move_at = time.monotonic() + seconds_per_move
            is_over = self._players.do("step")["is_over"]
            events += 1 + is_over  # a seal or a reveal, and then the end
            heard = self._crowd.do("hear", events=events)
            time.sleep(max(0, next_move_at - time.monotonic()))
            if is_over:
                return events, heard["deliveries"]

    def play_hurriedly(self):
        return self._players.play(0, moves_per_second=HURRIED_MOVES_PER_SECOND)


@contextmanager
def open_show(client, url, size):
    """After one game to warm up, with the next about to start."""
    with Load(client, url) as players, Load(client, url) as crowd:
        players.do("connect", players=2, at_a_table=True)
        show = Show(players, crowd, size)
        show.start_game()
        show.play_stepwise()
        show.start_game()
        yield show


def crowd_size(plan):
    return plan.size(5000, 500)


def measure(contender, plan):
    with (
        contender.start() as server,
        open_show(contender.client, server.url, crowd_size(plan)) as show,
    ):
        with Meter(server) as meter:
            events, deliveries = show.play_stepwise()
        show.start_game()
        hurried = show.play_hurriedly()
    return {
        "delivery_us": 1e6 * meter.cpu[server] / deliveries,
        "deliveries_per_cpu_second": deliveries / meter.cpu[server],
        "everyone_ms": 1000 * meter.seconds / events,
        "p50_ms": hurried["p50_ms"],
        "worst_ms": hurried["worst_ms"],
    }


def held_up(ours):
    share = max(ours["worst_ms"]) / ours["everyone_ms"].median
    return report.Target("The worst reply ÷ the time for an event to reach all", share, most=0.5)


def main(plan):
    report.heading(
        f"One game watched by {crowd_size(plan):,}",
        "The server's CPU time for one game, over the events that its watchers received. Replies "
        f"are timed in another game, at {HURRIED_MOVES_PER_SECOND} moves a second.",
    )
    figures = plan.compare(measure, [OURS, "colyseus"], rounds=3)
    report.contenders_table(figures, COLUMNS)
    rate = "deliveries_per_cpu_second", "Deliveries per CPU second"
    return report.verdicts(
        [
            *report.against(figures, "colyseus", *rate, least=1, aim=1.5),
            *report.against(figures, "colyseus", "p50_ms", "Players' reply"),
            *([held_up(figures[OURS])] if OURS in figures else []),
        ]
    )
