"""The settings, the unit and the proxy configuration in docs/operating.md, tried as written."""

import json
import re
import socket
import ssl
import subprocess
from http.client import HTTPSConnection
from pathlib import Path

import attrs
import pytest
from websockets import InvalidStatus

from anthill.protocol.settings import Settings
from tests.faults.wires import eventually, request
from tests.support.programs import need
from tests.support.serving import ANTHILL, MANUAL, Server, Socket, play_out

PAGE = (Path(__file__).parents[2] / "docs" / "operating.md").read_text(encoding="utf-8")
NGINX_FRAME = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    include anthill.conf;
}
"""


def block(language):
    [text] = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return text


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
    nginx, cert = need("nginx"), tmp_path / "cert.pem"
    self_signed = "req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=arena"
    command = [need("openssl"), *self_signed.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with Server(tmp_path, f"{MANUAL}{block('toml')}sockets_per_network = 2") as server:
        site = block("nginx").replace("443", f"127.0.0.1:{port}").replace("8765", str(server.port))
        (tmp_path / "anthill.conf").write_text(site.replace("/etc/ssl/arena", str(tmp_path)))
        (tmp_path / "nginx.conf").write_text(NGINX_FRAME)
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                assert eventually(is_listening)
                yield port, ssl.create_default_context(cafile=cert)
            finally:
                proxy.kill()


def test_nginx_carries_both_doors_over_tls_and_the_arena_sees_each_clients_network(proxied):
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
