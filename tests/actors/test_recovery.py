"""Commit, then speak; and carrying on after a kill, a crash or a failed commit."""

import pytest
import trio

from anthill.actors.games.game import GameActor
from anthill.protocol.times import DAY, format_time
from anthill.store.errors import FolderError
from anthill.store.folder import open_folder
from tests.support.rig import MONDAY, refused

C, B = "cooperate", "betray"


async def test_downtime_moves_deadlines_and_waits_and_nothing_else(rig):
    await rig.open(seconds=9 * DAY)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    game_id = await rig.seat(ada, bob)
    await cyd.join()
    await trio.sleep(100)
    await ada.answer(game_id, B)
    before = await ada.view(game_id)
    await rig.restart(down_for=DAY)
    moved = format_time(MONDAY + DAY + 600)
    assert await ada.view(game_id) == before | {"open": before["open"] | {"deadline": moved}}
    assert (await cyd.arena_status())["waiting"][0]["house_at"] == moved


async def test_the_heartbeat_saves_the_clock_while_nobody_moves(rig):
    rig.heartbeat_seconds = 1
    await rig.restart()
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    await trio.sleep(300.5)
    await rig.restart()
    assert (await ada.view(game_id))["open"]["deadline"] == format_time(MONDAY + 600.5)


async def test_the_lobby_lists_the_newest_games_first_after_a_restart(rig):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    joins = (ada, "rps"), (bob, "trust"), (cyd, "rps")
    started = [await player.start(game, practice=True) for player, game in joins]
    await rig.restart()
    assert [game["game_id"] for game in (await ada.lobby())["live"]] == started[::-1]


async def test_who_has_played_whom_survives_a_restart(rig):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    await rig.match({ada: "rock", bob: "rock"}, "rps")
    await rig.restart()
    await ada.join("rps")
    assert (await bob.join("rps"))["state"] == "waiting"


@pytest.mark.parametrize("wait", [None, 50])
async def test_the_movers_result_comes_before_the_reveal_and_the_last_turn_has_one(rig, wait):
    ada = await rig.player("Ada")
    game_id = await ada.start("rps", practice=True)
    ada.messages.clear()
    for turn in range(1, 6):
        await ada.arena_move(game_id=game_id, turn=turn, move="rock", wait=wait)
    assert [m.get("method") for m in ada.messages] == [None, "revealed"] * 5 + ["ended"]
    assert ada.events("revealed")[-1]["open"] is None


async def test_calls_from_one_socket_take_effect_in_the_order_sent(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start("rps", practice=True)
    for turn in (1, 2, 3):
        ada.post("arena_move", game_id=game_id, turn=turn, move="rock")
    assert len((await ada.arena_status())["games"][0]["history"]) == 3


async def test_nothing_is_said_of_a_move_whose_commit_fails_and_no_time_is_charged(rig):
    ada, watcher = await rig.player("Ada"), rig.socket()
    game_id = await ada.start(practice=True)
    await watcher.watch(game_id=game_id)
    rig.disk_works = False
    move = ada.post("arena_move", game_id=game_id, turn=1, move=B)
    status = ada.post("arena_status")
    for reply in (move, status):
        assert (await reply.receive())["error"]["data"]["reason"] == "unavailable"
    await trio.sleep(999.5)
    assert (ada.events("revealed"), watcher.events("revealed")) == ([], [])
    rig.disk_works = True
    await trio.sleep(1)
    assert watcher.events("updated")[-1]["open"]["deadline"] == format_time(MONDAY + 1600)
    await ada.arena_move(game_id=game_id, turn=1, move=C)
    assert watcher.events("revealed")[0]["entry"]["moves"] == [C, C]


@pytest.fixture
def crashes(monkeypatch):
    """Games whose steps raise once they have changed things, and how often they still will."""
    remaining, take = {}, GameActor.take

    def take_and_crash(actor, step, *rest):
        take(actor, step, *rest)
        if remaining.get(actor.id) and step.action in ("answer", "close"):
            remaining[actor.id] -= 1
            raise RuntimeError("planted")

    monkeypatch.setattr(GameActor, "take", take_and_crash)
    return remaining


async def test_a_step_that_raises_writes_nothing_and_other_calls_carry_on(rig, crashes):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    faulty, healthy = [await player.start(practice=True) for player in (ada, bob)]
    waiting = cyd.post("arena_join", name="Cyd", table="t", wait=30)
    crashes[faulty] = 1
    replies = [
        player.post("arena_move", game_id=game_id, turn=1, move=B)
        for player, game_id in [(ada, faulty), (bob, healthy)]
    ]
    assert (await replies[0].receive())["error"]["data"]["reason"] == "internal_error"
    assert (await replies[1].receive())["result"] == {"sealed": True}
    assert (await ada.view(faulty))["history"] == []
    assert ada.events("revealed") == []
    assert len((await bob.view(healthy))["history"]) == 1
    assert (await waiting.receive())["result"]["state"] == "waiting"
    assert (await rig.play_out(faulty, {ada: C}))["end_reason"] == "completed"
    assert (await rig.operator.ops_stats())["actor_restarts_total"] == 1


async def test_a_game_that_keeps_crashing_is_voided(rig, crashes):
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    crashes[game_id] = 99
    await trio.sleep(700)
    assert (await ada.view(game_id))["state"] == "voided"
    assert crashes[game_id] == 96


async def test_a_wait_returns_when_there_is_a_turn_and_otherwise_after_fifty_seconds(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    assert (await ada.join(wait=3600))["state"] == "waiting"
    assert rig.utc() == MONDAY + 50
    game_id = await bob.start()
    reply = ada.post("arena_move", game_id=game_id, turn=1, move=C, wait=50)
    await trio.sleep(7)
    await bob.answer(game_id, B)
    result = (await reply.receive())["result"]
    assert (result["sealed"], result["status"]["games"][0]["open"]["turn"]) == (True, 2)
    assert rig.utc() == MONDAY + 57


async def test_stopping_answers_every_call_under_way(rig):
    ada = await rig.player("Ada")
    waiting = ada.post("arena_join", name="Ada", table="t", wait=50)
    rig.core.stop()
    assert (await waiting.receive())["error"]["data"]["reason"] == "unavailable"
    with refused("unavailable"):
        await ada.lobby()
    await rig.restart()
    assert (await ada.arena_status())["state"] == "waiting"


async def test_a_folder_takes_one_server(rig):
    with pytest.raises(FolderError, match="Another server"), open_folder(rig.path):
        pass


async def test_behind_edges_only_time_in_which_one_was_heard_counts(rig):
    rig.heartbeat_seconds = 1
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    rig.broker = "redis://unused"
    await rig.restart()

    async def heartbeats(seconds):
        for _ in range(2 * seconds):
            rig.core.heard_from_an_edge()
            await trio.sleep(0.5)
        rig.core.heard_from_an_edge()

    await trio.sleep(1000)  # before the first edge
    await heartbeats(598)
    await trio.sleep(4)  # a silence that runs past the deadline, too short to break the link
    await heartbeats(1)
    await trio.sleep(0.1)
    view = await rig.operator.watch(game_id=game_id)
    assert view["open"]["deadline"] == format_time(MONDAY + 1604)
    await heartbeats(2)
    assert (await rig.operator.watch(game_id=game_id))["end_reason"] == "no_show"
