"""A game or a queue handles its own calls, in its own task, in the order that they came."""

import pytest
import trio

from anthill.actors.base.replies import Replies


@pytest.fixture
def answered_by(monkeypatch):
    """The name of the task that answered each method last."""
    tasks, send = {}, Replies.send

    def note_and_send(replies, call, result):
        tasks[call.method.name.removeprefix("anthill_")] = trio.lowlevel.current_task().name
        send(replies, call, result)

    monkeypatch.setattr(Replies, "send", note_and_send)
    return tasks


@pytest.mark.parametrize(
    ("game", "answer", "leave"),
    [("rps", "arena_move", "arena_leave"), ("solo", "otr_choose", "otr_leave")],
)
async def test_a_games_task_takes_its_answers_and_resignations(
    answered_by, rig, game, answer, leave
):
    await rig.restart()
    ada = await rig.player("Ada")
    game_id = await ada.start(game, practice=True)
    await ada.answer(game_id, lambda view: view["open"]["choices"][0])
    await ada.call(leave, game_id=game_id)
    assert answered_by[answer] == answered_by[leave] == f"{game} {game_id}"


@pytest.mark.parametrize(
    ("game", "params", "join", "task"),
    [
        ("trust", {}, "arena_join", "queue trust-1"),
        ("rps", {"table": "ours"}, "arena_join", "table rps"),
        ("colony", {}, "otr_join", "queue colony"),
    ],
)
async def test_a_queues_task_takes_its_joins(answered_by, rig, game, params, join, task):
    await rig.restart()
    await rig.open()
    for player in await rig.players("Ada", "Bob"):
        await player.join(game, **params)
    assert answered_by[join] == task


async def test_calls_wait_in_the_mailbox_until_the_games_task_runs(rig):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, game="rps", table="ours")
    replies = [p.post("arena_move", game_id=game_id, turn=1, move="rock") for p in (bob, ada)]
    actor = rig.arena.games.live[game_id]
    assert ([call.caller for call in actor.mailbox], actor.game.history) == ([bob, ada], [])
    for reply in replies:
        await reply.receive()
    assert (len(actor.mailbox), len(actor.game.history)) == (0, 1)
