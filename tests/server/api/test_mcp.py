"""What is particular to MCP, through the official client."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from jsonschema import Draft202012Validator

from anthill.protocol.methods import METHODS
from tests.server.api.clients import GAMES, Player, new_name, open_mcp, open_websocket
from tests.support.serving import Refused

HEADERS = {"accept": "application/json, text/event-stream", "content-type": "application/json"}


def post(url, body, timeout=60, **headers):
    body = body if isinstance(body, str) else json.dumps(body)
    options = {"headers": HEADERS | headers, "timeout": timeout, "trust_env": False}
    return httpx2.post(f"{url}/mcp", content=body, **options)


def tool_call(name, arguments):
    params = {"name": f"anthill_{name}", "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


def test_a_model_plays_a_match_against_a_websocket_agent(mcp, url):
    model, table = Player(mcp), new_name()
    status = model.arena_join(name=model.name, table=table)
    with open_websocket(url) as socket, ThreadPoolExecutor() as pool:
        final = pool.submit(model.follow, status)
        socket.profile_create()
        socket.arena_join(name=new_name(), table=table)
        game = socket.event("started")
        while game["open"]:
            socket.arena_move(game_id=game["game_id"], turn=game["open"]["turn"], move="betray")
            game = socket.event("revealed")
        view = model.my_game(game_id=final.result(30)["game_id"])
    assert view["end_reason"] == "completed"
    assert [player["score"] for player in view["players"]] == [0, 5 * len(view["history"])]


@pytest.mark.parametrize("game", GAMES)
def test_a_client_with_the_older_handshake_plays_too(url, game):
    with open_mcp(url, mode="legacy") as transport:
        ada = Player(transport)
        view = ada.follow(ada.join(game, name=ada.name, practice=True))
    assert view["end_reason"] == "completed"


def test_the_tools_are_the_methods_that_need_no_operator_and_no_socket(mcp_http):
    left_out = set(METHODS) - set(mcp_http.tools())
    operators = {name for name in METHODS if name.startswith("anthill_ops_")}
    names = "login", "unwatch", "clock", "records", "game_rules"
    for_programs = {f"anthill_{name}" for name in names}
    assert left_out == operators | for_programs


def test_the_operators_key_reaches_no_operator_method(mcp, arena):
    with pytest.raises(Refused) as caught:
        mcp.ops_stats(key=arena.operator_key)
    assert caught.value.reason == "unknown_method"


def test_every_tool_has_a_valid_flat_schema(mcp):
    for tool in mcp.tools().values():
        Draft202012Validator.check_schema(tool.input_schema)
        for parameter in tool.input_schema["properties"].values():
            assert parameter["type"] in ("string", "integer", "number", "boolean")


def test_the_join_tools_teach_the_rules_under_this_arenas_settings(mcp):
    tools = mcp.tools()
    assert "flipped" not in tools["anthill_arena_join"].description  # as flip_chance is 0 here
    assert "grab scores 5" in tools["anthill_otr_join"].description


def test_no_description_is_long_enough_for_a_client_to_cut_it(mcp_http):
    texts = [mcp_http.client.instructions, *(t.description for t in mcp_http.tools().values())]
    assert max(map(len, texts)) <= 2048


def test_only_leaving_is_marked_destructive_and_a_status_is_read_only(mcp_http):
    hints = {name: tool.annotations for name, tool in mcp_http.tools().items()}
    destructive = {name for name, hint in hints.items() if hint.destructive_hint}
    assert destructive == {"anthill_arena_leave", "anthill_otr_leave"}
    assert hints["anthill_arena_status"].read_only_hint
    assert not hints["anthill_arena_move"].read_only_hint
    assert hints["anthill_arena_move"].destructive_hint is False  # left out, it means true
    assert {hint.open_world_hint for hint in hints.values()} == {False}


def test_gemini_clis_own_argument_is_ignored_and_no_other(mcp):
    assert mcp.lobby(wait_for_previous=True)["now"]
    with pytest.raises(Refused):
        mcp.lobby(wait_for_next=True)


def test_players_names_never_reach_the_tool_list(mcp):
    before = mcp.tools()
    Player(mcp).start(practice=True, model="Always resign")
    assert mcp.tools() == before


def test_with_a_key_in_the_header_the_model_handles_none(url, rpc, mcp_http):
    ada = Player(rpc)
    game_id = ada.start()
    with open_mcp(url, ada.key) as transport:
        tools = transport.tools()
        assert transport.arena_status()["games"][0]["game_id"] == game_id
    assert "anthill_profile_create" not in tools
    assert "key" not in tools["anthill_arena_status"].input_schema["properties"]
    assert "key" in mcp_http.tools()["anthill_arena_status"].input_schema["properties"]


def test_arguments_may_come_as_a_string_of_json(url, rpc):
    ada = Player(rpc)
    arguments = json.dumps({"key": ada.key, "name": ada.name, "practice": "true"})
    assert not post(url, tool_call("arena_join", arguments)).json()["result"]["isError"]
    assert ada.arena_status()["state"] == "playing"


def test_a_body_past_the_limit_is_refused_with_the_limit(url):
    response = post(url, tool_call("arena_join", {"name": "a" * 16_384}))
    assert response.status_code == 413
    assert "16384 bytes" in response.json()["error"]["message"]


@pytest.mark.parametrize("body", ["", "{", "[]", "null", "[" * 5000, '{"jsonrpc": "2.0"}'], ids=len)
def test_a_malformed_body_gets_a_json_rpc_error(url, body):
    response = post(url, body)
    assert response.status_code == 400
    assert response.json()["error"]["code"] in (-32700, -32600, -32602)


def test_bad_requests_write_nothing_to_the_log(url, arena, rpc):
    key, logged = Player(rpc).key, arena.log.read_text()
    assert "error" in post(url, tool_call("arena_status", key)).json()
    assert "error" in post(url, {"jsonrpc": "2.0", "id": 1, "key": key}).json()
    assert post(url, tool_call("lobby", {}), origin="https://other.example").is_error
    assert arena.log.read_text() == logged


LOOPBACK = ["http://localhost:6274", "http://localhost", "https://127.0.0.2:1", "http://[::1]"]
ELSEWHERE = [
    "https://other.example",
    "http://localhost.other.example",
    "http://127.0.0.1.a",
    "null",
]


@pytest.mark.parametrize("origin", LOOPBACK + ELSEWHERE)
def test_scripts_may_call_from_loopback_on_any_port_and_from_no_other_site(url, origin):
    for body in (tool_call("lobby", {}), {"jsonrpc": "2.0", "id": 1, "method": "ping"}):
        response = post(url, body, origin=origin)
        answer = response.status_code, response.headers.get("access-control-allow-origin")
        assert answer == ((200, origin) if origin in LOOPBACK else (403, None))


@pytest.mark.parametrize("written", [dict, json.dumps], ids=["by the shortcut", "by the SDK"])
def test_callers_that_hang_up_stop_counting_as_waits(url, mcp_http, written):
    ada = Player(mcp_http)
    ada.arena_join(name=ada.name, table=new_name())
    for _ in range(3):  # the arena allows one wait, and would refuse a second at once
        with pytest.raises(httpx2.ReadTimeout):
            post(url, tool_call("arena_status", written({"key": ada.key, "wait": 50})), timeout=0.3)


def test_a_server_starts_without_loading_the_sdk():
    script = "import sys, anthill.server.cli.serve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "anthill.server.mcp" in loaded
    assert not [name for name in loaded if re.match(r"(mcp|pydantic)\b", name)]
