"""What one network's connections can and cannot do to others, against a real process."""

import json
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from websockets import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from anthill.protocol.client import BlockingAgent
from anthill.server.process import allow_many_sockets
from anthill.server.transport.admission import OVER_LIMIT_PER_NETWORK
from tests.faults.wires import dial, eventually, frame, post, read_to_the_end, request, upgraded
from tests.support.cluster import open_cluster
from tests.support.serving import MANUAL, Refused, Server, play_out

FEW_SOCKETS = f"{MANUAL}[limits]\nsockets_per_network = 3\n"


def status_of_post(server, method, connection=b"keep-alive", **params):
    with dial(server) as wire:
        wire.sendall(post(b"/rpc", request(method, **params), connection))
        return int(read_to_the_end(wire).split()[1])


def check_who_gets_past_a_full_network(server, key_folder):
    ada, idler = server.player(), server.player()
    game_id = ada.arena_join(name="Ada", game="rps", practice=True)["games"][0]["game_id"]
    server.socket().about()
    with pytest.raises(InvalidStatus, match="429"):
        server.socket()
    assert status_of_post(server, "lobby") == 429
    assert status_of_post(server, "arena_status", key=idler.key) == 429
    with pytest.raises(Refused, match="3 connections"):
        (another := server.socket(idler.key)).lobby()
    with pytest.raises(ConnectionClosed):
        another.receive()

    seated = server.socket(ada.key)
    seated.arena_move(game_id=game_id, turn=1, move="rock")
    with ExitStack() as stack:
        for _ in range(OVER_LIMIT_PER_NETWORK + 20):
            stack.enter_context(dial(server))
        assert server.get("/healthz") == "ok\n"
        assert status_of_post(server, "arena_status", key=ada.key) == 200
        assert play_out(game_id, {seated: "rock"})["end_reason"] == "completed"
        metrics_key = (key_folder / "metrics.key").read_text().strip()
        assert "anthill_sockets" in server.get("/metrics", Authorization=f"Bearer {metrics_key}")
        with connect(f"ws://127.0.0.1:{server.port}/ws?login", proxy=None) as console:
            console.send(request("ops_stats", key=server.operator_key).decode())
            assert "result" in json.loads(console.recv(60))


def test_the_operator_and_seated_players_get_past_a_networks_limit_on_connections(tmp_path):
    with Server(tmp_path, FEW_SOCKETS) as server:
        check_who_gets_past_a_full_network(server, server.data)
        ran = server.run("ops", "pause", "--data", server.data)
        assert ran.returncode == 0, ran.stderr


@pytest.mark.heavy
def test_they_do_so_at_an_edge_too(tmp_path):
    with open_cluster(tmp_path, FEW_SOCKETS) as (_, core, edge):
        check_who_gets_past_a_full_network(edge, core.data)


def test_a_player_that_is_run_again_gets_back_to_its_game_on_a_full_network(tmp_path, monkeypatch):
    def crash(view):
        raise InterruptedError

    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    with Server(tmp_path, FEW_SOCKETS) as server:
        BlockingAgent(server.url).play(lambda view: "rock", "rps", name="Ada", practice=True)
        with pytest.raises(InterruptedError):
            BlockingAgent(server.url).play(crash, "rps", name="Bob", practice=True)
        with pytest.raises(InvalidStatus, match="429"):
            for _ in range(4):
                server.socket()
        ran = server.run("play", "--name", "Bob", "--game", "rps", "--practice")
        assert ran.returncode == 0 and "waiting" not in ran.stderr, ran.stderr


def test_past_its_rate_a_network_still_has_health_checks_moves_and_its_operator(tmp_path):
    with Server(tmp_path, f"{MANUAL}[limits]\nnetwork_requests_per_second = 2") as server:
        ada = server.player()
        game_id = ada.arena_join(name="Ada", game="rps", practice=True)["games"][0]["game_id"]
        for turn in range(1, 6):
            assert 429 in (status_of_post(server, "lobby", connection=b"close") for _ in range(20))
            assert server.get("/healthz") == "ok\n"
            assert server.rpc("ops_stats", key=server.operator_key)
            assert server.rpc("arena_status", key=ada.key)["state"] == "playing"
            assert server.rpc("arena_move", key=ada.key, game_id=game_id, turn=turn, move="rock")


def test_a_networks_unsent_output_is_bounded_and_its_reader_is_spared(tmp_path):
    limits = "unsent_bytes = 1000000\nnetwork_unsent_bytes = 1000000\nrequests_per_second = 9999"
    bulky = frame(json.dumps({"id": "x" * 16_000, "method": "anthill_about"}).encode())
    with Server(tmp_path, f"{MANUAL}[limits]\n{limits}") as server, ExitStack() as stack:
        operator, reader = server.operator(), server.socket(source_address=("127.0.1.1", 0))
        for source in ["127.0.2.1"] + ["127.0.1.1"] * 10:  # each holds half of what one may
            wire = stack.enter_context(upgraded(server, source=source, receive_buffer=4096))
            wire.sendall(bulky * 32)
        assert eventually(lambda: operator.ops_stats()["sockets"] <= 2 + 1 + 2)
        assert operator.ops_stats()["sockets"] >= 2 + 1 + 1
        assert reader.about()


def test_a_slow_reader_gets_every_byte_in_order(tmp_path):
    ids = [f"{number:03}" * (number * 37 % 5000) for number in range(200)]
    config = f'{MANUAL}[limits]\nexempt_networks = ["127.0.0.1"]'
    with Server(tmp_path, config) as server:
        reader = server.socket(sock=dial(server, receive_buffer=4096), max_queue=1)
        for request_id in ids:
            reader.raw.send(json.dumps({"id": request_id, "method": "anthill_lobby"}))
        assert [reader.receive()["id"] for _ in ids] == ids


def test_one_reply_may_be_larger_than_what_a_socket_may_leave_unread(tmp_path):
    terms = "x" * 6_000_000  # more than the system takes in one write
    config = f"{MANUAL}[limits]\nunsent_bytes = 65536\n[operator]\nterms = '{terms}'"
    with Server(tmp_path, config) as server:
        assert len(server.socket(max_size=None).about()["operator"]["terms"]) == len(terms)


def resident_mb(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


@pytest.mark.heavy
def test_900_watchers_that_never_read_cost_little_memory(server):
    allow_many_sockets()
    players = [server.player() for _ in range(20)]
    views = [
        player.otr_join(name=f"Solo {number}", mode="solo")["games"][0]
        for number, player in enumerate(players)
    ]
    watch = b"".join(frame(request("watch", game_id=view["game_id"])) for view in views)
    operator = server.operator()
    with ExitStack() as stack:
        for number in range(900):
            source = f"127.0.{1 + number % 9}.1"  # one network's rate would make this take minutes
            stack.enter_context(upgraded(server, source=source, receive_buffer=2048)).sendall(watch)
        assert eventually(lambda: operator.ops_stats()["watchers"] == 900 * 20, 60)
        before = resident_mb(server)
        for player, view in zip(players, views, strict=True):
            while turn := player.my_game(game_id=view["game_id"])["open"]:
                where = {"game_id": view["game_id"], "turn": turn["turn"]}
                player.otr_choose(**where, choice=turn["choices"][0])
        grown = resident_mb(server) - before
        print(f"the server grew by {grown:.0f} MB")
        assert grown < 100
