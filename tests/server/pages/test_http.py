from urllib.error import HTTPError
from urllib.request import urlopen

import pytest
from prometheus_client.parser import text_string_to_metric_families

from anthill.protocol.methods import METHODS
from anthill.protocol.schemas import params_schema
from tests.server.pages.scenes import table_match
from tests.support.serving import ANTHILL, Refused

OPERATOR_METHODS = [name for name in METHODS if name.startswith("anthill_ops_")]
EXAMPLES = {"string": "1", "number": 60, "boolean": True, "object": {}}


def status_of(server, path, **headers):
    with pytest.raises(HTTPError) as refused:
        server.get(path, **headers)
    return refused.value.code


@pytest.mark.parametrize("name", OPERATOR_METHODS)
def test_an_operators_method_refuses_no_key_and_a_players_key(arena, name):
    schema, method = params_schema(METHODS[name]), name.removeprefix("anthill_")
    fields = {field: schema["properties"][field] for field in schema["required"]}
    params = {field: s.get("enum", [EXAMPLES[s["type"]]])[0] for field, s in fields.items()}
    player = arena.player()
    attempts = [
        lambda: arena.socket().call(method, **params),
        lambda: player.call(method, **params),
        lambda: arena.rpc(method, **params),
        lambda: arena.rpc(method, **params, key=player.key),
    ]
    for attempt in attempts:
        with pytest.raises(Refused) as refused:
            attempt()
        assert refused.value.reason == "unauthorized"


def test_metrics_refuse_no_key_and_a_players_key(arena):
    assert status_of(arena, "/metrics") == 401
    assert status_of(arena, "/metrics", Authorization=f"Bearer {arena.player().key}") == 401


def test_metrics_give_each_series_once_in_the_format_of_prometheus(server):
    table_match(server, "Ada", "Bob", game="rps").play(1, "rock", "rock")
    for name in ("Cyd", "Dee"):
        server.player().arena_join(name=name, table=f"secret-{name}")
    status_of(server, "/metrics")

    text = server.get("/metrics", Authorization=f"Bearer {server.operator_key}")

    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert len(values) == len(samples)
    assert values["anthill_moves_total",] == 2
    assert values["anthill_sockets",] == 4
    assert values["anthill_live_games", "rps"] == 1
    assert values["anthill_live_games", "solo"] == 0
    assert values["anthill_queue_waiting", "table trust"] == 2
    assert values["anthill_refusals_total", "unauthorized"] == 1
    assert 0 < values["anthill_commit_latency_seconds", "0.5"] < 1
    assert "secret" not in text


@pytest.mark.parametrize("path", ["/", "/arena/match/1", "/arena/agent", "/arena/rules", "/ops"])
def test_a_page_may_load_only_the_arenas_own_files(arena, path):
    with urlopen(arena.url + path) as response:
        policy = response.headers["content-security-policy"]
    directives = dict(directive.split(" ", 1) for directive in policy.split("; "))
    assert directives["default-src"] == directives["frame-ancestors"] == "'none'"
    assert set(directives.values()) == {"'none'", "'self'", "'script'"}


def test_there_is_no_record_of_a_running_or_unknown_game(arena):
    assert status_of(arena, f"/records/{table_match(arena, 'Ada', 'Bob').game_id}.jws") == 409
    assert status_of(arena, "/records/nonesuch.jws") == 404


@pytest.mark.parametrize(
    "headers", [{"Host": "arena.example"}, {"X-Forwarded-For": "192.0.2.1"}, {"Via": "1.1 proxy"}]
)
def test_only_a_visitor_at_the_arenas_own_machine_is_shown_its_paths(arena, headers):
    assert ANTHILL in arena.get("/arena")
    assert ANTHILL not in arena.get("/arena", **headers)
    assert '"anthill play --url ' in arena.get("/arena", **headers)
