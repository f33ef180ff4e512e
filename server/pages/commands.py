"""The commands that pages and `anthill serve` give people to paste."""

import shlex
import sys
from ipaddress import ip_address
from pathlib import Path

from starlette.requests import Request

from ..gateway import Gateway

_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")
_PROXY_HEADERS = {"forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip"}


def local_program() -> str:
    """This program's full path, quoted. With it, a command needs no environment to be activated."""
    return shlex.quote(str(Path(sys.argv[0]).absolute()))


def program_for(request: Request, gateway: Gateway) -> str:
    """How this visitor runs `anthill`. Only one at this machine is shown its paths."""
    assert request.client is not None
    peer = ip_address(request.client.host)
    # A proxy on this machine also connects from loopback.
    is_proxied = (
        gateway.settings.public_url is not None
        or gateway.admission.limiter.is_proxy(str(peer))
        or not _PROXY_HEADERS.isdisjoint(request.headers)
    )
    is_local = peer.is_loopback and request.url.hostname in _LOCAL_HOSTS and not is_proxied
    return local_program() if is_local else "anthill"


def join_command(program: str, url: str) -> str:
    """It plays one practice game, slowly enough to be watched."""
    return f"{program} play --url {shlex.quote(url)} --practice --pace 2"
