import pytest

from tests.server.api import clients
from tests.support.serving import Server


@pytest.fixture(scope="session")
def arena(tmp_path_factory):
    """One server for all these tests, which keep apart by using their own names and tables."""
    with Server(tmp_path_factory.mktemp("arena"), clients.SETTINGS) as server:
        yield server


@pytest.fixture(scope="session")
def url(arena):
    return arena.url


@pytest.fixture(scope="session")
def websocket(url):
    with clients.open_websocket(url) as transport:
        yield transport


@pytest.fixture(scope="session")
def rpc(url):
    with clients.open_rpc(url) as transport:
        yield transport


@pytest.fixture(scope="session")
def mcp_http(url):
    with clients.open_mcp(url) as transport:
        yield transport


@pytest.fixture(scope="session")
def mcp_stdio(url, tmp_path_factory):
    with clients.open_bridge(url, tmp_path_factory.mktemp("bridge")) as transport:
        yield transport


@pytest.fixture(params=["mcp_http", "mcp_stdio"])
def mcp(request):
    return request.getfixturevalue(request.param)
