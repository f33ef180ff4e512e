"""A fault in our own code that keeps coming back harms only what it is in."""

import pytest
import trio

from anthill.actors.chores import Purge
from anthill.actors.games.replays import Replays
from anthill.actors.players.waits import Waits
from anthill.actors.queues.queues import Queue, Queues
from anthill.actors.timekeeper import Timekeeper
from anthill.protocol.errors import Refusal
from anthill.protocol.times import HOUR
from tests.support.rig import refused


def planted(*_):
    raise RuntimeError("planted")


async def rebuilds(rig):
    return (await rig.operator.ops_stats())["actor_restarts_total"]


async def test_a_move_that_waits_through_a_rebuild_gets_its_receipt(rig, monkeypatch):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, table="t")
    reply = ada.post("arena_move", game_id=game_id, turn=1, move="betray", wait=50)
    monkeypatch.setattr(Timekeeper, "set_paused", planted)
    with refused("internal_error"):
        await rig.operator.ops_pause()
    await bob.answer(game_id, "cooperate")
    result = (await reply.receive())["result"]
    assert (result["sealed"], result["move"]) == (True, "betray")
    assert result["status"]["games"][0]["open"]["turn"] == 2


async def test_a_rebuild_replays_only_the_game_that_the_crashed_step_changed(rig, monkeypatch):
    ada, bob = await rig.players("Ada", "Bob")
    untouched, touched = await ada.start(practice=True), await bob.start(practice=True)
    await ada.answer(untouched, "betray")
    replayed, replay = [], Replays._replay

    def spy(self, row, setup, steps):
        replayed.append(setup.game_id)
        return replay(self, row, setup, steps)

    with monkeypatch.context() as patch, refused("internal_error"):
        monkeypatch.setattr(Replays, "_replay", spy)
        patch.setattr(Waits, "reply_with_status", planted)
        await bob.arena_move(game_id=touched, turn=1, move="betray", wait=1)
    assert len((await ada.view(untouched))["history"]) == 1
    assert (await bob.view(touched))["history"] == []
    assert replayed == [touched]


@pytest.mark.parametrize("step", ["tick", "house_at"])
async def test_a_queue_that_keeps_failing_is_emptied_and_deadlines_run_on(
    rig, monkeypatch, caplog, step
):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await bob.start(practice=True, first_move="betray")
    await ada.join("colony")
    monkeypatch.setattr(Queue, step, planted)
    await rig.restart()
    await trio.sleep(2 * HOUR + 10)
    assert (await ada.otr_status())["state"] == "idle"
    assert len((await bob.view(game_id))["history"]) == 2
    assert await rebuilds(rig) == 3
    assert "planted" in caplog.text and "keeps crashing" in caplog.text


async def test_a_queue_that_cannot_even_be_emptied_is_tried_ever_more_rarely(rig, monkeypatch):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await bob.start(practice=True, first_move="betray")
    await ada.join("colony")
    monkeypatch.setattr(Queues, "leave", planted)
    await rig.restart()
    await trio.sleep(2 * HOUR + 30)
    assert len((await bob.view(game_id))["history"]) == 2
    assert await rebuilds(rig) < 20


async def test_a_join_that_keeps_crashing_is_refused_without_a_rebuild(rig, monkeypatch):
    ada, bob = await rig.players("Ada", "Bob")
    with monkeypatch.context() as patch:
        patch.setattr(Queue, "try_to_seat", planted)
        for _ in range(300):
            with pytest.raises(Refusal, match="Try"):
                await ada.join("colony")
            await trio.sleep(1)
        assert await rebuilds(rig) < 8
        assert await bob.start("solo")
    await trio.sleep(300)
    assert (await ada.join("colony"))["state"] == "waiting"


async def test_a_chore_that_keeps_failing_is_tried_ever_more_rarely(rig, monkeypatch):
    monkeypatch.setattr(Purge, "work", planted)
    await rig.restart()
    await trio.sleep(HOUR)
    assert await rebuilds(rig) < 12
