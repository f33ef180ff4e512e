"""`anthill mcp`: its key file, and how it meets an arena that is down."""

import pytest
import trio

from anthill.protocol.errors import Refusal
from anthill.server.mcp.bridge import Bridge
from tests.server.api.clients import GAMES, new_name, open_bridge
from tests.support.serving import Refused, anthill


@pytest.mark.parametrize("game", GAMES)
def test_a_model_plays_without_ever_seeing_a_key(mcp_stdio, game):
    view = mcp_stdio.follow(mcp_stdio.join(game, name=new_name(), practice=True, key=""))
    assert (view["game"], view["end_reason"]) == (game, "completed")


def test_it_starts_before_the_arena_and_keeps_its_game_through_a_restart(server, tmp_path):
    server.kill()
    key_file = tmp_path / "keys" / "ada.key"
    with open_bridge(server.url, tmp_path, "--key-file", key_file, mode="legacy") as bridge:
        assert "are the default settings" in bridge.tools()["anthill_arena_join"].description
        with pytest.raises(Refused, match=f"No arena answers at {server.url}"):
            bridge.lobby()
        server.start()
        status = bridge.arena_join(name="Ada", practice=True)
        server.kill()
        server.start()
        assert bridge.follow(status)["end_reason"] == "completed"
    assert key_file.stat().st_mode & 0o777 == 0o600
    assert server.rpc("arena_status", key=key_file.read_text())["name"] == "Ada"


def test_it_ends_quietly_when_its_input_does(url):
    done = anthill("mcp", "--url", url, input="")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


async def test_a_key_file_is_one_player_and_another_file_is_another(url, tmp_path, nursery):
    async def name_in(file):
        status = await Bridge(url, tmp_path / file, nursery).call("anthill_arena_status", {})
        return status["name"]

    join = {"name": new_name(), "practice": True}
    await Bridge(url, tmp_path / "ada.key", nursery).call("anthill_arena_join", join)
    assert (await name_in("ada.key"), await name_in("bo.key")) == (join["name"], None)


async def test_a_key_that_the_arena_does_not_know_is_reported_and_kept(url, tmp_path, nursery):
    (key_file := tmp_path / "old.key").write_text("anthill_old\n")
    with pytest.raises(Refusal, match=r"old\.key holds no key of"):
        await Bridge(url, key_file, nursery).call("anthill_arena_status", {})
    assert key_file.read_text() == "anthill_old\n"


async def test_a_key_file_that_cannot_be_written_is_reported(url, tmp_path, nursery):
    (tmp_path / "file").touch()
    with pytest.raises(Refusal, match="Cannot keep a key in"):
        await Bridge(url, tmp_path / "file" / "ada.key", nursery).call("anthill_lobby", {})


async def test_a_pause_is_told_to_the_model_and_not_waited_out(server, tmp_path, nursery):
    server.operator().ops_pause()
    bridge = Bridge(server.url, tmp_path / "ada.key", nursery)
    with trio.fail_after(10), pytest.raises(Refusal, match="paused"):
        await bridge.call("anthill_arena_join", {"name": "Ada", "practice": True})


async def test_a_call_during_a_long_outage_returns_before_60_seconds(
    server, tmp_path, mock_clock, nursery
):
    bridge = Bridge(server.url, tmp_path / "ada.key", nursery)
    await bridge.about()
    server.kill()
    mock_clock.autojump_threshold = 0.005
    with pytest.raises(Refusal, match="Make the same call again"):
        await bridge.call("anthill_arena_status", {"wait": 50})
    assert 50 < trio.current_time() < 60


async def test_a_wait_that_the_client_gave_up_on_delays_no_later_call(url, tmp_path, nursery):
    bridge = Bridge(url, tmp_path / "ada.key", nursery)
    await bridge.call("anthill_arena_join", {"name": new_name(), "table": new_name()})
    with trio.move_on_after(0.1):
        await bridge.call("anthill_arena_status", {"wait": 50})
    with trio.fail_after(10):
        assert (await bridge.call("anthill_arena_leave", {}))["state"] == "idle"


async def test_a_call_past_the_limit_on_size_is_refused_and_the_next_works(url, tmp_path, nursery):
    bridge = Bridge(url, tmp_path / "ada.key", nursery)
    with trio.fail_after(10):
        with pytest.raises(Refusal, match="16384 bytes"):
            await bridge.call("anthill_arena_join", {"name": "a" * 20_000})
        assert (await bridge.call("anthill_arena_status", {}))["state"] == "idle"


async def test_a_look_at_a_game_leaves_no_watcher_behind(url, tmp_path, nursery):
    bridge = Bridge(url, tmp_path / "ada.key", nursery)
    status = await bridge.call("anthill_arena_join", {"name": new_name(), "practice": True})
    game = {"game_id": status["games"][0]["game_id"]}
    await bridge.call("anthill_watch", game)
    assert (await bridge.call("anthill_my_game", game))["watching"] == 0


async def test_two_names_on_one_account_are_two_players(url, tmp_path, nursery, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    names, table = [new_name(), new_name()], new_name()
    for name in names:
        join = {"name": name, "table": table}
        status = await Bridge(url, None, nursery).call("anthill_arena_join", join)
    assert {player["name"] for player in status["games"][0]["players"]} == set(names)
