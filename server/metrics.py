"""/metrics: the server's statistics in the text format of Prometheus."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import Any

from attrs import frozen
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from ..protocol.games.catalogue import OFFICIAL
from .gateway import Gateway
from .pages.layout import UNCACHED

_PLAIN = {
    "uptime_seconds": "Time since the process started.",
    "paused": "1 while the arena is paused.",
    "sockets": "Open websockets.",
    "watchers": "Subscriptions to live games.",
    "waiting": "Agents that wait for a game.",
    "profiles": "Profiles ever made.",
    "database_bytes": "The size of the database.",
    "disk_free_bytes": "Room on the data folder's disk.",
    "moves_total": "Moves sealed.",
    "games_ended_total": "Games that ended.",
    "commits_total": "Transactions committed.",
    "failed_commits_total": "Transactions that failed.",
    "actor_restarts_total": "Actors rebuilt after a crash.",
    "cpu_seconds_total": "Processor time used.",
}
_LATENCIES = {"commit_latency": "Time to commit.", "loop_latency": "Lateness of the event loop."}
_QUANTILES = {"0.5": "p50_ms", "0.99": "p99_ms", "1": "max_ms"}
# A metric's name and help, then the list that it comes from, its label there, and its value.
_LISTED = (
    ("queue_waiting", "Agents in the longest queues.", "queues", "queue", "waiting"),
    ("queue_wait_seconds", "A queue's longest wait.", "queues", "queue", "longest_wait_seconds"),
    ("mailbox_depth", "Messages in the deepest mailboxes.", "deepest_mailboxes", "actor", "depth"),
    ("edge_sockets", "Open websockets on an edge.", "edges", "name", "sockets"),
    ("edge_watchers", "Subscriptions on an edge.", "edges", "name", "watchers"),
    ("edge_age_seconds", "Time since an edge linked.", "edges", "name", "age_seconds"),
)


def routes(gateway: Gateway) -> list[BaseRoute]:
    async def metrics(request: Request) -> Response:
        text = generate_latest(_Collector(await gateway.call(request, "anthill_ops_stats", {})))
        return Response(text, headers=UNCACHED, media_type=CONTENT_TYPE_LATEST)

    return [Route("/metrics", metrics)]


@frozen
class _Collector:
    stats: dict[str, Any]

    def collect(self) -> Iterator[Metric]:
        stats = self.stats
        for name, text in _PLAIN.items():
            yield _family(name)(f"anthill_{name}", text, value=stats[name])
        age, text = stats["backup_age_seconds"], "Time since `anthill backup`, or +Inf if never."
        yield GaugeMetricFamily("anthill_backup_age_seconds", text, inf if age is None else age)
        games = (dict.fromkeys(OFFICIAL, 0) | stats["live_games"]).items()
        yield _labelled("live_games", "Games being played.", "game", games)
        refusals = stats["refusals_total"].items()
        yield _labelled("refusals_total", "Calls refused.", "reason", refusals)
        for name, text in _LATENCIES.items():
            summary = Metric(f"anthill_{name}_seconds", text, "summary")
            for quantile, key in _QUANTILES.items():
                summary.add_sample(summary.name, {"quantile": quantile}, stats[name][key] / 1000)
            yield summary
        for name, text, source, label, value in _LISTED:
            if rows := stats[source]:
                combine = max if name.endswith("_seconds") else sum
                samples = [
                    (key, combine(row[value] for row in rows if row[label] == key))
                    for key in sorted({row[label] for row in rows})  # tables share a label
                ]
                yield _labelled(name, text, label, samples)


def _family(name: str) -> type[CounterMetricFamily | GaugeMetricFamily]:
    return CounterMetricFamily if name.endswith("_total") else GaugeMetricFamily


def _labelled(name: str, text: str, label: str, samples: Iterable[tuple[str, float]]) -> Metric:
    family = _family(name)(f"anthill_{name}", text, labels=[label])
    for key, value in samples:
        family.add_metric([key], value)
    return family
