import pytest

from tests.server.doors import clients
from tests.serving import Server

_SETTINGS = (
    'schedule = "manual"\n[matches]\nflip_chance = 0\n[limits]\nexempt_networks = ["127.0.0.0/8"]'
)


@pytest.fixture(scope="session")
def arena(tmp_path_factory):
    """One server for all these tests, which keep apart by using their own names and tables."""
    with Server(tmp_path_factory.mktemp("arena"), _SETTINGS) as server:
        yield server


@pytest.fixture(scope="session")
def url(arena):
    """Where the doors are. The tests of behaviour know nothing else about the server."""
    return arena.url


@pytest.fixture(scope="session")
def websocket(url):
    with clients.open_websocket(url) as door:
        yield door


@pytest.fixture(scope="session")
def rpc(url):
    with clients.open_rpc(url) as door:
        yield door


@pytest.fixture(scope="session")
def mcp_http(url):
    with clients.open_mcp(url) as door:
        yield door


@pytest.fixture(scope="session")
def mcp_stdio(url, tmp_path_factory):
    with clients.open_bridge(url, tmp_path_factory.mktemp("bridge")) as door:
        yield door


@pytest.fixture(params=["websocket", "rpc", "mcp_http", "mcp_stdio"])
def door(request, url):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["mcp_http", "mcp_stdio"])
def mcp(request, url):
    return request.getfixturevalue(request.param)
