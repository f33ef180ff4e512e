"""A real nginx on loopback, with TLS, set up as docs/operating.md says."""

import re
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.cluster import eventually
from tests.support.programs import need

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
# Browsers take no Ed25519 certificate.
SELF_SIGNED = """
req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem
-subj /CN=arena -addext subjectAltName=IP:127.0.0.1
"""


def block(language):
    [text] = re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return text


@contextmanager
def open_proxy(server):
    """Gives the proxy's port. Its certificate is `cert.pem` in the server's folder."""
    nginx, folder = need("nginx"), server.folder
    command = [need("openssl"), *SELF_SIGNED.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    ports = {"443": f"127.0.0.1:{port}", "8765": str(server.port)}
    site = re.sub("|".join(ports), lambda found: ports[found[0]], block("nginx"))
    (folder / "anthill.conf").write_text(site.replace("/etc/ssl/arena", str(folder)))
    (folder / "nginx.conf").write_text(NGINX_FRAME)
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually(is_listening)
            yield port
        finally:
            proxy.kill()
