"""Time in which the server did not run, or could not tell anyone anything, is charged to nobody."""

import signal
import time

import pytest
import trio

from anthill.protocol.times import parse_time
from tests.faults.wires import request
from tests.support.serving import MANUAL, Server


@pytest.fixture
async def match(rig):
    rig.heartbeat_seconds = 1
    await rig.restart(matches={"first_move_seconds": 10, "turn_seconds": 10})
    ada, bob = await rig.players("Ada", "Bob")
    return await rig.seat(ada, bob, game="rps", table="two"), ada, bob


def seconds_left(rig, news):
    return parse_time(news["open"]["deadline"]) - rig.utc()


@pytest.mark.parametrize("stall", [0.6, 3600])
async def test_a_turn_keeps_its_time_through_a_stall_and_then_runs_out(rig, match, stall):
    game_id, ada, _ = match
    await trio.sleep(9.5)
    trio.lowlevel.current_clock().jump(stall)
    assert 0.5 <= seconds_left(rig, await ada.view(game_id)) + 0.001 < 0.8
    await trio.sleep(0.3)
    assert 0.2 <= seconds_left(rig, ada.events("updated")[-1]) + 0.001 < 0.5
    await ada.answer(game_id, "rock")
    await trio.sleep(0.6)
    assert (await ada.view(game_id))["end_reason"] == "no_show"


async def test_moves_that_came_during_a_stall_are_read_before_a_deadline_passes(rig, match):
    game_id, ada, bob = match
    await trio.sleep(9.999)
    await ada.view(game_id)
    trio.lowlevel.current_clock().jump(60)
    await trio.sleep(0.2)  # as while thousands of sockets are read
    await ada.answer(game_id, "rock")
    await bob.answer(game_id, "paper")
    assert (await ada.view(game_id))["history"][0]["moves"] == ["rock", "paper"]


async def test_a_turn_that_a_slow_disk_keeps_from_its_players_does_not_run_out(rig, match):
    game_id, ada, bob = match
    journal = rig.core.services.journal
    commit = journal._commit

    async def commit_slowly(statements):
        journal._commit = commit
        await trio.sleep(60)
        await commit(statements)

    await ada.answer(game_id, "rock")
    journal._commit = commit_slowly
    await bob.arena_move(game_id=game_id, turn=1, move="paper")
    await trio.sleep(0.3)
    news = ada.events("updated")[-1]
    assert news["open"]["turn"] == 2 and 8 < seconds_left(rig, news) <= 10


@pytest.mark.heavy
def test_a_move_sent_to_a_stopped_process_counts(tmp_path):
    with Server(tmp_path, f"{MANUAL}[matches]\nfirst_move_seconds = 2") as server:
        ada = server.player()
        game_id = ada.arena_join(name="Ada", game="rps", practice=True)["games"][0]["game_id"]
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(3)
        ada.raw.send(request("arena_move", game_id=game_id, turn=1, move="rock").decode())
        server.process.send_signal(signal.SIGCONT)
        assert ada.my_game(game_id=game_id)["history"][0]["moves"][0] == "rock"
