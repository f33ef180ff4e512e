"""Faults that users of other game servers report. Those of a deploy and of a burst of events need
a real server, and are in test_crashes.py and test_connections.py.
"""

import gc
import json
import logging
import weakref

import pytest
import trio
import trio.testing

from anthill.actors.environment import Environment
from anthill.protocol.times import DAY, parse_time
from tests.faults.old_folder import first_choice
from tests.support.rig import Player, refused


@pytest.fixture
async def match(rig):
    ada, bob = await rig.players("Ada", "Bob")
    return ada, bob, await rig.seat(ada, bob, game="rps", table="two")


@pytest.mark.parametrize("passes", range(6))
async def test_a_move_is_on_disk_whenever_anyone_has_heard_of_it(rig, match, passes):
    ada, _, game_id = match
    watcher = rig.socket()
    await watcher.watch(game_id=game_id)
    reply = ada.post("arena_move", game_id=game_id, turn=1, move="rock")
    for _ in range(passes):
        await trio.lowlevel.checkpoint()
    await rig.restart()
    was_heard = reply.statistics().current_buffer_used or watcher.events("updated")
    assert (await ada.view(game_id))["open"]["your_move"] == "rock" or not was_heard
    assert was_heard or passes < 5


async def test_downtime_does_not_run_out_a_players_clock(rig, match):
    ada, bob, game_id = match
    await rig.restart(down_for=DAY)
    assert parse_time((await ada.view(game_id))["open"]["deadline"]) == pytest.approx(
        rig.utc() + 600, abs=1
    )
    view = await rig.play_out(game_id, {ada: "rock", bob: "paper"})
    assert view["end_reason"] == "completed"


async def test_a_reconnect_works_while_the_old_socket_still_seems_alive(rig, match):
    old, bob, game_id = match
    new = Player(rig, rig.address(), old.key)
    await new.answer(game_id, "rock")
    old.close()
    await bob.answer(game_id, "paper")
    assert [event["entry"]["moves"] for event in new.events("revealed")] == [["rock", "paper"]]


async def test_a_wrong_key_changes_nothing_and_locks_nobody_out(rig, match):
    ada, bob, game_id = match
    before, stranger = await ada.view(game_id), rig.socket(address=ada.address)
    for _ in range(200):
        for socket in (stranger, ada):
            for method, params in (
                ("arena_move", {"game_id": game_id, "turn": 1, "move": "rock"}),
                ("login", {}),
            ):
                assert "error" in await socket.post(method, key="wrong", **params).receive()
    assert await ada.view(game_id) == before
    await rig.play_out(game_id, {ada: "paper", bob: "rock"})
    assert len(ada.events("ended")) == 1


async def test_a_dropped_stream_is_told_from_the_games_end(rig, match):
    ada, bob, game_id = match
    await rig.restart()
    assert ada.events("ended") == [] and (await ada.arena_status())["state"] == "playing"
    ada.close()
    await bob.arena_leave(game_id=game_id)
    status = await ada.arena_status()
    assert (status["state"], status["last"]["game_id"]) == ("idle", game_id)
    assert [view["game_id"] for view in bob.events("ended")] == [game_id]


async def test_a_retried_move_succeeds_after_the_reveal_the_end_and_a_restart(rig, match):
    ada, bob, game_id = match
    for happens in (
        trio.lowlevel.checkpoint,
        lambda: bob.answer(game_id, "paper"),
        lambda: rig.play_out(game_id, {ada: "paper", bob: "paper"}),
        rig.restart,
    ):
        await happens()
        assert await ada.arena_move(game_id=game_id, turn=1, move="rock") == {"sealed": True}
    with refused("already_moved"):
        await ada.arena_move(game_id=game_id, turn=1, move="paper")


async def test_simultaneous_moves_all_count(rig):
    ants = await rig.players("Ada", "Bob", "Cyd", "Dan", "Eve")
    game_id = await rig.seat(*ants, game="colony")
    replies = [ant.post("otr_choose", game_id=game_id, turn=1, choice="share") for ant in ants]
    assert [(await reply.receive())["result"] for reply in replies] == [{"sealed": True}] * 5
    assert (await ants[0].view(game_id))["history"][0]["answered"] == [True] * 5


async def test_nothing_that_others_can_see_depends_on_a_sealed_move(rig, tmp_path, caplog):
    async def all_that_others_see(move):
        rig.path, rig.utc_ahead = tmp_path / move, started - trio.current_time()
        await rig.restart()
        caplog.clear()
        ada, bob = await rig.players("Ada", "Bob")
        await rig.open("rps")
        await ada.join("rps", first_move=move)
        watcher, game_id = rig.socket(), await bob.start("rps")
        await watcher.watch(game_id=game_id)
        for method in ("lobby", "games", "leaderboard", "tournaments", "arena_status", "ops_log"):
            for socket in (watcher, bob, rig.operator):
                await socket.post(method).receive()
        for method in ("watch", "record", "my_game", "ops_notes"):
            for socket in (watcher, bob, rig.operator):
                await socket.post(method, game_id=game_id).receive()
        seen = json.dumps([watcher.messages, bob.messages[1:], rig.operator.messages])
        logged = [(r.getMessage(), getattr(r, "params", None)) for r in caplog.records]
        assert seed.hex() not in seen and ada.key not in seen + str(logged)
        return seen, logged

    caplog.set_level(logging.DEBUG, "anthill")
    started, seed = rig.utc(), bytes(range(32))
    rig.new_seed = lambda *_: seed
    assert await all_that_others_see("rock") == await all_that_others_see("paper")


async def test_seeds_are_256_bits_from_the_system(rig):
    new_seed = Environment(None, rig.settings).new_seed
    rig.new_seed, seeds = new_seed, []
    ada = await rig.player("Ada")
    for _ in range(40):
        await ada.arena_leave(game_id=(game_id := await ada.start(practice=True)))
        seeds.append(int((await ada.record(game_id=game_id))["record"]["seed"], 16))
    assert all({seed >> bit & 1 for seed in seeds} == {0, 1} for bit in range(256))


async def test_two_joins_at_once_make_one_match(rig):
    await rig.open("rps")
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    sockets = [(ada, "Ada"), (rig.socket(ada.key), "Ada"), (bob, "Bob"), (ada, "Ada"), (cyd, "Cyd")]
    for reply in [socket.post("arena_join", name=name, game="rps") for socket, name in sockets]:
        assert "result" in await reply.receive()
    lobby = await ada.lobby()
    assert (lobby["live_games"], lobby["waiting"]) == (1, {"rps": 1})


async def test_a_join_as_its_tournament_ends_leaves_no_zombie(rig):
    cup = await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join("rps")
    joined = bob.post("arena_join", name="Bob", game="rps")  # it waits in the queue's mailbox
    await rig.operator.ops_end(tournament_id=cup)
    assert (await joined.receive())["error"]["data"]["reason"] == "no_tournament"
    await trio.sleep(DAY)
    assert (await ada.games())["games"] == [] and not rig.arena.queues.by_key


async def test_a_join_as_its_table_empties_still_gets_its_game(rig):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await ada.join(table="one")
    joined = bob.post("arena_join", name="Bob", table="one")
    await ada.arena_leave()
    assert (await joined.receive())["result"]["state"] == "waiting"
    view = await cyd.view(await cyd.start(table="one"))
    assert [player["name"] for player in view["players"]] == ["Bob", "Cyd"]


async def test_a_subscription_keeps_no_finished_game_in_memory(rig, monkeypatch):
    monkeypatch.setattr("anthill.actors.games.cache._MOST_GAMES", 0)
    ada, watcher = await rig.player("Ada"), rig.socket()
    await watcher.watch(game_id=(game_id := await ada.start("solo")))
    game = weakref.ref(rig.arena.games.live[game_id].game)
    await rig.play_out(game_id, {ada: first_choice})
    await rig.match({ada: "rock"}, "rps", practice=True)  # the newest ended game stays in memory
    await trio.testing.wait_all_tasks_blocked()
    gc.collect()
    assert game() is None and len(watcher.events("ended")) == 1
    assert not watcher.watches and not rig.arena.feed.watchers
