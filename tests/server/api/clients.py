"""A blocking client for each transport, all alike, and an agent that follows `next`."""

import json
import re
import secrets
from contextlib import closing, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.serving import ANTHILL, Refused, Socket, result_of

GAMES = ("trust", "rps", "solo", "colony")
SETTINGS = """
schedule = "manual"
matches = { flip_chance = 0 }
limits = { exempt_networks = ["127.0.0.0/8"], waits_per_profile = 1 }
"""
_ORDER = re.compile(
    r'call anthill_(?P<method>\w+) with game_id="(?P<game_id>[^"]+)", turn=(?P<turn>\d+) '
    r"and (?P<field>\w+) set to one of: (?P<choice>\w+)"
)


def new_name():
    return f"Ant {secrets.randbelow(10**12)}"


def request(method, params):
    return {"jsonrpc": "2.0", "id": 1, "method": f"anthill_{method}", "params": params}


def tool_result(result):
    """A model reads the text and a program the structure, so they have to agree."""
    [content] = result.content
    assert json.loads(content.text) == result.structured_content
    if result.is_error:
        raise Refused(result.structured_content["error"])
    return result.structured_content


def next_call(status):
    """The call that a status asks for, read from its `next` alone. It takes the first choice."""
    if order := _ORDER.search(status["next"]):
        where = {"game_id": order["game_id"], "turn": order["turn"]}
        return order["method"], where | {order["field"]: order["choice"]}
    return re.search(r"[Cc]all anthill_(\w+_status)", status["next"])[1], {}


class Transport:
    """`transport.arena_join(name="Ada")` calls `anthill_arena_join`, or raises `Refused`."""

    def __getattr__(self, method):
        return lambda **params: self.call(method, **params)

    def join(self, game, **params):
        if game in ("solo", "colony"):
            return self.otr_join(mode=game, **params)
        return self.arena_join(game=game, **params)

    def follow(self, status):
        """Do as told until idle, and return the final view."""
        while status["state"] != "idle":
            method, params = next_call(status)
            result = self.call(method, **params, wait=50)
            status = result.get("status", result)
        return status["last"]


class Player(Transport):
    """A new profile that goes through `transport`."""

    def __init__(self, transport):
        self.transport, self.key, self.name = (
            transport,
            transport.profile_create()["key"],
            new_name(),
        )

    def call(self, method, **params):
        return self.transport.call(method, key=self.key, **params)

    def start(self, game="trust", **params):
        """Join a game that starts at once, practice unless told otherwise. Returns its id."""
        status = self.join(game, name=self.name, **(params or {"practice": True}))
        return status["games"][0]["game_id"]


class Rpc(Transport):
    def __init__(self, http):
        self.http = http

    def call(self, method, **params):
        return result_of(self.http.post("/rpc", json=request(method, params)).json())


class Mcp(Transport):
    """The official client."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, method, **params):
        return tool_result(self.portal.call(self.client.call_tool, f"anthill_{method}", params))

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}


def _bearer(key):
    return {"Authorization": f"Bearer {key}"} if key else {}


@contextmanager
def open_websocket(url, key=None):
    with closing(Socket(url, key, max_queue=None)) as socket:
        yield socket


@contextmanager
def open_rpc(url, key=None):
    with httpx2.Client(base_url=url, headers=_bearer(key), timeout=60, trust_env=False) as http:
        yield Rpc(http)


@contextmanager
def _open_client(server, mode):
    with (
        start_blocking_portal("trio") as portal,
        portal.wrap_async_context_manager(Client(server, mode=mode, cache=None)) as client,
    ):
        yield Mcp(portal, client)


def open_mcp(url, key=None, mode="auto"):
    """`mode="legacy"` is the protocol with the `initialize` handshake."""
    http = httpx2.AsyncClient(headers=_bearer(key), timeout=60, trust_env=False)
    return _open_client(streamable_http_client(f"{url}/mcp", http_client=http), mode)


def open_bridge(url, folder, *flags, mode="auto"):
    """Its default key file is under `folder`."""
    bridge = StdioServerParameters(
        command=ANTHILL,
        args=["mcp", "--url", url, *map(str, flags)],
        env={"XDG_CONFIG_HOME": str(folder)},
    )
    return _open_client(bridge, mode)
