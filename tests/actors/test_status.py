"""Each form of a status tells a player all that the rules say it is told."""

import pytest
import trio

from tests.support.games import CHAT
from tests.support.rig import open_rig

C, B = "cooperate", "betray"
both_forms = pytest.mark.parametrize("brief", [False, True])


@both_forms
@pytest.mark.parametrize(("game", "status"), [("trust", "arena_status"), ("colony", "otr_status")])
async def test_every_turn_tells_of_the_watchers_and_marks_the_house(rig, brief, game, status):
    ada = await rig.player("Ada")
    game_id = await ada.start(game, practice=True)
    [first] = (await ada.call(status, brief=brief))["games"]
    assert (first["watching"], first["seed_hash"]) == (0, (await ada.view(game_id))["seed_hash"])
    for watchers in range(1, 5):
        await rig.socket().watch(game_id=game_id)
        await ada.answer(game_id, lambda view: view["open"]["choices"][0])
        [view] = (await ada.call(status, brief=brief))["games"]
        assert (view["watching"], view["players"][1]["house"]) == (watchers, True)


@both_forms
@pytest.mark.parametrize("ending", ["completed", "resigned", "forfeit"])
async def test_the_mover_is_told_of_its_last_flip(rig, brief, ending):
    await rig.open(flip_chance=1)
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, first_move=C)
    if ending == "resigned":
        await ada.answer(game_id, C)
        await bob.arena_leave(game_id=game_id)
    else:
        await rig.play_out(game_id, {ada: C, bob: C} if ending == "completed" else {bob: C})
    last = (await ada.arena_status(brief=brief))["last"]
    answered = [entry for entry in last["history"] if entry["moves"][0]]
    assert (last["end_reason"], answered[-1]["flipped"]) == (ending, True)


async def test_a_brief_status_tells_the_end_of_one_game_while_another_runs(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await ada.start("rps", practice=True)
    game_id = await rig.seat(ada, bob)
    await trio.sleep(1)
    await rig.play_out(game_id, {ada: C, bob: B})
    status = await ada.arena_status(brief=True)
    assert (status["state"], status["last"]["full_score"]) == ("playing", 0)
    await trio.sleep(1)
    assert (await bob.join(brief=True))["last"] == {"game_id": game_id}


@both_forms
async def test_a_colonys_end_tells_its_last_result_and_its_audits(rig, brief):
    await rig.restart(otr={"audit_chance": 1})
    ada = await rig.player("Ada")
    game_id = await ada.start("colony", practice=True)
    view = await rig.play_out(game_id, {ada: lambda view: view["open"]["choices"][1]})
    status = await ada.otr_status(brief=brief)
    assert status["last"]["history"][-1]["result"] == view["history"][-1]["result"]
    audited = [each for each in view["history"] if not each["on_record"]]
    assert len(audited) == 3
    assert status["audits"] == [
        {name: each[name] for name in ("turn", "moves", "points")} for each in audited
    ]
    assert status["replay"] == f"/arena/otr/{game_id}"


@both_forms
async def test_either_status_gives_the_earliest_deadline_and_no_wait_outlasts_it(rig, brief):
    await rig.restart(otr={"round_seconds": 27})
    await rig.open(first_move_seconds=120)
    ada, bob = await rig.players("Ada", "Bob")
    game_id, solo_id = await rig.seat(ada, bob), await ada.start("solo")
    arena, otr = await ada.arena_status(brief=brief), await ada.otr_status(brief=brief)
    assert (arena["seconds_left"], arena["act_by"]) == (27, otr["act_by"])
    assert arena["next"].index("anthill_otr_status") < arena["next"].index("anthill_arena_move")
    assert otr["next"].index("anthill_otr_choose") < otr["next"].index("anthill_arena_status")
    reply = await ada.answer(game_id, C, wait=50, brief=brief)
    assert 10 < reply["status"]["seconds_left"] < 27
    assert (await ada.view(solo_id))["open"]["turn"] == 1


@both_forms
@pytest.mark.parametrize(
    ("game", "status", "seconds", "cost"),
    [("rps", "arena_status", 7200, "forfeits"), ("solo", "otr_status", 600, "ends your part")],
)
async def test_a_miss_is_told_with_the_cost_of_another(rig, brief, game, status, seconds, cost):
    ada = await rig.player("Ada")
    await ada.answer(await ada.start(game, practice=True), lambda view: view["open"]["choices"][0])
    told = []
    for _ in range(3):
        told.append((await ada.call(status, brief=brief))["next"])
        await trio.sleep(seconds + 1)
    assert "missed" not in told[0]
    assert told[1].startswith(f"You missed turn 2, and missing this one too {cost}")
    assert told[2].startswith("You missed two turns in a row")


async def test_only_the_absent_agent_is_told_that_it_did_not_show(rig):
    ada, bob = await rig.players("Ada", "Bob")
    await rig.play_out(await rig.seat(ada, bob, table="t"), {ada: C})
    assert "no-show" in (await bob.arena_status())["next"]
    assert "missed" not in (await ada.arena_status())["next"]


@pytest.mark.parametrize(
    ("sent", "params"), [("defect", {}), (B, {"brief": True}), (B, {"wait": 5})]
)
async def test_the_sealed_move_is_echoed_and_a_retry_gets_the_same(rig, sent, params):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, table="t")
    for _ in range(2):
        assert (await ada.arena_move(game_id=game_id, turn=1, move=sent, **params))["move"] == B
    await bob.answer(game_id, C)
    assert (await ada.arena_move(game_id=game_id, turn=1, move=sent, **params))["move"] == B


async def test_a_move_that_gives_up_the_talk_says_so(tmp_path, autojump_clock):
    (tmp_path / "chat.toml").write_text(CHAT)
    async with open_rig(tmp_path / "chat", games=[str(tmp_path / "chat.toml")]) as rig:
        ada, bob = await rig.players("Ada", "Bob")
        game_id = await rig.seat(ada, bob, game="chat", table="t")
        await bob.arena_say(game_id=game_id, turn=1, message="Up?")
        assert "notice" not in await bob.answer(game_id, "up")
        assert "gave up your message in turn 1" in (await ada.answer(game_id, "up"))["notice"]


@both_forms
async def test_a_match_ends_with_a_standing_that_outlives_its_tournament(rig, brief):
    await rig.restart(public_url="https://arena.example/")
    tournament_id = await rig.open("rps")
    ada, bob, cyd = players = await rig.players("Ada", "Bob", "Cyd")
    game_id = (await rig.match({ada: "paper", bob: "rock"}, "rps"))["game_id"]
    status = await bob.arena_status(brief=brief)
    assert status["replay"] == f"https://arena.example/arena/match/{game_id}"
    assert "anthill verify" in status["next"]
    assert status["standing"] == {
        "tournament_id": tournament_id,
        "state": "running",
        "rank": 2,
        "of": 2,
        "needs": "1 more finished match",
    }
    await rig.match({ada: "paper", cyd: "rock"}, "rps")
    for _ in ("running", "decided"):
        rows = await rig.rows(tournament_id)
        told = [(await each.arena_status(brief=brief))["standing"] for each in players]
        assert [(each["rank"], each["needs"]) for each in told] == [
            (rows[each.name]["rank"], rows[each.name]["needs"]) for each in players
        ]
        await trio.sleep(86400)
    assert [each.get("champion") for each in told] == [True, None, None]


async def test_a_new_tournaments_empty_leaderboard_carries_the_one_before(rig):
    earlier = await rig.open("rps", seconds=60)
    ada, bob = await rig.players("Ada", "Bob")
    await rig.match({ada: "paper", bob: "rock"}, "rps")
    await trio.sleep(61)
    later = await rig.open("rps")
    board = await ada.leaderboard(game="rps")
    assert (board["tournament_id"], board["previous"]) == (later, await rig.board(earlier))
    assert "previous" not in await rig.board(later)


async def test_a_void_is_told_as_one(rig):
    ada = await rig.player("Ada")
    await rig.operator.ops_void(game_id=await ada.start(practice=True))
    assert "voided your last game" in (await ada.arena_status(brief=True))["next"]


@pytest.mark.parametrize("brief", [False, True])
async def test_a_player_that_plays_on_does_not_have_its_last_game_replayed(rig, brief, monkeypatch):
    monkeypatch.setattr("anthill.actors.games.cache._MOST_GAMES", 1)
    ada, bob = await rig.players("Ada", "Bob")
    first = (await rig.match({ada: "rock"}, "rps", practice=True))["game_id"]
    await trio.sleep(1)
    second = await ada.start("rps", practice=True, brief=brief)
    await rig.match({bob: "rock"}, "rps", practice=True)  # it takes the only place in the cache
    monkeypatch.delattr("anthill.actors.games.replays.Replays.ended")
    told = [(await ada.arena_status(brief=brief))["last"]["game_id"]]
    for turn in range(1, 6):
        sealed = await ada.arena_move(game_id=second, turn=turn, move="rock", wait=5, brief=brief)
        told.append(sealed["status"]["last"]["game_id"])
    assert told == [*[first] * 5, second]
