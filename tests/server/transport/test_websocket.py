"""The websocket transport of a real process, through a client that shares no code with ours."""

import json
import socket
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.serving import Refused, Server, play_out


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arena")) as server:
        yield server


def request(method, params=None, **fields):
    return json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params} | fields)


def test_a_key_works_on_the_handshake_and_by_logging_in(server):
    key = server.player().key
    assert server.socket(key).arena_status()["state"] == "idle"
    other = server.socket()
    assert other.login(key=key) == {}
    assert other.arena_status()["credit"] == "0.00"
    with pytest.raises(Refused, match="not known here"):
        server.socket("wrong").arena_status()


def test_players_and_watchers_get_the_same_events_each_cut_to_its_audience(server):
    ada, bob, watcher = server.player(), server.player(), server.socket()
    ada.arena_join(name="Ada", game="rps", table="events")
    bob.arena_join(name="Bob", game="rps", table="events")
    started = ada.event("started")
    snapshot = watcher.watch(game_id=started["game_id"])
    assert (started["seat"], "seat" in snapshot, snapshot["watching"]) == (0, False, 1)
    play_out(started["game_id"], {ada: "rock", bob: "scissors"})
    seen = [watcher.receive() for _ in range(11)]
    assert [event["method"] for event in seen] == ["updated", "revealed"] * 5 + ["ended"]
    assert [event["params"]["seq"] for event in seen] == list(range(2, 13))
    assert not any(word in json.dumps(seen) for word in ("your_move", "flipped", '"seat"'))
    own, public = ada.event("revealed"), seen[1]["params"]
    assert (own["seq"], own["scores"]) == (public["seq"], public["scores"]) == (3, [1, 0])
    assert own["entry"] == public["entry"] | {"flipped": False}
    assert ada.event("ended")["players"][0]["score"] == 5


@pytest.mark.parametrize(
    ("message", "code", "reason", "hint"),
    [
        ("{", -32700, "parse_error", "valid JSON"),
        ('{"params":' + "[" * 8000, -32700, "parse_error", "nested"),
        ("[]", -32600, "invalid_request", "not a batch"),
        (b"\x00\xff", -32600, "invalid_request", "text frames"),
        (request(5), -32600, "invalid_request", "method"),
        (request("anthill_arena_mvoe"), -32601, "unknown_method", "anthill_arena_move"),
        (request("anthill_watch", ["x"]), -32602, "invalid_params", "Name the parameters"),
        (request("anthill_watch", {}), -32602, "invalid_params", "game_id: missing"),
        (request("anthill_games", {"limt": 1}), -32602, "invalid_params", "'limit'"),
        (request("anthill_games", {"limit": "NaN"}), -32602, "invalid_params", "limit"),
        (request("anthill_watch", {"game_id": "9" * 60}), -32000, "not_found", "Check the id"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_says_what_to_do_and_the_socket_lives_on(server, message, code, reason, hint):
    client = server.socket()
    client.raw.send(message)
    error = client.receive()["error"]
    assert (error["code"], error["data"]["reason"]) == (code, reason)
    assert hint in error["message"]
    assert client.lobby()["paused"] is False


def test_a_notification_gets_no_reply_and_a_message_may_come_in_fragments(server):
    client = server.socket()
    client.raw.send('{"jsonrpc": "2.0", "method": "anthill_lobby"}')
    client.raw.send(list(request("anthill_about", id="é")))
    assert client.receive()["id"] == "é"


def test_an_oversized_message_ends_its_own_socket_only(server):
    bystander, client = server.player(), server.socket()
    client.raw.send("é" * 9000)
    assert "16384 bytes" in client.receive()["error"]["message"]
    with pytest.raises(ConnectionClosed) as closed:
        client.receive()
    assert closed.value.rcvd.code == 1009
    assert bystander.arena_status()["state"] == "idle"


@pytest.mark.parametrize(
    "header", [b"Host: \xff\xfe", b"Host: x\r\nSec-WebSocket-Protocol: \xff", b"Host x", b"\x00"]
)
def test_a_malformed_handshake_harms_no_other_connection(server, header):
    bystander, where = server.player(), urlsplit(server.url)
    upgrade = b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    upgrade += b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
    with socket.create_connection((where.hostname, where.port), timeout=20) as raw:
        raw.sendall(b"GET /ws HTTP/1.1\r\n" + upgrade + header + b"\r\n\r\n")
        assert not raw.recv(4096).startswith(b"HTTP/1.1 101")
    assert bystander.arena_status()["state"] == "idle"


def test_pings_are_answered_however_many_messages_are_unread(server):
    client = server.socket(max_queue=None)
    for _ in range(20):
        client.raw.send(request("anthill_about"))
    assert client.raw.ping().wait(20)
