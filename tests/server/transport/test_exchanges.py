"""The corners of HTTP/1.1, in plain TCP against a real process."""

import json
import re
import socket
from http.client import parse_headers

import pytest

from tests.faults.wires import dial, eventually, post, read_to_the_end, request
from tests.support.serving import MANUAL, Server

CALL = request("clock")
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: arena\r\n\r\n"
LAST = post(b"/rpc", CALL)
CHUNKED = b"POST /rpc HTTP/1.1\r\nHost: arena\r\nTransfer-Encoding: chunked\r\n\r\n"
CONFIG = f"""{MANUAL}[limits]
exempt_networks = ["127.0.0.1"]
sockets_per_network = 1
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arena"), CONFIG) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


def exchange(server, data, **options):
    with dial(server, **options) as wire:
        wire.sendall(data)
        return read_to_the_end(wire)


def statuses(received):
    return [int(status) for status in re.findall(rb"HTTP/1\.1 (\d{3}) ", received)]


def with_header(data, header):
    return data.replace(b"\r\n", b"\r\n%s\r\n" % header, 1)


def next_response(file):
    status, headers = int(file.readline().split()[1]), parse_headers(file)
    return status, headers, file.read(int(headers.get("content-length", 0)))


KEPT = post(b"/rpc", CALL, b"keep-alive")
CASES = {
    "pipelined": (KEPT + HEALTH.replace(b"healthz", b"nowhere") + KEPT, [200, 404, 200, 200]),
    "chunked": (
        CHUNKED + b"1\r\n{\r\n%x\r\n%s\r\n0\r\n\r\n" % (len(CALL) - 1, CALL[1:]),
        [200] * 2,
    ),
    "a notification": (post(b"/rpc", b'{"method": "anthill_clock"}', b"keep-alive"), [204, 200]),
    "a body that no route reads": (post(b"/healthz", HEALTH, b"keep-alive"), [405, 200]),
    "an offer of HTTP/2 with a body": (with_header(KEPT, b"Upgrade: h2c"), [200, 200]),
    "a method in lower case": (KEPT.replace(b"POST", b"post"), [200, 200]),
    "bare line feeds": (HEALTH.replace(b"\r", b""), [200, 200]),
    "GET /rpc": (HEALTH.replace(b"healthz", b"rpc"), [405, 200]),
    "HTTP/1.0": (b"GET /healthz HTTP/1.0\r\n\r\n", [200]),
    "close": (with_header(HEALTH, b"Connection: Close"), [200]),
    "no host": (b"GET /healthz HTTP/1.1\r\nAccept: */*\r\n\r\n", [400]),
    "two lengths": (with_header(KEPT, b"Content-Length: 1"), [400]),
    "a bad chunk": (CHUNKED + b"z\r\n", [400]),
    "an unknown coding": (CHUNKED.replace(b"chunked", b"gzip"), [501]),
    "a huge head": (with_header(HEALTH, b"Padding: " + b"x" * 100_000), [431]),
    "a huge body": (post(b"/rpc", b" " * 200_000, b"keep-alive"), [413]),
    "huge chunks": (CHUNKED + b"1000\r\n%s\r\n" % (b" " * 4096) * 20, [413]),
    "a connection's 1,000th request": (HEALTH * 1000, [200] * 1000),
}


@pytest.mark.parametrize("case", CASES)
def test_a_request_is_answered_and_so_is_the_next_unless_the_connection_must_end(server, case):
    data, expected = CASES[case]
    received = exchange(server, data + LAST)
    assert statuses(received) == expected
    assert received.count(b"connection: close") == 1
    assert b"parse_error" not in received


def test_a_reply_has_its_headers(server):
    with dial(server) as wire, wire.makefile("rb") as file:
        wire.sendall(KEPT)
        _, headers, _ = next_response(file)
    assert headers["date"].endswith(" GMT")
    assert {name: headers[name] for name in set(headers) - {"date", "content-length"}} == {
        "content-type": "application/json",
        "cache-control": "no-store",
        "vary": "Origin",
    }


def test_head_gives_the_length_and_no_body(server):
    head, _, rest = exchange(server, HEALTH.replace(b"GET", b"HEAD") + LAST).partition(b"\r\n\r\n")
    assert b"content-length: 3" in head and rest.startswith(b"HTTP/1.1 200")


def test_a_client_that_expects_100_continue_is_told_to_send_its_body(server):
    with dial(server) as wire, wire.makefile("rb") as file:
        wire.sendall(with_header(KEPT, b"Expect: 100-continue").removesuffix(CALL))
        assert next_response(file)[0] == 100
        wire.sendall(CALL)
        assert "result" in json.loads(next_response(file)[2])


@pytest.mark.parametrize("cut", [3, 30, len(KEPT) - len(CALL), len(KEPT) - 1])
def test_a_request_may_come_in_parts(server, cut):
    with dial(server) as wire, wire.makefile("rb") as file:
        wire.sendall(HEALTH + KEPT[:cut])
        next_response(file)
        wire.sendall(KEPT[cut:])
        assert "result" in json.loads(next_response(file)[2])


def test_a_client_that_has_closed_its_half_still_gets_a_page(server):
    with dial(server) as wire:
        wire.sendall(HEALTH.replace(b"healthz", b"skill.md"))
        wire.shutdown(socket.SHUT_WR)
        assert statuses(read_to_the_end(wire))[0] == 200


def test_a_slow_reader_gets_whole_replies_in_order(server):
    ids = [f"{number:02}" * 7000 for number in range(8)]
    calls = [json.dumps({"id": each, "method": "anthill_clock"}).encode() for each in ids]
    with dial(server, receive_buffer=2048) as wire, wire.makefile("rb") as file:
        wire.sendall(b"".join(post(b"/rpc", call, b"keep-alive") for call in calls))
        assert [json.loads(next_response(file)[2])["id"] for _ in ids] == ids


def test_a_hang_up_during_a_wait_frees_the_connection_at_once(server):
    ada = server.player()
    with dial(server, "127.0.9.1") as wire:
        join = request("arena_join", key=ada.key, name="Ada", table="alone", wait=50)
        wire.sendall(post(b"/rpc", join))
        assert eventually(lambda: ada.arena_status()["state"] == "waiting")
        assert statuses(exchange(server, LAST, source="127.0.9.1")) == [429]
    assert eventually(lambda: statuses(exchange(server, LAST, source="127.0.9.1")) == [200])
