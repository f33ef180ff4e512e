"""Ordinary HTTP clients, against a real process."""

import asyncio
import json
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection

import aiohttp
import pytest

from tests.faults.wires import HANDSHAKE, dial, frame, post, read_to_the_end, request
from tests.support.programs import need
from tests.support.serving import MANUAL, Refused, Server

CONFIG = f"""{MANUAL}public_url = "https://arena.example"
[limits]
trusted_proxies = ["127.0.0.1"]
sockets_per_network = 2
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("arena"), CONFIG) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


def ask(server, method, path, body=None, source="127.0.0.1", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    with closing(HTTPConnection("127.0.0.1", server.port, source_address=(source, 0))) as http:
        http.request(method, path, body, headers)
        response = http.getresponse()
        return response.status, response.headers, response.read()


def test_aiohttp_makes_a_key_and_then_a_websocket_on_one_connection(server):
    async def make_a_key_and_connect():
        async with aiohttp.ClientSession(server.url) as session:
            async with session.post("/rpc", data=request("profile_create")) as response:
                key = (await response.json())["result"]["key"]
            headers = {"Authorization": f"Bearer {key}"}
            async with session.ws_connect("/ws", headers=headers) as socket:
                await socket.send_str(request("arena_status").decode())
                return await socket.receive_json()

    assert asyncio.run(make_a_key_and_connect())["result"]["state"] == "idle"


def test_a_request_a_handshake_and_a_frame_may_come_in_one_piece(server):
    call = request("about")
    with dial(server) as wire:
        wire.sendall(post(b"/rpc", call, b"keep-alive") + HANDSHAKE + frame(call) + frame(b"{"))
        received = b""
        while b"parse_error" not in received:
            more = wire.recv(65536)
            assert more
            received += more
    assert received.startswith(b"HTTP/1.1 200") and b"HTTP/1.1 101" in received


def test_http_2_is_refused_and_an_offer_of_it_is_passed_over(server):
    with dial(server) as wire:
        wire.sendall(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        assert read_to_the_end(wire).startswith(b"HTTP/1.1 505")
    offer = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2_settings": ""}
    assert ask(server, "GET", "/healthz", **offer)[::2] == (200, b"ok\n")


@pytest.mark.parametrize(
    ("path", "origin", "allowed"),
    [
        ("/rpc", "https://other.example", "*"),
        ("/mcp", "http://localhost:6274", "http://localhost:6274"),
        ("/mcp", "https://arena.example", "https://arena.example"),
        ("/mcp", "https://other.example", None),
        ("/mcp", "http://localhost.other.example:80", None),
    ],
)
def test_a_browser_is_told_which_sites_may_call(server, path, origin, allowed):
    wanted = "authorization, content-type, mcp-protocol-version"
    preflight = {"access_control_request_method": "POST", "access_control_request_headers": wanted}
    status, headers, _ = ask(server, "OPTIONS", path, origin=origin, **preflight)
    assert (status, headers["access-control-allow-origin"]) == (200 if allowed else 400, allowed)
    assert headers["access-control-allow-headers"] == wanted
    assert "access-control-allow-credentials" not in headers
    if path == "/rpc":
        _, headers, _ = ask(server, "POST", path, request("about"), origin=origin)
        assert headers["access-control-allow-origin"] == allowed


@pytest.mark.parametrize(
    ("neighbours", "stranger"),
    [
        (["203.0.113.1:4711", "203.0.113.2", "203.0.113.3:80"], "198.51.100.1:4711"),
        (["[2001:db8:1::1]:4711", "[2001:db8:1::2]", "2001:db8:1::3"], "[2001:db8:2::1]:4711"),
    ],
)
def test_a_forwarded_address_may_have_a_port(server, neighbours, stranger):
    def forwarded(address):
        return server.socket(headers={"X-Forwarded-For": address})

    assert forwarded(neighbours[0]).about() and forwarded(neighbours[1]).about()
    with pytest.raises(Exception, match="429"):
        forwarded(neighbours[2])
    assert forwarded(stranger).about()


def test_a_proxy_that_is_not_trusted_is_named_once(server):
    for _ in range(3):
        ask(server, "GET", "/healthz", source="127.0.7.1", x_forwarded_for="203.0.113.9")
    lines = [json.loads(line) for line in server.log.read_text().splitlines()]
    named = [line["address"] for line in lines if "trusted_proxies" in line["event"]]
    assert named == ["127.0.7.1"]


def test_the_metrics_key_opens_the_metrics_and_nothing_else(server):
    key = (server.data / "metrics.key").read_text().strip()
    assert ask(server, "GET", "/metrics", authorization=f"Bearer {key}")[0] == 200
    for method, params in {"ops_stats": {}, "ops_pause": {}, "arena_status": {}}.items():
        with pytest.raises(Refused) as caught:
            server.rpc(method, key=key, **params)
        assert caught.value.reason == "unauthorized"


def test_promtool_finds_no_fault_in_the_metrics(server):
    server.player().arena_join(name="Ada", table="alone")
    text = server.get("/metrics", Authorization=f"Bearer {server.operator_key}")
    assert 'anthill_commit_latency_seconds{quantile="0.99"}' in text
    command = [need("promtool"), "check", "metrics"]
    checked = subprocess.run(command, input=text, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_a_reply_that_bad_input_cuts_short_logs_no_traceback(server):
    for path in (b"/nowhere", b"/healthz", b"/arena") * 10:
        with dial(server) as wire:
            wire.sendall(b"GET %s HTTP/1.1\r\nHost: arena\r\nConnection: close\r\n\r\n" % path)
            wire.recv(1)
            with suppress(ConnectionError):
                wire.sendall(b"more")
                read_to_the_end(wire)
    assert "Traceback" not in server.log.read_text()
