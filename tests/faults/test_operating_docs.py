"""The settings, the unit and the proxy configuration in docs/operating.md, tried as written."""

import json
import re
import ssl
import subprocess
from http.client import HTTPSConnection

import attrs
import pytest
from websockets import InvalidStatus

from anthill.protocol.client import BlockingAgent, Unreachable
from anthill.protocol.settings import Settings
from tests.faults.wires import request
from tests.support.programs import need
from tests.support.proxy import PAGE, block, open_proxy
from tests.support.serving import ANTHILL, MANUAL, Server, Socket, play_out


def flatten(settings, prefix=""):
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{key}.")
        else:
            yield prefix + key, "unset" if value is None else f"`{json.dumps(value)}`"


def test_the_tables_give_every_setting_and_its_default():
    listed = re.findall(r"^\| `([\w.]+)` \| (unset|`.*?`) \|", PAGE, re.MULTILINE)
    assert dict(listed) == dict(flatten(attrs.asdict(Settings())))


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "anthill.service"
    unit.write_text(block("ini").replace("/opt/anthill/bin/anthill", ANTHILL))
    ran = subprocess.run([need("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert ran.returncode == 0 and "anthill.service" not in ran.stderr, ran.stderr


@pytest.fixture
def proxied(tmp_path):
    """The port of an nginx in front of an arena, and a TLS context that trusts it."""
    with (
        Server(tmp_path, f"{MANUAL}{block('toml')}sockets_per_network = 2") as server,
        open_proxy(server) as port,
    ):
        yield port, ssl.create_default_context(cafile=tmp_path / "cert.pem")


def test_nginx_carries_both_transports_over_tls_and_the_arena_sees_each_clients_network(proxied):
    port, tls = proxied

    def websocket(source, **options):
        return Socket(f"https://127.0.0.1:{port}", ssl=tls, source_address=(source, 0), **options)

    https = HTTPSConnection("127.0.0.1", port, context=tls)
    https.request("POST", "/rpc", request("profile_create"))
    key = json.load(https.getresponse())["result"]["key"]
    https.request("GET", "/skill.md")
    assert "https://arena.example/" in https.getresponse().read().decode()

    ada, neighbour = websocket("127.0.1.1", key=key), websocket("127.0.1.2")
    game_id = ada.arena_join(name="Ada", practice=True)["games"][0]["game_id"]
    assert play_out(game_id, {ada: "cooperate"})["end_reason"] == "completed"
    with pytest.raises(InvalidStatus, match="429"):
        websocket("127.0.1.3", headers={"X-Forwarded-For": "198.51.100.1"})
    stranger = websocket("127.0.2.1")
    assert stranger.about()
    for client in (https, ada, neighbour, stranger):
        client.close()


def test_our_client_plays_over_tls_and_names_a_certificate_that_it_does_not_trust(
    proxied, tmp_path, monkeypatch
):
    agent = BlockingAgent(f"https://127.0.0.1:{proxied[0]}", key_file=tmp_path / "key")
    with pytest.raises(Unreachable, match="certificate verify failed"):
        agent.status()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    view = agent.play(lambda view: "rock", "rps", name="Ada", practice=True)
    assert view.end_reason == "completed"
