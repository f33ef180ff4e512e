"""Keys, names, and who may call what."""

import json
import logging

import pytest
import trio

from anthill.actors.handlers import HANDLERS
from anthill.protocol.methods import METHODS
from tests.support.rig import refused


def test_every_method_has_a_handler():
    assert HANDLERS.keys() == {method.params for method in METHODS.values()}


async def test_a_key_is_in_no_file_log_or_public_answer(rig, caplog):
    caplog.set_level(logging.DEBUG)
    await rig.open()
    ada, bob = await rig.player("Ada", "203.0.113.9"), await rig.player("Bob")
    game_id = (await rig.match({ada: "cooperate", bob: "betray"}))["game_id"]
    team = await rig.operator.ops_team_agent(name="AnthillTeam-A", request_id="again")
    visitor = rig.socket()
    for method in ("lobby", "games", "leaderboard", "tournaments"):
        await visitor.call(method)
    await visitor.watch(game_id=game_id)
    await visitor.record(game_id=game_id)
    await visitor.agent(name="Ada")
    public = json.dumps(visitor.messages)
    stored = b"".join(file.read_bytes() for file in rig.path.glob("arena.db*"))
    for key in (ada.key, team["key"]):
        assert key not in public + caplog.text
        assert key.encode() not in stored
    assert "203.0.113" not in public
    assert "profile" not in public.replace("admit_new_profiles", "")


async def test_a_wrong_key_changes_nothing(rig):
    ada = await rig.player("Ada")
    with refused("unauthorized"):
        await ada.login(key="wrong")
    with refused("unauthorized"):
        await ada.arena_status(key="wrong")
    with refused("unauthorized"):
        await rig.socket().arena_status()
    assert (await ada.join(practice=True))["state"] == "playing"


async def test_each_socket_of_a_profile_gets_its_events(rig):
    ada = await rig.player("Ada")
    second = rig.socket()
    await second.login(key=ada.key)
    view = await rig.match({ada: "rock"}, "rps", practice=True)
    assert [event["seq"] for event in second.events("revealed")] == [2, 3, 4, 5, 6]
    assert second.events("ended") == ada.events("ended")
    assert second.events("ended")[0]["seq"] == view["seq"] == 7


async def test_a_name_is_needed_once_and_then_remembered_with_the_model(rig):
    ada = await rig.player("Ada")
    with refused("name_required"):
        await ada.arena_join(practice=True)
    await ada.arena_leave(game_id=await ada.start(practice=True, model="model-1"))
    await rig.restart()
    [view] = (await ada.arena_join(practice=True))["games"]
    assert (view["players"][0]["name"], view["players"][0]["model"]) == ("Ada", "model-1")


async def test_a_name_and_its_look_alikes_belong_to_the_first_profile_for_good(rig):
    ada, other = await rig.players("Ada", "4DA")
    await ada.arena_leave(game_id=await ada.start(practice=True))
    await ada.otr_join(name="Ada Two", mode="solo")
    await rig.restart()
    with refused("name_taken"):
        await other.join(practice=True)
    assert (await ada.join(practice=True))["name"] == "Ada"


async def test_a_refused_join_claims_no_name(rig):
    first, second = await rig.players("Ada", "Ada")
    with refused("no_tournament"):
        await first.join()
    assert (await second.join(practice=True))["name"] == "Ada"


async def test_a_profile_keeps_one_name_through_a_tournament(rig):
    await rig.open(seconds=100)
    ada, bob = await rig.players("Ada", "Bob")
    await rig.match({ada: "cooperate", bob: "cooperate"})
    with refused("name_refused"):
        await ada.arena_join(name="Eve")
    await trio.sleep(101)
    assert (await ada.arena_join(name="Eve", practice=True))["name"] == "Eve"
    assert "Ada" in await rig.rows()


async def test_the_operators_key_does_not_play(rig):
    with refused("unauthorized"):
        await rig.operator.arena_join(name="Boss", practice=True)


@pytest.mark.parametrize("extra", [{"table": "t"}, {"game": "rps", "pledge": True}, {"nmae": "x"}])
async def test_parameters_that_would_need_a_guess_are_refused(rig, extra):
    with refused("invalid_params"):
        await (await rig.player("Ada")).arena_join(name="Ada", practice=True, **extra)


async def test_a_match_is_played_under_the_model_that_was_given_for_it(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join(model="for trust")
    await ada.join("solo", model="for solo")
    assert (await bob.join())["games"][0]["players"][0]["model"] == "for trust"


async def test_a_repeated_request_for_a_new_key_leaves_the_first_one_working(rig):
    await (await rig.player("Ada")).join(practice=True)
    key = (await rig.operator.ops_new_key(name="Ada", request_id="once"))["key"]
    with refused("too_late"):
        await rig.operator.ops_new_key(name="Ada", request_id="once")
    assert (await rig.socket(key).arena_status())["name"] == "Ada"
