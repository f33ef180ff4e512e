"""The limits on connections, against a real server."""

import json
import resource
import select
import time
from contextlib import ExitStack, suppress

import pytest
from websockets import InvalidStatus

from tests.faults.wires import (
    HANDSHAKE,
    dial,
    eventually,
    frame,
    post,
    read_to_the_end,
    request,
    upgraded,
)
from tests.support.serving import MANUAL, Server, play_out

STRICT = f"""{MANUAL}
[limits]
exempt_networks = ["127.0.0.0/24"]
trusted_proxies = ["127.0.0.1"]
sockets_per_network = 3
handshake_seconds = 1
keepalive_seconds = 0.6
"""
ROOMY = f'{MANUAL}[limits]\nexempt_networks = ["127.0.0.0/8"]\n'


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("strict"), STRICT) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


def test_a_network_has_only_so_many_connections_and_gets_them_back(strict):
    def status_line():
        with dial(strict, "127.0.1.2") as wire:
            wire.sendall(HANDSHAKE)
            return wire.recv(4096)

    held = [strict.socket(source_address=("127.0.1.1", 0)) for _ in range(3)]
    refusal = status_line()
    assert refusal.startswith(b"HTTP/1.1 429") and b"3 connections from one network" in refusal
    assert strict.socket(source_address=("127.0.2.1", 0)).about()
    held[0].close()
    assert eventually(lambda: status_line().startswith(b"HTTP/1.1 101"))


def test_behind_a_proxy_each_clients_network_is_counted(strict):
    def forwarded(address):
        return strict.socket(headers={"X-Forwarded-For": address})

    for _ in range(3):
        forwarded("203.0.113.1")
    with pytest.raises(InvalidStatus, match="429"):
        forwarded("198.51.100.1, 203.0.113.2")  # the first is the client's own claim
    assert forwarded("198.51.100.1").about()


def test_a_request_that_drips_in_is_cut_off_at_the_handshake_time(strict):
    starts = [b"", HANDSHAKE[:-2], b"GET /healthz HTTP/1.1\r\n", post(b"/rpc", b" " * 500)[:-400]]
    with ExitStack() as stack:
        wires = [stack.enter_context(dial(strict)) for _ in starts]
        for wire, start in zip(wires, starts, strict=True):
            wire.sendall(start)
        give_up_at = time.monotonic() + 4
        while wires and time.monotonic() < give_up_at:
            ended, _, _ = select.select(wires, [], [], 0.3)
            wires = [wire for wire in wires if wire not in ended]
            for wire in wires:
                with suppress(OSError):
                    wire.sendall(b"x")
        assert wires == []


def test_keepalive_drops_a_dead_peer_and_keeps_a_quiet_one(strict):
    quiet = strict.socket(ping_interval=None)
    with upgraded(strict) as dead:
        assert read_to_the_end(dead) == b"\x89\x00"  # one ping
    assert quiet.about()


def test_http_requests_that_reach_no_method_count_towards_the_networks_rate(tmp_path):
    def status_from(source):
        with dial(server, source) as wire:
            wire.sendall(b"GET /nowhere HTTP/1.1\r\nHost: arena\r\nConnection: close\r\n\r\n")
            return int(read_to_the_end(wire).split()[1])

    with Server(tmp_path, f"{MANUAL}[limits]\nnetwork_requests_per_second = 2") as server:
        statuses = [status_from("127.0.1.1") for _ in range(10)]
        assert statuses[0] == 404 and 429 in statuses
        assert status_from("127.0.2.1") == 404


def test_a_message_that_is_too_long_is_refused_at_every_transport(strict):
    too_long = request("about") + b" " * 16_384
    for path in (b"/rpc", b"/mcp"):
        with dial(strict) as wire:
            wire.sendall(post(path, too_long))
            reply = read_to_the_end(wire)
        assert reply.startswith(b"HTTP/1.1 413") and b"16384 bytes" in reply
    with upgraded(strict) as wire:
        wire.sendall(frame(b" " * 9000, 0x01) + frame(b" " * 9000, 0x00))
        assert b"16384 bytes" in read_to_the_end(wire)


@pytest.mark.parametrize(
    "opening",
    [
        HANDSHAKE.replace(b"arena", "é".encode()),
        HANDSHAKE.replace(b"13", b"7"),
        HANDSHAKE.replace(b"Sec-WebSocket-Key", b"Other"),
        HANDSHAKE.replace(b"Upgrade: websocket\r\n", b""),
        HANDSHAKE[:-2] + b"Padding: " + b"x" * 100_000 + b"\r\n\r\n",
    ],
    ids=["host", "version", "no key", "no upgrade", "huge header"],
)
def test_a_malformed_handshake_gets_a_4xx_and_harms_nobody(strict, opening):
    bystander = strict.socket()
    with dial(strict) as wire:
        wire.sendall(opening)
        assert read_to_the_end(wire).startswith(b"HTTP/1.1 4")
    assert bystander.about()


def test_a_watcher_that_stops_reading_is_dropped_and_a_healthy_one_survives_a_burst(tmp_path):
    with Server(tmp_path, ROOMY) as server:
        ada, operator, healthy = server.player(), server.operator(), server.socket(max_queue=None)
        game_id = ada.arena_join(name="Ada", practice=True)["games"][0]["game_id"]
        healthy.watch(game_id=game_id)
        stalled = upgraded(server, receive_buffer=4096)
        stalled.sendall(frame(request("watch", game_id=game_id)))
        assert eventually(lambda: operator.ops_stats()["watchers"] == 2)

        # Each resumption is an event. These all come at once.
        for paused in (True, False) * 500:
            operator.raw.send(request("ops_pause", paused=paused).decode())
        assert len({healthy.event("updated")["seq"] for _ in range(500)}) == 500

        # Replies that echo a long id fill the stalled socket's buffers sooner than events would.
        bulky = frame(json.dumps({"id": "x" * 16_000, "method": "anthill_about"}).encode())
        with stalled, pytest.raises(ConnectionError):
            for _ in range(2000):
                stalled.sendall(bulky)
                assert ada.arena_status()["state"] == "playing"
        play_out(game_id, {ada: "cooperate"})
        assert healthy.event("ended")["watching"] == 1


def test_a_class_of_100_connects_from_one_address(server):
    pupils = [server.player() for _ in range(100)]
    assert all(pupil.arena_status()["state"] == "idle" for pupil in pupils)


def test_running_out_of_descriptors_stops_no_game_and_passes(tmp_path):
    with Server(tmp_path, ROOMY) as server:
        ada = server.player()
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (40, 40))
        with ExitStack() as stack:
            for _ in range(60):
                stack.enter_context(dial(server))
            assert eventually(lambda: "EMFILE" in server.log.read_text())
            game_id = ada.arena_join(name="Ada", practice=True)["games"][0]["game_id"]
            assert play_out(game_id, {ada: "cooperate"})["end_reason"] == "completed"
            assert ada.record(game_id=game_id)["jws"]
        assert server.player().otr_join(name="Bob", mode="solo")["state"] == "playing"
        assert server.log.read_text().count("EMFILE") < 100
