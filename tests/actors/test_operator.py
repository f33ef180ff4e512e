"""The operator's actions: their previews, their refusals, and what they say that they did."""

from typing import get_args

import attrs
import pytest
import trio

from anthill.protocol.methods import METHODS, ops
from anthill.protocol.times import parse_time
from tests.actors.test_champions import C, credit, cup, qualify
from tests.support.rig import refused


async def logged(rig):
    return (await rig.operator.ops_log())["actions"]


async def preview(rig, action, **params):
    return (await rig.operator.ops_preview(action=action, params=params))["summary"]


async def tie(rig, **opening):
    """A tournament in which Ada and Bob are level."""
    opened = await rig.operator.ops_open(game="trust", seconds=1200, **opening)
    players = await rig.players("Ada", "Bob")
    await qualify(rig, *players)
    return opened["tournament_id"], *players


async def test_a_class_has_champions_within_a_minute_though_its_finalists_have_left(rig):
    tournament_id, *_ = await tie(rig, preset="class")
    ended = await rig.operator.ops_end(tournament_id=tournament_id)
    assert ended["summary"] == "Ended trust-1. Ada and Bob are level, and play a showdown."
    await trio.sleep(59)
    assert (await rig.board())["champions"] == ["Ada", "Bob"]


async def test_an_opening_says_what_it_opened_and_so_does_the_log(rig):
    await rig.operator.ops_pause()
    settings = {"turn_seconds": 30}
    opened = await rig.operator.ops_open(game="rps", seconds=600, preset="class", settings=settings)
    assert opened["summary"] == (
        "Opened rps-1 for 10 minutes, with the preset class. "
        "Changed the time for each later move from 15 seconds to 30 seconds. "
        "Play is paused, so nobody can enter yet."
    )
    assert (await logged(rig))[0]["summary"] == opened["summary"]


async def test_the_preview_of_an_end_counts_those_who_have_not_qualified(rig):
    tournament_id, *_ = await tie(rig, preset="class")
    assert "qualified" not in await preview(rig, "end", tournament_id=tournament_id)
    await rig.seat(*await rig.players("Cyd", "Dee"))
    summary = await preview(rig, "end", tournament_id=tournament_id)
    assert "Not qualified so far: 2 of 4 entrants." in summary


async def test_a_classs_command_makes_the_shortest_match_outlast_a_no_show(rig):
    await rig.operator.ops_open(game="trust", seconds=1200, preset="class")
    [row] = (await rig.operator.ops_tournaments())["tournaments"]
    pace = int(row["play_options"].partition("--pace ")[2])
    assert 8 * pace > row["settings"]["first_move_seconds"]


async def test_settings_come_before_a_preset_and_set_the_command(rig):
    await rig.operator.ops_open(
        game="rps", seconds=1200, preset="models", settings={"turn_seconds": 9, "per_tournament": 5}
    )
    [row] = (await rig.operator.ops_tournaments())["tournaments"]
    assert row["play_options"] == "--game rps --games 5 --stay"
    assert (row["settings"]["first_move_seconds"], row["settings"]["turn_seconds"]) == (120, 9)


@pytest.mark.parametrize(
    ("throws", "words", "credits"),
    [
        (("rock", "paper"), "Bob gets", ["0.00", "0.25"]),
        (("rock", "rock"), "Ada and Bob are level, and share", ["0.125", "0.125"]),
    ],
)
async def test_force_settles_a_showdown_as_it_stands(rig, throws, words, credits):
    tournament_id, *players = await tie(rig)
    await rig.operator.ops_end(tournament_id=tournament_id)
    showdown_id = (await rig.board())["showdown_id"]
    for player, throw in zip(players, throws, strict=True):
        await player.answer(showdown_id, throw)
    await players[0].answer(showdown_id, "paper")  # sealed, so it counts for nothing
    with refused("too_late"):
        await rig.operator.ops_end(tournament_id=tournament_id)

    assert words in await preview(rig, "end", tournament_id=tournament_id, force=True)
    settled = await rig.operator.ops_end(tournament_id=tournament_id, force=True)
    assert settled["summary"].endswith(f"as it stood. {words} the prize of $0.25.")
    await rig.restart()
    assert (await rig.board())["state"] == "decided"
    assert await credit(*players) == credits


async def test_an_end_says_what_it_waits_for_and_only_force_ends_it_again(rig):
    tournament_id = await rig.open()
    await rig.seat(*await rig.players("Ada", "Bob"))
    ended = await rig.operator.ops_end(tournament_id=tournament_id)
    assert ended["summary"] == "Ended trust-1. It will be decided after 1 running match."
    for method, params in (("ops_end", {}), ("ops_extend", {"seconds": 60})):
        with refused("too_late"):
            await rig.operator.call(method, tournament_id=tournament_id, **params)
    forced = await rig.operator.ops_end(tournament_id=tournament_id, force=True)
    assert forced["summary"] == (
        "Ended trust-1, and voided 1 running match. Nobody is eligible, so there is no prize."
    )


async def test_an_extension_keeps_entry_open_and_outlasts_a_restart(rig):
    tournament_id = await rig.open(seconds=600)
    ends_at = parse_time((await rig.board())["ends_at"])
    extended = await rig.operator.ops_extend(tournament_id=tournament_id, seconds=1800)
    assert "by 30 minutes. It ends at 00:40 UTC on 2027-01-04" in extended["summary"]
    await rig.restart()
    await rig.sleep_until(ends_at + 1790)
    assert (await (await rig.player("Ada")).join())["state"] == "waiting"
    await rig.sleep_until(ends_at + 1800)
    assert (await rig.board())["state"] == "decided"


@pytest.mark.parametrize(
    ("method", "params"), [("remove", {}), ("new_key", {}), ("spend", {"amount": "0.1"})]
)
@pytest.mark.parametrize("typed", ["All", "ali"])
async def test_what_cannot_be_undone_takes_the_exact_name(rig, method, params, typed):
    ali = await rig.player("Ali")
    await ali.join(practice=True)
    with refused("not_found") as caught:
        await rig.operator.call(f"ops_{method}", name=typed, **params)
    assert 'Did you mean "Ali"?' in caught.value.message
    assert (await ali.arena_status())["state"] == "playing"
    assert await logged(rig) == []


async def test_a_removal_shows_whom_it_will_hit_and_says_what_it_took_back(rig):
    ada, *others = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, ada, *others)
    spent = await rig.operator.ops_spend(name="Ada", amount="0.05")
    assert spent["summary"] == "Recorded that Ada spent $0.05, which leaves $0.20."
    await ada.join(practice=True, model="m-1")

    assert await preview(rig, "remove", name="Ada") == (
        "Removes Ada (model m-1, made on 2027-01-04), and hides its name everywhere. "
        "It forfeits 1 running game, and $0.20 of its $0.20 credit is taken back."
    )
    assert await credit(ada) == ["0.20"]
    summary = (await rig.operator.ops_remove(name=" Ada "))["summary"]
    assert "$0.20 of its $0.20 credit was taken back" in summary
    assert (await rig.operator.ops_account(name="Ada"))["credit"] == "0.00"
    assert (await logged(rig))[0]["summary"] == summary


async def test_a_preview_names_the_winner_that_ending_now_would_give(rig):
    ada, *others = await rig.players("Ada", "Bob", "Cyd")
    await cup(rig, ada, *others)
    later = await rig.open("rps", seconds=20 * 86400)  # by then, Ada could win again
    for strong, weak in [(ada, others[0]), (ada, others[1]), others]:
        await rig.match({strong: "paper", weak: "rock"}, "rps")
    assert "Bob gets the prize" in await preview(rig, "end", tournament_id=later)
    assert "Bob gets the prize" in (await rig.operator.ops_end(tournament_id=later))["summary"]


def test_everything_that_cannot_be_undone_has_a_preview():
    previewed = get_args(get_args(attrs.fields(ops.Preview).action.type)[0])
    final = {
        m.name for m in METHODS.values() if (m.access, m.effect) == ("operator", "irreversible")
    }
    assert {f"anthill_ops_{action}" for action in previewed} == final


@pytest.mark.parametrize(
    ("first", "second", "why"),
    [
        (("cancel", {"cheating": False}), ("cancel", {"cheating": True}), "cancelled already"),
        (("cancel", {"cheating": True}), ("end", {}), "cancelled already"),
        (("end", {"force": True}), ("end", {"force": True}), "decided already"),
        (("void", {}), ("void", {}), "voided already"),
        (("remove", {}), ("remove", {}), "removed already"),
    ],
)
async def test_what_is_done_already_is_refused_and_not_logged(rig, first, second, why):
    tournament_id = await rig.open()
    game_id = await rig.seat(*await rig.players("Ada", "Bob"))
    subjects = {"void": {"game_id": game_id}, "remove": {"name": "Ada"}}
    subject = subjects.get(first[0], {"tournament_id": tournament_id})
    done = await rig.operator.call(f"ops_{first[0]}", **subject, **first[1], request_id="a")
    log = await logged(rig)

    with refused("too_late") as caught:
        await rig.operator.call(f"ops_{second[0]}", **subject, **second[1])
    assert why in caught.value.message
    with refused("too_late"):
        await preview(rig, second[0], **subject, **second[1])
    assert await rig.operator.call(f"ops_{first[0]}", **subject, **first[1], request_id="a") == done
    assert "not done again" in await preview(rig, first[0], **subject, **first[1], request_id="a")
    assert await logged(rig) == log


@pytest.mark.parametrize(
    ("method", "params"),
    [
        ("pause", {}),
        ("suspend", {"name": "Ada"}),
        ("staff", {"name": "Ada"}),
        ("link", {"name": "Ada", "owner": "Acme"}),
        ("end_date", {"date": "2028-01-01"}),
        ("override", {"tournament_id": "trust-1", "settings": {"turn_seconds": 5}, "reason": "x"}),
    ],
)
async def test_setting_what_is_set_says_so_and_is_not_logged(rig, method, params):
    await rig.open()
    await (await rig.player("Ada")).join()
    assert (await rig.operator.call(f"ops_{method}", **params))["changed"]
    again = await rig.operator.call(f"ops_{method}", **params)
    assert (again["changed"], again["summary"].endswith("Nothing changed.")) == (False, True)
    assert len(await logged(rig)) == 2


async def test_a_change_of_any_setting_is_told_in_words(rig):
    tournament_id = await rig.open()
    settings = dict.fromkeys(
        attrs.asdict(rig.settings.matches) | attrs.asdict(rig.settings.prizes), 1
    )
    settings |= {"admit_new_profiles": "false", "turn_seconds": 120}
    told = await rig.operator.ops_override(
        tournament_id=tournament_id, settings=settings, reason="x"
    )
    assert "each later move from 2 hours to 2 minutes" in told["summary"]
    assert "admitting new profiles from yes to no" in told["summary"]
    assert told["summary"].count(" from ") == len(settings)


@pytest.mark.parametrize(
    "link",
    [
        "https://arena.example/arena/match/{}",
        " http://127.0.0.1:8765/arena/match/{}/?turn=3#top ",
        "arena.example/records/{}.jws",
    ],
)
async def test_a_link_is_taken_for_its_id(rig, link):
    game_id = (await rig.match({await rig.player("Ada"): C}, practice=True))["game_id"]
    await rig.operator.ops_void(game_id=link.format(game_id))
    assert (await rig.operator.watch(game_id=game_id))["state"] == "voided"
    assert (await logged(rig))[0]["params"] == {"game_id": game_id}
