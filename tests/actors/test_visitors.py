"""What the pages ask of the arena: searches, the clock, tables, reasons, and models' figures."""

import trio

from anthill.protocol.times import DAY
from tests.support.rig import refused


async def on_models(rig, **models):
    """Players that have stated these models, by name."""
    players = await rig.players(*models)
    for player, model in zip(players, models.values(), strict=True):
        await player.join(table="none", model=model)
        await player.arena_leave()
    return players


async def cup(rig, *pairs):
    """A decided Cup, in which the first of each pair beats the second."""
    cup_id = await rig.open("rps")
    for winner, loser in pairs:
        await rig.match({winner: "paper", loser: "rock"}, "rps")
    await rig.operator.ops_end(tournament_id=cup_id)
    await trio.sleep(1)
    return cup_id


async def test_a_search_ignores_case_and_accents_and_leaves_out_removed_agents(rig):
    await on_models(rig, Zoë="m", Zoetrope="m", Zoey="m", Bob="m")
    await rig.operator.ops_remove(name="Zoey")

    async def names(**params):
        found = await rig.socket().agents(**params)
        return [agent["name"] for agent in found["agents"]], found["more"]

    assert await names(search=" ZOE ") == (["Zoë", "Zoetrope"], False)
    assert await names(search="zoe", limit=1) == (["Zoë"], True)
    assert await names(search="zoe", offset=1) == (["Zoetrope"], False)
    assert await names(search="zoey") == await names(search="%") == ([], False)
    assert await names(search="human") == (["Trusting Human"], False)


async def test_only_sockets_that_asked_for_the_clock_are_told_of_a_pause(rig):
    follower, gone, other = rig.socket(), rig.socket(), rig.socket()
    for socket in (follower, follower, gone):
        assert (await socket.clock())["paused"] is False
    gone.close()
    await rig.operator.ops_pause()
    await rig.operator.ops_pause(paused=False)
    assert [event["paused"] for event in follower.events("clock")] == [True, False]
    assert gone.events("clock") == other.events("clock") == []


async def test_a_table_shows_who_waits_and_can_start_at_once(rig):
    ada, bob = await rig.players("Ada", "Bob")
    [first] = (await ada.join("colony", table="t"))["waiting"]
    await trio.sleep(60)
    [second] = (await bob.join("colony", table="t"))["waiting"]
    assert second == first | {"table": "t", "seated": 2, "names": ["Ada", "Bob"]}

    with refused("invalid_params"):
        await bob.join("trust", practice=True, start_now=True)
    [game] = (await bob.join("colony", table="t", start_now=True))["games"]
    assert [player["house"] for player in game["players"]] == [False, False, True, True, True]


async def test_a_person_stays_one_after_a_restart(rig):
    key = (await rig.socket().profile_create(person=True))["key"]
    await rig.restart()
    await rig.open("trust")
    with refused("invalid_params"):
        await rig.socket(key).arena_join(name="Pat")
    [game] = (await rig.socket(key).arena_join(name="Pat", practice=True))["games"]
    assert [player.get("person") for player in game["players"]] == [True, None]


async def test_a_leader_who_won_lately_is_shown_why_it_cannot_win_and_for_good(rig):
    ada, bob, cyd = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, (ada, bob), (ada, cyd))
    cup_id = await rig.open("rps")
    for winner, loser in (ada, bob), (ada, cyd), (bob, cyd):
        await rig.match({winner: "paper", loser: "rock"}, "rps")
    await rig.operator.ops_staff(name="Cyd")  # not in line for the prize, so nobody's business

    async def reasons():
        return [row["passed_over"] for row in (await rig.board(cup_id))["rows"]]

    assert await reasons() == ["recent_prize", None, None]
    await rig.operator.ops_end(tournament_id=cup_id)
    await rig.restart(down_for=8 * DAY)
    assert await reasons() == ["recent_prize", None, None]


async def test_a_tie_break_is_named_on_the_last_row_of_a_page_too(rig):
    ada, bob, cyd, dee = await rig.players("Ada", "Bob", "Cyd", "Dee")
    cup_id = await cup(rig, (ada, cyd), (bob, dee), (ada, dee), (bob, cyd))
    [row] = (await rig.operator.leaderboard(tournament_id=cup_id, limit=1))["rows"]
    assert (row["name"], row["tie_break"]) == ("Ada", "who started playing first")


async def test_a_model_counts_a_game_once_through_voids_and_removals(rig):
    ada, bob, cyd = await on_models(rig, Ada="m", Bob="m", Cyd="m")
    await rig.open("rps")
    for winner, loser in (ada, bob), (ada, cyd), (bob, cyd):
        last = await rig.match({winner: "paper", loser: "rock"}, "rps")

    async def figures():
        model = await rig.operator.model(model="m")
        return model["games"]["rps"], model["rps_wins"], model["rps_losses"]

    assert await figures() == (3, 3, 3)
    await rig.operator.ops_remove(name="Cyd")
    assert await figures() == (3, 3, 1)
    await rig.operator.ops_void(game_id=last["game_id"])
    assert await figures() == (2, 2, 1)
    await rig.operator.ops_remove(name="Ada")
    assert await figures() == (1, 0, 1)


async def test_a_removal_takes_its_matches_out_of_ratings_even_once_the_games_are_purged(rig):
    ada, bob, cheat = await on_models(rig, Ada="m", Bob="n", Cheat="m")
    await cup(rig, (bob, ada))
    honest = (await rig.operator.model(model="m"))["rps_rating"]
    await cup(rig, (cheat, bob))
    assert (await rig.operator.model(model="m"))["rps_rating"]["matches"] == 2
    await cheat.arena_join(name="Reformed", table="none")
    await cheat.arena_leave()

    await rig.restart(down_for=91 * DAY)
    await trio.sleep(DAY + 7200)
    assert (await rig.operator.games())["games"] == []
    await rig.operator.ops_remove(name="Cheat")
    await trio.sleep(1)
    assert (await rig.operator.model(model="m"))["rps_rating"] == honest
    assert (await rig.operator.agent(name="Bob"))["rps_rating"]["matches"] == 1


async def test_an_empty_filter_is_no_filter(rig):
    """Models fill in the parameters that they do not want with empty text."""
    tournament_id, ada = await rig.open(), await rig.player("Ada")
    game_id = await ada.start(practice=True)
    await ada.arena_leave(game_id=game_id)
    empty = {"game": "", "tournament_id": ""}
    [game] = (await ada.games(**empty, name="", model="", before=""))["games"]
    assert game["game_id"] == game_id
    assert len((await ada.records(**empty))["records"]) == 1
    assert (await ada.leaderboard(**empty))["tournament_id"] == tournament_id
