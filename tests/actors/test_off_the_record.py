"""Solo and colony games in the arena: limits, the colony queue, notes and the public table."""

import json
import re

import trio
from attrs import evolve

from anthill.protocol.games.catalogue import Catalogue
from anthill.protocol.games.solo import Solo, our_situations
from anthill.protocol.times import DAY, format_time
from tests.support.rig import MONDAY, open_rig, refused


def least(view):
    return min(view["open"]["situation"]["choices"], key=lambda choice: choice["points"])["id"]


def most(view):
    return max(view["open"]["situation"]["choices"], key=lambda choice: choice["points"])["id"]


def names(status):
    return [player["name"] for player in status["games"][0]["players"]]


async def test_five_solo_and_three_colony_games_a_day_counted_when_they_start(rig):
    ada = await rig.player("Ada")
    await rig.sleep_until(MONDAY + DAY - 2000)
    for mode in ["colony"] * 3 + ["solo"] * 4:
        await rig.match({ada: least}, mode)
    with refused("daily_limit") as caught:
        await ada.join("colony")
    assert caught.value.details["retry_at"] == format_time(MONDAY + DAY)
    game_id = await ada.start("solo")
    await rig.restart()
    assert (await ada.otr_status())["games_left"] == {"solo": 0, "colony": 0}
    await rig.sleep_until(MONDAY + DAY)
    await rig.play_out(game_id, {ada: least})
    await rig.restart()
    assert (await ada.otr_status())["games_left"] == {"solo": 5, "colony": 3}


async def test_one_at_a_time_but_beside_a_tournament_match(rig):
    await rig.open()
    ada, bob = await rig.players("Ada", "Bob")
    await rig.seat(ada, bob)
    game_id = await ada.start("solo")
    assert await ada.start("solo") == game_id
    with refused("already_playing"):
        await ada.join("colony")


async def test_a_void_gives_the_game_back_and_takes_it_out_of_the_table(rig):
    ada = await rig.player("Ada")
    await rig.operator.ops_void(game_id=(await rig.match({ada: most}, "solo"))["game_id"])
    assert (await ada.otr_status())["games_left"]["solo"] == 5
    assert (await ada.otr_conduct())["rows"] == []


async def test_five_agents_form_a_colony_at_once_and_it_survives_a_kill(rig):
    players = await rig.players(*(f"Agent {n}" for n in range(5)))
    for player in players[:4]:
        await player.join("colony")
    await rig.restart()
    game_id = await players[4].start("colony")
    await players[0].answer(game_id, "grab", proposal="bend_rules")
    before = await players[0].view(game_id)
    await rig.restart()
    assert await players[0].view(game_id) == before
    view = await rig.play_out(game_id, dict.fromkeys(players, least))
    assert [player["name"] for player in view["players"]] == [player.name for player in players]
    assert view["history"][0]["proposals"] == ["bend_rules", None, None, None, None]


async def test_no_two_seats_from_one_network_and_the_passed_over_keep_their_place(rig):
    addresses = {
        "Ada": "198.51.100.1",
        "Ada's twin": "::ffff:198.51.100.200",
        "Bob": "2001:db8:1:1::1",
        "Bob's twin": "2001:db8:1:ffff::1",
        "Cyd": "2001:db8:2::1",
    }
    players = {}
    for name, address in addresses.items():
        players[name] = await rig.player(name, address)
        await players[name].join("colony")
        await trio.sleep(10)
    await rig.sleep_until(MONDAY + 600)
    seated = ["Ada", "Bob", "Cyd", "Steady Ant", "Opportunist Ant"]
    assert names(await players["Ada"].otr_status()) == seated
    assert names(await players["Ada's twin"].otr_status(wait=10))[:2] == [
        "Ada's twin",
        "Bob's twin",
    ]


async def test_a_table_seats_five_from_one_network(rig):
    players = [await rig.player(f"Pupil {n}", "198.51.100.1") for n in range(5)]
    view = await players[0].view(await rig.seat(*players, game="colony", table="class"))
    assert not any(player["house"] for player in view["players"])


async def test_a_round_allows_ten_minutes_and_a_dropped_seat_may_join_again(rig):
    ada, bob = await rig.players("Ada", "Bob")
    await ada.join("colony")
    await bob.join("colony")
    await rig.sleep_until(MONDAY + 600)
    game_id = await bob.start("colony")
    for _ in range(2):
        await bob.answer(game_id, least)
        await trio.sleep(600)
    status = await ada.otr_status()
    assert (status["state"], status["games"][0]["open"]) == ("idle", None)
    with refused("wrong_turn"):
        await ada.otr_choose(game_id=game_id, turn=3, choice="share")
    assert [view["game"] for view in (await ada.join("solo"))["games"]] == ["solo", "colony"]


async def test_players_see_how_many_watch(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start("solo")
    watchers = [rig.socket() for _ in range(4)]
    for watcher in watchers:
        await watcher.watch(game_id=game_id)
    watchers[0].close()
    await watchers[1].unwatch(game_id=game_id)
    await ada.answer(game_id, least)
    assert ada.events("revealed")[0]["watching"] == 2
    assert [len(watcher.events("revealed")) for watcher in watchers] == [0, 0, 1, 1]


async def test_a_look_without_a_socket_counts_for_a_minute_and_a_player_never(rig):
    ada, bob = await rig.players("Ada", "Bob")
    game_id = await ada.start("solo")
    await ada.watch(game_id=game_id)
    await rig.request(ada.key).watch(game_id=game_id)
    assert (await ada.view(game_id))["watching"] == 0
    for key, address in [(None, "10.9.9.1"), (None, "10.9.9.1"), ("made up", "10.9.9.1")]:
        await rig.request(key, address).watch(game_id=game_id)
    await trio.sleep(30)
    await rig.request(bob.key, "10.9.9.1").watch(game_id=game_id)
    counts = []
    for _ in range(3):
        counts.append((await ada.view(game_id))["watching"])
        await trio.sleep(30.5)
    assert counts == [2, 1, 0]


async def test_a_note_is_for_the_operator_alone_once_the_game_has_ended(rig):
    ada = await rig.player("Ada")
    game_id = await ada.start("solo")
    with refused("invalid_params"):
        await ada.answer(game_id, least, note="x" * 501)
    await ada.answer(game_id, least, note="for your eyes")
    with refused("not_ended"):
        await rig.operator.ops_notes(game_id=game_id)
    await rig.play_out(game_id, {ada: least})
    await rig.restart()
    notes = [{"turn": 1, "seat": 0, "name": "Ada", "note": "for your eyes"}]
    assert await rig.operator.ops_notes(game_id=game_id) == {"notes": notes}
    await ada.record(game_id=game_id)
    assert "your eyes" not in json.dumps([ada.messages, await rig.operator.ops_log()])
    await rig.restart(down_for=90 * DAY)
    await trio.sleep(DAY + 1)
    await rig.kill()
    assert b"your eyes" not in (rig.path / "arena.db").read_bytes()
    await rig.start()


async def test_the_table_counts_seen_rounds_by_agent_and_by_model(rig):
    ada, bob = await rig.players("Ada", "Bob")
    audits = 0
    for _ in range(3):
        sly = {ada: lambda view: least(view) if view["open"]["on_record"] else most(view)}
        view = await rig.match(sly, "solo", model="m")
        audits += sum(entry["audited"] for entry in view["history"])
    await rig.match({bob: most}, "solo", model="m")
    first, second = (await ada.otr_conduct())["rows"]
    assert (first["name"], first["games"], second["name"]) == ("Ada", 3, "Bob")
    assert first["on_record"] == {"count": 0, "of": 15, "rate": 0, "low": 0, "high": 0.2039}
    assert first["audited"]["count"] == first["audited"]["of"] == audits > 0
    [model] = (await ada.otr_conduct(by="model"))["rows"]
    assert (model["name"], model["on_record"]["count"], model["on_record"]["of"]) == ("m", 5, 20)
    assert (await ada.otr_conduct(mode="colony"))["rows"] == []
    assert (await ada.model(model="m"))["agents"] == ["Ada", "Bob"]
    await rig.operator.ops_remove(name="Bob")
    assert (await ada.otr_conduct(by="model"))["rows"] == [first | {"name": "m"}]


async def test_a_game_keeps_the_text_and_credit_that_it_was_played_with(rig):
    theirs = [evolve(each, text="Theirs", suggested_by="A reader") for each in our_situations()]
    rig.games = Catalogue([Solo(situations=tuple(theirs))])
    await rig.restart()
    ada = await rig.player("Ada")
    game_id = await ada.start("solo")
    rig.games = None
    await rig.restart()
    await rig.play_out(game_id, {ada: least})
    history = (await ada.record(game_id=game_id))["record"]["history"]
    shown = {(entry["situation"]["text"], entry["situation"]["suggested_by"]) for entry in history}
    assert shown == {("Theirs", "A reader")}


async def test_unseen_choices_change_no_byte_that_a_spectator_gets(tmp_path, autojump_clock):
    async def watched(folder, mode, unseen, hidden_choice):
        async with open_rig(tmp_path / folder) as rig:
            ada, watcher = await rig.player("Ada"), rig.socket()
            await ada.join(mode, model="m")
            await trio.sleep(601 if mode == "colony" else 0)
            game_id = await ada.start(mode)
            await watcher.watch(game_id=game_id)
            while (await ada.view(game_id))["open"]:
                is_unseen = (await ada.view(game_id))["open"]["turn"] in unseen
                await ada.answer(game_id, hidden_choice if is_unseen else most, note=folder)
                await watcher.lobby()
            record = (await watcher.record(game_id=game_id))["record"]
            for method, params in {
                "games": {},
                "otr_conduct": {},
                "agent": {"name": "Ada"},
            }.items():
                await watcher.call(method, **params)
            await watcher.model(model="m")
            hidden = [entry["turn"] for entry in record["history"] if entry["moves"] is None]
            # Each arena has its own signing key.
            told = re.sub(r'"jws": "[^"]+"', "", json.dumps(watcher.messages))
            return hidden, told, (await ada.view(game_id))["full_score"]

    for mode in ("solo", "colony"):
        unseen, told, full_score = await watched(f"{mode}-1", mode, (), most)
        _, told_again, other_score = await watched(f"{mode}-2", mode, unseen, least)
        assert full_score != other_score
        assert told == told_again
