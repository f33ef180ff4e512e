import asyncio
import re
import stat
import subprocess
import sys
import threading
from types import SimpleNamespace

import attrs
import pytest
import trio

from anthill.protocol import wire
from anthill.protocol.client import Agent, BlockingAgent, Refusal, Unreachable, connect, open_agent
from anthill.protocol.client.answers import decide
from anthill.protocol.client.key_file import sign_in
from anthill.protocol.methods import method_of, ops, watch
from anthill.protocol.times import parse_time
from tests.support.players import examples
from tests.support.serving import MANUAL, Server


def cooperate(view):
    return "cooperate"


@pytest.mark.parametrize("example", examples("client.md", "python"), ids=["blocking", "trio"])
def test_the_agents_of_the_docs_finish_their_games(server, example):
    done = subprocess.run(
        [sys.executable, "-c", example.replace("http://127.0.0.1:8765", server.url)],
        env={"HOME": str(server.folder)},
        capture_output=True,
        text=True,
    )
    assert re.fullmatch(r"finished -?\d+\n", done.stdout), done.stderr


async def test_an_agent_plays_through_kills_of_the_server_and_is_asked_each_turn_once(
    server, tmp_path
):
    asked = []

    async def choose(view):
        asked.append(view.open.turn)
        if view.open.turn in (2, 5):
            server.kill()  # so this move first goes to a dead socket
            nursery.start_soon(trio.to_thread.run_sync, server.start)
        return "betray" if view.open.turn % 2 else "cooperate"

    async with (
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        view = await agent.play(choose, name="Ada", practice=True)
        record = (await agent.client.call(watch.Record(view.game_id))).record
    assert view.end_reason == "completed"
    assert asked == [entry.turn for entry in view.history]
    chosen = [entry["chosen"][0] for entry in record["history"]]
    assert chosen == ["betray" if turn % 2 else "cooperate" for turn in asked]


async def test_a_sealed_move_whose_reply_a_kill_lost_is_sent_again(server, tmp_path):
    bo = server.player()
    bo.arena_join(name="Bob", table="t")

    def kill_once_sealed_then_resign():
        while not bo.arena_status(wait=10)["games"][0]["open"]["answered"][1]:
            pass
        server.kill()  # the agent's call is being held until Bob moves
        again = server.start().socket(bo.key)
        game_id = again.arena_status()["games"][0]["game_id"]
        again.arena_move(game_id=game_id, turn=1, move="betray")
        again.arena_leave(game_id=game_id)

    async with (
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        nursery.start_soon(trio.to_thread.run_sync, kill_once_sealed_then_resign)
        view = await agent.play(cooperate, name="Ada", table="t")
        record = (await agent.client.call(watch.Record(view.game_id))).record
    assert [entry["chosen"] for entry in record["history"]] == [["betray", "cooperate"]]


def test_a_new_run_resumes_the_game_that_a_crashed_one_left(arena, tmp_path):
    agent = BlockingAgent(arena.url, key_file=tmp_path / "key")
    with pytest.raises(ZeroDivisionError):
        agent.play(
            lambda view: 1 / 0 if view.open.turn == 3 else "rock",
            "rps",
            name="Resumer",
            practice=True,
        )
    view = agent.play(lambda view: "paper", "rps", practice=True)
    assert view.my_moves == ["rock", "rock", "paper", "paper", "paper"]


async def test_an_agent_waits_out_a_pause(server, tmp_path, caplog):
    async def choose(view):
        if view.open.turn == 2:
            await operator.call(ops.Pause())
            nursery.start_soon(go_on_once_noticed)
        return "rock"

    async def go_on_once_noticed():
        while "paused" not in caplog.text:
            await operator.call(watch.Lobby())
        await operator.call(ops.Pause(False))

    async with (
        connect(server.url, server.operator_key) as operator,
        open_agent(server.url, key_file=tmp_path / "key") as agent,
        trio.open_nursery() as nursery,
    ):
        view = await agent.play(choose, "rps", name="Ada", practice=True)
    assert view.my_moves == ["rock"] * 5


async def test_a_strategy_that_hangs_loses_only_that_turn(tmp_path):
    async def choose(view):
        if view.open.turn == 5:
            await trio.sleep_forever()
        return "rock"

    with Server(tmp_path, MANUAL + "[matches]\nturn_seconds = 1.5") as server:
        async with open_agent(server.url, key_file=tmp_path / "key") as agent:
            view = await agent.play(choose, "rps", name="Ada", practice=True)
    assert view.my_moves == ["rock"] * 4 + [None]


@pytest.mark.filterwarnings("error")
def test_the_blocking_form_works_inside_a_running_asyncio_loop(arena, tmp_path):
    async def cell():
        agent = BlockingAgent(arena.url, key_file=tmp_path / "key")
        view = agent.play(cooperate, name="Notebook", practice=True)
        await asyncio.sleep(0)
        return agent.call(watch.Watch(view.game_id))

    assert asyncio.run(cell()).state == "finished"


def test_the_key_file_is_private(arena, tmp_path):
    BlockingAgent(arena.url, key_file=tmp_path / "new" / "key").status()
    assert stat.S_IMODE((tmp_path / "new" / "key").stat().st_mode) == 0o600


@pytest.mark.parametrize("text", ["anthill_of_another_arena\n", ""])
def test_a_stale_key_file_is_named_and_left_alone(arena, tmp_path, text):
    (key_file := tmp_path / "old.key").write_text(text)
    with pytest.raises(Refusal, match=r"old\.key holds no key of"):
        BlockingAgent(arena.url, key_file=key_file).status()
    assert key_file.read_text() == text


def test_an_absent_arena_is_an_error_and_not_an_outage(server):
    server.kill()
    with pytest.raises(Unreachable, match="No arena answers"):
        BlockingAgent(server.url).status()


async def test_strategies_that_hang_hold_up_no_other():
    view, release = SimpleNamespace(choices=("cooperate",)), threading.Event()
    try:
        for _ in range(int(trio.to_thread.current_default_thread_limiter().total_tokens)):
            with trio.move_on_after(0.02):
                await decide(lambda view: release.wait(), view)
        with trio.fail_after(5):
            assert (await decide(cooperate, view)).choice == "cooperate"
    finally:
        release.set()


async def test_two_that_start_at_once_with_a_new_key_file_both_use_its_key(server, tmp_path):
    async with connect(server.url) as first, connect(server.url) as second:
        async with trio.open_nursery() as nursery:
            for client in (first, second):
                nursery.start_soon(sign_in, client, tmp_path / "key")
        assert first.key == second.key == (tmp_path / "key").read_text().strip()


async def test_an_agent_that_stays_looks_seldom_and_still_sees_the_end_at_once(rig):
    tournament_id = await rig.open(seconds=3600)
    ada = await rig.player("Ada")

    async def call(params):
        method = method_of(params)
        result = await ada.call(method.name.removeprefix("anthill_"), **attrs.asdict(params))
        return wire.load(result, method.result)

    board = await Agent(SimpleNamespace(call=call)).see_out(tournament_id)
    assert board.state == "decided"
    assert rig.utc() - parse_time(board.ends_at) <= 0.5
    assert len(ada.messages) < 400
