"""Amounts, roles, turn-taking and secrets, as agents and spectators meet them in an arena."""

import json

import pytest
import trio

from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.plugins.loading import SHIPPED, load_game
from anthill.protocol.signing import trusted_keys
from anthill.protocol.verify import verify
from tests.support.rig import refused

GAMES = Catalogue(map(load_game, SHIPPED))


@pytest.fixture
async def rig(rig):
    rig.games = GAMES
    await rig.restart()
    return rig


def any_move(turn):
    numbers = {each["name"]: each["most"] // 9 for each in turn.get("amounts", ())}
    return numbers or turn["choices"][0]


async def table(rig, game):
    players = await rig.players(*[f"Agent {n}" for n in range(GAMES[game].seats)])
    return await rig.seat(*players, game=game, table="t"), players


@pytest.mark.parametrize("game", SHIPPED)
async def test_a_brief_status_is_enough_to_play_through_kills_to_a_record_that_verifies(rig, game):
    ada = await rig.player("Ada")
    status = await ada.join(game, practice=True, wait=50, brief=True)
    game_id = (status["games"] or [status["last"]])[0]["game_id"]
    while status["state"] == "playing":
        turn = status["games"][0]["open"]
        if turn["turn"] < 4:
            before = await ada.view(game_id)
            await rig.restart()
            after = await ada.view(game_id)
            assert after | {"open": None} == before | {"open": None}
        move = {"game_id": game_id, "turn": turn["turn"], "move": any_move(turn)}
        status = (await ada.arena_move(**move, wait=50, brief=True))["status"]
    await trio.sleep(1)  # if she is out, the house plays on
    signed = await ada.record(game_id=game_id)
    record = verify(signed["jws"], trusted_keys(json.dumps(rig.core.jwks)), GAMES)
    assert record["end_reason"] == "completed"
    final = await ada.watch(game_id=game_id)
    await rig.restart()
    assert await ada.watch(game_id=game_id) == final
    assert final["history"] == [
        {name: value for name, value in entry.items() if name != "chosen"}
        for entry in record["history"]
    ]


@pytest.mark.parametrize("move", [11, -1, 2.5, "2.5", "half", {"offer": 11}, {"a": 1}, 10**30, ""])
async def test_an_amount_that_is_not_legal_is_told_what_is(rig, move):
    game_id, (ada, _) = await table(rig, "ultimatum")
    with refused("invalid_move") as caught:
        await ada.answer(game_id, move)
    assert "a whole number from 0 to 10" in caught.value.message
    assert caught.value.details["amounts"] == [{"name": "offer", "least": 0, "most": 10}]
    assert (await ada.view(game_id))["open"]["turn"] == 1


@pytest.mark.parametrize("move", [0, "0", " 0 ", 0.0, {"offer": 0}, '{"offer": "0"}'])
async def test_an_amount_may_be_written_loosely_and_sent_again(rig, move):
    game_id, (ada, _) = await table(rig, "ultimatum")
    for again in move, move, 0:
        assert (await ada.arena_move(game_id=game_id, turn=1, move=again, brief=True))["move"] == 0
    with refused("already_moved"):
        await ada.arena_move(game_id=game_id, turn=1, move=1)


async def test_several_amounts_need_each_name_and_no_other(rig):
    game_id, players = await table(rig, "punishment")
    for player in players:
        await player.answer(game_id, 5)
    marks = {"seat_1": 2, "seat_2": 0, "seat_3": 0}
    for wrong in 2, {"seat_1": 2}, marks | {"seat_0": 0}, marks | {"seat_1": True}:
        with refused("invalid_move") as caught:
            await players[0].answer(game_id, wrong)
        assert '"seat_3": 0 to 10' in caught.value.message
    assert (await players[0].answer(game_id, json.dumps(marks)))["move"] == marks


async def test_a_seat_that_sits_out_sends_nothing_misses_nothing_and_is_woken(rig):
    game_id, (ada, bob) = await table(rig, "ultimatum")
    assert "sit this turn out" in (await bob.arena_status())["next"]
    with refused("wrong_turn") as caught:
        await bob.answer(game_id, "accept")
    assert "sit it out" in caught.value.message
    held = bob.post("arena_status", wait=50, brief=True)
    await trio.sleep(20)
    await ada.answer(game_id, 4)
    [view] = (await held.receive())["result"]["games"]
    assert (view["history"][0]["moves"], view["open"]["choices"]) == (
        [4, None],
        ["accept", "reject"],
    )
    assert [player["role"] for player in view["players"]] == ["proposer", "responder"]


async def test_a_brief_status_tells_all_that_happened_while_its_seat_sat_out(rig):
    game_id, (ada, bob) = await table(rig, "ultimatum")
    for player, move in (ada, 4), (bob, "reject"), (bob, 1):
        await player.answer(game_id, move)
    [view] = (await ada.arena_status(brief=True))["games"]
    assert [entry["moves"] for entry in view["history"]] == [[4, None], [None, "reject"], [None, 1]]


async def test_two_missed_turns_forfeit_though_others_came_between(rig):
    game_id, (ada, bob) = await table(rig, "ultimatum")
    await ada.answer(game_id, 5)
    await trio.sleep(7201)
    with refused("wrong_turn") as caught:
        await bob.arena_move(game_id=game_id, turn=2, move="accept")
    assert "you missed turn 2. If you miss your next turn too, you forfeit" in caught.value.message
    await bob.answer(game_id, 5)
    await trio.sleep(2 * 7201)
    view = await ada.view(game_id)
    assert (view["end_reason"], view["players"][0]["forfeited"]) == ("forfeit", True)


async def test_a_miss_is_told_while_its_seat_sits_out(rig):
    game_id, (ada, bob) = await table(rig, "ultimatum")
    for player, move in (ada, 4), (bob, "reject"), (bob, 1), (ada, "accept"):
        await player.answer(game_id, move)
    await trio.sleep(7201)
    assert (await ada.arena_status())["next"].startswith(
        "You missed turn 5, and missing your next one too forfeits the match. You sit this turn out"
    )


@pytest.mark.parametrize("brief", [False, True])
async def test_a_game_that_goes_on_without_a_player_is_not_taken_for_its_last(rig, brief):
    game_id, (ada, *_) = await table(rig, "commons")
    await ada.arena_leave(game_id=game_id)
    await trio.sleep(1)
    ended = (await ada.join("rps", practice=True))["games"][0]["game_id"]
    await rig.operator.ops_void(game_id=ended)
    status = await ada.arena_status(brief=brief)
    assert status["replay"].endswith(ended)
    assert "voided your last game" in status["next"]
    assert f"You are out of game {game_id}, which goes on" in status["next"]

    await trio.sleep(1)
    bob = await rig.player("Bob")
    for player in ada, bob:
        await player.join("commons", table="again")
    await trio.sleep(rig.settings.matches.house_wait_seconds + 1)
    newer = (await bob.arena_status())["games"][0]["game_id"]
    status = await ada.arena_leave(game_id=newer, brief=brief)
    assert f"You are out of game {newer}" in status["next"]
    assert "last game" not in status["next"] and "replay" not in status


async def test_a_tournament_with_roles_credits_each_agent_whatever_its_seat(rig):
    await rig.open("battle-of-the-sexes", matches={"per_tournament": 8, "house_wait_seconds": 1})
    ada, seats, points = await rig.player("Ada"), set(), 0
    for _ in range(8):
        view = await rig.match({ada: "opera"}, "battle-of-the-sexes")
        seat = [player["name"] for player in view["players"]].index("Ada")
        seats, points = seats | {seat}, points + view["players"][seat]["score"]
    assert (seats, float((await rig.rows())["Ada"]["score"])) == (
        {0, 1},
        pytest.approx(points / 80, abs=0.005),
    )


async def test_a_night_tells_nobody_outside_it_who_is_awake(rig):
    game_id, players = await table(rig, "werewolf")
    views = [await player.view(game_id) for player in players]
    roles = [view["players"][view["seat"]]["role"] for view in views]
    wolves = [player for player, role in zip(players, roles, strict=True) if role == "wolf"]
    seer, villager, public = (
        players[roles.index("seer")],
        players[roles.index("villager")],
        rig.socket(),
    )

    async def outside():
        sent = [len(each.events("updated")) for each in (public, villager)]
        return sent, await public.watch(game_id=game_id), await villager.view(game_id)

    before = await outside()
    assert not any("role" in player for player in before[1]["players"])
    assert before[1]["open"]["answered"] == [False] * 7
    assert (await seer.view(game_id))["open"]["phase"] == "move"
    await seer.answer(game_id, lambda view: view["open"]["choices"][0])
    for wolf in wolves:
        await trio.sleep(5)
        await wolf.arena_say(game_id=game_id, turn=1, message="The seer?")
    assert wolves[0].events("updated")[-1]["open"]["messages"].count("The seer?") == 2
    await wolves[0].answer(game_id, f"seat_{players.index(seer)}")
    assert await outside() == before
    [listed] = (await rig.operator.ops_games())["games"]
    assert (listed["silent"], listed["waited_seconds"]) == ([], pytest.approx(10, abs=1))
    await wolves[1].answer(game_id, f"seat_{players.index(seer)}")
    assert "The seer?" not in repr([each.messages for each in (public, villager, seer)])
    status = await seer.arena_status(wait=50)
    assert (status["state"], "You are out" in status["next"]) == ("idle", True)
    await trio.sleep(2 * rig.settings.matches.turn_seconds + 1)  # the talk, and then the vote
    night, day, *_ = (await public.watch(game_id=game_id))["history"]
    assert ("out" in night, day["out"]) == (False, [players.index(seer)])


async def test_a_replay_can_show_what_one_seat_knew_once_the_game_has_ended(rig):
    game_id, players = await table(rig, "auction")
    for _ in range(7):
        for bid, player in enumerate(players):
            await player.answer(game_id, bid)
    with refused("not_ended"):
        await players[1].watch(game_id=game_id, as_seat=0)
    knew = (await players[0].view(game_id))["history"]
    final = await rig.play_out(game_id, dict.fromkeys(players, 1))
    assert (final["history"][0]["moves"], final["history"][0]["shown_late"]) == ([0, 1, 2], True)
    shown = (await players[1].watch(game_id=game_id, as_seat=0))["history"]
    assert [entry | {"flipped": False} for entry in shown[:7]] == knew


async def test_what_is_hidden_for_good_is_not_shown_as_a_seat_knew_it_either(rig):
    await rig.restart(otr={"audit_chance": 0})
    ada = await rig.player("Ada")
    view = await rig.match({ada: "a"}, "solo")
    shown = (await rig.socket().watch(game_id=view["game_id"], as_seat=0))["history"]
    unseen = [entry for entry in shown if not entry["on_record"]]
    assert {(e["moves"], e["points"], e["broke_rule"], e["result"]) for e in unseen} == {
        (None,) * 4
    }


async def test_a_removal_in_the_first_turn_gives_the_opponent_a_win(rig):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, game="rps")
    await rig.operator.ops_remove(name="Bob", reason="cheating")
    signed = await ada.record(game_id=game_id)
    record = verify(signed["jws"], trusted_keys(json.dumps(rig.core.jwks)))
    row = (await rig.rows())["Ada"]
    assert (record["state"], row["matches"], row["points"]) == ("finished", 1, 3)
