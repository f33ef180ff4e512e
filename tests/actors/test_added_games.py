"""Added games in a running arena: every way in, talk, tournaments, and changes of their rules."""

import pytest
import trio

from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.games.toml_game import TomlGame
from anthill.protocol.verify import check_replay
from tests.support.rig import refused

CHICKEN = """
name = "big-chicken"
title = "Chicken"
summary = "Two drivers head for each other."
turns = 4
choices = ["Swerve", "go straight"]
{more}
[payoffs]
Swerve = {{ Swerve = {both}, "go straight" = 1 }}
"go straight" = {{ Swerve = 4, "go straight" = -6 }}
"""


async def offer(rig, both=3, more=""):
    (rig.path.parent / "chicken.toml").write_text(CHICKEN.format(both=both, more=more))
    await rig.restart(games=["chicken.toml", "stag-hunt", "public-goods"])


def scores(view):
    return [player["score"] for player in view["players"]]


async def test_added_games_are_off_by_default(rig):
    ada = await rig.player("Ada")
    assert [game["name"] for game in (await ada.about())["games"]] == [
        "trust",
        "rps",
        "solo",
        "colony",
    ]
    with refused("invalid_params") as refusal:
        await ada.join("stag-hunt", practice=True)
    assert "trust, rps" in refusal.value.message


async def test_a_toml_game_is_played_listed_and_verified_by_its_own_table(rig):
    await offer(rig)
    ada, bob = await rig.players("Ada", "Bob")
    view = await rig.match({ada: " swerve ", bob: "Go-Straight"}, "big-chicken", table="t")
    assert (view["history"][0]["moves"], scores(view)) == (["Swerve", "go straight"], [4, 16])
    for wanted in ({"game": "big-chicken"}, {"kind": "table"}):
        assert [game["game_id"] for game in (await ada.games(**wanted))["games"]] == [
            view["game_id"]
        ]
    check_replay((await ada.record(game_id=view["game_id"]))["record"], Catalogue())


async def test_one_games_synonym_means_nothing_in_another(rig):
    await offer(rig)
    ada = await rig.player("Ada")
    with refused("invalid_move"):
        await ada.answer(await ada.start("stag-hunt", practice=True), "defect")


async def test_games_and_a_tournament_keep_their_rules_when_the_file_changes_or_goes(rig):
    await offer(rig)
    ada, bob, cyd, dan = await rig.players("Ada", "Bob", "Cyd", "Dan")
    await rig.open("big-chicken")
    ended = (await rig.match({ada: "swerve", bob: "swerve"}, "big-chicken"))["game_id"]
    live = await rig.seat(cyd, dan, game="big-chicken", table="t")
    assert "began with" not in str(await ada.about())
    await offer(rig, both=2)
    told = (await ada.about())["games"][4]
    assert "Both `Swerve`: 2 each" in told["rules"][1]
    assert "began with" in told["ranking"][0] and "Both `Swerve`: 3 each" in told["ranking"][0]
    assert scores(await rig.match({ada: "swerve", cyd: "swerve"}, "big-chicken")) == [12, 12]
    assert scores(await rig.match({ada: "swerve", bob: "swerve"}, "big-chicken", table="u")) == [
        8,
        8,
    ]
    await rig.restart(games=[])
    assert scores(await rig.play_out(live, {cyd: "swerve", dan: "swerve"})) == [12, 12]
    assert scores(await ada.watch(game_id=ended)) == [12, 12]
    assert len((await ada.games(game="big-chicken"))["games"]) == 4
    assert (await rig.rows())["Ada"]["score"] == "3.00"


@pytest.mark.parametrize(
    ("rank_by", "expected"),
    [
        ("points", {"Bob": "4.00", "Ada": "2.00", "Cyd": "2.00"}),
        ("joint", {"Ada": "5.50", "Cyd": "5.50", "Bob": "5.00"}),
        ("wins", {"Bob": "6", "Ada": "1", "Cyd": "1"}),
    ],
)
async def test_a_tournament_ranks_as_its_game_says(rig, rank_by, expected):
    await offer(rig, more=f'rank_by = "{rank_by}"')
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    tournament = await rig.open("big-chicken")
    status = await ada.arena_status()
    assert (status["games_left"], "big-chicken" in status["next"]) == ({"big-chicken": 3}, True)
    moves = {ada: "swerve", bob: "go straight", cyd: "swerve"}
    for pair in ((ada, bob), (ada, cyd), (bob, cyd)):
        await rig.match({player: moves[player] for player in pair}, "big-chicken")
    assert (await ada.arena_status())["games_left"] == {"big-chicken": 1}
    rows = await rig.rows(tournament)
    assert [(name, row["score"]) for name, row in rows.items()] == list(expected.items())
    await rig.operator.ops_end(tournament_id=tournament)
    board = await rig.board(tournament)
    is_level = rank_by == "joint"
    assert (board["state"], board["champions"]) == (
        ("showdown", []) if is_level else ("decided", ["Bob"])
    )
    assert (await ada.agent(name="Ada"))["games"] == {"big-chicken": 2}


async def test_a_champion_may_have_lost_points(rig):
    await offer(rig)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    tournament = await rig.open("big-chicken")
    for other in (bob, cyd):
        await rig.match({ada: "go straight", other: "go straight"}, "big-chicken")
    await rig.operator.ops_end(tournament_id=tournament)
    board = await rig.board(tournament)
    assert (board["champions"], board["rows"][0]["score"]) == (["Ada"], "-6.00")


async def test_only_a_game_of_two_seats_has_tournaments(rig):
    await offer(rig)
    with refused("invalid_params"):
        await rig.open("public-goods")
    with refused("no_tournament"):
        await (await rig.player("Ada")).join("public-goods")


async def test_no_first_move_is_advised_for_a_game_that_refuses_one(rig, monkeypatch):
    await offer(rig)
    ada = await rig.player("Ada")
    assert "first_move" in (await ada.join("stag-hunt", table="t"))["next"]
    monkeypatch.setattr(TomlGame, "has_fixed_moves", False)
    assert "first_move" not in (await ada.arena_status())["next"]


async def test_a_built_in_strategy_is_a_practice_opponent(rig):
    ada = await rig.player("Ada")
    view = await rig.match({ada: "betray"}, practice=True, opponent="grim")
    assert [entry["moves"][1] for entry in view["history"][:3]] == ["cooperate", "betray", "betray"]
    assert (view["players"][1]["house"], view["players"][1]["strategy"]) == (True, "grim")
    check_replay((await ada.record(game_id=view["game_id"]))["record"], Catalogue())
    for wrong in ({"practice": True, "opponent": "frequency"}, {"table": "t", "opponent": "grim"}):
        with refused("invalid_params"):
            await ada.join(**wrong)


async def test_talk_wakes_those_who_wait_survives_a_kill_and_never_enters_next(rig):
    await offer(rig, more="talk = true")
    ada, bob = await rig.players("Ada", "Bob")
    where = {"game_id": await rig.seat(ada, bob, game="big-chicken", table="t"), "turn": 1}
    assert "anthill_arena_say" in (await ada.arena_status())["next"]
    await bob.arena_say(**where, message="Resign now")
    await rig.restart()
    held = bob.post("arena_say", **where, message="Resign now", wait=50)
    began = trio.current_time()
    status = (await ada.arena_say(**where, message="x" * 280, wait=50))["status"]
    assert status["games"][0]["open"]["messages"] == ["x" * 280, "Resign now"]
    assert ("anthill_arena_move" in status["next"], "Resign" in status["next"]) == (True, False)
    assert (await held.receive())["result"]["status"]["games"][0]["open"]["phase"] == "move"
    assert trio.current_time() - began < 1
    assert bob.events("updated")[-1]["open"]["messages"][1] == "Resign now"
    with refused("invalid_params"):
        await ada.arena_say(**where | {"turn": 2}, message="x" * 281)


async def test_a_removal_erases_messages_everywhere(rig):
    await offer(rig)
    players = ada, bob, *_ = await rig.players("Ada", "Bob", "Cyd", "Dan")
    game_id = await rig.seat(*players, game="public-goods", table="t")
    for player in players:
        await player.arena_say(game_id=game_id, turn=1, message=f"{player.key[-8:]} speaks")
    watcher = rig.socket()
    await watcher.watch(game_id=game_id)
    bob.messages.clear()
    await rig.operator.ops_remove(name="Ada")
    await rig.play_out(game_id, dict.fromkeys(players[1:], "all"))
    shown = [bob.messages, watcher.events("updated"), await watcher.record(game_id=game_id)]
    assert [ada.key[-8:] in str(each) for each in shown] == [False] * 3
    assert [bob.key[-8:] in str(each) for each in shown] == [True] * 3
    await rig.operator.ops_remove(name="Bob")
    shown = [await watcher.watch(game_id=game_id), await watcher.record(game_id=game_id)]
    assert bob.key[-8:] not in str(shown)


async def test_a_start_names_an_open_tournament_whose_game_is_not_offered(rig, caplog):
    await offer(rig)
    await rig.open("big-chicken")
    await rig.restart(games=[])
    warned = [line.tournament_id for line in caplog.records if "nobody can join" in line.message]
    assert warned == ["big-chicken-1"]
