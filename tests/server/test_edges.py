"""Edges in front of one core, and the loss of each part in mid-play."""

import signal
import socket
import subprocess
import time
from contextlib import closing
from http.client import HTTPConnection

import pytest
from websockets.exceptions import ConnectionClosed

from anthill.protocol.times import parse_time
from tests.server.api.clients import Player, open_mcp
from tests.support.cluster import (
    Broker,
    Edge,
    eventually,
    is_healthy,
    open_cluster,
    open_redis_cluster,
)
from tests.support.programs import need
from tests.support.serving import MANUAL, Refused, Server, anthill, play_out

CONFIG = f"""{MANUAL}
games = ["punishment", "werewolf"]
[limits]
sockets_per_network = 8
trusted_proxies = ["127.0.0.1"]
exempt_networks = ["127.0.0.1"]
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with open_cluster(tmp_path_factory.mktemp("cluster"), CONFIG, edges=3) as cluster:
        yield cluster


@pytest.fixture
def match(cluster, request):
    """Ada on the first edge and Bob on the second, with a watcher on the third."""
    _, _, *edges = cluster
    eventually(lambda: all(map(is_healthy, edges)))
    ada, bob, watcher = edges[0].player(), edges[1].player(), edges[2].socket()
    code = str(abs(hash(request.node.name)))
    ada.arena_join(name=f"Ada {code}", game="rps", table=code)
    [view] = bob.arena_join(name=f"Bob {code}", game="rps", table=code)["games"]
    watcher.watch(game_id=view["game_id"])
    return view["game_id"], ada, bob, watcher


def assert_closed(client):
    with pytest.raises(ConnectionClosed):
        client.event("never")


class Wiretap:
    """All that crosses the broker, from now until `heard`."""

    def __init__(self, broker):
        self.socket = socket.create_connection(("127.0.0.1", broker.port))
        self.socket.sendall(b"PSUBSCRIBE anthill:*\r\n")
        self.socket.recv(4096)

    def heard(self):
        self.socket.sendall(b"PING done-listening\r\n")
        data = b""
        while b"done-listening" not in data:
            data += self.socket.recv(2**20)
        self.socket.close()
        return data


def test_agents_on_two_edges_finish_a_match_watched_from_a_third(cluster, match):
    game_id, ada, bob, watcher = match
    play_out(game_id, {ada: "rock", bob: "scissors"})
    assert [watcher.event("revealed")["scores"] for _ in range(5)] == [[n, 0] for n in range(1, 6)]
    assert watcher.event("ended")["state"] == ada.event("ended")["state"] == "finished"
    assert cluster[-1].run("verify", f"{cluster[-1].url}/arena/match/{game_id}").returncode == 0


@pytest.mark.parametrize("game", ["punishment", "werewolf"])
def test_a_game_of_amounts_or_of_secrets_is_played_over_mcp_through_an_edge(cluster, game):
    _, _, first, second, _ = cluster
    with open_mcp(first.url) as mcp:
        ada = Player(mcp)
        status = ada.arena_join(name=ada.name, game=game, practice=True, wait=50)
        game_id = (status["games"] or [status["last"]])[0]["game_id"]
        sent = {}
        while status["state"] == "playing":
            turn = status["games"][0]["open"]
            where = {"game_id": game_id, "turn": turn["turn"], "wait": 50}
            if turn.get("phase") == "talk":
                status = ada.arena_say(**where, message="Not me.")["status"]
                continue
            numbers = {amount["name"]: amount["least"] + 1 for amount in turn.get("amounts", ())}
            sealed = ada.arena_move(**where, move=numbers or turn["choices"][0])
            sent[turn["turn"]], status = sealed["move"], sealed["status"]
        # A seat that is put out is idle while the house plays on.
        eventually(lambda: ada.my_game(game_id=game_id)["state"] == "finished")
        final = ada.my_game(game_id=game_id)
    own = {entry["turn"]: entry["moves"][final["seat"]] for entry in final["history"]}
    assert {turn: move for turn, move in own.items() if move is not None} == sent
    assert second.run("verify", f"{second.url}/arena/match/{game_id}").returncode == 0


def test_an_event_crosses_once_an_edge_and_watchers_are_counted_across_edges(cluster, match):
    broker, core, first, _, third = cluster
    game_id, ada, bob, watcher = match
    watchers = [watcher, *(edge.socket() for edge in (first, first, third, third))]
    for other in watchers:
        other.watch(game_id=game_id)
    watchers.append(first.socket(ada.key))
    watchers[-1].arena_move(game_id=game_id, turn=1, move="rock")
    wiretap = Wiretap(broker)
    bob.arena_move(game_id=game_id, turn=1, move="rock")
    assert [client.event("revealed")["watching"] for client in (ada, *watchers)] == [5] * 7
    heard = wiretap.heard()
    assert heard.count(b'"method":"revealed"') == 4  # two players, and two edges with watchers
    assert heard.count(b'"your_move"') == 2
    edges = core.operator().ops_stats()["edges"]
    assert len(edges) == 3
    assert sum(edge["watchers"] for edge in edges) >= 5


def test_limits_and_the_network_rule_hold_across_edges(cluster):
    _, _, *edges = cluster
    neighbours = [{"X-Forwarded-For": f"198.51.100.{n}"} for n in range(9)]
    players = [edges[n % 3].player(headers=neighbours[n]) for n in range(8)]
    states = [
        p.otr_join(name=f"Neighbour {n}", mode="colony")["state"] for n, p in enumerate(players)
    ]
    assert states == ["waiting"] * 8
    ninth = edges[2].socket(headers=neighbours[8])
    assert "8 connections" in ninth.receive()["error"]["message"]
    assert_closed(ninth)


def test_the_core_itself_takes_no_players(cluster):
    with pytest.raises(Refused) as caught:
        cluster[1].player().arena_join(name="Direct", practice=True)
    assert caught.value.reason == "use_an_edge"


def test_when_an_edge_is_killed_its_players_resume_through_another(cluster, match):
    _, _, first, second, _ = cluster
    game_id, ada, bob, watcher = match
    ada.arena_move(game_id=game_id, turn=1, move="paper")
    first.kill()
    ada = second.socket(ada.key)
    assert ada.arena_move(game_id=game_id, turn=1, move="paper") == {"sealed": True}
    assert play_out(game_id, {bob: "rock", ada: "paper"})["players"][0]["score"] == 5
    assert watcher.event("ended")["state"] == "finished"
    first.start()


@pytest.mark.parametrize("part", ["broker", "core", "frozen broker"])
def test_an_outage_loses_no_move_leaves_nobody_behind_and_is_charged_to_nobody(
    cluster, match, part
):
    broker, core, first, second, _ = cluster
    game_id, ada, bob, watcher = match
    ada.arena_move(game_id=game_id, turn=1, move="paper")
    before = ada.my_game(game_id=game_id)
    cut_at = time.time()
    lost = core if part == "core" else broker
    lost.process.send_signal(signal.SIGSTOP) if part == "frozen broker" else lost.kill()
    for client in (ada, bob, watcher):
        assert_closed(client)
    assert not is_healthy(first)
    latecomer = first.socket()
    for call in (latecomer.lobby, lambda: first.rpc("lobby")):
        with pytest.raises(Refused) as caught:
            call()
        assert caught.value.reason == "unavailable"
    assert_closed(latecomer)  # or it would go on asking here, while other edges work
    with closing(HTTPConnection("127.0.0.1", first.port)) as kept:
        kept.request("POST", "/rpc", b'{"id": 1, "method": "anthill_lobby"}')
        assert kept.getresponse().will_close
    time.sleep(1)  # an outage long enough to show in the deadline
    outage = time.time() - cut_at
    lost.process.send_signal(signal.SIGCONT) if part == "frozen broker" else lost.start()
    eventually(lambda: is_healthy(first) and is_healthy(second))
    ada, bob = second.socket(ada.key), first.socket(bob.key)
    after = ada.my_game(game_id=game_id)
    assert (after["seq"], after["open"]["your_move"]) == (before["seq"], "paper")
    moved = parse_time(after["open"]["deadline"]) - parse_time(before["open"]["deadline"])
    assert moved > outage - 0.1
    assert play_out(game_id, {bob: "rock", ada: "paper"})["players"][0]["score"] == 5


def test_a_dropped_subscription_closes_the_sockets_that_it_left_behind(cluster, match):
    with socket.create_connection(("127.0.0.1", cluster[0].port)) as admin:
        admin.sendall(b"CLIENT KILL TYPE pubsub\r\n")
        admin.recv(100)
    assert_closed(match[3])


def test_an_edge_and_the_core_may_be_on_different_nodes_of_a_redis_cluster(tmp_path):
    with (
        open_redis_cluster(tmp_path) as (first, second),
        Server(tmp_path, MANUAL, "--broker", f"{first.url}/1") as core,
        Edge(core, "edge", f"{second.url}/1") as edge,
    ):
        eventually(lambda: is_healthy(edge))
        ada = edge.player()
        [view] = ada.arena_join(name="Ada", practice=True)["games"]
        assert play_out(view["game_id"], {ada: "cooperate"})["end_reason"] == "completed"


def test_a_broker_with_a_password_and_tls(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", key, "-out", certificate]
    command = [need("openssl"), "req", "-x509", "-newkey", "ed25519", "-nodes", *subject, *files]
    subprocess.run(command, check=True, capture_output=True)
    broker = Broker()
    broker.options = [
        *["--port", "0", "--tls-port", str(broker.port), "--tls-auth-clients", "no"],
        *["--tls-cert-file", certificate, "--tls-key-file", key, "--requirepass", "sesame"],
    ]
    url = f"rediss://:sesame@localhost:{broker.port}?ssl_ca_certs={certificate}"
    with broker, Server(tmp_path, MANUAL, "--broker", url) as core:
        with Edge(core, "right", url) as edge:
            eventually(lambda: is_healthy(edge))
        for cause, wrong in {
            "password": url.replace("sesame", "barley"),
            "self-signed": url.partition("?")[0],
            "mismatch": url.replace("localhost", "127.0.0.1"),
        }.items():
            with Edge(core, cause, wrong) as edge:
                log = eventually(edge.log.read_text)
                assert "no link" in log and cause in log
                assert "barley" not in log and "sesame" not in log
                assert not is_healthy(edge)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:sesame@localhost/one", "write it as"),
        ("redis://:sesame@localhost?ssl_ca_certs=ca.crt", "only rediss://"),
        ("rediss://:sesame@localhost?ssl_cert_reqs=none", "only rediss://"),
        ("rediss://:sesame@localhost?ssl_ca_certs=absent.crt", "absent.crt: No such file"),
    ],
)
def test_a_wrong_broker_url_is_refused_with_its_cause(url, cause):
    done = anthill("edge", "--broker", url)
    assert done.returncode == 2
    assert cause in done.stderr and "sesame" not in done.stderr


def test_a_broker_that_quotes_the_password_back_does_not_put_it_in_the_log(tmp_path):
    with Broker("--rename-command", "HELLO", "") as broker:
        url = broker.url.replace("//", "//:open%20sesame@")
        with Server(tmp_path, MANUAL, "--broker", url) as core:
            eventually(lambda: "AUTH" in core.log.read_text())
            assert "sesame" not in core.log.read_text()
