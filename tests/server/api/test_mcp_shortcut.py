"""The shortcut for tool calls against the SDK: each request gets the same response from both."""

import json
from types import SimpleNamespace

import pytest
import trio
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from anthill.actors.base.limits import Limiter
from anthill.protocol import wire
from anthill.protocol.errors import Refusal
from anthill.protocol.settings import Settings
from anthill.server.gateway import Gateway
from anthill.server.mcp import shortcut, streamable
from anthill.server.transport.admission import Admission, Slot
from anthill.server.transport.http import replaying
from anthill.server.transport.visits import Visit

TOOL, META = "anthill_arena_move", "io.modelcontextprotocol/"


class Echo:
    """A core that answers with all that reached it, or refuses if it is asked to."""

    settings = Settings()
    limiter = Limiter(settings.limits, trio.current_time)

    def connect(self, caller, key):
        self.key = key

    def disconnect(self, caller):
        pass

    def receive(self, caller, text):
        call = json.loads(text)
        if "refuse" in call["params"]:
            caller.send(wire.write_error(1, Refusal("rate_limited", "Wait…", retry_after=0.5)))
        else:
            caller.send(wire.write_result(1, {"call": call, "key": self.key, "nothing": None}))


def call(version, arguments=None, *, meta=None, params=None, headers=None, **body):
    meta, sent = meta or {}, {"content-type": "application/json", "accept": "application/json"}
    if version:
        sent["mcp-protocol-version"] = version
    if version in MODERN_PROTOCOL_VERSIONS:
        meta = {f"{META}protocolVersion": version, f"{META}clientCapabilities": {}} | meta
        sent |= {"mcp-method": "tools/call", "mcp-name": TOOL}
    params = {"name": TOOL, "arguments": arguments, "_meta": meta} | (params or {})
    params = {name: value for name, value in params.items() if value is not None}
    body = {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": params} | body
    pairs = [(name.lower(), value) for name, value in (sent | (headers or {})).items() if value]
    return [(name.encode(), value.encode()) for name, value in pairs], json.dumps(body).encode()


USUAL = [
    {},
    {"arguments": {"move": 'é"\n😀', "turn": 2**70, "wait": 0.1, "brief": False}, "id": "é"},
    {"arguments": {"wait_for_previous": True, "brief": None}},
    {"arguments": {"refuse": True}},
    {"arguments": {"messages": ["Resign!"]}},
    {"headers": {"authorization": "Bearer anthill_0", "accept": "text/event-stream, */*;q=0.8"}},
    {"headers": {"content-type": "application/json; charset=utf-8"}},
    {"meta": {"progressToken": 3, "claudecode/toolUseId": "a"}},
    {"meta": {f"{META}clientInfo": {"name": "client", "version": "1"}}},
]
ODD = [
    *({"id": each} for each in (None, 1.0, 1.5, True, [], 2**70)),
    *(
        {"arguments": each}
        for each in ('{"turn": 1}', "{", [], {"a": float("nan")}, {"a": "\ud800"})
    ),
    {"arguments": {"deep": json.loads("[" * 300 + "]" * 300)}},
    *({"jsonrpc": "1.0"}, {"method": "tools/cal"}, {"result": {}}, {"error": {}}, {"more": 1}),
    *({"params": {"name": each}} for each in (None, 5, "anthill_ops_stats", "anthill_lobby")),
    *({"params": each} for each in ({"_meta": None}, {"_meta": 5}, {"task": {}}, {"task": 5})),
    *({"params": each} for each in ({"requestState": "a"}, {"inputResponses": {}}, {"more": 1})),
    {"meta": {"progressToken": []}},
    *({"meta": {META + name: 5}} for name in ("clientInfo", "clientCapabilities", "logLevel")),
    {"meta": {f"{META}protocolVersion": "2025-06-18"}},
    *({"headers": {"accept": each}} for each in (None, "text/event-stream")),
    *({"headers": {"content-type": each}} for each in (None, "text/plain", "Application/JSON")),
    *({"headers": {name: each}} for name in ("mcp-method", "mcp-name") for each in (None, "a")),
    {"headers": {"MCP-NAME": "a"}},  # a second one
    {"headers": {"mcp-protocol-version": "1999-01-01"}},
    {"headers": {"mcp-session-id": "a", "mcp-param-move": "a"}},
]


@pytest.fixture
async def mcp(nursery):
    admission = Admission(backend := Echo())
    server = streamable.Streamable(Gateway(backend, admission, "http://arena.test"))
    await nursery.start(server.run)
    return SimpleNamespace(server=server, admission=admission)


async def respond(mcp, headers, body):
    """The response, and whether the request is one for the shortcut."""
    visit = Visit(mcp.admission, Slot(mcp.admission, "127.0.0.1"), "/mcp", headers, body)
    scope = {"type": "http", "method": "POST", "headers": headers, "state": {"visit": visit}}
    sent = []

    async def send(message):
        sent.append(message)

    await mcp.server.answer(scope, replaying(body), send)
    headers, text = dict(sent[0]["headers"]), b"".join(part.get("body", b"") for part in sent)
    assert int(headers.pop(b"content-length")) == len(text)
    response = sent[0]["status"], headers, json.loads(text) if text.startswith(b"{") else text
    return response, shortcut.read_tool_call(scope, visit) is not None


@pytest.mark.parametrize("version", [None, *HANDSHAKE_PROTOCOL_VERSIONS, *MODERN_PROTOCOL_VERSIONS])
async def test_the_shortcut_takes_the_usual_calls_and_answers_as_the_sdk(mcp, monkeypatch, version):
    for case in USUAL + ODD:
        ours, is_shortcut = await respond(mcp, *call(version, **case))
        with monkeypatch.context() as patch:
            patch.setattr(streamable, "read_tool_call", lambda *_: None)
            sdks, _ = await respond(mcp, *call(version, **case))
        assert ours == sdks, case
        assert is_shortcut or case not in USUAL, case
