"""Removing, suspending, voiding, cancelling and pausing; records; unranked games."""

import json

import pytest
import trio

from anthill.protocol.signing import trusted_keys
from anthill.protocol.times import DAY, HOUR, format_time, parse_time
from anthill.protocol.verify import verify
from anthill.store.rows import GameRow
from tests.support.rig import MONDAY, refused

C, B = "cooperate", "betray"


async def verified(rig, game_id):
    signed = await rig.operator.record(game_id=game_id)
    assert verify(signed["jws"], trusted_keys(json.dumps(rig.core.jwks))) == signed["record"]
    return signed["record"]


async def test_a_removed_profile_forfeits_leaves_its_queues_and_is_barred(rig):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, game="rps", first_move="rock")
    await ada.join("colony")
    await rig.operator.ops_remove(name="Ada")
    assert (await bob.view(game_id))["state"] == "finished"
    assert (await rig.rows())["Bob"]["points"] == 3
    assert (await rig.operator.lobby())["waiting"]["colony"] == 0
    with refused("removed"):
        await ada.join(practice=True)


@pytest.mark.parametrize("plays_on", [False, True])
async def test_the_last_game_in_a_status_follows_a_void_and_a_removal(rig, plays_on):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = (await rig.match({ada: C, bob: B}))["game_id"]
    if plays_on:
        await trio.sleep(1)
        await bob.join(practice=True)
    assert (await bob.arena_status())["last"] == bob.events("ended")[0] | {"watching": 0}
    await rig.operator.ops_void(game_id=game_id)
    assert (await bob.arena_status())["last"]["state"] == "voided"
    await rig.operator.ops_remove(name="Ada")
    assert (await bob.arena_status())["last"]["players"][0]["name"] == "Removed agent"


async def test_a_record_needs_its_games_whole_id(rig):
    game_id = (await rig.match({await rig.player("Ada"): C}, practice=True))["game_id"]
    with refused("not_found"):
        await rig.operator.record(game_id=game_id.partition("-")[0] + "-00000000")


@pytest.mark.parametrize("restart", [False, True])
async def test_a_removed_name_and_model_are_hidden_everywhere_and_records_verify(rig, restart):
    await rig.open()
    ada, bob = await rig.players("Secret Name", "Bob")
    await ada.join(model="secret-model")
    ids = [(await rig.play_out(await bob.start(), {ada: C, bob: B}))["game_id"]]
    ids.append((await rig.match({ada: "a"}, "solo"))["game_id"])
    assert (await verified(rig, ids[0]))["amended"] is False
    await rig.operator.ops_remove(name="Secret Name")
    if restart:
        await rig.restart()
    visitor = rig.socket(bob.key)
    for method in ("lobby", "games", "leaderboard", "otr_conduct", "arena_status"):
        await visitor.call(method)
    await visitor.otr_conduct(by="model")
    for game_id in ids:
        await visitor.watch(game_id=game_id)
        await visitor.record(game_id=game_id)
        assert (await verified(rig, game_id))["amended"] is True
    assert "secret" not in json.dumps(visitor.messages).lower()
    assert (await visitor.games(name="Secret Name"))["games"] == []
    with refused("not_found"):
        await visitor.agent(name="Secret Name")
    with refused("not_found"):
        await visitor.model(model="secret-model")


async def test_a_suspended_profile_finishes_its_games_and_joins_nothing_until_lifted(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start(practice=True)
    await ada.join("colony")
    await rig.operator.ops_suspend(name="Ada")
    assert (await ada.otr_status())["state"] == "idle"
    assert (await rig.play_out(game_id, {ada: C}))["end_reason"] == "completed"
    with refused("suspended"):
        await ada.join("solo")
    await rig.operator.ops_suspend(name="Ada", suspended=False)
    assert (await ada.join("solo"))["state"] == "playing"


@pytest.mark.parametrize("finished", [False, True])
async def test_a_voided_match_counts_for_nobody(rig, finished):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob, first_move=C, pledge=True)
    if finished:
        await rig.play_out(game_id, {ada: C, bob: C})
        await rig.restart()
    await rig.operator.ops_void(game_id=game_id)
    record = await verified(rig, game_id)
    assert (record["state"], record["amended"]) == ("voided", finished)
    assert await rig.rows() == {}
    assert (await rig.operator.agent(name="Ada"))["games"] == {}
    assert (await ada.arena_status())["matches_left"] == 3


async def test_two_whose_match_is_voided_while_they_wait_meet_in_place_of_the_house(rig):
    await rig.open("rps")
    ada, bob = await rig.players("Ada", "Bob")
    view = await rig.match({ada: "rock", bob: "rock"}, "rps")
    for player in (bob, ada):
        await player.join("rps")
    await rig.operator.ops_void(game_id=view["game_id"])
    assert (await ada.arena_status())["state"] == "waiting"
    await trio.sleep(601)
    [view] = (await ada.arena_status())["games"]
    assert [player["name"] for player in view["players"]] == ["Bob", "Ada"]


@pytest.mark.parametrize(("cheating", "champions"), [(False, ["Ada"]), (True, [])])
async def test_cancelling_voids_running_matches_and_pays_the_leader(rig, cheating, champions):
    tournament_id = await rig.open()
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    for choices in ({ada: C, bob: C}, {bob: C}, {ada: C}):
        await rig.match(choices)
    running = await rig.seat(bob, cyd)
    await ada.join()
    await rig.operator.ops_cancel(tournament_id=tournament_id, cheating=cheating)
    board = await rig.board(tournament_id)
    assert (board["state"], board["champions"]) == ("cancelled", champions)
    assert (await cyd.view(running))["state"] == "voided"
    assert (await ada.arena_status())["state"] == "idle"


async def test_ending_by_force_voids_running_matches(rig):
    tournament_id = await rig.open()
    game_id = await rig.seat(*await rig.players("Ada", "Bob"))
    await rig.operator.ops_end(tournament_id=tournament_id)
    assert (await rig.board())["state"] == "finishing"
    await rig.operator.ops_end(tournament_id=tournament_id, force=True)
    assert (await rig.board())["state"] == "decided"
    assert (await verified(rig, game_id))["state"] == "voided"


async def test_a_pause_stops_deadlines_and_waits_and_puts_off_an_opened_tournaments_end(rig):
    await rig.open(seconds=DAY)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    game_id = await rig.seat(ada, bob)
    await cyd.join()
    await trio.sleep(100)
    await rig.operator.ops_pause()
    await rig.restart()
    with refused("paused"):
        await ada.answer(game_id, C)
    with refused("paused"):
        await ada.join("solo")
    await trio.sleep(5 * HOUR)
    await rig.operator.ops_pause(paused=False)
    moved = format_time(MONDAY + 5 * HOUR + 600)
    assert ada.events("updated")[-1]["open"]["deadline"] == moved
    assert (await cyd.arena_status())["waiting"][0]["house_at"] == moved
    assert (await rig.board())["ends_at"] == format_time(MONDAY + DAY + 5 * HOUR)
    await rig.sleep_until(parse_time(moved))
    assert (await ada.view(game_id))["end_reason"] == "no_show"


async def test_a_record_is_the_final_public_view_with_the_seed_and_what_was_chosen(rig):
    await rig.open(flip_chance=1)
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await rig.seat(ada, bob)
    with refused("not_ended"):
        await ada.record(game_id=game_id)
    view = await rig.play_out(game_id, {ada: C, bob: B})
    record = await verified(rig, game_id)
    assert record["seed_hash"] == ada.events("started")[0]["seed_hash"]
    assert record["settings"]["flip_chance"] == 1
    for entry in record["history"]:
        assert (entry.pop("chosen"), entry["moves"]) == ([C, B], [B, C])
    for player in record["players"]:
        assert (player.pop("forfeited"), player.pop("resigned_in")) == (False, None)
    assert record.items() >= view.items()


async def test_games_go_after_ninety_days_and_leaderboards_stay(rig):
    tournament_id = await rig.open("rps", 100)
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    for loser in (bob, cyd):
        game_id = (await rig.match({ada: "paper", loser: "rock"}, "rps"))["game_id"]
    await trio.sleep(101)
    await rig.restart(down_for=89 * DAY)
    await trio.sleep(1)
    board = await rig.board(tournament_id)
    assert (board["champions"], (await verified(rig, game_id))["state"]) == (["Ada"], "finished")
    await trio.sleep(DAY + HOUR)
    with refused("not_found"):
        await ada.record(game_id=game_id)
    assert rig.arena.reads.all(GameRow) == []
    await rig.restart()
    assert await rig.board(tournament_id) == board
    assert (await ada.arena_status())["last"] is None
    assert (await ada.start(practice=True)).startswith("3-")  # a number is never used again


async def test_unranked_games_have_no_quota_block_nothing_and_move_no_statistic(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    for game, choice in [("trust", B)] * 4 + [("solo", "a")] * 6:
        view = await rig.match({ada: choice}, game, practice=True)
        assert (await verified(rig, view["game_id"]))["kind"] == "practice"
    await ada.join("colony", practice=True)
    with refused("already_playing"):
        await ada.join(table="t")
    assert (await ada.view(await rig.seat(ada, bob)))["kind"] == "ranked"
    assert (await ada.otr_status())["games_left"] == {"solo": 5, "colony": 3}
    assert (await rig.operator.agent(name="Ada"))["games"] == {}


async def test_a_table_seats_only_its_own_again_and_again_and_the_house_fills_it(rig):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await cyd.join(table="another code")
    for _ in range(4):
        view = await rig.match({ada: C, bob: C}, table="our code")
        assert (view["kind"], view["tournament_id"]) == ("table", None)
    assert "code" not in json.dumps([await ada.lobby(), await rig.operator.ops_stats()])
    await trio.sleep(601)
    assert (await cyd.arena_status())["games"][0]["players"][1]["name"] == "Trusting Human"
    assert rig.arena.queues.by_key == {}


async def test_ranked_matches_within_one_network_are_flagged(rig):
    await rig.open()
    near = [await rig.player(f"Near {n}", f"198.51.100.{n}") for n in (1, 2)]
    game_id = await rig.seat(*near)
    await rig.seat(*await rig.players("Ada", "Bob"))
    assert [game["game_id"] for game in (await rig.operator.ops_flagged())["games"]] == [game_id]


async def test_games_are_listed_by_filter_a_page_at_a_time(rig):
    ada, bob = await rig.players("Ada", "Bob")
    ids = [(await rig.match({ada: "rock"}, "rps", practice=True))["game_id"] for _ in range(3)]
    live = await bob.start("solo", model="m")
    await rig.restart()

    async def listed(**filters):
        page = await ada.games(**filters)
        return [game["game_id"] for game in page["games"]], page["more"]

    assert await listed(name="Ada", limit=2) == ([ids[2], ids[1]], True)
    assert await listed(game="rps", before=ids[1]) == ([ids[0]], False)
    for filters in ({"state": "playing"}, {"model": "m"}, {"kind": "ranked", "name": "Bob"}):
        assert await listed(**filters) == ([live], False)
