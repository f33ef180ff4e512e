"""Pairing, sealing, deadlines and resigning, in both kinds of match."""

import pytest
import trio

from anthill.protocol.times import HOUR, format_time, parse_time
from tests.support.rig import MONDAY, refused

C, B = "cooperate", "betray"


def names(view):
    return [player["name"] for player in view["players"]]


async def test_a_joiner_meets_the_longest_waiting_agent_that_it_has_not_played(rig):
    await rig.open("rps")
    ada, bob, cy, dee = await rig.players("Ada", "Bob", "Cyd", "Dee")
    await rig.match({ada: "rock", bob: "rock"}, "rps")
    await ada.join("rps")
    assert (await bob.join("rps"))["state"] == "waiting"
    assert names((await cy.join("rps"))["games"][0]) == ["Ada", "Cyd"]
    assert names((await dee.join("rps"))["games"][0]) == ["Bob", "Dee"]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("ending", ["no_show", "void", "voided no_show"])
async def test_after_a_no_show_or_void_two_meet_once_more_in_place_of_the_house(
    rig, ending, restarts
):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    game_id, met = await rig.seat(ada, bob, game="rps"), []
    for _ in range(2):
        if "no_show" in ending:
            await bob.arena_leave(game_id=game_id)
        if "void" in ending:
            await rig.operator.ops_void(game_id=game_id)
        if restarts:
            await rig.restart()
        assert [(await each.join("rps"))["state"] for each in (ada, bob)] == ["waiting"] * 2
        await trio.sleep(601)
        [view] = (await ada.arena_status())["games"]
        game_id = view["game_id"]
        met.append(names(view))
    assert met == [["Ada", "Bob"], ["Ada", "House Ant"]]


async def test_a_new_opponent_comes_before_one_that_did_not_show(rig):
    await rig.open("rps")
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await bob.arena_leave(game_id=await rig.seat(ada, bob, game="rps"))
    assert names(await ada.view(await rig.seat(ada, bob, cyd, game="rps"))) == ["Ada", "Cyd"]


async def test_the_house_comes_after_ten_minutes_as_often_as_needed_and_is_never_ranked(rig):
    await rig.open("rps")
    ada = await rig.player("Ada")
    await ada.join("rps")
    await trio.sleep(599)
    assert (await ada.arena_status())["state"] == "waiting"
    await trio.sleep(2)
    [view] = (await ada.arena_status())["games"]
    assert [(p["name"], p["house"]) for p in view["players"]] == [
        ("Ada", False),
        ("House Ant", True),
    ]
    await rig.play_out(view["game_id"], {ada: "rock"})
    assert names(await rig.match({ada: "rock"}, "rps")) == ["Ada", "House Ant"]
    assert [(name, row["matches"]) for name, row in (await rig.rows()).items()] == [("Ada", 2)]


async def test_three_matches_a_tournament(rig):
    await rig.open("rps")
    ada = await rig.player("Ada")
    for left in (3, 2, 1):
        assert (await ada.arena_status())["matches_left"] == left
        await rig.match({ada: "rock"}, "rps")
    with refused("match_limit"):
        await ada.join("rps")


async def test_ranked_matches_never_overlap(rig):
    await rig.open("trust")
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join("trust")
    with refused("already_playing"):
        await ada.join("rps")
    await bob.join("trust")
    with refused("already_playing"):
        await ada.join("rps")


async def test_joins_at_once_from_two_sockets_make_one_match(rig):
    await rig.open()
    ada, bob, cy = await rig.players("Ada", "Bob", "Cyd")
    await cy.join()
    await cy.arena_leave()
    replies = [
        rig.socket(player.key).post("arena_join", name=player.name)
        for player in (ada, ada, bob, bob, ada)
    ]
    for reply in replies:
        assert "result" in await reply.receive()
    assert (await rig.operator.lobby())["live_games"] == 1
    assert (await ada.arena_status())["waiting"] == []


async def test_a_move_is_sealed_until_both_have_moved(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob)
    watcher = rig.socket()
    await watcher.watch(game_id=game_id)
    await ada.answer(game_id, B)
    assert (await ada.view(game_id))["open"]["your_move"] == B
    for view in (await bob.view(game_id), await rig.operator.watch(game_id=game_id)):
        assert view["history"] == []
        assert view["open"]["answered"] == [True, False]
        assert view["open"].get("your_move") is None
    assert [event["open"]["answered"] for event in watcher.events("updated")] == [[True, False]]
    await bob.answer(game_id, C)
    assert watcher.events("revealed")[0]["entry"] == {"turn": 1, "moves": [B, C], "points": [5, 0]}


async def test_a_move_is_final_and_repeating_it_is_harmless_even_after_a_restart(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob)
    first = {"game_id": game_id, "turn": 1}
    await ada.arena_move(**first, move=C)
    with refused("already_moved"):
        await ada.arena_move(**first, move=B)
    assert await ada.arena_move(**first, move=C) == {"sealed": True}
    await rig.play_out(game_id, {ada: B, bob: B})
    await rig.restart()
    assert await ada.arena_move(**first, move=C) == {"sealed": True}
    with refused("already_moved"):
        await ada.arena_move(**first, move=B)


async def test_simultaneous_moves_are_both_kept(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    turn = {"game_id": await rig.seat(ada, bob), "turn": 1}
    for reply in [ada.post("arena_move", **turn, move=C), bob.post("arena_move", **turn, move=B)]:
        assert (await reply.receive())["result"] == {"sealed": True}
    assert (await ada.view(turn["game_id"]))["history"][0]["moves"] == [C, B]


async def test_a_bad_move_is_refused_with_the_choices_and_the_turn_stays_open(rig):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await ada.start(practice=True)
    with refused("invalid_move") as caught:
        await ada.arena_move(game_id=game_id, turn=1, move="I will not betray")
    assert caught.value.details["choices"] == [C, B]
    for turn in (0, 2, -1, 10**30):
        with refused("wrong_turn"):
            await ada.arena_move(game_id=game_id, turn=turn, move=C)
    with refused("not_found"):
        await bob.arena_move(game_id=game_id, turn=1, move=C)
    await ada.arena_move(game_id=game_id, turn="1", move=" Defect ")
    assert (await ada.view(game_id))["history"][0]["moves"] == [B, C]


async def test_a_no_show_uses_a_match_and_costs_the_other_nothing(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob)
    assert (await ada.view(game_id))["open"]["deadline"] == format_time(MONDAY + 600)
    view = await rig.play_out(game_id, {ada: C})
    assert (view["state"], view["end_reason"], view["history"]) == ("cancelled", "no_show", [])
    assert [(await player.arena_status())["matches_left"] for player in (ada, bob)] == [3, 2]
    assert await rig.rows() == {}


async def test_if_neither_shows_both_are_no_shows(rig):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    view = await rig.play_out(await rig.seat(ada, bob, game="rps"), {})
    record = (await ada.record(game_id=view["game_id"]))["record"]
    assert [player["forfeited"] for player in record["players"]] == [True, True]
    assert [(await player.arena_status())["matches_left"] for player in (ada, bob)] == [2, 2]


async def test_later_turns_allow_two_hours_and_two_misses_in_a_row_forfeit(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, first_move=C)
    assert parse_time((await ada.view(game_id))["open"]["deadline"]) == MONDAY + 2 * HOUR
    view = await rig.play_out(game_id, {ada: C})
    assert (view["state"], view["end_reason"]) == ("finished", "forfeit")
    assert [entry["points"] for entry in view["history"]] == [[3, 3], [1, 0], [1, 0]]
    rows = await rig.rows()
    assert (rows["Ada"]["matches"], rows["Bob"]["matches"]) == (1, 0)


async def test_a_move_in_the_mailbox_beats_a_deadline_that_has_just_passed(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    reply = ada.post("arena_move", game_id=game_id, turn=1, move=C)
    trio.lowlevel.current_clock().jump(601)
    assert (await reply.receive())["result"] == {"sealed": True}


async def test_resigning_forfeits_and_before_the_first_move_is_a_no_show(rig):
    await rig.open("rps")
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    status = await ada.arena_leave(game_id=await rig.seat(ada, cyd, game="rps"))
    assert (status["last"]["state"], status["last"]["end_reason"]) == ("cancelled", "no_show")
    game_id = await rig.seat(ada, bob, game="rps", first_move="rock")
    status = await ada.arena_leave(game_id=game_id)
    assert (status["last"]["state"], status["last"]["end_reason"]) == ("finished", "resigned")
    assert {name: row["points"] for name, row in (await rig.rows()).items()} == {"Bob": 3, "Ada": 0}


async def test_a_first_move_handed_in_is_sealed_at_pairing(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    assert (await ada.join())["act_by"] == format_time(MONDAY + 600)
    assert (await ada.join(first_move="defect"))["act_by"] == format_time(MONDAY + 2 * HOUR)
    await rig.restart()
    [view] = (await bob.join())["games"]
    assert view["open"]["answered"] == [True, False]
    await bob.answer(view["game_id"], C)
    assert (await bob.view(view["game_id"]))["history"][0]["moves"] == [B, C]


async def test_leaving_the_queue_costs_nothing(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join()
    status = await ada.arena_leave()
    assert (status["state"], status["matches_left"]) == ("idle", 3)
    await rig.restart()
    assert (await bob.join())["state"] == "waiting"


async def test_joining_again_can_add_a_pledge_but_not_change_a_first_move_or_a_table(rig):
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join(table="one", first_move=C)
    with refused("already_moved"):
        await ada.join(table="one", first_move=B)
    await ada.join(table="one", pledge=True, model="m")
    await rig.restart()
    first, _ = (await bob.join(table="one"))["games"][0]["players"]
    assert (first["pledged"], first["model"]) == (True, "m")
    for other in ({"table": "two"}, {"practice": True}):
        with refused("already_playing"):
            await bob.join(**other)
