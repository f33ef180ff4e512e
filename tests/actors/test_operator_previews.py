"""An action that cannot be undone does what its preview said, or nothing."""

import pytest

from anthill.protocol.methods import METHODS
from tests.actors.test_champions import C, credit, cup, qualify
from tests.actors.test_operator import logged, preview, tie
from tests.support.rig import refused


async def a_leader_is_barred(rig, **params):
    tournament_id, *_ = await tie(rig)
    return {"tournament_id": tournament_id, **params}, rig.operator.ops_suspend(name="Ada")


async def a_game_ends(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    return {"game_id": game_id}, rig.play_out(game_id, {ada: C})


async def credit_is_spent(rig, **params):
    await cup(rig, *await rig.players("Ada", "Bob", "Cyd"))
    return {"name": "Ada", **params}, rig.operator.ops_spend(name="Ada", amount="0.1")


async def an_agent_is_renamed(rig):
    ada = await rig.player("Ada")
    await rig.match({ada: C}, practice=True)
    return {"name": "Ada"}, ada.arena_join(name="Zed", practice=True)


# Each gives the action's parameters, and a change that has yet to be awaited.
SCENES = {
    "end": a_leader_is_barred,
    "cancel": lambda rig: a_leader_is_barred(rig, cheating=False),
    "void": a_game_ends,
    "remove": credit_is_spent,
    "spend": lambda rig: credit_is_spent(rig, amount="0.05"),
    "new_key": an_agent_is_renamed,
}


OPERATORS = [method for method in METHODS.values() if method.access == "operator"]


@pytest.mark.parametrize("method", [m.name for m in OPERATORS if m.effect == "irreversible"])
async def test_a_change_since_the_preview_stops_the_action_until_it_is_confirmed(rig, method):
    action = method.removeprefix("anthill_ops_")
    params, change = await SCENES[action](rig)
    before = await preview(rig, action, **params)
    await change
    log = await logged(rig)

    with refused("preview_changed") as caught:
        await rig.operator.call(f"ops_{action}", **params, previewed=before, request_id="one")
    now = caught.value.details["preview"]
    assert before != now == await preview(rig, action, **params)
    assert await logged(rig) == log

    await rig.operator.call(f"ops_{action}", **params, previewed=now, request_id="one")
    newest = (await logged(rig))[0]
    assert (newest["method"], "previewed" in newest["params"]) == (method, False)


async def test_a_retry_after_a_lost_reply_is_not_taken_for_a_change(rig):
    tournament_id, *players = await tie(rig)
    params = {"tournament_id": tournament_id, "cheating": False}
    params |= {"previewed": await preview(rig, "cancel", **params), "request_id": "one"}
    assert await rig.operator.ops_cancel(**params) == await rig.operator.ops_cancel(**params)
    assert await credit(*players) == ["0.25", "0.00"]


async def test_a_preview_says_why_some_level_agents_were_chosen(rig):
    tournament_id, *_ = await tie(rig)
    await qualify(rig, *await rig.players("Cyd", "Dee"))
    ending = await preview(rig, "end", tournament_id=tournament_id)
    assert ending.endswith("Of 4 who are level, Ada and Bob started playing first.")
    cancelling = await preview(rig, "cancel", tournament_id=tournament_id, cheating=False)
    assert cancelling.endswith("Of 4 who are level, Ada started playing first.")


async def test_one_more_entrant_among_very_many_does_not_spoil_a_preview(rig):
    tournament_id = await rig.open()
    *crowd, late = await rig.players(*(f"Player {number}" for number in range(200, 303)))
    for player in crowd:
        await player.join()
    previewed = await preview(rig, "end", tournament_id=tournament_id)
    assert "about 100 of about 100 entrants." in previewed
    await late.join()
    await rig.operator.ops_end(tournament_id=tournament_id, previewed=previewed)
